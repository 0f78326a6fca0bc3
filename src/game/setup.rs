//! A game: the one fallible step from a written-down setup to types that a search can trust.

use std::sync::Arc;

use super::seekers::Fares;
use super::{
    MAX_SEEKERS, Position, Reserve, Round, Rules, Schedule, Scope, Seeker, Side, Team, Tickets, sorted,
};
use crate::error::{Error, Result, bail};
use crate::graphs::{Board, Vertex};

/// An instance as it is written down: plain data that may still be wrong.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub name: Option<String>,
    pub board: Arc<Board>,
    pub hider: HiderStart,
    pub seekers: SeekerStart,
    pub schedule: Schedule,
    pub rules: Rules,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum HiderStart {
    Any,
    Among(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum SeekerStart {
    At(Vec<SeekerSetup>),
    /// So many seekers, who choose where to start.
    Anywhere(usize),
    /// So many seekers, who choose different vertices of a list.
    Among {
        count: usize,
        among: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SeekerSetup {
    pub at: String,
    /// The seeker's own supply, in place of the rules' `tickets`. What it does not list is free.
    pub tickets: Option<Tickets>,
}

impl SeekerStart {
    /// Seekers on these vertices, with the supply that the rules give.
    pub fn at<N: Into<String>>(names: impl IntoIterator<Item = N>) -> Self {
        Self::At(names.into_iter().map(|name| SeekerSetup { at: name.into(), tickets: None }).collect())
    }

    pub fn count(&self) -> usize {
        match self {
            Self::At(seekers) => seekers.len(),
            Self::Anywhere(count) | Self::Among { count, .. } => *count,
        }
    }
}

/// Where the seekers may start.
#[derive(Debug, Clone)]
pub(crate) enum Start {
    /// In the instance's order.
    Fixed(Team),
    /// Any `count` of the sorted `places`; different ones if `distinct`.
    Chosen { count: usize, places: Vec<Seeker>, distinct: bool },
}

/// A legal instance: a board, the starts, a schedule and the rules. [`Game::builder`], [`Game::load`]
/// and [`families`](crate::families) make one.
#[derive(Debug, Clone)]
pub struct Game {
    setup: Setup,
    hider_start: Vec<Vertex>,
    start: Start,
    pub(super) fares: Fares,
    pub(super) features: Scope,
    notes: Arc<[String]>,
}

impl Game {
    pub(crate) fn new(mut setup: Setup) -> Result<Self> {
        let notes = setup.match_transports()?;
        Ok(Self::matched(setup)?.noting(notes))
    }

    /// The game of a setup whose transports are as they are to be, such as a neighbour of another game.
    pub(crate) fn matched(setup: Setup) -> Result<Self> {
        let board = &*setup.board;
        if board.len() == 0 {
            bail!("the board has no vertex");
        }
        if setup.rules.turns.is_some() && setup.schedule.last().is_none() {
            let cause = "`turns` needs a last round: give the schedule its `rounds`, or add --rounds N";
            return Err(Error::new(cause).in_field("rules"));
        }
        let hider_start = match &setup.hider {
            HiderStart::Any => board.vertices().collect(),
            HiderStart::Among(names) if names.is_empty() => {
                return Err(Error::new("the list of starts is empty").in_field("hider"));
            }
            HiderStart::Among(names) => vertex_set(board, names).map_err(|error| error.in_field("hider"))?,
        };
        let fares = Fares::new(&setup)?;
        if let Some(cause) = setup.rules.conflict(fares.any_limited()) {
            return Err(Error::new(cause).in_field("rules"));
        }
        let start = seeker_start(&setup, &fares).map_err(|error| error.in_field("seekers"))?;
        let game = Self { setup, hider_start, start, fares, features: Scope::BASIC, notes: Arc::default() };
        Ok(Self { features: Scope::of(&game), ..game })
    }

    /// The same game, with these notes before its own.
    pub(super) fn noting(self, mut notes: Vec<String>) -> Self {
        notes.extend_from_slice(&self.notes);
        Self { notes: notes.into(), ..self }
    }

    /// What was assumed in reading the game, and in matching its board to its rules. Show them: each may
    /// mean that this is another game than was meant.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The game's name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.setup.name.as_deref()
    }

    /// The instance as it was written. Change a clone of it to make a neighbouring game.
    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The board.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.setup.board
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    /// The schedule.
    #[inline]
    pub fn schedule(&self) -> &Schedule {
        &self.setup.schedule
    }

    /// The vertices on which the hider may start, sorted.
    pub fn hider_start(&self) -> &[Vertex] {
        &self.hider_start
    }

    pub(crate) fn start(&self) -> &Start {
        &self.start
    }

    /// The number of seekers.
    pub fn seeker_count(&self) -> usize {
        self.setup.seekers.count()
    }

    /// Whether the seekers never learn anything.
    pub(crate) fn is_blind(&self) -> bool {
        Scope::BLIND.admits(self)
    }

    /// Whether each seeker's moves depend on its vertex alone: they share, and have no tickets.
    pub(crate) fn seekers_are_simple(&self) -> bool {
        self.rules().seekers_share && !self.fares.any_limited()
    }

    /// The earliest round from which the game goes on as it does from `round`, as far as both
    /// last. A last round forbids a double move just before it, so then no two rounds are alike.
    #[inline]
    pub(crate) fn phase(&self, round: Round) -> Round {
        let schedule = self.schedule();
        let period = schedule.pattern().len() as Round;
        if round <= period || (self.rules().double_moves > 0 && schedule.last().is_some()) {
            round
        } else {
            (round - 1) % period + 1
        }
    }

    /// The same game with seekers who ride free, share and may pass. They can copy every turn of
    /// the real ones, so what the hider survives there he survives here.
    pub(crate) fn relaxed(&self) -> Self {
        let mut setup = self.setup.clone();
        setup.rules =
            Rules { seekers_share: true, seekers_may_pass: true, tickets: Tickets::new(), ..setup.rules };
        if let SeekerStart::At(seekers) = &mut setup.seekers {
            seekers.iter_mut().for_each(|seeker| seeker.tickets = None);
        }
        Self::matched(setup).expect("dropping a rule keeps a game legal")
    }

    /// The same game with every round shown.
    pub(crate) fn always_showing(&self) -> Self {
        let setup = Setup { schedule: self.schedule().always_showing(), ..self.setup.clone() };
        Self::matched(setup).expect("a show keeps a game legal")
    }

    /// The position in which the seekers have yet to take their places.
    pub(crate) fn before_the_start(&self) -> Position {
        let reserve = Reserve { black: self.rules().black_tickets, doubles: self.rules().double_moves };
        Position {
            round: 0,
            to_move: Side::Seekers,
            team: Team::new(),
            reserve,
            belief: self.hider_start.clone(),
        }
    }

    /// The position before round 1, when the seekers start as `team`.
    pub(crate) fn opening(&self, team: Team) -> Position {
        self.before_the_start().after_seekers(team)
    }

    /// The team that starts on `vertices`, or why it may not.
    pub(crate) fn team_starting_on(&self, vertices: &[Vertex]) -> std::result::Result<Team, String> {
        if vertices.len() != self.seeker_count() {
            return Err(format!(
                "{} seekers start, but the game has {}",
                vertices.len(),
                self.seeker_count()
            ));
        }
        let (mut places, distinct) = match &self.start {
            Start::Fixed(team) => (team.to_vec(), true),
            Start::Chosen { places, distinct, .. } => (places.clone(), *distinct),
        };
        let mut take = |&vertex: &Vertex| match places.iter().position(|place| place.at() == vertex) {
            Some(index) if distinct => Ok(places.remove(index)),
            Some(index) => Ok(places[index]),
            None => Err(format!("no further seeker may start on {}", self.board().name(vertex))),
        };
        vertices.iter().map(&mut take).collect()
    }

    /// Every team that may start, each sorted.
    pub(crate) fn starting_teams(&self) -> Box<dyn Iterator<Item = Team> + Send + '_> {
        match &self.start {
            Start::Fixed(team) => Box::new(std::iter::once(sorted(team))),
            Start::Chosen { count, places, distinct } => Box::new(teams_among(places, *count, *distinct)),
        }
    }
}

/// Every choice of `count` of the `places`, in their order; different ones if `distinct`.
pub(super) fn teams_among(
    places: impl AsRef<[Seeker]>,
    count: usize,
    distinct: bool,
) -> impl Iterator<Item = Team> {
    let (gap, end) = (usize::from(distinct), places.as_ref().len());
    let first: Vec<usize> = (0..count).map(|slot| slot * gap).collect();
    let choices = std::iter::successors(Some(first), move |choice| {
        let slot = (0..count).rfind(|&slot| choice[slot] + (count - 1 - slot) * gap + 1 < end)?;
        let raised = (0..count - slot).map(|later| choice[slot] + 1 + later * gap);
        Some(choice[..slot].iter().copied().chain(raised).collect())
    });
    choices.map(move |choice| choice.iter().map(|&index| places.as_ref()[index]).collect())
}

fn vertex_set(board: &Board, names: &[String]) -> Result<Vec<Vertex>> {
    let mut vertices = names.iter().map(|name| board.require(name)).collect::<Result<Vec<_>>>()?;
    vertices.sort_unstable();
    vertices.dedup();
    Ok(vertices)
}

fn seeker_start(setup: &Setup, fares: &Fares) -> Result<Start> {
    let (board, rules) = (&*setup.board, &setup.rules);
    let count = setup.seekers.count();
    if count > MAX_SEEKERS {
        bail!(TooLarge: "{count} seekers, and the limit is {MAX_SEEKERS}");
    }
    let (vertices, distinct) = match &setup.seekers {
        SeekerStart::At(seekers) => {
            let mut team = Team::new();
            for seeker in seekers {
                let at = board.require(&seeker.at)?;
                if !rules.seekers_share && team.iter().any(|other| other.at() == at) {
                    bail!("two seekers start on {:?}, but `seekers_share` is false", seeker.at);
                }
                team.push(fares.seeker(board, seeker.tickets.as_ref().unwrap_or(&rules.tickets)).moved(at));
            }
            return Ok(Start::Fixed(team));
        }
        SeekerStart::Anywhere(_) => (board.vertices().collect(), !rules.seekers_share),
        SeekerStart::Among { among, .. } => (vertex_set(board, among)?, true),
    };
    if distinct && count > vertices.len() {
        bail!("{count} seekers must start on different vertices, but there are only {}", vertices.len());
    }
    let seeker = fares.seeker(board, &rules.tickets);
    Ok(Start::Chosen { count, places: vertices.into_iter().map(|at| seeker.moved(at)).collect(), distinct })
}
