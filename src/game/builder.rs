//! Games from code.

use std::sync::Arc;

use super::instance::pattern;
use super::{Game, HiderStart, Round, Rules, Schedule, SeekerSetup, SeekerStart, Setup, Tickets};
use crate::error::{Result, bail};
use crate::graphs::{Board, legal_transport_name};

/// The parts of a game, which [`build`](Self::build) checks against each other. Vertices are given
/// by name, and a number stands for its digits.
///
/// ```
/// use sy::{Game, Rules, Schedule};
///
/// let board = sy::families::grid(3, 3)?;
/// let game = Game::builder(board, Schedule::repeat("hs", Some(8))?).seekers_at([0, 8]).rules(Rules::cops()).build()?;
/// assert_eq!((game.seeker_count(), game.hider_start().len()), (2, 9));
///
/// let error = game.to_builder().hider_at(["nowhere"]).build().unwrap_err();
/// assert_eq!(error.field(), Some("hider"));
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct GameBuilder(Setup);

impl Game {
    /// Begins a game under the default rules, with the hider on any vertex and one seeker who chooses
    /// where to start.
    pub fn builder(board: impl Into<Arc<Board>>, schedule: Schedule) -> GameBuilder {
        let (hider, seekers) = (HiderStart::Any, SeekerStart::Anywhere(1));
        GameBuilder(Setup {
            name: None,
            board: board.into(),
            hider,
            seekers,
            schedule,
            rules: Rules::default(),
        })
    }

    /// Begins a game like this one. The two share their board.
    pub fn to_builder(&self) -> GameBuilder {
        GameBuilder(self.setup().clone())
    }
}

fn names(vertices: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    vertices.into_iter().map(|vertex| vertex.to_string()).collect()
}

impl GameBuilder {
    /// Names the game.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(Setup { name: Some(name.into()), ..self.0 })
    }

    /// Replaces the board.
    pub fn board(self, board: impl Into<Arc<Board>>) -> Self {
        Self(Setup { board: board.into(), ..self.0 })
    }

    /// Replaces the schedule.
    pub fn schedule(self, schedule: Schedule) -> Self {
        Self(Setup { schedule, ..self.0 })
    }

    /// Replaces the rules.
    pub fn rules(self, rules: Rules) -> Self {
        Self(Setup { rules, ..self.0 })
    }

    /// The hider starts on one of these vertices, and the seekers do not know which.
    pub fn hider_at(self, vertices: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(Setup { hider: HiderStart::Among(names(vertices)), ..self.0 })
    }

    /// The hider starts on any vertex.
    pub fn hider_anywhere(self) -> Self {
        Self(Setup { hider: HiderStart::Any, ..self.0 })
    }

    /// So many seekers, who choose where to start.
    pub fn seekers(self, count: usize) -> Self {
        Self(Setup { seekers: SeekerStart::Anywhere(count), ..self.0 })
    }

    /// So many seekers, who choose different vertices of a list.
    pub fn seekers_among(self, count: usize, vertices: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(Setup { seekers: SeekerStart::Among { count, among: names(vertices) }, ..self.0 })
    }

    /// A seeker on each of these vertices.
    pub fn seekers_at(self, vertices: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(Setup { seekers: SeekerStart::at(names(vertices)), ..self.0 })
    }

    /// A seeker on each of these vertices, with its own supply in place of that of the rules.
    pub fn seekers_with_tickets(self, seekers: impl IntoIterator<Item = (impl ToString, Tickets)>) -> Self {
        let seekers = seekers
            .into_iter()
            .map(|(at, tickets)| SeekerSetup { at: at.to_string(), tickets: Some(tickets) });
        Self(Setup { seekers: SeekerStart::At(seekers.collect()), ..self.0 })
    }

    /// The game.
    ///
    /// # Errors
    /// If a start is not on the board, the seekers do not fit their starts, a supply names one
    /// transport twice, or a limit is passed.
    pub fn build(self) -> Result<Game> {
        let Self(mut setup) = self;
        let Setup { rules, seekers, .. } = &mut setup;
        rules.black_only =
            rules.black_only.iter().map(|name| legal_transport_name(name)).collect::<Result<_>>()?;
        let own = match seekers {
            SeekerStart::At(seekers) => &mut seekers[..],
            _ => &mut [],
        };
        for supply in own.iter_mut().flat_map(|seeker| &mut seeker.tickets).chain([&mut rules.tickets]) {
            for (name, count) in std::mem::take(supply) {
                if supply.insert(legal_transport_name(&name)?, count).is_some() {
                    bail!("the transport `{name}` is given twice, under two of its names");
                }
            }
        }
        Game::new(setup)
    }
}

impl Schedule {
    /// `rounds` rounds, all hidden but those in `shows`.
    ///
    /// # Errors
    /// If a show is not one of the rounds, or there are over 100,000.
    pub fn showing(rounds: Round, shows: &[Round]) -> Result<Self> {
        Self::with_shows(rounds.into(), &shows.iter().map(|&round| round.into()).collect::<Vec<_>>())
    }

    /// A pattern such as `hhs`, in which `h` hides and `s` shows, up to round `last` or for ever.
    ///
    /// # Errors
    /// If the pattern is empty or has another letter, or there are over 100,000 rounds.
    pub fn repeat(letters: &str, last: Option<Round>) -> Result<Self> {
        Self::repeating(&pattern(letters)?, last.map(u64::from))
    }
}
