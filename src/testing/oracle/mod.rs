//! Plays the real imperfect-information game, with no beliefs and none of the crate's move rules.
//!
//! The seekers' strategy is a function of their history: their own moves, and the words that they
//! have heard. So a node of this search is one such history, with every whole walk of the hider that
//! fits it. Nothing is merged and nothing is remembered.

#[cfg(feature = "chance")]
pub(super) mod chance;

use std::collections::BTreeMap;

use crate::game::{Game, HiderStart, Round, SeekerStart, Setup, Tickets};

#[derive(Clone)]
struct Hider {
    walk: Vec<String>,
    black: u32,
    doubles: u32,
    /// How often the seekers have moved.
    turns: u32,
}

impl Hider {
    fn at(&self) -> &str {
        &self.walk[self.walk.len() - 1]
    }

    fn round(&self) -> Round {
        self.walk.len() as Round - 1
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Detective {
    at: String,
    tickets: Tickets,
}

struct Oracle<'g> {
    setup: &'g Setup,
    /// From, to and transport, in both directions if the board has none.
    rides: Vec<(String, String, String)>,
    /// Where a seeker stands, and a vertex that it sees from there.
    views: Vec<(String, String)>,
    deadline: Round,
}

/// The least capture round of a game with a last round, if the seekers win.
pub(crate) fn capture_round(game: &Game) -> Option<Round> {
    let (mut oracle, teams, hiders) = Oracle::new(game);
    (0..=game.schedule().last().expect("a last round")).find(|&deadline| {
        oracle.deadline = deadline;
        teams.iter().any(|team| oracle.wins_after_move(team, &hiders))
    })
}

fn starting_teams(setup: &Setup, everywhere: &[String]) -> Vec<Vec<Detective>> {
    let detective = |at: &String, own: Option<&Tickets>| Detective {
        at: at.clone(),
        tickets: own.unwrap_or(&setup.rules.tickets).clone(),
    };
    let (places, apart) = match &setup.seekers {
        SeekerStart::At(team) => {
            return vec![team.iter().map(|one| detective(&one.at, one.tickets.as_ref())).collect()];
        }
        SeekerStart::Anywhere(_) => (everywhere, !setup.rules.seekers_share),
        SeekerStart::Among { among, .. } => (&among[..], true),
    };
    let mut teams: Vec<Vec<Detective>> = vec![Vec::new()];
    for _ in 0..setup.seekers.count() {
        let fits = |team: &[Detective], at: &String| {
            team.iter().all(|other| other.at < *at || !apart && other.at == *at)
        };
        let grown = teams.iter().flat_map(|team| {
            places
                .iter()
                .filter(|at| fits(team, at))
                .map(|at| [team.clone(), vec![detective(at, None)]].concat())
        });
        teams = grown.collect();
    }
    teams
}

impl<'g> Oracle<'g> {
    /// The oracle, the teams that may start, and a hider on each of his starts.
    fn new(game: &'g Game) -> (Self, Vec<Vec<Detective>>, Vec<Hider>) {
        let (setup, board) = (game.setup(), game.board());
        let mut rides: Vec<(String, String, String)> = Vec::new();
        for edge in board.edges() {
            let (from, to, by) =
                (board.name(edge.from), board.name(edge.to), board.transport_name(edge.transport));
            rides.push((from.into(), to.into(), by.into()));
            if !board.is_directed() {
                rides.push((to.into(), from.into(), by.into()));
            }
        }
        rides.sort();
        rides.dedup();
        let everywhere: Vec<String> = board.vertices().map(|vertex| board.name(vertex).into()).collect();
        let starts = if let HiderStart::Among(starts) = &setup.hider { starts } else { &everywhere };
        let hider = |at: &String| Hider {
            walk: vec![at.clone()],
            black: setup.rules.black_tickets,
            doubles: setup.rules.double_moves,
            turns: 0,
        };
        let hiders: Vec<Hider> = starts.iter().map(hider).collect();
        let teams = starting_teams(setup, &everywhere);
        let mut views: Vec<(String, String)> = Vec::new();
        if let Some(sight) = setup.rules.sight {
            views.extend(everywhere.iter().map(|at| (at.clone(), at.clone())));
            for _ in 0..sight {
                let further = |(at, seen): &(String, String)| {
                    let onward = rides.iter().filter(|ride| ride.0 == *seen);
                    onward.map(|ride| (at.clone(), ride.1.clone())).collect::<Vec<_>>()
                };
                views.extend(views.iter().flat_map(further).collect::<Vec<_>>());
            }
        }
        (Self { setup, rides, views, deadline: 0 }, teams, hiders)
    }

    /// The seekers have just moved to `team`. Do they catch every one of these hiders in time?
    fn wins_after_move(&self, team: &[Detective], hiders: &[Hider]) -> bool {
        let free: Vec<&Hider> =
            hiders.iter().filter(|hider| team.iter().all(|one| one.at != hider.at())).collect();
        let is_over = |hider: &Hider| Some(hider.turns) == self.setup.rules.turns;
        if free.iter().any(|hider| hider.round() >= self.deadline || is_over(hider)) {
            return false;
        }
        let mut histories = BTreeMap::<Vec<String>, Vec<Hider>>::new();
        for (heard, moved) in free.into_iter().flat_map(|hider| self.hider_turns(hider, team)) {
            histories.entry(heard).or_default().push(moved);
        }
        let turns = self.distinct_turns(team);
        histories.values().all(|hiders| {
            hiders[0].round() <= self.deadline && turns.iter().any(|team| self.wins_after_move(team, hiders))
        })
    }

    /// Each legal turn, with what the seekers hear of each of its moves.
    fn hider_turns(&self, hider: &Hider, team: &[Detective]) -> Vec<(Vec<String>, Hider)> {
        let (glimpse, mut turns) = (if self.sees(team, hider.at()) { hider.at() } else { "?" }, Vec::new());
        for (heard, moved) in self.hider_moves(hider, team) {
            let (heard, moved) = (format!("{glimpse} {heard}"), Hider { turns: moved.turns + 1, ..moved });
            let seconds = if moved.doubles > 0 { self.hider_moves(&moved, team) } else { Vec::new() };
            for (also_heard, again) in seconds {
                turns.push((vec![heard.clone(), also_heard], Hider { doubles: again.doubles - 1, ..again }));
            }
            turns.push((vec![heard], moved));
        }
        turns
    }

    fn distinct_turns(&self, team: &[Detective]) -> Vec<Vec<Detective>> {
        let mut turns = Vec::new();
        self.seeker_turns(team, &(0..team.len()).collect::<Vec<_>>(), &mut turns);
        let movers =
            |next: &[Detective]| next.iter().zip(team).filter(|(after, before)| after != before).count();
        turns.retain(|next| self.setup.rules.seekers_moving.is_none_or(|most| movers(next) <= most as usize));
        turns.iter_mut().for_each(|next| next.sort());
        turns.sort();
        turns.dedup();
        turns
    }

    fn sees(&self, team: &[Detective], vertex: &str) -> bool {
        team.iter().any(|one| self.views.iter().any(|(at, seen)| *at == one.at && seen == vertex))
    }

    /// Each legal move, with what the seekers hear of it.
    fn hider_moves(&self, hider: &Hider, team: &[Detective]) -> Vec<(String, Hider)> {
        let (rules, round) = (&self.setup.rules, hider.round() + 1);
        let mut moves = Vec::new();
        for (_, to, by) in self.rides.iter().filter(|ride| ride.0 == hider.at()) {
            moves.extend((!rules.black_only.contains(by)).then_some((to.as_str(), by.as_str())));
            moves.extend((hider.black > 0).then_some((to.as_str(), "black")));
        }
        moves.extend(rules.hider_may_pass.then_some((hider.at(), "pass")));
        moves.retain(|&(to, _)| {
            self.setup.schedule.reaches(round)
                && !(rules.seekers_block && team.iter().any(|one| one.at == to))
        });
        let play = |(to, ticket): (&str, &str)| {
            let said = if rules.transport_visible || ticket == "black" { ticket } else { "?" };
            let seen = if self.setup.schedule.shows(round) || self.sees(team, to) { to } else { "?" };
            let walk = [hider.walk.clone(), vec![to.into()]].concat();
            (
                format!("{said} {seen}"),
                Hider { walk, black: hider.black - u32::from(ticket == "black"), ..*hider },
            )
        };
        moves.into_iter().map(play).collect()
    }

    /// Every outcome of the `waiting` seekers' steps, in every order.
    fn seeker_turns(&self, team: &[Detective], waiting: &[usize], turns: &mut Vec<Vec<Detective>>) {
        if waiting.is_empty() {
            turns.push(team.to_vec());
        }
        let rules = &self.setup.rules;
        for &mover in waiting {
            let rest: Vec<usize> = waiting.iter().copied().filter(|&other| other != mover).collect();
            if rules.seekers_fly {
                for to in self.setup.board.vertices() {
                    let mut after = team.to_vec();
                    after[mover].at = self.setup.board.name(to).into();
                    self.seeker_turns(&after, &rest, turns);
                }
                continue;
            }
            let mut stuck = true;
            for (_, to, by) in self.rides.iter().filter(|ride| ride.0 == team[mover].at) {
                let taken = team.iter().enumerate().any(|(other, one)| other != mover && one.at == *to);
                let left = team[mover].tickets.get(by).copied().flatten();
                if !rules.black_only.contains(by) && left != Some(0) && (rules.seekers_share || !taken) {
                    let mut after = team.to_vec();
                    after[mover].at = to.clone();
                    after[mover].tickets.extend(left.map(|left| (by.clone(), Some(left - 1))));
                    self.seeker_turns(&after, &rest, turns);
                    stuck = false;
                }
            }
            if stuck || rules.seekers_may_pass {
                self.seeker_turns(team, &rest, turns);
            }
        }
    }
}
