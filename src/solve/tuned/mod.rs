//! The tuned engines, for one width of set. They share one arena, one table of what is known, and
//! one set of bounds, so each can use whatever another has proved.

mod arena;
mod beam;
mod chase;
mod effort;
mod fixpoint;
mod invariant;
mod judge;
mod knowledge;
mod memory;
mod search;
mod tables;

pub(super) use arena::{Arena, Channel};
pub(super) use knowledge::HASHER;

use super::Technique;
use super::bounds::{Bound, Counting, Placings, Segments, Table, Walks};
use super::engines::{Engines, Finding, Invariant, Memory, Plan};
use crate::game::{FOREVER, Game, Position, Round, Side, Team, rounds_after};
use crate::limits::{Budget, Stop};
use crate::subset::Set;
use arena::Node;
use effort::{Effort, Failures};
use fixpoint::Fixpoint;
use judge::Ranges;
use knowledge::Knowledge;
use search::Value;

pub(super) struct Solver<S: Set> {
    arena: Arena<S>,
    knowledge: Knowledge<S>,
    walks: Walks<S>,
    table: Option<Table>,
    segments: Segments,
    counting: Counting<S>,
    ranges: Ranges<S>,
    /// The level of the next attempt of the beam.
    level: u32,
    failures: Failures,
    fixpoint: Option<Fixpoint<S>>,
    /// One bit for each [`Technique`] that is switched off.
    without: u32,
}

impl<S: Set> Solver<S> {
    pub fn new(game: &Game, without: &[Technique], budget: &Budget) -> Result<Self, Stop> {
        let arena = Arena::new(game, budget)?;
        Ok(Self {
            knowledge: Knowledge::new(game),
            walks: Walks::new(&arena),
            table: None,
            segments: Segments::default(),
            counting: Counting::new(),
            ranges: Ranges::new(&arena),
            level: 0,
            failures: Failures::new(),
            fixpoint: None,
            without: without.iter().fold(0, |bits, &technique| bits | 1 << technique as u32),
            arena,
        })
    }

    #[inline(always)]
    fn uses(&self, technique: Technique) -> bool {
        self.without >> technique as u32 & 1 == 0
    }

    /// A part of the belief with which a bound lets the hider, to move, survive `left` rounds. It
    /// lies inside `kept` as far as it can. The belief must not be empty.
    #[inline(always)]
    fn bound(&self, node: &Node<S>, left: Round, kept: &S) -> Option<(S, Bound)> {
        let arena = &self.arena;
        let one_of = |safe: S| {
            safe.clone().and(kept).first().or_else(|| safe.first()).map(|vertex| arena.only(vertex))
        };
        if left == 0 {
            return one_of(node.set.clone()).map(|part| (part, Bound::Walk));
        }
        if self.uses(Technique::Walks)
            && let Some(starts) = self.walks.starts(arena, &node.set, &node.team, left)
        {
            return one_of(starts).map(|part| (part, Bound::Walk));
        }
        let safe = self.table.as_ref().and_then(|table| table.safe(&node.team, &node.set, left));
        if let Some(part) = safe.and_then(one_of) {
            return Some((part, Bound::Table));
        }
        if let Some((index, safe)) = self.segments.safe(node.round, &node.team, &node.set, left) {
            return one_of(safe).map(|part| (part, Bound::Segments(index)));
        }
        if self.counting.is_empty() {
            return None;
        }
        let forward = &arena.ordinary().forward;
        let moved = arena.unblocked(forward.image(&node.set), &node.team);
        let seekers = node.team.len() as u32;
        let (region, target) = self.counting.sufficient(&moved, seekers, left - 1, || forward.image(kept))?;
        Some((
            arena.origins(Some(arena::ORDINARY), &target, &node.set, kept.clone()),
            Bound::Counting(region),
        ))
    }

    /// The positions in which the moves of `line` are played, when the seekers heed nothing that
    /// they see, and the position after the last.
    fn along(&self, root: &Node<S>, line: &[Team], budget: &Budget) -> Result<(Vec<Node<S>>, Node<S>), Stop> {
        let (mut nodes, mut end) = (vec![root.clone()], root.after_seekers(&line[0]));
        for next in &line[1..] {
            budget.check()?;
            let set = self.arena.unblocked(self.arena.spread(&end.set, end.reserve), &end.team);
            if set.is_empty() {
                break;
            }
            let node = Node { round: end.round + 1, set, ..end };
            end = node.after_seekers(next);
            nodes.push(node);
        }
        Ok((nodes, end))
    }

    /// Records a line whose end is won in `needs` rounds, and returns what its start needs.
    fn record_line(&self, nodes: &[Node<S>], line: &[Team], needs: Round) -> Round {
        for ((node, next), needs) in nodes.iter().zip(line).rev().zip(needs..) {
            self.knowledge.add_won(&self.arena.game, node, needs, next);
        }
        needs + nodes.len() as Round - 1
    }
}

impl<S: Set> Engines for Solver<S> {
    fn search(
        &self,
        root: &Position,
        horizon: Round,
        fuel: &mut u64,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        Ok(match search::solve(self, &self.arena.node(root), horizon - root.round, fuel, budget)? {
            Value::Won(needs) => Finding::CaptureBy(root.round + needs),
            Value::Lost(_) => Finding::SafeThrough(horizon),
        })
    }

    fn chase(&mut self, root: &Position, horizon: Round, budget: &Budget) -> Result<Finding, Stop> {
        let level = self.level;
        if level > Effort::HIGHEST {
            return Err(Stop::Exhausted);
        }
        let patience = if horizon == FOREVER { 32 << level.min(10) } else { FOREVER };
        let left = (horizon - root.round).min(patience);
        let needs = chase::attempt(
            self,
            &self.arena.node(root),
            left,
            Effort::new(level, self.arena.game.is_blind()),
            budget,
        )?;
        if needs.is_none() {
            self.level += 1;
        }
        Ok(needs.map_or(Finding::Nothing, |needs| Finding::CaptureBy(root.round + needs)))
    }

    fn fixpoint(&mut self, root: &Position, budget: &Budget) -> Result<Finding, Stop> {
        let node = self.arena.node(root);
        let mut fixpoint = self.fixpoint.take().unwrap_or_else(|| Fixpoint::new(self, &node));
        let won = fixpoint.run(self, budget).inspect_err(|_| self.fixpoint = Some(fixpoint))?;
        let win = self.knowledge.best_win(&self.arena.game, &node).filter(|_| won);
        Ok(win.map_or(Finding::SafeThrough(FOREVER), |win| Finding::CaptureBy(root.round + win.needs)))
    }

    fn tabulate(&mut self, root: &Position, horizon: Round, budget: &Budget) -> Result<Finding, Stop> {
        self.ask_table(root, horizon, budget)
    }

    fn segment(&mut self, root: &Position, horizon: Round, budget: &Budget) -> Result<Finding, Stop> {
        self.ask_segments(root, horizon, budget)
    }

    fn segments_are_exact(&self, horizon: Round) -> bool {
        self.segments.are_exact(&self.arena, horizon)
    }

    fn count(&mut self, budget: &Budget) -> Result<Finding, Stop> {
        self.counting.extend(&self.arena, budget)?;
        // Its assumptions may be about positions that the new region settles.
        self.fixpoint = None;
        Ok(Finding::Nothing)
    }

    fn change_root(&mut self) {
        (self.level, self.fixpoint) = (0, None);
    }

    fn table_cost(&self) -> f64 {
        let (arena, width) = (&self.arena, S::width(self.arena.vertices) as f64);
        let steps = (arena.game.seeker_count() * arena.reach.size()) as f64 / arena.vertices as f64;
        let image = if S::FIXED { arena.vertices as f64 / 8.0 } else { 2.0 * arena.reach.size() as f64 };
        Placings::estimate(arena) * (steps * (1.0 + width / 4.0) + image) * 1e-9
    }

    fn branching(&self) -> f64 {
        (self.arena.reach.size() as f64 / self.arena.vertices as f64)
            .powi(self.arena.game.seeker_count() as i32)
    }

    fn table_rounds(&self) -> Round {
        self.table.as_ref().map_or(0, |table| table.depth() + Round::from(table.is_settled()))
    }

    fn table_is_exact(&self) -> bool {
        let (game, rules) = (&self.arena.game, self.arena.game.rules());
        game.schedule().always_shows()
            && game.seekers_are_simple()
            && rules.black_tickets == 0
            && rules.double_moves == 0
    }

    fn plan(&self, position: &Position, budget: &Budget) -> Result<Option<Plan>, Stop> {
        let node = self.arena.node(position);
        let by_table = if self.table_is_exact() { self.table_plan(&node, budget)? } else { None };
        if let Some((next, needs)) = by_table {
            let round = self.arena.game.phase(node.round);
            return Ok(Some(Plan {
                position: Position { round, ..node.position(Side::Seekers) },
                next,
                needs,
            }));
        }
        Ok(self.knowledge.best_win(&self.arena.game, &node).map(|won| {
            let position = Node { round: won.round, team: node.team, reserve: won.reserve, set: won.set }
                .position(Side::Seekers);
            Plan { position, next: Team::from_slice(&won.next), needs: won.needs }
        }))
    }

    fn guess(&self, position: &Position, level: u32, budget: &Budget) -> Result<Team, Stop> {
        chase::guess(self, &self.arena.node(position), Effort::new(level, false), budget)
    }

    fn appeal(&self, position: &Position) -> u32 {
        search::appeal(self, &self.arena.node(position).set, &position.team)
    }

    fn adopt(&self, root: &Position, line: &[Team], budget: &Budget) -> Result<Option<Round>, Stop> {
        let (nodes, end) = self.along(&self.arena.node(root), line, budget)?;
        let stuck = self.arena.game.schedule().reaches(end.round + 1) && self.arena.turns(&end).is_empty();
        let needs = if end.set.is_empty() { Some(0) } else { stuck.then_some(1) };
        Ok(needs.map(|needs| root.round + self.record_line(&nodes, line, needs)))
    }

    fn invariant(&self, root: &Position, through: Round, budget: &Budget) -> Result<Invariant, Stop> {
        invariant::extract(
            self,
            &self.arena.node(root),
            rounds_after(through, root.round).unwrap_or(0),
            budget,
        )
    }

    fn add_won(&self, plan: &Plan) {
        self.knowledge.add_won(&self.arena.game, &self.arena.node(&plan.position), plan.needs, &plan.next);
    }

    fn add_lost(&self, position: &Position, survives: Round) {
        let node = self.arena.node(position);
        self.knowledge.add_lost(&self.arena.game, &node, node.set.clone(), survives);
    }

    fn known(&self) -> usize {
        self.knowledge.len()
    }

    fn export(&self, visit: &mut dyn FnMut(Memory) -> std::io::Result<()>) -> std::io::Result<()> {
        self.export_to(visit)
    }

    fn import(&mut self, memory: Memory, budget: &Budget) -> Result<bool, Stop> {
        self.import_one(memory, budget)
    }
}
