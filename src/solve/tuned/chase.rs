//! Finds wins for the seekers without trying all their moves: a beam proposes a few lines up to the
//! next thing that they see, and every turn of the hider there must be answered in the same way.
//! What it finds is a full strategy, and so a proof. When it fails, that proves nothing.

use hashbrown::HashMap;
use parking_lot::Mutex;

use super::Solver;
use super::arena::Node;
use super::beam::{Beam, Line, Style};
use super::knowledge::{HASHER, Known};
use super::search::{Busy, appeal};
use crate::game::{Round, Team};
use crate::limits::{Budget, Stop};
use crate::subset::Set;

pub fn tune(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

pub static SG: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| tune("SG", 1.3));
pub static AG: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| tune("AG", 1.0));

/// How hard one attempt tries. Each level costs a few times the one before.
pub(super) struct Effort {
    pub level: u32,
    width: usize,
    /// How many lines are followed from one position before it is given up.
    tries: usize,
    style: Style,
    /// Whether the seekers choose again after each ticket that they see, or only after a show.
    heeds_tickets: bool,
    /// For each position given up at this level, the most rounds that it had.
    failed: Vec<Mutex<HashMap<u64, Round, ahash::RandomState>>>,
}

impl Effort {
    pub fn new(level: u32, blind: bool) -> Self {
        let style =
            Style::new(tune("FLOOR", 0.1), tune("BEYOND", 0.0), tune("GRIP", 0.5), tune("DECAY", 1.0));
        Self {
            level,
            width: (tune("WIDTH", 4.0) as usize) << (if blind { 2 * level } else { level }).min(20),
            tries: if blind { 1 } else { tune("TRIES", 1.0) as usize + level as usize },
            style,
            heeds_tickets: (level + tune("HEED", 0.0) as u32) % 2 == 1,
            failed: (0..64).map(|_| Mutex::new(HashMap::with_hasher(HASHER))).collect(),
        }
    }
}

struct Chase<'a, S: Set> {
    solver: &'a Solver<S>,
    effort: &'a Effort,
    budget: &'a Budget,
    busy: &'a Busy,
    /// The positions on the way here, which it would be idle to come back to.
    path: Vec<u64>,
}

/// How far the beam looks when only its first move will be played.
const LOOKAHEAD: Round = 5;

/// The rounds after this one within which the seekers capture, if a win in `left` is found.
pub(super) fn attempt<S: Set>(
    solver: &Solver<S>,
    root: &Node<S>,
    left: Round,
    effort: &Effort,
    budget: &Budget,
) -> Result<Option<Round>, Stop> {
    let busy = Busy::new(budget.threads());
    let chase =
        |budget: &Budget| Chase { solver, effort, budget, busy: &busy, path: Vec::new() }.attack(root, left);
    if solver.arena.game.is_blind() {
        // There is one line to find, so the threads share the beam.
        chase(budget)
    } else {
        budget.race(|_, budget| chase(&budget.with_threads(1)))
    }
}

/// A good move from `node`, with no promise. It looks a few rounds ahead, as widely as `effort` says.
pub(super) fn guess<S: Set>(
    solver: &Solver<S>,
    node: &Node<S>,
    effort: &Effort,
    budget: &Budget,
) -> Result<Team, Stop> {
    let last = solver.arena.game.schedule().last();
    let rounds = last.map_or(LOOKAHEAD, |last| LOOKAHEAD.min(last - node.round + 1));
    let beam = Beam { solver, style: &effort.style,
        width: effort.width,
        budget,
    };
    let first = |rounds| Ok(beam.lines(node, rounds, 1)?.0.into_iter().flatten().next());
    first(rounds)?.map_or_else(|| first(1)?.ok_or(Stop::Exhausted), Ok)
}

impl<S: Set> Chase<'_, S> {
    fn attack(&mut self, node: &Node<S>, left: Round) -> Result<Option<Round>, Stop> {
        let Solver { arena, knowledge, .. } = self.solver;
        match knowledge.probe_node(&arena.game, node, left) {
            Known::Lost(_) => return Ok(None),
            Known::Open { open, needs } if open.is_empty() => return Ok(Some(needs)),
            Known::Open { .. } => {}
        }
        let id = HASHER.hash_one((arena.game.phase(node.round), &node.team, node.reserve, &node.set));
        let failed = &self.effort.failed[(id >> 40) as usize % self.effort.failed.len()];
        if self.path.contains(&id) || failed.lock().get(&id).is_some_and(|&had| had >= left) {
            return Ok(None);
        }
        self.path.push(id);
        let mut needs = None;
        for line in self.lines(node, left)? {
            needs = stacker::maybe_grow(128 << 10, 8 << 20, || self.follow(node, &line, left))?;
            if needs.is_some() {
                break;
            }
        }
        self.path.pop();
        if needs.is_none() {
            failed.lock().insert(id, left);
        }
        Ok(needs)
    }

    /// Lines that hold whatever the hider does along them.
    fn lines(&self, node: &Node<S>, left: Round) -> Result<Vec<Line>, Stop> {
        let (solver, arena, effort) = (self.solver, &self.solver.arena, self.effort);
        let beam = Beam { solver, style: &effort.style, width: effort.width, budget: self.budget };
        // A line assumes single moves, so it cannot be played blindly against a double move.
        let doubles = node.reserve.doubles > 0;
        if !(doubles || effort.heeds_tickets && arena.tickets_tell(node.reserve)) {
            return Ok(beam.lines(node, left + 1, effort.tries)?.0);
        }
        let (mut lines, caught) = beam.lines(node, LOOKAHEAD.min(left + 1), effort.width)?;
        let mut firsts: Vec<Line> = lines.drain(..usize::from(caught && !doubles)).collect();
        for mut line in lines {
            line.truncate(1);
            if firsts.len() < effort.tries && !firsts.contains(&line) {
                firsts.push(line);
            }
        }
        Ok(firsts)
    }

    /// Plays `line` against every move of the hider at once, and records it if its end is won.
    fn follow(&mut self, root: &Node<S>, line: &[Team], left: Round) -> Result<Option<Round>, Stop> {
        let (nodes, end) = self.solver.along(root, line, self.budget)?;
        let needs = self.answer(&end, left - (end.round - root.round))?;
        Ok(needs.map(|needs| self.solver.record_line(&nodes, line, needs)))
    }

    /// Answers every turn of the hider from `node`, the hardest first.
    fn answer(&mut self, node: &Node<S>, left: Round) -> Result<Option<Round>, Stop> {
        let solver = self.solver;
        let arena = &solver.arena;
        if node.set.is_empty() {
            return Ok(Some(0));
        }
        if solver.bound(node, left, &node.set).is_some() {
            return Ok(None);
        }
        let (mut choices, mut slowest) = (Vec::new(), 1);
        for mut turn in arena.turns(node) {
            let rounds = turn.round - node.round;
            let Some(left) = left.checked_sub(rounds) else { return Ok(None) };
            let known = solver.knowledge.probe(&arena.game, &node.team, &turn, left, &turn.set);
            let Known::Open { open, needs } = known else { return Ok(None) };
            (turn.set, slowest) = (open, slowest.max(rounds + needs));
            let sets = arena.choices(&turn).into_iter().filter(|set| !set.is_empty());
            choices.extend(sets.map(|set| Node {
                round: turn.round,
                team: node.team.clone(),
                reserve: turn.reserve,
                set,
            }));
        }
        choices.sort_by_cached_key(|after| std::cmp::Reverse(appeal(solver, &after.set, &node.team)));
        let (first_pass, mut done) = (choices.len(), 0);
        while let Some(after) = choices.get(done) {
            let (rounds, busy) = (after.round - node.round, self.busy);
            match busy.enter(after, done < first_pass, || self.attack(after, left - rounds)).transpose()? {
                Some(Some(needs)) => slowest = slowest.max(rounds + needs),
                Some(None) => return Ok(None),
                None => choices.push(after.clone()),
            }
            done += 1;
        }
        Ok(Some(slowest))
    }
}
