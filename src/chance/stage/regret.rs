//! The two games of a turn, by regret matching. The players take turns, and late play weighs most.
//!
//! Each has bounds at every step, so a question with room to spare is settled in a few microseconds. Its
//! answers also lie in the middle of the optimal ones, which makes them hold up against plans yet unknown.

use multiversion::multiversion;

use super::lanes::{Chooser, LANES, Lanes, Matrix, Mover, NEVER, add_scaled, dot, positive, zeros};
use super::network::{Block, Network, Proposal};

const MOST_STEPS: usize = 256;
const STEPS_BETWEEN_LOOKS: usize = 8;

/// Says of a lower and an upper bound on the value whether they are close enough.
pub(super) type Settled<'a> = &'a dyn Fn(f64, f64) -> bool;

/// A number for each column, and room for a lane more.
#[inline(always)]
fn padded(numbers: &[f64]) -> Vec<Lanes> {
    let mut lanes = zeros(numbers.len() + LANES);
    lanes.as_flattened_mut().iter_mut().zip(numbers).for_each(|(lane, &number)| *lane = number as f32);
    lanes
}

/// These utilities, and [`NEVER`] in the lanes after them.
#[inline(always)]
fn actions(utilities: impl ExactSizeIterator<Item = f64>) -> Vec<Lanes> {
    let mut lanes = vec![[NEVER; LANES]; utilities.len().div_ceil(LANES)];
    lanes.as_flattened_mut().iter_mut().zip(utilities).for_each(|(lane, utility)| *lane = utility as f32);
    lanes
}

#[inline(always)]
fn highest(numbers: &[Lanes]) -> f32 {
    numbers.as_flattened().iter().fold(f32::MIN, |most, &number| if number > most { number } else { most })
}

#[inline(always)]
fn scaled(numbers: &[Lanes], count: usize, divisor: f32) -> Vec<f64> {
    numbers.as_flattened()[..count].iter().map(|&number| f64::from(number / divisor)).collect()
}

/// The hider's flow against the seekers' mixture of each block's rows. A column in no block is worth `fixed`, which
/// is 0 for the others. It also returns its number of steps.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn against_plans(
    network: &Network,
    fixed: &[f64],
    blocks: &[Block],
    settled: Settled<'_>,
) -> (Proposal, usize) {
    let (mut mover, fixed) = (Mover::new(network), padded(fixed));
    let side = |block| {
        let matrix = Matrix::new(block);
        let open = actions((0..matrix.rows).map(|_| 0.0));
        (matrix, Chooser::new(&open), open.clone(), zeros(open.len() * LANES), open)
    };
    let mut sides: Vec<_> = blocks.iter().map(side).collect();
    let blank = || zeros(fixed.len() * LANES);
    let (mut landed, mut worths, mut all_worths) = (blank(), blank(), blank());
    let (mut steps, mut all, mut all_fixed, mut weight) = (0, 0.0, 0.0, 0.0);
    loop {
        mover.land(&mut landed);
        all_fixed += weight * dot(&landed, &fixed);
        for (matrix, _, utilities, all_utilities, open) in &mut sides {
            utilities.copy_from_slice(open);
            matrix.charge(landed.as_flattened(), utilities);
            add_scaled(all_utilities, weight, utilities);
        }
        if steps > 0 && steps % STEPS_BETWEEN_LOOKS == 0 {
            let at_least = (all_fixed - sides.iter().map(|side| highest(&side.3)).sum::<f32>()) / all;
            let at_most = mover.most(all_worths.as_flattened()) / all;
            if steps >= MOST_STEPS || settled(at_least.into(), at_most.into()) {
                let weights =
                    sides.iter().map(|(matrix, chooser, ..)| scaled(&chooser.played, matrix.rows, all));
                return (Proposal { flow: mover.flow(network), weights: weights.collect() }, steps);
            }
        }
        steps += 1;
        weight = (steps * steps) as f32;
        all += weight;
        worths.copy_from_slice(&fixed);
        for (matrix, chooser, utilities, ..) in &mut sides {
            chooser.step(utilities, weight);
            matrix.add_rows(&chooser.play, worths.as_flattened_mut());
        }
        add_scaled(&mut all_worths, weight, &worths);
        worths.as_flattened_mut()[network.columns] = NEVER;
        mover.step(worths.as_flattened(), weight);
    }
}

/// The hider's flow, and the amounts of the blocks' rows that he splits it into, against a price from `floors` to 1
/// for each column. He gets the worth of each row, pays for what they take, and is paid for what he lands.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn into_spreads(
    network: &Network,
    floors: &[f64],
    blocks: &[Block],
    settled: Settled<'_>,
) -> (Proposal, usize) {
    let (mut mover, floors) = (Mover::new(network), padded(floors));
    let (mut matrices, mut worths) = (Vec::new(), Vec::new());
    for block in blocks {
        let first = worths.len();
        worths.extend(actions(block.worths.iter().copied()));
        matrices.push((Matrix::new(block), first..worths.len()));
    }
    // The mass that takes no row.
    worths.extend(actions([0.0].into_iter()));
    let (mut chooser, mut utilities, mut all_utilities) =
        (Chooser::new(&worths), worths.clone(), zeros(worths.len() * LANES));
    let blank = || zeros(floors.len() * LANES);
    let (mut rest, mut taken, mut all_rest, mut prices, mut all_prices) =
        (blank(), blank(), blank(), blank(), blank());
    let mut pricers = vec![Pricer::NEW; floors.len()];
    let (mut steps, mut all, mut weight) = (0, 0.0, 0.0);
    loop {
        rest.fill([0.0; LANES]);
        mover.land(&mut rest);
        taken.fill([0.0; LANES]);
        matrices.iter().for_each(|(matrix, rows)| {
            matrix.add_rows(&chooser.play[rows.clone()], taken.as_flattened_mut())
        });
        add_scaled(&mut rest, -1.0, &taken);
        add_scaled(&mut all_rest, weight, &rest);
        if steps > 0 && steps % STEPS_BETWEEN_LOOKS == 0 {
            let worth = |(&rest, floor): (&f32, &f32)| if rest > 0.0 { rest * floor } else { rest };
            let left: f32 = all_rest.as_flattened().iter().zip(floors.as_flattened()).map(worth).sum();
            let at_least = (dot(&chooser.played, &worths) + left) / all;
            let at_most = (mover.most(all_prices.as_flattened()) + highest(&all_utilities)) / all;
            if steps >= MOST_STEPS || settled(at_least.into(), at_most.into()) {
                let weights = matrices
                    .iter()
                    .map(|(matrix, rows)| scaled(&chooser.played[rows.clone()], matrix.rows, all));
                return (Proposal { flow: mover.flow(network), weights: weights.collect() }, steps);
            }
        }
        steps += 1;
        weight = (steps * steps) as f32;
        all += weight;
        for (((price, pricer), rest), floor) in prices.iter_mut().zip(&mut pricers).zip(&rest).zip(&floors) {
            let high = pricer.step(rest);
            *price = std::array::from_fn(|lane| floor[lane] + (1.0 - floor[lane]) * high[lane]);
        }
        prices.as_flattened_mut()[network.columns] = NEVER;
        add_scaled(&mut all_prices, weight, &prices);
        utilities.copy_from_slice(&worths);
        matrices
            .iter()
            .for_each(|(matrix, rows)| matrix.charge(prices.as_flattened(), &mut utilities[rows.clone()]));
        add_scaled(&mut all_utilities, weight, &utilities);
        chooser.step(&utilities, weight);
        mover.step(prices.as_flattened(), weight);
    }
}

/// Eight players, each of whom chooses between the lowest and the highest price of a column.
#[derive(Clone, Copy)]
struct Pricer {
    regrets: [Lanes; 2],
    high: Lanes,
}

impl Pricer {
    const NEW: Self = Self { regrets: [[0.0; LANES]; 2], high: [0.5; LANES] };

    /// Takes in the mass that is left on each column, and returns how often each price is then the highest.
    #[inline(always)]
    fn step(&mut self, rest: &Lanes) -> Lanes {
        let Self { regrets: [mut lower, mut higher], mut high } = *self;
        for lane in 0..LANES {
            let (down, up) = (rest[lane] * high[lane], rest[lane] * (high[lane] - 1.0));
            (lower[lane], higher[lane]) = (positive(lower[lane] + down), positive(higher[lane] + up));
            let down = positive(lower[lane] + down) + 1e-12 * (1.0 - high[lane]);
            let up = positive(higher[lane] + up) + 1e-12 * high[lane];
            high[lane] = if up > 1e-20 { up / (up + down) } else { 0.0 };
        }
        *self = Self { regrets: [lower, higher], high };
        high
    }
}
