//! What the pictures of each game show.

use std::collections::{BTreeMap, BTreeSet};

use super::paint::{Key, Look, PLAYERS_TRAILS, Pen, SEEKERS_TRAIL};
use super::{Sheet, label};
use crate::chance::{Chance, MixedRound};
use crate::error::{Result, bail};
use crate::files::wording::{counted, excerpt, few, vertices};
use crate::game::{Game, Observation, Position, Round, Schedule, Seeker};
use crate::geography::Analysis;
use crate::graphs::{Board, Vertex};
use crate::play::Tracker;
use crate::solve::{Outcome, PlayedRound};
use crate::view::captions::{ending, verdict, winner};
use crate::view::odds;

/// A strip has at most this many panels, and this many vertices in all of them unless it is asked.
const MOST_PANELS: usize = 30;
const MOST_VERTICES: usize = 1_800;

/// The marks on one copy of a map.
#[derive(Default)]
pub(super) struct Panel {
    pub caption: String,
    /// A later look of a vertex replaces an earlier one.
    pub looks: Vec<(Vertex, Look)>,
    pub trails: Vec<(Vertex, Vertex, Pen)>,
    pub badges: Vec<(Vertex, String)>,
}

impl Panel {
    /// The seekers, and the belief before they took their vertices out of it.
    fn of(team: &[Seeker], belief: &[Vertex], caption: String) -> Self {
        let mut counts = BTreeMap::new();
        team.iter().for_each(|seeker| *counts.entry(seeker.at()).or_insert(0) += 1);
        let seeker =
            |&at| (at, if belief.binary_search(&at).is_ok() { Look::Searched } else { Look::Seeker });
        let looks = belief.iter().map(|&vertex| (vertex, Look::Possible)).chain(counts.keys().map(seeker));
        let crowds = counts.iter().filter(|&(_, &count)| count > 1);
        let badges = crowds.map(|(&at, count)| (at, format!("×{count}"))).collect();
        Self { caption, looks: looks.collect(), trails: Vec::new(), badges }
    }
}

/// A sheet of a game's panels, with a key for each look that they have.
fn sheet(title: String, subtitle: String, panels: Vec<Panel>) -> Sheet {
    let meanings = [
        (Look::Seeker, "seeker"),
        (Look::Possible, "the hider may be here"),
        (Look::Likely(100), "the hider is here this often"),
        (Look::Searched, "caught, if he was here"),
    ];
    let shown = |wanted| {
        panels.iter().flat_map(|panel| &panel.looks).any(|&(_, look)| {
            look == wanted
                || matches!(
                    (look, wanted),
                    (Look::Searched, Look::Seeker) | (Look::Likely(_), Look::Likely(_))
                )
        })
    };
    let keys =
        meanings.into_iter().filter(|&(look, _)| shown(look)).map(|(look, meaning)| Key::look(look, meaning));
    Sheet { title, subtitle, keys: keys.collect(), panels }
}

/// A graph with nobody on it.
pub(crate) fn graph(title: String) -> Sheet {
    sheet(title, String::new(), vec![Panel::default()])
}

/// The graph of a list of words, with the words that win marked.
pub(crate) fn words(title: String, winning: &[Vertex], played: &[Vertex]) -> Sheet {
    let looks = winning
        .iter()
        .map(|&word| (word, Look::Possible))
        .chain(played.iter().map(|&word| (word, Look::Seeker)));
    let trails =
        played.windows(2).zip(1..).map(|(pair, number)| (pair[0], pair[1], PLAYERS_TRAILS[number % 2]));
    let panel = Panel { looks: looks.collect(), trails: trails.collect(), ..Panel::default() };
    let wins = if played.is_empty() {
        "a first word that is proved to win"
    } else {
        "a reply that is proved to win"
    };
    let keys = [(winning, Look::Possible, wins), (played, Look::Seeker, "played")];
    let keys =
        keys.into_iter().filter(|key| !key.0.is_empty()).map(|(_, look, meaning)| Key::look(look, meaning));
    let subtitle = "An arrow leads from each word to those that may follow it.".into();
    Sheet { title, subtitle, panels: vec![panel], keys: keys.collect() }
}

/// A game before its first round. A hider who may start anywhere is not shaded, which would shade all.
pub(crate) fn start(title: String, game: &Game) -> Sheet {
    let position = game.first_position();
    let anywhere = game.hider_start().len() == game.board().len();
    let panel = Panel::of(&position.team, if anywhere { &[] } else { &position.belief }, String::new());
    let mut subtitle = format!("{}; {}.", counted(game.seeker_count(), "seeker"), schedule(game.schedule()));
    if let Some(turns) = game.rules().turns {
        subtitle += &format!(" They have {}.", counted(turns as usize, "turn"));
    }
    subtitle += if anywhere { " The hider may start anywhere." } else { "" };
    sheet(title, subtitle, vec![panel])
}

fn schedule(schedule: &Schedule) -> String {
    let length = schedule.last().map_or("no last round".into(), |last| counted(last as usize, "round"));
    let rounds = 1..=schedule.last().unwrap_or(schedule.pattern().len() as Round);
    let shows: Vec<String> =
        rounds.filter(|&round| schedule.shows(round)).map(|round| round.to_string()).collect();
    let listed = few(shows.iter().map(String::as_str), 8);
    match schedule.last() {
        _ if schedule.never_shows() => format!("{length}, never shown"),
        _ if schedule.always_shows() => format!("{length}, always shown"),
        Some(_) => format!("{length}, shown in {listed}"),
        None => format!("{length}, shown in {listed} of every {}", schedule.pattern().len()),
    }
}

/// A game in progress.
pub(crate) fn moment(title: String, tracker: &Tracker<'_>) -> Sheet {
    let Position { round, team, belief, .. } = &tracker.now().position;
    let places = vertices(belief.len());
    let subtitle =
        tracker.ending().map_or_else(|| format!("Round {round}: the hider may be on {places}."), ending);
    sheet(title, subtitle, vec![Panel::of(team, belief, String::new())])
}

/// The line of play of a solved game, a panel for each of `rounds`, or else for as many as can be read.
pub(crate) fn strip(
    title: String,
    game: &Game,
    outcome: &Outcome,
    rounds: &[Round],
    notes: &mut Vec<String>,
) -> Result<Sheet> {
    let line = &outcome.line;
    let played: Vec<Round> = line.iter().map(|played| played.position.round).collect();
    let panel = |place: usize| match place.checked_sub(1) {
        Some(before) => round(game, &line[before].position, &line[place]),
        None => Panel::of(&line[0].position.team, &line[0].position.belief, "Start".into()),
    };
    Ok(sheet(title, verdict(outcome), chosen(game, &played, rounds, notes)?.into_iter().map(panel).collect()))
}

/// The likeliest line of mixed play, with the hider's distribution shaded and every turn of the seekers' mixture.
pub(crate) fn shaded_strip(
    title: String,
    game: &Game,
    chance: &Chance,
    rounds: &[Round],
    notes: &mut Vec<String>,
) -> Result<Sheet> {
    let line = &chance.line;
    let played: Vec<Round> = line.iter().map(|played| played.round).collect();
    let panel = |place: usize| {
        let (MixedRound { round, seen, turns, hider }, before) =
            (&line[place], &line[place.saturating_sub(1)]);
        let mut words = if place == 0 { "Start".into() } else { caption(game, before.round, *round, *seen) };
        words.extend((turns.len() > 1).then(|| format!(", 1 of {} turns", turns.len())));
        let mut panel = Panel::of(&turns[0].0, &hider.iter().map(|&(at, _)| at).collect::<Vec<_>>(), words);
        let most = hider.iter().map(|&(_, mass)| mass).fold(0.0, f64::max);
        // The belief's looks come first, in its order.
        for (look, &(at, mass)) in panel.looks.iter_mut().zip(hider) {
            *look = (at, Look::Likely((100.0 * mass / most).round() as u8));
            if mass >= 0.02 && panel.badges.iter().all(|badge| badge.0 != at) {
                panel.badges.push((at, format!("{:.0}%", 100.0 * mass)));
            }
        }
        let steps = turns.iter().flat_map(|(team, _)| before.turns[0].0.iter().zip(team));
        let steps: BTreeSet<_> =
            steps.map(|(from, to)| (from.at(), to.at())).filter(|(from, to)| from != to).collect();
        Panel { trails: steps.into_iter().map(|(from, to)| (from, to, SEEKERS_TRAIL)).collect(), ..panel }
    };
    let mixed = odds::first_mixed_turn(game.board(), line).unwrap_or_default();
    let subtitle = format!("The {}. {mixed}", odds::chance(&chance.bounds));
    Ok(sheet(title, subtitle, chosen(game, &played, rounds, notes)?.into_iter().map(panel).collect()))
}

/// The places in a line, which ends in the rounds `line`, that get a panel.
fn chosen(game: &Game, line: &[Round], rounds: &[Round], notes: &mut Vec<String>) -> Result<Vec<usize>> {
    let last = line.last().copied().unwrap_or(0);
    let mut chosen = Vec::new();
    for &round in rounds {
        match line.iter().position(|&played| played >= round) {
            Some(place) => chosen.push(place),
            None => bail!("--panels: there is no round {round}, since the play ends in round {last}"),
        }
    }
    chosen.sort_unstable();
    chosen.dedup();
    if chosen.len() > MOST_PANELS {
        bail!(TooLarge: "--panels: {} panels, and the limit is {MOST_PANELS}", chosen.len());
    } else if chosen.is_empty() {
        let count = (MOST_VERTICES / game.board().len()).clamp(2, MOST_PANELS).min(line.len());
        chosen.extend((0..count).map(|panel| panel * (line.len() - 1) / (count - 1).max(1)));
        notes.extend(
            (count < line.len())
                .then(|| format!("{count} of the rounds 0 to {last} are drawn; --panels picks others")),
        );
    }
    Ok(chosen)
}

/// The caption of the hider's turn after the round `before`.
fn caption(game: &Game, before: Round, round: Round, seen: Option<Observation>) -> String {
    let rounds = match round - before {
        1 => format!("Round {round}: "),
        _ => format!("Rounds {} and {round}: ", round - 1),
    };
    rounds
        + &match seen.map(|seen| excerpt(&seen.describe(game.board()))) {
            Some(words) if words == "nothing" => "hidden".into(),
            Some(words) if words.starts_with("at ") => format!("seen {words}"),
            Some(words) => words,
            None => "he cannot move".into(),
        }
}

fn round(game: &Game, before: &Position, PlayedRound { seen, position }: &PlayedRound) -> Panel {
    let turn = game.hider_turns(before).find(|(other, _)| Some(other) == seen.as_ref());
    let spread = turn.map_or_else(|| before.belief.clone(), |(_, after)| after.belief);
    let mut caption = caption(game, before.round, position.round, *seen);
    caption += if position.belief.is_empty() { ", caught" } else { "" };
    let steps = before.team.iter().zip(&position.team).map(|(from, to)| (from.at(), to.at()));
    Panel {
        trails: steps.filter(|(from, to)| from != to).map(|(from, to)| (from, to, SEEKERS_TRAIL)).collect(),
        ..Panel::of(&position.team, &spread, caption)
    }
}

/// A game of Geography, with the moves of a line of best play numbered if it is solved.
pub(crate) fn geography(title: String, board: &Board, start: Vertex, analysis: Option<&Analysis>) -> Sheet {
    let mut panel = Panel::default();
    let mut keys = vec![Key::look(Look::Searched, "start")];
    let mut subtitle = format!("Geography from {}.", label(board, start));
    if let Some(analysis) = analysis {
        let mut numbers = BTreeMap::<Vertex, usize>::new();
        for (number, step) in (1..).zip(analysis.line.windows(2)) {
            panel.trails.push((step[0], step[1], PLAYERS_TRAILS[(number - 1) % 2]));
            panel.looks.push((step[1], if number % 2 == 1 { Look::Possible } else { Look::Seeker }));
            numbers.insert(step[1], number);
        }
        panel.badges = numbers.into_iter().map(|(vertex, number)| (vertex, number.to_string())).collect();
        keys.extend([
            Key::look(Look::Possible, "reached by the first player"),
            Key::look(Look::Seeker, "by the second"),
            Key::line(PLAYERS_TRAILS[0], "first player's move"),
            Key::line(PLAYERS_TRAILS[1], "second player's move"),
        ]);
        let winner = winner(analysis.first_player_wins());
        let cut = if analysis.stop.is_some() { "the start of " } else { "" };
        subtitle += &format!(" The {winner} player wins; the numbers are {cut}a line of best play.");
    }
    panel.looks.push((start, Look::Searched));
    Sheet { title, subtitle, panels: vec![panel], keys }
}
