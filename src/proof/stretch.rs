//! Takes a *stretch* of hidden rounds back, for every placing of the seekers.
//!
//! Within a stretch the seekers see nothing, so they play one fixed line. Each line has a set of
//! *origins*, from which some walk dodges it and ends on a safe vertex. A vertex is safe before the
//! stretch if it is among the origins of every line. If tickets are seen, a stretch is one round,
//! and he keeps to the one ticket that he picks for it.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use super::placings::{Layer, Placings};
use crate::game::{Game, Round};
use crate::limits::{Budget, Stop};

type Words<const WORDS: usize> = [u64; WORDS];

/// The origins of some lines from one placing.
type Origins<const WORDS: usize> = SmallVec<[Words<WORDS>; 1]>;

fn meet<const WORDS: usize>(a: Words<WORDS>, b: Words<WORDS>) -> Words<WORDS> {
    std::array::from_fn(|word| a[word] & b[word])
}

fn join<const WORDS: usize>(a: Words<WORDS>, b: Words<WORDS>) -> Words<WORDS> {
    std::array::from_fn(|word| a[word] | b[word])
}

/// For each ticket that the seekers can tell from the others, each byte of a set and each value of
/// that byte: the vertices from which the ticket takes the hider into it.
fn sources<const WORDS: usize>(game: &Game) -> Vec<Vec<[Words<WORDS>; 256]>> {
    let mut tickets = BTreeMap::new();
    for from in game.board().vertices() {
        game.hider_rides(from, false, |ticket, to| {
            let bytes = tickets.entry(ticket).or_insert_with(|| vec![[[0; WORDS]; 256]; 8 * WORDS]);
            for value in (0..256).filter(|value| value >> (to % 8) & 1 == 1) {
                bytes[to as usize / 8][value][from as usize / 64] |= 1 << (from % 64);
            }
        });
    }
    tickets.into_values().collect()
}

/// The vertices from which the hider, to move, dodges every line of `rounds` moves into `after`.
pub(super) fn before_a_stretch<const WORDS: usize>(
    placings: &Placings,
    after: &[u64],
    rounds: Round,
    budget: &Budget,
) -> Result<Layer, Stop> {
    let game = placings.game;
    budget.reserve(
        size_of::<[[Words<WORDS>; 256]; 8]>() as u64
            * (WORDS * (game.board().transports().count() + 1)) as u64,
    )?;
    budget.reserve((after.len() / placings.words * 3 * size_of::<Origins<WORDS>>()) as u64)?;
    let (tickets, listed) = (sources::<WORDS>(game), placings.listed());
    let padded = |cell: &[u64]| smallvec![std::array::from_fn(|word| cell.get(word).copied().unwrap_or(0))];
    let mut later: Vec<Origins<WORDS>> = after.chunks(placings.words).map(padded).collect();
    for round in (0..rounds).rev() {
        let mut earlier = vec![Origins::new(); later.len()];
        budget.try_for_each(listed.chunks(game.seeker_count()).zip(&mut earlier), |(placing, origins)| {
            let mut free = [u64::MAX; WORDS];
            placing.iter().for_each(|&vertex| free[vertex as usize / 64] &= !(1 << (vertex % 64)));
            let open = if game.rules().seekers_block { free } else { [u64::MAX; WORDS] };
            let move_back = |sources: &[[Words<WORDS>; 256]], targets| {
                let bytes = meet(targets, open).map(u64::to_le_bytes);
                let each =
                    bytes.as_flattened().iter().zip(sources).map(|(&value, sets)| sets[usize::from(value)]);
                meet(each.fold([0; WORDS], join), free)
            };
            let ranks = placings.next_ranks(placing);
            let ends = || ranks.iter().flat_map(|&rank| &later[rank as usize]).copied();
            if round == 0 {
                let dodging_all =
                    |sources: &Vec<_>| ends().map(|end| move_back(sources, end)).fold(free, meet);
                origins.push(tickets.iter().map(dodging_all).fold([0; WORDS], join));
                return Ok(());
            }
            // A line whose origins include those of another adds nothing to the intersection.
            for end in ends() {
                let new = tickets.first().map_or([0; WORDS], |sources| move_back(sources, end));
                if origins.iter().all(|&old| meet(old, new) != old) {
                    origins.retain(|old| meet(*old, new) != new);
                    origins.push(new);
                }
            }
            origins.shrink_to_fit();
            budget.check()
        })?;
        later = earlier;
    }
    Ok(later.iter().flat_map(|origins| &origins[0][..placings.words]).copied().collect())
}
