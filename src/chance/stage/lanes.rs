//! Players who match their regrets, eight numbers at a time, in single precision.
//!
//! It is predictive regret matching plus (Farina, Kroer and Sandholm, 2021): each action is played in proportion
//! to its regret so far, with the latest counted twice. Everything is inlined into the callers' loops, which are
//! compiled for each instruction set.

use std::array::from_fn;

use super::network::{Block, Network};

pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f32; LANES];

/// The utility of an action that only fills a lane.
pub(super) const NEVER: f32 = -9.0;

#[inline(always)]
pub(super) fn zeros(numbers: usize) -> Vec<Lanes> {
    vec![[0.0; LANES]; numbers.div_ceil(LANES)]
}

#[inline(always)]
pub(super) fn positive(x: f32) -> f32 {
    if x > 0.0 { x } else { 0.0 }
}

#[inline(always)]
fn across(x: Lanes) -> f32 {
    ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]))
}

#[inline(always)]
fn lane_by_lane(a: &[Lanes], b: &[Lanes]) -> Lanes {
    a.iter().zip(b).fold([0.0; LANES], |sum, (a, b)| from_fn(|lane| sum[lane] + a[lane] * b[lane]))
}

#[inline(always)]
pub(super) fn dot(a: &[Lanes], b: &[Lanes]) -> f32 {
    across(lane_by_lane(a, b))
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [Lanes], factor: f32, terms: &[Lanes]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum = from_fn(|lane| sum[lane] + factor * term[lane]);
    }
}

/// Takes in utilities, against which the latest play got `got`, and returns the sum of the new, unscaled play.
#[inline(always)]
fn match_regrets(regrets: &mut [Lanes], play: &mut [Lanes], utilities: &[Lanes], got: Lanes) -> Lanes {
    let mut sum = [1e-30; LANES];
    for ((regret, play), utility) in regrets.iter_mut().zip(play).zip(utilities) {
        let latest: Lanes = from_fn(|lane| utility[lane] - got[lane]);
        let updated: Lanes = from_fn(|lane| positive(regret[lane] + latest[lane]));
        // With no regret at all the play stays as it was.
        let trace: Lanes = from_fn(|lane| if play[lane] > 1e-6 { play[lane] * 1e-9 } else { 0.0 });
        let next: Lanes = from_fn(|lane| positive(updated[lane] + latest[lane]) + trace[lane]);
        (*regret, *play, sum) = (updated, next, from_fn(|lane| sum[lane] + next[lane]));
    }
    sum
}

/// A player with one choice among many actions, who wants a high utility.
pub(super) struct Chooser {
    regrets: Vec<Lanes>,
    pub play: Vec<Lanes>,
    /// The weighted sum of all play so far.
    pub played: Vec<Lanes>,
}

impl Chooser {
    /// `barred` has [`NEVER`] for each lane that is no action.
    #[inline(always)]
    pub fn new(barred: &[Lanes]) -> Self {
        let share = 1.0 / barred.as_flattened().iter().filter(|&&bar| bar != NEVER).count() as f32;
        let play = barred.iter().map(|bars| bars.map(|bar| if bar == NEVER { 0.0 } else { share })).collect();
        Self { regrets: zeros(barred.len() * LANES), play, played: zeros(barred.len() * LANES) }
    }

    #[inline(always)]
    pub fn step(&mut self, utilities: &[Lanes], weight: f32) {
        let got = [dot(&self.play, utilities); LANES];
        let scale = 1.0 / across(match_regrets(&mut self.regrets, &mut self.play, utilities, got));
        self.play.iter_mut().for_each(|play| *play = play.map(|share| share * scale));
        add_scaled(&mut self.played, weight, &self.play);
    }
}

/// The hider, who chooses an edge at each source. A lane is a source, and eight of them have as many rows as the
/// one with most edges. A lane with no edge left leads to the column after the last.
pub(super) struct Mover {
    /// The masses of each eight sources, and their number of rows.
    groups: Vec<(Lanes, usize)>,
    ends: Vec<[u32; LANES]>,
    /// The same edges by their columns: for each eight columns a number of rows, in which each lane has an edge's place
    /// in `moved`, or else the place after the last.
    depths: Vec<usize>,
    inlets: Vec<[u32; LANES]>,
    moved: Vec<Lanes>,
    regrets: Vec<Lanes>,
    utilities: Vec<Lanes>,
    play: Vec<Lanes>,
    played: Vec<Lanes>,
}

impl Mover {
    #[inline(always)]
    pub fn new(network: &Network) -> Self {
        let (mut groups, mut ends, mut play) = (Vec::new(), Vec::new(), Vec::new());
        for sources in network.sources.chunks(LANES) {
            let (first, rows) = (ends.len(), sources.iter().map(|(_, edges)| edges.len()).max().unwrap_or(0));
            ends.resize(first + rows, [network.columns as u32; LANES]);
            play.resize(first + rows, [0.0; LANES]);
            for (lane, (_, edges)) in sources.iter().enumerate() {
                for (row, edge) in (first..).zip(edges.clone()) {
                    (ends[row][lane], play[row][lane]) = (network.ends[edge], 1.0 / edges.len() as f32);
                }
            }
            groups.push((from_fn(|lane| sources.get(lane).map_or(0.0, |source| source.0 as f32)), rows));
        }
        let mut counts = vec![0; network.columns];
        network.ends.iter().for_each(|&end| counts[end as usize] += 1);
        let depths: Vec<usize> =
            counts.chunks(LANES).map(|counts| counts.iter().copied().max().unwrap_or(0)).collect();
        let mut inlets = Vec::with_capacity(depths.iter().sum());
        // From here on a column's count is its next free row.
        for (counts, depth) in counts.chunks_mut(LANES).zip(&depths) {
            counts.fill(inlets.len());
            inlets.resize(inlets.len() + depth, [(ends.len() * LANES) as u32; LANES]);
        }
        for (place, &end) in (0..).zip(ends.as_flattened()) {
            if let Some(row) = counts.get_mut(end as usize) {
                inlets[*row][end as usize % LANES] = place;
                *row += 1;
            }
        }
        let (blank, moved) = (|| zeros(ends.len() * LANES), zeros(ends.len() * LANES + 1));
        Self {
            groups,
            depths,
            inlets,
            moved,
            regrets: blank(),
            utilities: blank(),
            played: blank(),
            play,
            ends,
        }
    }

    /// Takes in what each column is worth.
    #[inline(always)]
    pub fn step(&mut self, worths: &[f32], weight: f32) {
        for (utility, ends) in self.utilities.iter_mut().zip(&self.ends) {
            *utility = ends.map(|end| worths[end as usize]);
        }
        let mut first = 0;
        for &(_, rows) in &self.groups {
            let rows = first..first + rows;
            let (play, utilities) = (&mut self.play[rows.clone()], &self.utilities[rows.clone()]);
            let got = lane_by_lane(play, utilities);
            let scale = match_regrets(&mut self.regrets[rows.clone()], play, utilities, got).map(f32::recip);
            play.iter_mut().for_each(|play| *play = from_fn(|lane| play[lane] * scale[lane]));
            first = rows.end;
        }
        add_scaled(&mut self.played, weight, &self.play);
    }

    /// The mass that the latest play brings to each column.
    #[inline(always)]
    pub fn land(&mut self, landed: &mut [Lanes]) {
        let mut rows = self.moved.iter_mut().zip(&self.play);
        for (masses, count) in &self.groups {
            rows.by_ref()
                .take(*count)
                .for_each(|(moved, play)| *moved = from_fn(|lane| play[lane] * masses[lane]));
        }
        let (moved, mut inlets) = (self.moved.as_flattened(), self.inlets.iter());
        for (landed, &depth) in landed.iter_mut().zip(&self.depths) {
            let add =
                |sum: Lanes, places: &[u32; LANES]| from_fn(|lane| sum[lane] + moved[places[lane] as usize]);
            *landed = inlets.by_ref().take(depth).fold([0.0; LANES], add);
        }
    }

    /// The most that any flow is worth.
    #[inline(always)]
    pub fn most(&self, worths: &[f32]) -> f32 {
        let mut rows = self.ends.iter();
        let better = |best: Lanes, ends: &[u32; LANES]| {
            from_fn(|lane| best[lane] + positive(worths[ends[lane] as usize] - best[lane]))
        };
        let best = |(masses, count): &(Lanes, usize)| {
            dot(&[*masses], &[rows.by_ref().take(*count).fold([0.0; LANES], better)])
        };
        self.groups.iter().map(best).sum()
    }

    /// All play so far, for each edge of the network and in no particular scale.
    #[inline(always)]
    pub fn flow(&self, network: &Network) -> Vec<f64> {
        let (mut flow, mut first) = (Vec::with_capacity(network.ends.len()), 0);
        for (sources, (_, rows)) in network.sources.chunks(LANES).zip(&self.groups) {
            for (lane, (_, edges)) in sources.iter().enumerate() {
                flow.extend(self.played[first..first + edges.len()].iter().map(|row| f64::from(row[lane])));
            }
            first += rows;
        }
        flow
    }
}

/// A block by rows and by columns.
pub(super) struct Matrix {
    first_column: usize,
    columns: usize,
    pub rows: usize,
    by_rows: Vec<Lanes>,
    by_columns: Vec<Lanes>,
}

impl Matrix {
    #[inline(always)]
    pub fn new(block: &Block) -> Self {
        let (columns, rows) = (block.columns.len(), block.rows().len());
        let (width, height) = (columns.next_multiple_of(LANES), rows.next_multiple_of(LANES));
        let (mut by_rows, mut by_columns) = (zeros(rows * width), zeros(columns * height));
        let (across, down) = (by_rows.as_flattened_mut(), by_columns.as_flattened_mut());
        for (index, (row, copy)) in block.rows().zip(across.chunks_exact_mut(width)).enumerate() {
            copy.iter_mut().zip(row).for_each(|(copy, &cell)| *copy = cell as f32);
            down[index..]
                .iter_mut()
                .step_by(height)
                .zip(&copy[..columns])
                .for_each(|(cell, &copy)| *cell = copy);
        }
        Self { first_column: block.columns.start, columns, rows, by_rows, by_columns }
    }

    /// Adds the rows, so weighted, to a number for each column. `sums` must have a lane's room after the last.
    #[inline(always)]
    pub fn add_rows(&self, weights: &[Lanes], sums: &mut [f32]) {
        let sums = &mut sums[self.first_column..].as_chunks_mut().0[..self.columns.div_ceil(LANES)];
        add_product(sums, 1.0, weights.as_flattened(), &self.by_rows);
    }

    /// Takes each row's product with a number for each column from its utility.
    #[inline(always)]
    pub fn charge(&self, numbers: &[f32], utilities: &mut [Lanes]) {
        add_product(utilities, -1.0, &numbers[self.first_column..], &self.by_columns);
    }
}

/// Adds `sign` times each factor times its row of `matrix`, whose rows are as long as `sums`.
#[inline(always)]
fn add_product(sums: &mut [Lanes], sign: f32, factors: &[f32], matrix: &[Lanes]) {
    /// So many sums stay in registers for one pass over the rows.
    #[inline(always)]
    fn pass<const N: usize>(sums: &mut [Lanes], first: usize, sign: f32, factors: &[f32], matrix: &[Lanes]) {
        let mut own = [[0.0; LANES]; N];
        for (row, &factor) in matrix.chunks_exact(sums.len()).zip(factors) {
            add_scaled(&mut own, factor, &row[first..first + N]);
        }
        add_scaled(&mut sums[first..], sign, &own);
    }
    for first in (0..sums.len()).step_by(5) {
        match sums.len() - first {
            1 => pass::<1>(sums, first, sign, factors, matrix),
            2 => pass::<2>(sums, first, sign, factors, matrix),
            3 => pass::<3>(sums, first, sign, factors, matrix),
            4 => pass::<4>(sums, first, sign, factors, matrix),
            _ => pass::<5>(sums, first, sign, factors, matrix),
        }
    }
}
