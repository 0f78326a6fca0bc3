//! Minimum-cost flow by successive shortest paths.
//!
//! Flow moves only along shortest paths, so the residual graph never has a cycle of negative cost,
//! and the flow is the cheapest for what it has delivered. One tree of paths serves every demand.

use std::collections::VecDeque;

use crate::limits::{Meter, Stop};

/// An arc of the residual graph. Its reverse has the number that differs in the lowest bit.
struct Residual {
    to: usize,
    room: i64,
    cost: i64,
}

pub(super) struct Flow {
    arcs: Vec<Residual>,
    exits: Vec<Vec<usize>>,
    /// What each node has yet to send, or if negative to receive.
    excess: Vec<i64>,
}

impl Flow {
    pub fn new(nodes: usize) -> Self {
        Self { arcs: Vec::new(), exits: vec![Vec::new(); nodes], excess: vec![0; nodes] }
    }

    /// Adds an arc. Arcs are numbered from 0, in the order in which they are added.
    pub fn arc(&mut self, from: u32, to: u32, capacity: u32, cost: u32) {
        let (from, to, cost) = (from as usize, to as usize, i64::from(cost));
        self.exits[from].push(self.arcs.len());
        self.arcs.push(Residual { to, room: capacity.into(), cost });
        self.exits[to].push(self.arcs.len());
        self.arcs.push(Residual { to: from, room: 0, cost: -cost });
    }

    /// Has `from` send `amount` more, and `to` receive it.
    pub fn require(&mut self, from: u32, to: u32, amount: u32) {
        self.excess[from as usize] += i64::from(amount);
        self.excess[to as usize] -= i64::from(amount);
    }

    /// The flow on each arc, or `None` if the demands cannot be met.
    pub fn solve(mut self, meter: &mut Meter) -> Result<Option<Vec<u32>>, Stop> {
        meter.spend(self.arcs.len())?;
        while self.excess.iter().any(|&excess| excess > 0) {
            let tree = self.shortest_paths(meter)?;
            for node in 0..tree.len() {
                if self.excess[node] < 0 {
                    if tree[node].is_none() {
                        return Ok(None);
                    }
                    meter.spend(self.deliver(node, &tree))?;
                }
            }
        }
        Ok(Some(self.arcs.iter().skip(1).step_by(2).map(|reverse| reverse.room as u32).collect()))
    }

    /// For each node, the last arc of a cheapest path from a node with an excess (Bellman and Ford).
    fn shortest_paths(&self, meter: &mut Meter) -> Result<Vec<Option<usize>>, Stop> {
        let mut queued: Vec<bool> = self.excess.iter().map(|&excess| excess > 0).collect();
        let mut distances: Vec<i64> =
            queued.iter().map(|&source| if source { 0 } else { i64::MAX }).collect();
        let mut queue: VecDeque<usize> = (0..queued.len()).filter(|&node| queued[node]).collect();
        let mut tree = vec![None; queued.len()];
        while let Some(node) = queue.pop_front() {
            queued[node] = false;
            meter.spend(1 + self.exits[node].len())?;
            for &number in &self.exits[node] {
                let Residual { to, room, cost } = self.arcs[number];
                if room > 0 && distances[node] + cost < distances[to] {
                    distances[to] = distances[node] + cost;
                    tree[to] = Some(number);
                    if !std::mem::replace(&mut queued[to], true) {
                        queue.push_back(to);
                    }
                }
            }
        }
        Ok(tree)
    }

    /// Sends what still fits along the tree to `target`. Returns the length of the path.
    fn deliver(&mut self, target: usize, tree: &[Option<usize>]) -> usize {
        let tail = |number: usize| self.arcs[number ^ 1].to;
        let path: Vec<usize> = std::iter::successors(tree[target], |&number| tree[tail(number)]).collect();
        let source = path.last().map_or(target, |&number| tail(number));
        let wanted = self.excess[source].min(-self.excess[target]);
        let amount = path.iter().fold(wanted, |amount, &number| amount.min(self.arcs[number].room));
        for &number in &path {
            self.arcs[number].room -= amount;
            self.arcs[number ^ 1].room += amount;
        }
        self.excess[source] -= amount;
        self.excess[target] += amount;
        path.len()
    }
}
