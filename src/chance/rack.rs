//! The spreads of one spot, laid out so that eight at a time are held against the mass that might play them.

use std::array::from_fn;
use std::sync::Arc;

use multiversion::multiversion;

use super::strategies::Spread;
use crate::graphs::Vertex;

const LANES: usize = 8;

/// A vertex that the hider can reach.
pub(super) struct Opening {
    pub vertex: Vertex,
    /// About the most mass that he would bring there.
    pub supply: f32,
    /// What a hider who is alone there is worth.
    pub floor: f32,
}

#[derive(Default)]
pub(super) struct Rack {
    /// The oldest first.
    pub spreads: Vec<Arc<Spread>>,
    /// For each eight spreads: their escapes, and then their masses on each vertex.
    values: Vec<[f32; LANES]>,
    rows: usize,
}

impl Rack {
    pub fn add(&mut self, spread: Arc<Spread>, vertices: usize) {
        let (eight, lane) = (self.spreads.len() / LANES, self.spreads.len() % LANES);
        self.rows = 1 + vertices;
        self.values.resize((eight + 1) * self.rows, [0.0; LANES]);
        let values = &mut self.values[eight * self.rows..];
        values[0][lane] = spread.escape as f32;
        spread.masses.iter().for_each(|&(vertex, mass)| values[1 + vertex as usize][lane] = mass as f32);
        self.spreads.push(spread);
    }

    /// Of about the `latest` spreads, up to `most` that do better on these vertices than hiders who are alone. They
    /// are those that keep most of their escape when the mass that cannot be supplied is lost.
    pub fn most_useful(&self, openings: &[Opening], latest: usize, most: usize) -> Vec<Arc<Spread>> {
        if self.spreads.is_empty() {
            return Vec::new();
        }
        let first = self.spreads.len().saturating_sub(latest) / LANES;
        let mut ranked = rank(&self.values[first * self.rows..], self.rows, openings);
        if ranked.len() > most {
            ranked.select_nth_unstable(most);
            ranked.truncate(most);
        }
        ranked.into_iter().map(|key| self.spreads[first * LANES + key as u32 as usize].clone()).collect()
    }
}

/// For each useful spread, the bits of what it loses above those of its place.
#[multiversion(targets("x86_64+avx2"))]
fn rank(values: &[[f32; LANES]], rows: usize, openings: &[Opening]) -> Vec<u64> {
    let (mut ranked, mut count) = (vec![0; values.len() / rows * LANES], 0);
    for (eight, values) in values.chunks_exact(rows).enumerate() {
        let (mut supplied, mut at_risk) = ([0.0_f32; LANES], [0.0_f32; LANES]);
        for &Opening { vertex, supply, floor } in openings {
            let masses = values[1 + vertex as usize];
            supplied =
                from_fn(|lane| supplied[lane] + if masses[lane] < supply { masses[lane] } else { supply });
            at_risk = from_fn(|lane| at_risk[lane] + masses[lane] * (1.0 - floor));
        }
        for (lane, &escape) in values[0].iter().enumerate() {
            let loss = 3.0 - escape - supplied[lane];
            ranked[count] = u64::from(loss.to_bits()) << 32 | (eight * LANES + lane) as u64;
            count += usize::from(escape > 0.0 && escape + at_risk[lane] > 1.0 + 3e-7);
        }
    }
    ranked.truncate(count);
    ranked
}
