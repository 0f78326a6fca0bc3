//! Decides which of some first moves win, by proof-number search over reduced positions.
//!
//! The work comes in rounds, and each round gives every open move the same effort. So the easy
//! moves are settled before the hard ones, and a limit leaves all that was proved in place.

mod dense;
mod dfpn;
mod key;
mod marking;
mod numbers;
mod openings;
mod priors;
mod sparse;
mod transpositions;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::dense::Dense;
use self::dfpn::{Expand, ProofSearch};
use self::openings::Openings;
use self::priors::Priors;
use self::sparse::Sparse;
use self::transpositions::Transpositions;
use super::{Hop, Network};
use crate::limits::{Budget, Meter, Stop};

/// The effort of a first round. It is too short to be worth a second thread.
pub(super) const FIRST_EFFORT: u64 = 1 << 16;

pub(super) struct Prover {
    openings: Openings,
    table: Transpositions,
    priors: Priors,
}

impl Prover {
    /// Writes into `wins` what needs no search. Each move comes with its place in `wins`, and
    /// they may start on different vertices.
    pub fn new(
        network: &Network,
        moves: &[(usize, Hop)],
        wins: &mut [Option<bool>],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let openings = Openings::new(network, moves, wins, &mut Meter::new(budget))?;
        let table = Transpositions::new(openings.layout.words);
        let priors = Priors::new(&openings.core, &openings.layout);
        Ok(Self { openings, table, priors })
    }

    /// Spends up to `effort` on each move that `wins` leaves open, and writes in what it proves.
    pub fn advance(&self, effort: u64, wins: &mut [Option<bool>], budget: &Budget) -> Result<(), Stop> {
        let Openings { core, layout, roots } = &self.openings;
        let open = roots.iter().filter(|(_, moves)| moves.iter().any(|&number| wins[number].is_none()));
        let round = Rotation {
            roots: open.map(|(key, moves)| Root { key, moves, mover_wins: OnceLock::new() }).collect(),
            next: AtomicUsize::new(0),
            effort,
        };
        let threads = if effort > FIRST_EFFORT { budget.threads().min(round.roots.len()) } else { 1 };
        let endings = budget.with_threads(threads).fan_out(|_, budget| {
            let meter = &mut Meter::new(budget);
            if Dense::fits(core) {
                round.work(ProofSearch::new(Dense::new(core, layout), &self.table, &self.priors), meter)
            } else {
                round.work(
                    ProofSearch::new(Sparse::new(core, layout, meter)?, &self.table, &self.priors),
                    meter,
                )
            }
        });
        for root in &round.roots {
            if let Some(&reply_wins) = root.mover_wins.get() {
                root.moves.iter().for_each(|&number| wins[number] = Some(!reply_wins));
            }
        }
        endings.into_iter().collect()
    }
}

struct Root<'a> {
    key: &'a [u64],
    moves: &'a [usize],
    mover_wins: OnceLock<bool>,
}

/// The open positions, which threads take in turn.
struct Rotation<'a> {
    roots: Vec<Root<'a>>,
    next: AtomicUsize,
    effort: u64,
}

impl Rotation<'_> {
    fn work(&self, mut search: ProofSearch<impl Expand>, meter: &mut Meter) -> Result<(), Stop> {
        while let Some(root) = self.roots.get(self.next.fetch_add(1, Relaxed)) {
            let end = meter.spent().saturating_add(self.effort);
            if let Some(wins) = search.run(root.key, meter, |meter| meter.spent() >= end)? {
                root.mover_wins.get_or_init(|| wins);
            }
        }
        Ok(())
    }
}

/// Writes into `wins` whether each of `moves` wins, as far as the budget allows.
pub(crate) fn judge(
    network: &Network,
    moves: &[Hop],
    wins: &mut [Option<bool>],
    budget: &Budget,
) -> Result<(), Stop> {
    let moves: Vec<_> = moves.iter().copied().enumerate().collect();
    let prover = Prover::new(network, &moves, wins, budget)?;
    let mut effort = FIRST_EFFORT;
    while wins.contains(&None) {
        report(wins, budget);
        prover.advance(effort, wins, budget)?;
        effort = effort.saturating_mul(2);
    }
    Ok(())
}

pub(super) fn report(wins: &[Option<bool>], budget: &Budget) {
    budget.report(|| format!("{} of {} moves decided", wins.iter().flatten().count(), wins.len()));
}
