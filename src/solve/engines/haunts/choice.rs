//! Guesses which haunt will save the hider from a start of the seekers. Nothing here needs to be exact.

use crate::game::Round;
use crate::graphs::Vertex;
use crate::proof::certificate::Escape;
use crate::solve::bounds::Surroundings;

/// The cells of the first table around a vertex, and the factor for each later one.
const FIRST_ALLOWANCE: f64 = 2e4;
const GROWTH: f64 = 4.0;

pub(super) struct Choice {
    rounds: Round,
    /// For each vertex, the cells that the next haunt around it may have. It is infinite if none is of use.
    allowance: Vec<f64>,
}

impl Choice {
    pub fn new(around: &Surroundings, starts: &[Vertex], rounds: Round) -> Self {
        let mut allowance = vec![f64::INFINITY; around.targets.len()];
        starts.iter().for_each(|&start| allowance[start as usize] = FIRST_ALLOWANCE);
        Self { rounds, allowance }
    }

    /// A haunt that is cheap, far from `team` and larger than any before it there.
    pub fn next(&mut self, around: &Surroundings, team: &[Vertex]) -> Option<Vec<Vertex>> {
        let pressure = |centre: Vertex| {
            let distance = around.distances_to(centre);
            team.iter().map(|&at| 0.5_f64.powi(distance[at as usize].min(60) as i32)).sum::<f64>().max(1e-20)
        };
        let pressures = Vec::from_iter((0..self.allowance.len() as Vertex).map(pressure));
        loop {
            let price = |centre: usize| pressures[centre].powi(4) * self.allowance[centre].sqrt();
            let centre = (0..pressures.len()).min_by(|&a, &b| price(a).total_cmp(&price(b)))?;
            let allowance = Some(self.allowance[centre]).filter(|allowance| allowance.is_finite())?;
            let (vertices, is_full) = self.grow(around, centre as Vertex, allowance);
            self.allowance[centre] = if is_full { f64::INFINITY } else { GROWTH * allowance };
            if !vertices.is_empty() {
                for &vertex in &vertices {
                    self.allowance[vertex as usize] = self.allowance[vertex as usize].max(GROWTH * allowance);
                }
                return Some(vertices);
            }
        }
    }

    /// The haunt around `centre` that the allowance pays for, and whether it can grow no more.
    fn grow(&self, around: &Surroundings, centre: Vertex, allowance: f64) -> (Vec<Vertex>, bool) {
        let (mut vertices, mut next) = (Vec::new(), Some(centre));
        let mut distance = around.distances_to(centre).to_vec();
        while let Some(vertex) = next.filter(|_| vertices.len() < Escape::LARGEST_HAUNT) {
            distance
                .iter_mut()
                .zip(around.distances_to(vertex))
                .for_each(|(least, &own)| *least = own.min(*least));
            if around.cells(&distance, self.rounds) > allowance {
                return (vertices, false);
            }
            vertices.push(vertex);
            // It grows where that brings the fewest seekers nearer.
            let harm = |&vertex: &Vertex| {
                let all = around.distances_to(vertex).iter().zip(&distance).zip(&around.from_a_start);
                let nearer = all.filter(|&((own, least), &early)| {
                    own < least && own.saturating_add(early) <= self.rounds
                });
                (nearer.count() as Round).saturating_add(around.distances_to(vertex)[centre as usize])
            };
            let moves = vertices.iter().flat_map(|&from| &around.targets[from as usize]);
            next = moves.copied().filter(|to| !vertices.contains(to)).min_by_key(harm);
        }
        (vertices, true)
    }
}
