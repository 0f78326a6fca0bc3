//! Depth-first proof-number search (Nagai, 2002), on a stack of its own so that depth costs only heap.
//!
//! Every move uses up a token, so no position repeats and a table entry holds on every path.
//! Discounting the sum for transpositions, as weak proof numbers do, measured slower on word chains.

use super::numbers::Numbers;
use super::priors::Priors;
use super::transpositions::Transpositions;
use crate::limits::{Meter, Stop};

/// Lists the positions that follow a reduced position.
pub(super) trait Expand {
    /// Returns whether some move wins at once. If none does, it has added to `brood` every move
    /// that does not lose at once.
    fn expand(&mut self, key: &[u64], brood: &mut Brood, meter: &mut Meter) -> Result<bool, Stop>;
}

/// The children of every position on the path, with their keys end to end.
#[derive(Default)]
pub(super) struct Brood {
    pub keys: Vec<u64>,
    pub children: Vec<Child>,
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    /// [`Expand`] gives a first estimate for the mover in the child's key. The search then keeps
    /// them for the opponent of the parent's mover.
    pub numbers: Numbers,
    /// Whether an odd number of forced moves lie between that turn and the child's key.
    pub swapped: bool,
}

struct Expansion {
    /// The position's own place in the brood, and that of its first child.
    place: usize,
    first_child: usize,
    /// The search returns to the parent once either number reaches its bound.
    bounds: Numbers,
    spent_before: u64,
}

pub(super) struct ProofSearch<'a, E> {
    expander: E,
    table: &'a Transpositions,
    brood: Brood,
    path: Vec<Expansion>,
    key: Vec<u64>,
    priors: &'a Priors,
}

impl<'a, E: Expand> ProofSearch<'a, E> {
    pub fn new(expander: E, table: &'a Transpositions, priors: &'a Priors) -> Self {
        Self { expander, table, brood: Brood::default(), path: Vec::new(), key: Vec::new(), priors }
    }

    /// Whether the mover wins, or `None` once `pause` says so. The table keeps the progress.
    pub fn run(
        &mut self,
        root: &[u64],
        meter: &mut Meter,
        pause: impl Fn(&Meter) -> bool,
    ) -> Result<Option<bool>, Stop> {
        self.path.clear();
        self.key = root.to_vec();
        self.brood.keys = root.to_vec();
        self.brood.children = vec![Child { numbers: Numbers { proof: 1, disproof: 1 }, swapped: false }];
        self.enter(0, Numbers { proof: Numbers::INFINITE, disproof: Numbers::INFINITE }, meter)?;
        while let Some(frame) = self.path.last() {
            let survey = Survey::of(&self.brood.children[frame.first_child..]);
            let Numbers { proof, disproof } = survey.numbers;
            if proof < frame.bounds.proof && disproof < frame.bounds.disproof && !pause(meter) {
                let place = frame.first_child + survey.best;
                let bounds = survey.bounds_for(self.brood.children[place].numbers, frame.bounds);
                self.enter(place, bounds, meter)?;
                continue;
            }
            let work = meter.spent() - frame.spent_before;
            self.leave(frame.place, frame.first_child, survey.numbers, work, meter)?;
            self.path.pop();
        }
        Ok(self.brood.children[0].numbers.mover_wins())
    }

    fn enter(&mut self, place: usize, bounds: Numbers, meter: &mut Meter) -> Result<(), Stop> {
        let words = self.key.len();
        let (first_child, spent_before) = (self.brood.children.len(), meter.spent());
        self.key.copy_from_slice(&self.brood.keys[place * words..][..words]);
        if self.expander.expand(&self.key, &mut self.brood, meter)? {
            return self.leave(place, first_child, Numbers::WON, 0, meter);
        }
        let keys = self.brood.keys[first_child * words..].chunks_exact(words);
        for (child, key) in self.brood.children[first_child..].iter_mut().zip(keys) {
            let numbers = self.table.get(key).unwrap_or_else(|| self.priors.adjust(key, child.numbers));
            child.numbers = numbers.swapped_if(child.swapped);
        }
        let bounds = bounds.swapped_if(self.brood.children[place].swapped);
        self.path.push(Expansion { place, first_child, bounds, spent_before });
        Ok(())
    }

    /// Drops the children of the position at `place`, and records what they showed.
    fn leave(
        &mut self,
        place: usize,
        first_child: usize,
        numbers: Numbers,
        work: u64,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let words = self.key.len();
        self.brood.children.truncate(first_child);
        self.brood.keys.truncate(first_child * words);
        let child = &mut self.brood.children[place];
        child.numbers = numbers.swapped_if(child.swapped);
        let key = &self.brood.keys[place * words..][..words];
        if let Some(mover_wins) = numbers.mover_wins() {
            self.priors.learn(key, mover_wins);
        }
        self.table.put(key, numbers, work, meter.budget())
    }
}

/// What a position's children say about it.
struct Survey {
    numbers: Numbers,
    /// The child that seems easiest to disprove, and the disproof number of the next easiest.
    best: usize,
    runner_up: u32,
}

impl Survey {
    fn of(children: &[Child]) -> Self {
        let (mut best, mut least, mut runner_up) = (0, Numbers::INFINITE, Numbers::INFINITE);
        let mut sum = 0_u32;
        for (place, child) in children.iter().enumerate() {
            let Numbers { proof, disproof } = child.numbers;
            sum = (sum + proof).min(Numbers::INFINITE - 1);
            if disproof < least {
                (best, runner_up, least) = (place, least, disproof);
            } else {
                runner_up = runner_up.min(disproof);
            }
        }
        let numbers = match least {
            0 => Numbers::WON,
            Numbers::INFINITE => Numbers::LOST,
            proof => Numbers { proof, disproof: sum },
        };
        Self { numbers, best, runner_up }
    }

    /// The bounds within which the best child stays the one to work on. It may pass the runner-up
    /// by a quarter, so that the search changes sides less often (Pawlewicz and Lew's 1 + ε).
    fn bounds_for(&self, child: Numbers, own: Numbers) -> Numbers {
        Numbers {
            proof: (own.disproof - self.numbers.disproof + child.proof).min(Numbers::INFINITE),
            disproof: own.proof.min(self.runner_up + self.runner_up / 4 + 1),
        }
    }
}
