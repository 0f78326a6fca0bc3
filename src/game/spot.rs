//! What both sides know of a game in progress, and the moves from it, for work that weighs the hider's
//! vertices and so has no use for a belief.

use std::ops::ControlFlow;

use ahash::AHashSet;

use super::{Game, Observation, Position, Reserve, Round, Seeker, Sighting, Team, Ticket, sorted};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// The hider against whom a chance of capture is meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Against {
    /// He knows the seekers' strategy and all their moves so far, but not how their coins will fall
    #[default]
    Best,
    /// He takes each start and each ordinary move as often as any other
    Random,
}

/// A [`Position`] less its belief and its side to move. The team is sorted.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub round: Round,
    pub reserve: Reserve,
    pub team: Team,
}

impl Spot {
    pub fn of(position: &Position) -> Self {
        Self { round: position.round, reserve: position.reserve, team: sorted(&position.team) }
    }

    #[inline]
    pub fn holds(&self, vertex: Vertex) -> bool {
        self.team.iter().any(|seeker| seeker.at() == vertex)
    }

    /// The spot after a turn of the hider, which must be affordable.
    pub fn after(&self, seen: &Observation) -> Self {
        let (round, reserve) = seen.advance(self.round, self.reserve);
        Self { round, reserve, team: self.team.clone() }
    }

    /// The spot after the seekers' turn to the sorted `team`.
    pub fn with(&self, team: Team) -> Self {
        Self { team, ..*self }
    }
}

impl Observation {
    /// The round and the hider's reserve after this turn of his.
    #[inline]
    pub(crate) fn advance(&self, round: Round, reserve: Reserve) -> (Round, Reserve) {
        let reserve = reserve.after(self.first);
        match self.second {
            None => (round + 1, reserve),
            Some(second) => (round + 2, Reserve { doubles: reserve.doubles - 1, ..reserve.after(second) }),
        }
    }
}

impl Game {
    /// The spot before round 1, when the seekers start as `team`.
    pub(crate) fn first_spot(&self, team: &[Seeker]) -> Spot {
        Spot { team: sorted(team), ..Spot::of(&self.before_the_start()) }
    }

    /// Whether the seekers' turn that led to `spot` was their last.
    pub(crate) fn is_over_at(&self, spot: &Spot) -> bool {
        spot.round >= self.last_round_with(spot.reserve)
    }

    /// Calls `visit` with every turn of the hider from `spot`: where it starts, what the seekers see, and where
    /// it ends, in the order of the starts. A random hider's turn comes once for each ticket that it takes.
    #[inline]
    pub(crate) fn for_each_route(
        &self,
        spot: &Spot,
        against: Against,
        starts: impl IntoIterator<Item = Vertex>,
        mut visit: impl FnMut(Vertex, Observation, Vertex),
    ) {
        if self.is_over_at(spot) {
            return;
        }
        let (in_view, blocks) = (self.in_view(&spot.team), self.rules().seekers_block);
        let reserve = if against == Against::Best { spot.reserve } else { Reserve::default() };
        let may_double = reserve.doubles > 0 && self.schedule().reaches(spot.round + 2);
        let shows = [1, 2].map(|rounds| self.schedule().shows(spot.round + rounds));
        let seen = |shown: bool, at: Vertex| (shown || in_view.binary_search(&at).is_ok()).then_some(at);
        let is_open = |to: Vertex| !(blocks && spot.holds(to));
        for from in starts.into_iter().filter(|&from| !spot.holds(from)) {
            let glimpse = seen(false, from);
            self.hider_rides(from, reserve.black > 0, |ticket, halfway| {
                if !is_open(halfway) {
                    return;
                }
                let first = Sighting { ticket, at: seen(shows[0], halfway) };
                visit(from, Observation { glimpse, first, second: None }, halfway);
                if may_double {
                    let has_black = reserve.black > u32::from(ticket == Ticket::Black);
                    self.hider_rides(halfway, has_black, |ticket, to| {
                        if is_open(to) {
                            let second = Some(Sighting { ticket, at: seen(shows[1], to) });
                            visit(from, Observation { glimpse, first, second }, to);
                        }
                    });
                }
            });
        }
    }

    /// Every team that `team` can be after one turn, each sorted and each once.
    pub(crate) fn teams_after(&self, team: &[Seeker], budget: &Budget) -> Result<Vec<Team>, Stop> {
        let (mut teams, mut tried) = (AHashSet::new(), 0);
        let walked = self.seeker_turns(team, |next, _| {
            teams.insert(sorted(next));
            tried += 1;
            budget.poll(tried).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        walked.break_value().map_or(Ok(()), Err)?;
        budget.count(100 * tried as u64);
        let mut teams: Vec<Team> = teams.into_iter().collect();
        teams.sort_unstable();
        Ok(teams)
    }
}
