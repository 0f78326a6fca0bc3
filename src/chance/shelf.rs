//! The plans of one spot, laid out so that a distribution is weighed against eight at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use multiversion::multiversion;

use super::strategies::{Masses, Plan};

const LANES: usize = 8;
/// Past this many, a plan that has not lately been the best makes way.
const MOST_PLANS: usize = 128;
/// More than single precision can be wrong by, for a mass of 1.
const DOUBT: f32 = 1e-5;

#[derive(Default)]
pub(super) struct Shelf {
    /// Each with whether it has been the best since the hand last passed it.
    plans: Vec<(Arc<Plan>, AtomicBool)>,
    /// For each eight plans and then each vertex, their values there.
    values: Vec<[f32; LANES]>,
    hand: usize,
}

impl Shelf {
    /// The plan that lets the least of `masses` escape, and that mass.
    pub fn best(&self, masses: &Masses) -> Option<(&Arc<Plan>, f64)> {
        let vertices = self.plans.first()?.0.escape.len();
        let mut rough = [[0.0; LANES]; MOST_PLANS / LANES];
        weigh(&self.values, vertices, masses, &mut rough);
        let rough = &rough.as_flattened()[..self.plans.len()];
        let bar = rough.iter().copied().fold(f32::INFINITY, f32::min) + DOUBT;
        let near = self.plans.iter().zip(rough).filter(|&(_, &rough)| rough <= bar);
        let weighed = near.map(|(entry, _)| (entry, entry.0.escaping(masses)));
        let ((plan, is_used), escaping) = weighed.min_by(|a, b| a.1.total_cmp(&b.1))?;
        if !is_used.load(Relaxed) {
            is_used.store(true, Relaxed);
        }
        Some((plan, escaping))
    }

    pub fn add(&mut self, plan: Arc<Plan>) {
        let (vertices, mut slot) = (plan.escape.len(), self.plans.len());
        if slot == MOST_PLANS {
            while self.plans[self.hand].1.swap(false, Relaxed) {
                self.hand = (self.hand + 1) % MOST_PLANS;
            }
            slot = self.hand;
            self.plans[slot] = (plan, true.into());
        } else {
            self.values.resize((slot / LANES + 1) * vertices, [0.0; LANES]);
            self.plans.push((plan, true.into()));
        }
        let lanes = self.values[slot / LANES * vertices..].iter_mut();
        lanes
            .zip(&self.plans[slot].0.escape)
            .for_each(|(lanes, &escape)| lanes[slot % LANES] = escape as f32);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn weigh(values: &[[f32; LANES]], vertices: usize, masses: &Masses, sums: &mut [[f32; LANES]]) {
    for (values, sums) in values.chunks_exact(vertices).zip(sums) {
        *sums = masses.iter().fold([0.0; LANES], |sums, &(vertex, mass)| {
            let values = values[vertex as usize];
            std::array::from_fn(|lane| sums[lane] + values[lane] * mass as f32)
        });
    }
}
