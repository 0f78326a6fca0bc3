//! One turn of the hider as plain numbers: mass flows from sources along edges into columns.

use std::ops::Range;

/// The masses add up to at most 1.
#[derive(Default)]
pub(in crate::chance) struct Network {
    /// Each with its edges, of which it has at least one.
    pub sources: Vec<(f64, Range<usize>)>,
    /// The column of each edge.
    pub ends: Vec<u32>,
    pub columns: usize,
}

/// Rows of numbers for a run of columns that the seekers cannot tell apart.
pub(super) struct Block {
    pub columns: Range<usize>,
    pub cells: Vec<f64>,
    /// For rows that are spreads, how much of each escapes.
    pub worths: Vec<f64>,
}

impl Block {
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.cells.chunks_exact(self.columns.len())
    }
}

/// What a solver proposes. None of it is trusted.
pub(super) struct Proposal {
    /// For each edge.
    pub flow: Vec<f64>,
    /// For each block, and each of its rows.
    pub weights: Vec<Vec<f64>>,
}

/// Makes shares that add up to `all`, with none below `least` of it. If none is of use, the first gets everything.
pub(super) fn tidy(shares: &mut [f64], all: f64, least: f64) {
    let usable = |share: &&f64| share.is_finite() && **share > 0.0;
    let (sum, most) = shares.iter().filter(usable).fold((0.0, 0.0), |(sum, most), &x| (sum + x, x.max(most)));
    let bar = (least * sum).min(most);
    shares.iter_mut().filter(|share| !usable(&&**share) || **share < bar).for_each(|share| *share = 0.0);
    let sum: f64 = shares.iter().sum();
    if sum > 0.0 {
        shares.iter_mut().for_each(|share| *share = *share / sum * all);
    } else if let Some(first) = shares.first_mut() {
        *first = all;
    }
}

impl Network {
    /// Makes any numbers a flow that moves each source's mass.
    pub fn tidy(&self, flow: &mut [f64], least: f64) {
        self.sources.iter().for_each(|(mass, edges)| tidy(&mut flow[edges.clone()], *mass, least));
    }

    /// The mass that a flow brings to each column.
    pub fn landed(&self, flow: &[f64]) -> Vec<f64> {
        let mut landed = vec![0.0; self.columns];
        self.ends.iter().zip(flow).for_each(|(&end, mass)| landed[end as usize] += mass);
        landed
    }

    /// The flow in which each source shares its mass among the edges whose columns are worth most.
    pub fn greedy(&self, worths: &[f64]) -> Vec<f64> {
        let mut flow = vec![0.0; self.ends.len()];
        for (mass, edges) in &self.sources {
            let worth = |edge: usize| worths[self.ends[edge] as usize];
            let most = edges.clone().map(worth).fold(f64::MIN, f64::max);
            let best = edges.clone().filter(|&edge| worth(edge) == most);
            let share = mass / best.clone().count() as f64;
            best.for_each(|edge| flow[edge] = share);
        }
        flow
    }

    /// What that flow is worth.
    pub fn most(&self, worths: &[f64]) -> f64 {
        let best = |edges: &Range<usize>| {
            self.ends[edges.clone()].iter().map(|&end| worths[end as usize]).fold(0.0, f64::max)
        };
        self.sources.iter().map(|(mass, edges)| mass * best(edges)).sum()
    }

    pub fn has_a_choice(&self) -> bool {
        self.ends.len() > self.sources.len()
    }
}
