//! The segment bound: the hider is safe if he survives being shown to the seekers at the end of
//! every *stretch* of hidden rounds. The tables are computed here, from the rules.
//!
//! Within a stretch the seekers see nothing, so they play one fixed line. Each line has a set of
//! *origins*, from which some walk dodges it and ends on a safe vertex. A vertex is safe before the
//! stretch if it is among the origins of every line. If tickets are seen, a stretch is one round,
//! and he keeps to the one ticket that he picks for it.

use std::collections::BTreeMap;

use ahash::AHashMap;
use smallvec::{SmallVec, smallvec};

use super::certificate::Cut;
use super::escape::for_all;
use super::placings::{Layer, Placings};
use super::{Checked, reject};
use crate::game::{Game, Position, Round};
use crate::limits::Budget;

#[derive(Default)]
pub(super) struct Segments<'g> {
    placings: Option<Placings<'g>>,
    layers: Vec<Layer>,
    /// For some rounds: a round, and the layer from which the hider, to move, survives through it.
    safe: AHashMap<Round, Vec<(Round, usize)>>,
}

impl<'g> Segments<'g> {
    pub fn new(game: &'g Game, cuts: &[Cut], budget: &Budget) -> Checked<Self> {
        if cuts.is_empty() {
            return Ok(Self::default());
        }
        if let Some((index, flaw)) =
            cuts.iter().enumerate().find_map(|(index, cut)| Some(index).zip(cut.flaw(game)))
        {
            reject!("segment table {index}: {flaw}");
        }
        let placings = Placings::new(game, budget)?;
        let (mut layers, mut safe) = (vec![placings.free()], AHashMap::<_, Vec<_>>::new());
        // The layer that lies so many hidden rounds before another; 0 stands for one shown round.
        let mut before = AHashMap::new();
        for &Cut { through, stretch } in cuts {
            let (mut round, mut layer) = (through, 0);
            while round > 0 {
                budget.report(|| format!("computing round {round} of a segment table"));
                let run = (1..=round).rev().take_while(|&round| !game.schedule().shows(round));
                let hidden = run.take(stretch as usize).count() as Round;
                if !before.contains_key(&(layer, hidden)) {
                    let new = match (hidden, placings.words) {
                        (0, _) => placings.before_a_show(&layers[layer], budget)?,
                        (_, 1) => before_a_stretch::<1>(game, &placings, &layers[layer], hidden, budget)?,
                        (_, 2) => before_a_stretch::<2>(game, &placings, &layers[layer], hidden, budget)?,
                        (_, 3..=4) => before_a_stretch::<4>(game, &placings, &layers[layer], hidden, budget)?,
                        _ => before_a_stretch::<8>(game, &placings, &layers[layer], hidden, budget)?,
                    };
                    let known = layers.iter().position(|old| *old == new);
                    before.insert((layer, hidden), known.unwrap_or(layers.len()));
                    layers.extend(known.is_none().then_some(new));
                }
                (round, layer) = (round - hidden.max(1), before[&(layer, hidden)]);
                safe.entry(round).or_default().push((through, layer));
            }
        }
        Ok(Self { placings: Some(placings), layers, safe })
    }

    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        self.placings.as_ref().zip(self.safe.get(&position.round)).is_some_and(|(placings, tables)| {
            let mut lasting = tables.iter().filter(|(through, _)| through - position.round >= left);
            lasting.any(|&(_, layer)| placings.meets(&self.layers[layer], position))
        })
    }
}

type Set<const WORDS: usize> = [u64; WORDS];

/// The origins of some lines from one placing.
type Origins<const WORDS: usize> = SmallVec<[Set<WORDS>; 1]>;

fn meet<const WORDS: usize>(a: Set<WORDS>, b: Set<WORDS>) -> Set<WORDS> {
    std::array::from_fn(|word| a[word] & b[word])
}

fn join<const WORDS: usize>(a: Set<WORDS>, b: Set<WORDS>) -> Set<WORDS> {
    std::array::from_fn(|word| a[word] | b[word])
}

/// For each ticket that the seekers can tell from the others, each byte of a set and each value of
/// that byte: the vertices from which the ticket takes the hider into it.
fn sources<const WORDS: usize>(game: &Game) -> Vec<Vec<[Set<WORDS>; 256]>> {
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
fn before_a_stretch<const WORDS: usize>(
    game: &Game,
    placings: &Placings,
    after: &[u64],
    rounds: Round,
    budget: &Budget,
) -> Checked<Layer> {
    budget.reserve(
        size_of::<[[Set<WORDS>; 256]; 8]>() as u64 * (WORDS * (game.board().transports().count() + 1)) as u64,
    )?;
    budget.reserve((after.len() / placings.words * 3 * size_of::<Origins<WORDS>>()) as u64)?;
    let (tickets, listed) = (sources::<WORDS>(game), placings.listed());
    let padded = |cell: &[u64]| smallvec![std::array::from_fn(|word| cell.get(word).copied().unwrap_or(0))];
    let mut later: Vec<Origins<WORDS>> = after.chunks(placings.words).map(padded).collect();
    for round in (0..rounds).rev() {
        let mut earlier = vec![Origins::new(); later.len()];
        for_all(listed.chunks(game.seeker_count()).zip(&mut earlier), budget, |(placing, origins)| {
            let mut free = [u64::MAX; WORDS];
            placing.iter().for_each(|&vertex| free[vertex as usize / 64] &= !(1 << (vertex % 64)));
            let open = if game.rules().seekers_block { free } else { [u64::MAX; WORDS] };
            let move_back = |sources: &[[Set<WORDS>; 256]], targets| {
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
            Ok(budget.check()?)
        })?;
        later = earlier;
    }
    Ok(later.iter().flat_map(|origins| &origins[0][..placings.words]).copied().collect())
}
