//! Which sets of vertices can be sealed with few vertices free of the hider.
//!
//! A vertex is *sealed* if he stands on none of its *sources*, the vertices with a move to it. Going
//! through the board in a narrow order, all that matters of the choices so far is which sources of the
//! later vertices they have. That gives a table of the fewest sources, which guides a listing of the sets.

use hashbrown::HashMap;

use super::regions::sweep_order;
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};
use crate::solve::hashing::HASHER;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// More states than this, in all steps together, make a board too wide.
const MOST_STATES: usize = 1 << 22;
const NO_STATE: u32 = u32::MAX;

pub(crate) struct Sealing<S> {
    pub order: Vec<Vertex>,
    steps: Vec<Decision<S>>,
}

/// The choice about one vertex.
struct Decision<S> {
    sources: S,
    /// For each state: the next if the vertex is left out, and if it is sealed. It cannot be left
    /// out once all its sources are taken.
    next: Vec<[u32; 2]>,
    /// For each state and each j from 1 on: the fewest further sources that seal j more vertices.
    fewest: Vec<u8>,
}

impl<S: Set> Sealing<S> {
    /// A board that is too wide is [`Stop::Exhausted`].
    pub fn new(moves: &Moves<S>, meter: &mut Meter) -> Result<Self, Stop> {
        let sources = |vertex| S::of(moves.vertices, moves.ordinary().backward.of(vertex).iter().copied());
        let rows: Vec<S> = moves.game.board().vertices().map(sources).collect();
        meter.spend(100 * rows.len() * rows.len())?;
        let order: Vec<Vertex> = sweep_order(&rows).into_iter().map(|place| place as Vertex).collect();
        let (mut steps, mut states, mut added, mut total) = (Vec::new(), vec![moves.empty()], Vec::new(), 0);
        for (done, &vertex) in order.iter().enumerate() {
            let (sources, mut wanted) = (rows[vertex as usize].clone(), moves.empty());
            order[done + 1..].iter().for_each(|&later| wanted.add_all(&rows[later as usize]));
            let mut index = HashMap::with_capacity_and_hasher(states.len(), HASHER);
            let (mut next, mut later) = (Vec::with_capacity(states.len()), Vec::new());
            for taken in &states {
                meter.spend(80 + (order.len() - done) / 2)?;
                let mut number = |taken: S| {
                    *index.entry(taken.and(&wanted)).or_insert_with_key(|state| {
                        later.push(state.clone());
                        later.len() as u32 - 1
                    })
                };
                let left_out = if sources.is_subset(taken) { NO_STATE } else { number(taken.clone()) };
                next.push([left_out, number(taken.clone().or(&sources))]);
            }
            added.push(Vec::from_iter(states.iter().map(|taken| sources.clone().minus(taken).len() as u8)));
            steps.push(Decision { sources, next, fewest: Vec::new() });
            (total, states) = (total + later.len(), later);
            if total > MOST_STATES {
                return Err(Stop::Exhausted);
            }
        }
        let mut after: &[u8] = &[];
        for ((step, added), later) in steps.iter_mut().zip(added).rev().zip(0..) {
            meter.budget().reserve((added.len() * (later + 1)) as u64)?;
            step.fewest = vec![0; added.len() * (later + 1)];
            let row = |state: u32| &after[state as usize * later..][..later];
            for ((fewest, &[left_out, sealed]), added) in
                step.fewest.chunks_exact_mut(later + 1).zip(&step.next).zip(added)
            {
                meter.overdraw(20)?;
                fewest[1..].copy_from_slice(row(sealed));
                fewest.iter_mut().for_each(|count| *count += added);
                if left_out != NO_STATE {
                    fewest
                        .iter_mut()
                        .zip(row(left_out))
                        .for_each(|(count, &other)| *count = other.min(*count));
                }
            }
            after = &step.fewest;
        }
        Ok(Self { order, steps })
    }

    /// The fewest sources that `size` vertices have.
    pub fn fewest_sources(&self, size: u32) -> u32 {
        self.fewest(0, 0, size).unwrap_or(u32::MAX)
    }

    fn fewest(&self, done: usize, state: u32, more: u32) -> Option<u32> {
        let (left, more) = (self.steps.len() - done, more as usize);
        let listed = || self.steps[done].fewest[state as usize * left + more - 1].into();
        (more <= left).then(|| if more == 0 { 0 } else { listed() })
    }

    /// Visits, with its sources, each set that has at most `most` of them and is all that they seal.
    pub fn list(&self, moves: &Moves<S>, most: u32, sink: &mut dyn Listing<S>) -> Result<(), Stop> {
        let mut waiting = vec![(0, 0, moves.empty(), moves.empty(), moves.empty())];
        while let Some((done, state, sealed, unsealed, sources)) = waiting.pop() {
            let more = sink.least()?.saturating_sub(sealed.len());
            if self.fewest(done, state, more).is_none_or(|fewest| sources.len() + fewest > most) {
                continue;
            }
            let Some(step) = self.steps.get(done) else {
                sink.visit(sealed, sources);
                continue;
            };
            let ([left_out, next], vertex) = (step.next[state as usize], moves.only(self.order[done]));
            if left_out != NO_STATE {
                waiting.push((
                    done + 1,
                    left_out,
                    sealed.clone(),
                    vertex.clone().or(&unsealed),
                    sources.clone(),
                ));
            }
            let sources = sources.or(&step.sources);
            if left_out == NO_STATE || moves.sealed_by(&sources).and(&unsealed).is_empty() {
                waiting.push((done + 1, next, sealed.or(&vertex), unsealed, sources));
            }
        }
        Ok(())
    }
}

/// Takes the sets of [`Sealing::list`].
pub(crate) trait Listing<S> {
    /// The least size that is wanted. It is asked at each step, and may rise.
    fn least(&mut self) -> Result<u32, Stop>;
    fn visit(&mut self, sealed: S, sources: S);
}
