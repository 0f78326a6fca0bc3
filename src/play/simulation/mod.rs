//! Rates the turns of the side to move by a Monte Carlo tree search: it plays the game on many times
//! against a model of the other side, and tries most what has gone best. It proves nothing.

mod playout;
mod pursuit;
mod tree;

use std::cmp::Reverse;
use std::hash::Hash;

use indexmap::IndexMap;
use rand::{Rng, SeedableRng};

use super::Tracker;
use crate::game::{Observation, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop};
use playout::Playout;

pub(super) type Dice = rand::rngs::Xoshiro256PlusPlus;

/// On a larger board no game is simulated, since too few would fit in any time.
const MOST_VERTICES: usize = 1 << 13;
/// Fewer games than this say less than a look at the position does.
const FEWEST_GAMES: usize = 250;
const MOST_GAMES: usize = 4_000_000;

/// A turn of the hider, with his secrets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Route {
    pub from: Vertex,
    pub seen: Observation,
    pub end: Vertex,
}

/// How the simulated games that began with one turn went for its side.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub games: usize,
    /// A game for the seekers counts with the chance that they have caught him in it.
    wins: f64,
    /// Like `wins`, but a capture counts for more the sooner it comes.
    worth: f64,
}

impl Tally {
    /// The share of the games that were won, if there were any.
    pub fn share(self) -> Option<f64> {
        (self.games > 0).then(|| (self.wins / self.games as f64).clamp(0.0, 1.0))
    }

    /// What the turn is worth, from 0 to 1, less an allowance for luck. One that was never tried gets -1.
    pub(super) fn merit(self) -> f64 {
        let games = self.games as f64;
        if self.games == 0 { -1.0 } else { self.worth / games - 0.5 / games.sqrt() }
    }

    fn add(&mut self, more: Self) {
        *self = Self {
            games: self.games + more.games,
            wins: self.wins + more.wins,
            worth: self.worth + more.worth,
        };
    }
}

/// The teams that the seekers may move to, slot by slot, the most tried first. It may be empty.
pub(super) fn seekers_turns(tracker: &Tracker<'_>, dice: &mut Dice, budget: &Budget) -> Vec<(Team, Tally)> {
    simulate(tracker, dice, budget, |playout| playout.for_the_seekers().map(Some))
}

/// The turns that the hider may take, the most tried first. It may be empty.
pub(super) fn hider_turns(tracker: &Tracker<'_>, dice: &mut Dice, budget: &Budget) -> Vec<(Route, Tally)> {
    let whereabouts = &tracker.now().whereabouts;
    simulate(tracker, dice, budget, |playout| playout.for_the_hider(whereabouts))
}

/// Each thread grows a tree of its own, until the budget ends or it has played enough games for the board.
fn simulate<Turn: Hash + Eq + Send>(
    tracker: &Tracker<'_>,
    dice: &mut Dice,
    budget: &Budget,
    play: impl Fn(&mut Playout<'_>) -> Result<Option<(Turn, Tally)>, Stop> + Sync,
) -> Vec<(Turn, Tally)> {
    let (game, vertices) = (tracker.game, tracker.game.board().len());
    if vertices > MOST_VERTICES {
        return Vec::new();
    }
    let enough =
        (8 * game.seeker_count()).saturating_mul(vertices * vertices).clamp(2 * FEWEST_GAMES, MOST_GAMES);
    let budget = budget.with_threads(budget.threads().min(enough.div_ceil(16 * FEWEST_GAMES)));
    let (estimate, seed) = (tracker.estimate(), dice.next_u64());
    let by_thread = budget.fan_out(|thread, own| {
        let dice = Dice::seed_from_u64(seed.wrapping_add(thread as u64));
        let mut playout = Playout::new(game, tracker.position(), &estimate, dice, Meter::new(own));
        let mut tallies = IndexMap::<Turn, Tally, ahash::RandomState>::default();
        let games = (0..enough / budget.threads()).map_while(|_| play(&mut playout).ok());
        games.flatten().for_each(|(turn, tally)| tallies.entry(turn).or_default().add(tally));
        tallies
    });
    let mut tallies = IndexMap::<Turn, Tally, ahash::RandomState>::default();
    by_thread.into_iter().flatten().for_each(|(turn, tally)| tallies.entry(turn).or_default().add(tally));
    if tallies.values().map(|tally| tally.games).sum::<usize>() < FEWEST_GAMES {
        tallies.clear();
    }
    tallies.sort_by_key(|_, tally| Reverse(tally.games));
    tallies.into_iter().collect()
}
