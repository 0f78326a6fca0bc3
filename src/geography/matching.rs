//! Undirected vertex geography by maximum matching (Fraenkel, Scheinerman and Ullman, 1993).
//!
//! With the start deleted, the move to `v` wins exactly if some maximum matching misses `v`. Those
//! vertices are the *even* ones of Edmonds' forest once no augmenting path is left, so one run of
//! the blossom algorithm judges every first move. A library's matching does not give the forest.
//!
//! Blossoms are sets of a union-find with Gabow's labels. All trees grow at once, and an
//! augmentation retires only its two trees, so a phase finds many paths in near-linear time.

use super::{Analysis, Network};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

const NONE: Vertex = Vertex::MAX;

pub(super) fn analyse(
    network: &Network,
    start: Vertex,
    analysis: &mut Analysis,
    meter: &mut Meter,
) -> Result<(), Stop> {
    meter.budget().reserve(40 * network.len() as u64)?;
    let mut forest = Forest::new(network);
    while forest.phase(start, meter)? {}
    for (wins, &to) in analysis.wins.iter_mut().zip(&analysis.moves) {
        *wins = Some(forest.labels[to as usize].is_even());
    }

    // The winner answers every move along the matching, which the loser can never leave.
    let mut used = vec![false; network.len()];
    let mut at = start;
    let first_win = analysis.moves_that(Some(true)).next();
    if let Some(to) = first_win {
        forest.rematch(to, NONE);
        used[to as usize] = true;
        analysis.line.push(to);
        at = to;
    }
    while let Some(step) = network.moves(at).find(|step| !used[step.to as usize]) {
        at = forest.mates[step.to as usize];
        used[step.to as usize] = true;
        used[at as usize] = true;
        analysis.line.extend([step.to, at]);
    }
    Ok(())
}

/// How a vertex's alternating path to the root of its tree begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Label {
    Unreached,
    Odd,
    Root,
    /// With its mate, and then this even vertex.
    Below(Vertex),
    /// It was odd, and then the edge between these two closed a blossom around it.
    Bridge(Vertex, Vertex),
}

impl Label {
    fn is_even(self) -> bool {
        !matches!(self, Self::Unreached | Self::Odd)
    }
}

struct Forest<'a> {
    network: &'a Network,
    mates: Vec<Vertex>,
    labels: Vec<Label>,
    roots: Vec<Vertex>,
    /// A union-find whose representatives are the bases of the blossoms.
    bases: Vec<Vertex>,
    /// Marks the bases that the search for a common ancestor has passed.
    stamps: Vec<u64>,
    clock: u64,
    queue: Vec<Vertex>,
}

impl<'a> Forest<'a> {
    fn new(network: &'a Network) -> Self {
        let vertices = network.len();
        Self {
            network,
            mates: vec![NONE; vertices],
            labels: vec![Label::Unreached; vertices],
            roots: vec![NONE; vertices],
            bases: vec![NONE; vertices],
            stamps: vec![0; vertices],
            clock: 0,
            queue: Vec::new(),
        }
    }

    /// Grows a tree from every unmatched vertex. Returns whether the matching grew.
    fn phase(&mut self, start: Vertex, meter: &mut Meter) -> Result<bool, Stop> {
        self.queue.clear();
        self.labels.fill(Label::Unreached);
        for vertex in 0..self.network.len() as Vertex {
            self.bases[vertex as usize] = vertex;
            if vertex != start && self.mates[vertex as usize] == NONE {
                self.make_even(vertex, Label::Root, vertex);
            }
        }
        let unmatched = self.queue.len();
        meter.budget().report(|| format!("matching: {unmatched} vertices unmatched"));
        let (mut next, mut grew) = (0, false);
        while let Some(&vertex) = self.queue.get(next) {
            next += 1;
            meter.spend(1 + self.network.exits(vertex).len())?;
            grew |= !self.is_retired(vertex) && self.scan(vertex);
        }
        Ok(grew)
    }

    /// Follows the edges of an even vertex. Returns whether one gave an augmenting path.
    fn scan(&mut self, vertex: Vertex) -> bool {
        let root = self.roots[vertex as usize];
        for other in self.network.moves(vertex).map(|step| step.to) {
            match self.labels[other as usize] {
                Label::Unreached => {
                    self.labels[other as usize] = Label::Odd;
                    self.make_even(self.mates[other as usize], Label::Below(vertex), root);
                }
                Label::Odd => {}
                _ if self.is_retired(other) => {}
                _ if self.roots[other as usize] == root => self.shrink(vertex, other),
                _ => {
                    self.rematch(vertex, other);
                    self.rematch(other, vertex);
                    return true;
                }
            }
        }
        false
    }

    fn make_even(&mut self, vertex: Vertex, label: Label, root: Vertex) {
        self.labels[vertex as usize] = label;
        self.roots[vertex as usize] = root;
        self.queue.push(vertex);
    }

    /// Whether an even vertex's tree has been used for an augmentation.
    fn is_retired(&self, vertex: Vertex) -> bool {
        self.mates[self.roots[vertex as usize] as usize] != NONE
    }

    fn base(&mut self, mut vertex: Vertex) -> Vertex {
        while self.bases[vertex as usize] != vertex {
            self.bases[vertex as usize] = self.bases[self.bases[vertex as usize] as usize];
            vertex = self.bases[vertex as usize];
        }
        vertex
    }

    /// The next base on the way to the root.
    fn above(&mut self, base: Vertex) -> Vertex {
        match self.labels[base as usize] {
            Label::Below(parent) => self.base(parent),
            _ => NONE,
        }
    }

    /// Makes one blossom of the cycle that the edge between two even vertices of a tree closes.
    fn shrink(&mut self, one: Vertex, other: Vertex) {
        let ends = [self.base(one), self.base(other)];
        if ends[0] == ends[1] {
            return;
        }
        let top = self.common_ancestor(ends);
        for mut base in ends {
            while base != top {
                let (odd, next) = (self.mates[base as usize], self.above(base));
                self.make_even(odd, Label::Bridge(one, other), self.roots[one as usize]);
                self.bases[base as usize] = top;
                self.bases[odd as usize] = top;
                base = next;
            }
        }
    }

    fn common_ancestor(&mut self, [mut one, mut other]: [Vertex; 2]) -> Vertex {
        self.clock += 1;
        loop {
            if one != NONE {
                if std::mem::replace(&mut self.stamps[one as usize], self.clock) == self.clock {
                    return one;
                }
                one = self.above(one);
            }
            (one, other) = (other, one);
        }
    }

    /// Gives an even vertex a new mate, and flips its path to the root to make room.
    fn rematch(&mut self, vertex: Vertex, mate: Vertex) {
        let mut pending = vec![(vertex, mate)];
        while let Some((vertex, mate)) = pending.pop() {
            let former = std::mem::replace(&mut self.mates[vertex as usize], mate);
            if former == NONE || self.mates[former as usize] != vertex {
                continue;
            }
            match self.labels[vertex as usize] {
                Label::Below(parent) => {
                    self.mates[former as usize] = parent;
                    pending.push((parent, former));
                }
                Label::Bridge(one, other) => pending.extend([(other, one), (one, other)]),
                _ => unreachable!("a matched even vertex has a path to its root"),
            }
        }
    }
}
