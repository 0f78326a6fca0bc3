//! The all-show table: retrograde analysis of the game in which the hider is always seen.
//!
//! Layer t holds, for each placing of the seekers, the vertices from which the hider, to move,
//! survives t rounds. It is the game's value when every round is shown and the rules are plain.
//! Otherwise it is a bound, and exact as one: seeing more never hurts the seekers, they are given
//! every step that tickets or team-mates could allow or force, and he uses ordinary moves only.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::layer::{Eviction, Layer};
use super::placings::{Address, Placings};
use super::shown::ShownRound;
use crate::game::{Round, Seeker, Start, Team};
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::bounds::CELL_WORK;
use crate::solve::moves::{Moves, Node};
use crate::subset::Set;

pub(crate) struct AllShow {
    placings: Arc<Placings>,
    /// From layer 1 on. Layer 0 would only say where the seekers stand.
    layers: Vec<Layer>,
    /// How many of them have given their memory to later ones.
    evicted: usize,
    settled: bool,
    unfinished: Option<ShownRound>,
    /// A start that wins in one round more than the layers answer for, if the unfinished one has shown it.
    next_start: Option<Team>,
}

/// Whether a cell has no vertex of `belief`.
fn misses<S: Set>(belief: &S) -> impl Fn(&[u64]) -> bool + Sync {
    let words = Vec::from_iter(belief.words().filter(|&(_, word)| word != 0));
    move |cell| words.iter().all(|&(index, word)| cell[index] & word == 0)
}

/// Whether the seekers may take any placing in `node`.
fn start_anywhere<S: Set>(moves: &Moves<S>, node: &Node<S>) -> bool {
    node.round == 0 && matches!(moves.game.start(), Start::Chosen { distinct: false, .. })
}

impl AllShow {
    /// A table with no layer yet.
    pub fn new(placings: Arc<Placings>) -> Self {
        Self { placings, layers: Vec::new(), evicted: 0, settled: false, unfinished: None, next_start: None }
    }

    /// A table that was computed elsewhere, with all but its last layer evicted.
    pub fn adopted(placings: Arc<Placings>, depth: Round, last: Layer, settled: bool) -> Self {
        let layers = (1..depth).map(|_| Layer::default()).chain((depth > 0).then_some(last)).collect();
        Self { layers, evicted: depth.saturating_sub(1) as usize, settled, ..Self::new(placings) }
    }

    /// The most rounds that the table answers for.
    pub fn depth(&self) -> Round {
        self.layers.len() as Round
    }

    /// The rounds that a checker must compute to know all that the table knows.
    pub fn rounds(&self) -> Round {
        self.depth() + Round::from(self.settled)
    }

    /// Whether no layer is evicted.
    pub fn is_whole(&self) -> bool {
        self.evicted == 0
    }

    /// Whether the last layer holds for every number of rounds beyond it.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// The vertices of `belief` from which the hider survives `left` rounds, if the table goes that deep.
    /// A later layer, which has fewer vertices, stands in for one that is evicted.
    #[inline(always)]
    pub fn safe<S: Set>(&self, team: &[Seeker], belief: &S, left: Round) -> Option<S> {
        let Some(index) = left.checked_sub(1) else { return Some(belief.clone().without(team)) };
        let layer = self
            .layers
            .get(self.evicted.max(index as usize))
            .or(self.layers.last().filter(|_| self.settled))?;
        Some(self.placings.within(layer, self.placings.locate(team), belief))
    }

    /// A guide for ordering moves: the members of `belief`, each weighted by `growth` to the power of
    /// the rounds that the hider survives from it when he is always shown.
    #[inline(always)]
    pub fn hardness<S: Set>(&self, team: &[Seeker], belief: &S, growth: f32) -> f32 {
        let (address, mut weight, mut total) = (self.placings.locate(team), growth, belief.len() as f32);
        let belief = self.placings.fold(address.fold, belief);
        for layer in self.layers[self.evicted..].iter().take(64) {
            let survivors = self.placings.within(layer, Address { fold: 0, ..address }, &belief).len();
            if survivors == 0 {
                break;
            }
            total += weight * survivors as f32;
            weight *= growth;
        }
        total
    }

    /// A placing against which no vertex of `belief`, which is symmetric, is safe for `left` rounds.
    fn winning_placing<S: Set>(
        &self,
        belief: &S,
        left: Round,
        budget: &Budget,
    ) -> Result<Option<Team>, Stop> {
        const PIECE: usize = 1 << 12;
        let Some(index) = left.checked_sub(1) else {
            let places: Team = belief.iter().take(self.placings.seekers + 1).map(Seeker::on).collect();
            let team = places.iter().copied().cycle().take(self.placings.seekers).collect();
            return Ok((places.len() <= self.placings.seekers).then_some(team));
        };
        let Some(layer) = self.layers.get(index as usize) else { return Ok(self.next_start.clone()) };
        let (width, first) = (self.placings.width, AtomicUsize::new(usize::MAX));
        let misses = misses(belief);
        let pieces = (0..).step_by(PIECE).zip(layer.chunks(PIECE * width));
        let workers = budget.with_threads(self.placings.len() / (8 * PIECE));
        budget.count((layer.len() / workers.threads()) as Work);
        workers.try_for_each(
            pieces.take_while(|&(start, _)| start < first.load(Relaxed)),
            |(start, cells)| {
                cells
                    .chunks_exact(width)
                    .position(&misses)
                    .inspect(|cell| _ = first.fetch_min(start + cell, Relaxed));
                Ok::<_, Stop>(())
            },
        )?;
        Ok(Some(first.into_inner()).filter(|&cell| cell != usize::MAX).map(|cell| self.placings.team(cell)))
    }

    /// A move from `node` after which the table lets the hider survive `left` rounds from nowhere.
    pub fn winning_move<S: Set>(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        left: Round,
        meter: &mut Meter,
    ) -> Result<Option<Team>, Stop> {
        if (1..=self.evicted).contains(&(left as usize)) {
            return Err(Stop::Exhausted);
        }
        if start_anywhere(moves, node) && (left == 0 || self.placings.is_symmetric(&node.set)) {
            return self.winning_placing(&node.set, left, meter.budget());
        }
        for next in moves.next_teams(node, meter)? {
            meter.overdraw(2 * CELL_WORK)?;
            if self.safe(&next, &node.set, left).is_some_and(|safe| safe.is_empty()) {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// The quickest win from `node` and the rounds that it needs, where the table is [exact](crate::proof::scopes::EXACT_ALL_SHOW)
    /// and [whole](AllShow::is_whole).
    pub fn quickest_win<S: Set>(
        &self,
        moves: &Moves<S>,
        node: &Node<S>,
        meter: &mut Meter,
    ) -> Result<Option<(Team, Round)>, Stop> {
        let depth = self.depth() + Round::from(node.round == 0 && self.next_start.is_some());
        let (mut best, mut least, mut most) = (None, 0, depth + 1);
        while least < most {
            let middle = if best.is_none() { depth } else { least.midpoint(most) };
            match self.winning_move(moves, node, middle, meter)? {
                Some(next) => (best, most) = (Some((next, middle)), middle),
                None => least = middle + 1,
            }
        }
        Ok(best)
    }

    fn room(&mut self, eviction: Eviction, budget: &Budget) -> Result<Layer, Stop> {
        let eviction = eviction.at(self.placings.layer_bytes() * u64::from(self.depth() + 1));
        let can_evict = eviction != Eviction::Never && self.evicted + 1 < self.layers.len();
        if !can_evict || eviction == Eviction::WhenMemoryIsShort && self.is_whole() {
            match self.placings.layer(budget) {
                Err(Stop::Memory) if can_evict => {}
                fresh => return fresh,
            }
        }
        self.evicted += 1;
        Ok(std::mem::take(&mut self.layers[self.evicted - 1]))
    }

    /// Adds a layer, or finds that the last one has settled. It goes on where it was stopped.
    pub fn deepen(&mut self, eviction: Eviction, budget: &Budget) -> Result<(), Stop> {
        self.add_a_layer(eviction, &|_, _| {}, budget)
    }

    /// [`AllShow::deepen`], but it leaves the layer unfinished as soon as it has a start that wins from `root`.
    /// It says whether it has.
    pub fn deepen_until_won<S: Set>(
        &mut self,
        moves: &Moves<S>,
        root: &Node<S>,
        eviction: Eviction,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if !start_anywhere(moves, root) || !self.placings.is_symmetric(&root.set) {
            return self.deepen(eviction, budget).map(|()| false);
        }
        let ((budget, cancel), width) = (budget.cancellable(), self.placings.width);
        let (misses, found) = (misses(&root.set), OnceLock::new());
        let look = |first: usize, block: &[u64]| {
            if let Some(cell) = block.chunks_exact(width).position(&misses) {
                _ = found.set(first + cell);
                cancel.store(true, Relaxed);
            }
        };
        match (self.add_a_layer(eviction, &look, &budget), found.get()) {
            (Err(_), Some(&cell)) => {
                self.next_start = Some(self.placings.team(cell));
                Ok(true)
            }
            (ending, _) => ending.map(|()| false),
        }
    }

    fn add_a_layer(
        &mut self,
        eviction: Eviction,
        on_block: &(dyn Fn(usize, &[u64]) + Sync),
        budget: &Budget,
    ) -> Result<(), Stop> {
        let begun = match self.unfinished.take() {
            Some(begun) => begun,
            None => {
                let room = self.room(eviction, budget)?;
                ShownRound::new(&self.placings, room)
            }
        };
        let after = self.layers.last().map(|last| &**last);
        let layer = self.unfinished.insert(begun).run(&self.placings, after, on_block, budget)?;
        (self.unfinished, self.next_start) = (None, None);
        self.settled = self.layers.last().is_some_and(|last| **last == *layer);
        if !self.settled {
            self.layers.push(layer);
        }
        Ok(())
    }
}
