//! Lists the placings that can follow one.

use super::placings::{Address, Placing, Placings, advance};
use crate::limits::{Budget, Stop, Work};
use crate::subset::Set;

/// The address of every placing that can follow one with a cell, by its rank. It is empty for a table
/// that is not folded, where the rank is the cell.
#[derive(Default)]
pub(super) struct Directory {
    /// The rank of the first.
    first: usize,
    addresses: Vec<Address>,
}

impl Directory {
    pub fn new<S: Set>(placings: &Placings<S>, budget: &Budget) -> Result<Self, Stop> {
        if !placings.is_folded() {
            return Ok(Self::default());
        }
        let below = &placings.below[placings.seekers];
        let ranks = below[placings.folding.lowest_step]..below[placings.steps.len()];
        u32::try_from(ranks.end).map_err(|_| Stop::Memory)?;
        budget.reserve_for_a_table((ranks.len() * size_of::<Address>()) as u64)?;
        let (mut placing, mut addresses) =
            (Placing::from_elem(0, placings.seekers), Vec::with_capacity(ranks.len()));
        placing[placings.seekers - 1] = placings.folding.lowest_step;
        for rank in ranks.clone() {
            budget.poll(rank)?;
            let (top, others) = (placing[placings.seekers - 1], &placing[..placings.seekers - 1]);
            addresses.push(placings.address(top, others));
            advance(&mut placing);
        }
        budget.count(10 * ranks.len() as Work);
        Ok(Self { first: ranks.start, addresses })
    }
}

/// It is quick when only the lowest seeker has changed since the last call.
#[derive(Default)]
pub(super) struct Successors {
    /// The other seekers, and where they can be after their steps.
    upper: Option<Placing>,
    moved: Vec<Placing>,
    /// For each place, the rank of each of `moved` with one more seeker there.
    joined: Vec<u32>,
    addresses: Vec<Address>,
}

impl Successors {
    /// Their addresses, of which a few may come twice. Those with one fold mostly come together.
    #[inline(always)]
    pub fn of<S>(
        &mut self,
        placings: &Placings<S>,
        directory: &Directory,
        placing: &[usize],
        budget: &Budget,
    ) -> Result<&[Address], Stop> {
        if self.upper.as_deref() != Some(&placing[1..]) {
            self.move_upper(placings, &placing[1..], budget)?;
        }
        let (steps, count) = (&placings.steps[placing[0]], self.moved.len());
        self.addresses.resize(steps.len() * count, Address { cell: 0, fold: 0 });
        for (slot, &step) in steps.iter().enumerate() {
            let ranks = &self.joined[step * count..][..count];
            if directory.addresses.is_empty() {
                for (address, &cell) in self.addresses[slot * count..].iter_mut().zip(ranks) {
                    *address = Address { cell, fold: 0 };
                }
            } else {
                for (addresses, &rank) in self.addresses.chunks_exact_mut(steps.len()).zip(ranks) {
                    addresses[slot] = directory.addresses[rank as usize - directory.first];
                }
            }
        }
        Ok(&self.addresses)
    }

    fn move_upper<S>(
        &mut self,
        placings: &Placings<S>,
        upper: &[usize],
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.moved = vec![Placing::new()];
        for &mover in upper {
            let with = |others: &Placing, step| {
                let mut moved = others.clone();
                moved.insert(others.partition_point(|&other| other < step), step);
                moved
            };
            let steps = &placings.steps[mover];
            budget.reserve(
                (self.moved.len() * steps.len() * (size_of::<Placing>() + 4 * placings.steps.len())) as u64,
            )?;
            self.moved = self
                .moved
                .iter()
                .flat_map(|others| steps.iter().map(move |&step| with(others, step)))
                .collect();
            self.moved.sort_unstable_by(|a, b| a.iter().rev().cmp(b.iter().rev()));
            self.moved.dedup();
        }
        let ceiling = upper.first().map_or(placings.steps.len(), |&lowest| placings.ceiling[lowest]);
        self.joined.resize(ceiling * self.moved.len(), 0);
        let below = &placings.below;
        for (index, moved) in self.moved.iter().enumerate() {
            // The others' share of the rank, while `passed` of them stand below the new seeker.
            let mut others: usize = moved.iter().zip(&below[2..]).map(|(&place, below)| below[place]).sum();
            let (mut ranks, mut start) = (self.joined[index..].iter_mut().step_by(self.moved.len()), 0);
            for (passed, &end) in moved.iter().chain([&ceiling]).enumerate() {
                for (own, rank) in
                    below[passed + 1][start..end].iter().take(ceiling.saturating_sub(start)).zip(&mut ranks)
                {
                    *rank = (others + own) as u32;
                }
                if end >= ceiling {
                    break;
                }
                (others, start) = (others + below[passed + 1][end] - below[passed + 2][end], end);
            }
        }
        self.upper = Some(upper.into());
        Ok(())
    }
}
