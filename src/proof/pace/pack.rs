//! All that the pack can lead to: the large sets of vertices that few sources seal.

use ahash::AHashMap;

use super::set::Vertices;
use super::turns::Steps;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::Checked;

pub(super) struct Pack<'a, const WORDS: usize> {
    steps: &'a Steps<WORDS>,
    order: &'a [Vertex],
    /// For each place in the order: the sources of the vertices from there on.
    wanted: Vec<Vertices<WORDS>>,
    /// For each place and the wanted sources that are taken: for each j, the fewest further ones that
    /// j of those vertices need.
    fewest: Vec<AHashMap<Vertices<WORDS>, Box<[u8]>>>,
}

impl<'a, const WORDS: usize> Pack<'a, WORDS> {
    pub fn new(steps: &'a Steps<WORDS>, order: &'a [Vertex]) -> Self {
        let wanted = |place| order[place..].iter().fold(Vertices::NONE, |all, &at| all | steps.sources(at));
        let mut fewest = vec![AHashMap::new(); order.len() + 1];
        fewest[order.len()].insert(Vertices::NONE, [0].into());
        Self { steps, order, wanted: (0..=order.len()).map(wanted).collect(), fewest }
    }

    fn fewest(&mut self, place: usize, taken: Vertices<WORDS>, budget: &Budget) -> Result<&[u8], Stop> {
        let taken = taken & self.wanted[place];
        if !self.fewest[place].contains_key(&taken) {
            budget.poll(self.fewest[place].len())?;
            let lacking = self.steps.sources(self.order[place]) - taken;
            let with = self.fewest(place + 1, taken | lacking, budget)?;
            let mut counts: Box<[u8]> =
                [0].into_iter().chain(with.iter().map(|count| count + lacking.len() as u8)).collect();
            let without = self.fewest(place + 1, taken, budget)?;
            counts.iter_mut().zip(without).for_each(|(count, &other)| *count = other.min(*count));
            self.fewest[place].insert(taken, counts);
        }
        Ok(&self.fewest[place][&taken])
    }

    /// Visits, with its sources, each set of at least `size` vertices that has at most `most` of them and is
    /// all that they seal.
    pub fn list(
        &mut self,
        size: u32,
        most: u32,
        budget: &Budget,
        visit: &mut dyn FnMut(Vertices<WORDS>, Vertices<WORDS>) -> Checked<()>,
    ) -> Checked<()> {
        let mut waiting = vec![(0, Vertices::NONE, Vertices::NONE, Vertices::NONE)];
        for tried in 0.. {
            let Some((place, set, left_out, sources)) = waiting.pop() else { break };
            budget.poll(tried)?;
            if !(self.steps.sealed_by(sources) & left_out).is_empty() {
                continue;
            }
            let more = size.saturating_sub(set.len()) as usize;
            let fewest = self.fewest(place, sources, budget)?.get(more).copied();
            match self.order.get(place) {
                _ if fewest.is_none_or(|fewest| sources.len() + u32::from(fewest) > most) => {}
                None => visit(set, sources)?,
                Some(&vertex) => waiting.extend([
                    (place + 1, set | Vertices::only(vertex), left_out, sources | self.steps.sources(vertex)),
                    (place + 1, set, left_out | Vertices::only(vertex), sources),
                ]),
            }
        }
        Ok(())
    }
}
