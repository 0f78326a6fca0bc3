//! The automorphisms that a certificate lists, and the orbits that they make.
//!
//! A table depends only on the seekers' reach and on the hider's ordinary moves, each with the ticket
//! that is seen. A permutation that keeps both takes the set of a placing to that of its image, so only
//! one of the two needs a cell. It need not keep the starts.

use ahash::AHashSet;
use indexmap::IndexSet;

use super::certificate::Cycles;
use super::lists::Lists;
use super::{Checked, reject};
use crate::game::{Game, Ticket};
use crate::graphs::Vertex;
use crate::limits::Budget;

/// The vertices are renumbered as *places*, orbit by orbit. The last place of an orbit is its *anchor*.
pub(super) struct Orbits {
    /// The vertex on each place, and each vertex's place.
    pub order: Vec<Vertex>,
    pub place: Vec<u32>,
    /// For each place: its anchor, and the number of a *fold*, an automorphism that takes it there.
    pub anchor: Vec<u32>,
    pub fold: Vec<u32>,
    /// Each as the image of every vertex. The first is the identity.
    pub folds: IndexSet<Vec<Vertex>>,
}

/// A move with the ticket that is seen, or a step of a seeker with none.
type Move = (Vertex, Option<Ticket>, Vertex);

impl Orbits {
    pub fn new(game: &Game, lists: &Lists, listed: &[Cycles], budget: &Budget) -> Checked<Self> {
        let (vertices, generators) = (game.board().len(), generators(game, lists, listed, budget)?);
        let mut orbits = Self {
            order: Vec::new(),
            place: vec![u32::MAX; vertices],
            anchor: Vec::new(),
            fold: Vec::new(),
            folds: IndexSet::from([game.board().vertices().collect()]),
        };
        let outlying = breadth_first(game, 0).pop().unwrap_or(0);
        for vertex in breadth_first(game, outlying) {
            if orbits.place[vertex as usize] == u32::MAX {
                orbits.add(vertex, &generators, budget)?;
            }
        }
        Ok(orbits)
    }

    /// Gives the next places to the orbit of `anchor`.
    fn add(&mut self, anchor: Vertex, generators: &[Vec<Vertex>], budget: &Budget) -> Checked<()> {
        let (mut members, mut done) = (indexmap::IndexMap::from([(anchor, 0)]), 0);
        while let Some((&vertex, &fold)) = members.get_index(done) {
            budget.check()?;
            for generator in generators {
                // Undo the generator, and then fold as `vertex` does.
                members.entry(generator[vertex as usize]).or_insert_with(|| {
                    let mut map = vec![0; generator.len()];
                    generator.iter().zip(&self.folds[fold]).for_each(|(&from, &to)| map[from as usize] = to);
                    self.folds.insert_full(map).0
                });
            }
            done += 1;
        }
        let end = self.order.len() + members.len();
        for (vertex, fold) in members.into_iter().rev() {
            self.place[vertex as usize] = self.order.len() as u32;
            self.order.push(vertex);
            self.fold.push(fold as u32);
        }
        self.anchor.resize(end, end as u32 - 1);
        Ok(())
    }

    pub fn anchors(&self) -> impl Iterator<Item = u32> + Send {
        (0..).zip(&self.anchor).filter(|&(place, &anchor)| place == anchor).map(|(place, _)| place)
    }

    /// The vertices whose whole orbit is in the sorted `set`.
    pub fn whole_orbits(&self, set: &[Vertex]) -> Vec<Vertex> {
        let anchor = |vertex: &Vertex| self.anchor[self.place[*vertex as usize] as usize];
        let orbits = self.order.chunk_by(|a, b| anchor(a) == anchor(b));
        orbits
            .filter(|orbit| orbit.iter().all(|vertex| set.binary_search(vertex).is_ok()))
            .flatten()
            .copied()
            .collect()
    }
}

/// Every vertex, in an order that keeps a seeker's steps near its own place. Any order would do, but slowly.
fn breadth_first(game: &Game, first: Vertex) -> IndexSet<Vertex> {
    let (mut order, mut done) = (IndexSet::new(), 0);
    for root in std::iter::once(first).chain(game.board().vertices()) {
        order.insert(root);
        while let Some(&vertex) = order.get_index(done) {
            order.extend(game.seeker_reach(vertex));
            done += 1;
        }
    }
    order
}

/// Each listed permutation as the image of every vertex, if all are automorphisms.
pub(super) fn generators(
    game: &Game,
    lists: &Lists,
    listed: &[Cycles],
    budget: &Budget,
) -> Checked<Vec<Vec<Vertex>>> {
    let (vertices, mut moves) = (game.board().len(), Vec::<Move>::new());
    if !listed.is_empty() {
        budget.reserve(4 * (vertices * (vertices + listed.len())) as u64)?;
        for from in game.board().vertices() {
            budget.poll(from as usize)?;
            moves.extend(game.seeker_reach(from).into_iter().map(|to| (from, None, to)));
            game.hider_rides(from, false, |ticket, to| moves.push((from, Some(ticket), to)));
        }
    }
    let legal: AHashSet<Move> = moves.iter().copied().collect();
    let generator = |(index, cycles)| {
        budget.check()?;
        automorphism(game, lists, cycles, &moves, &legal)
            .map_err(|wrong| wrong.at(format!("symmetry {index}")))
    };
    listed.iter().enumerate().map(generator).collect()
}

/// The image of each vertex. A permutation that takes every move to a move also leaves none out.
fn automorphism(
    game: &Game,
    lists: &Lists,
    cycles: &Cycles,
    moves: &[Move],
    legal: &AHashSet<Move>,
) -> Checked<Vec<Vertex>> {
    let (mut map, mut listed) = (Vec::from_iter(game.board().vertices()), AHashSet::new());
    let name = |vertex| game.board().name(vertex);
    for cycle in cycles {
        let cycle = lists.vertices(cycle)?;
        for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            if !listed.insert(from) {
                reject!("{} is listed twice", name(from));
            }
            map[from as usize] = to;
        }
    }
    for &(from, ticket, to) in moves {
        let image = (map[from as usize], ticket, map[to as usize]);
        if !legal.contains(&image) {
            let [a, b, c, d] = [from, to, image.0, image.2].map(name);
            reject!("there is a move from {a} to {b}, and none like it from {c} to {d}");
        }
    }
    Ok(map)
}
