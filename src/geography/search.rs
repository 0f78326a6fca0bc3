//! The general method: settle the small components first, and search what is left.
//!
//! Play never comes back to a strongly connected component, so whoever enters one finds it and all
//! below it untouched. The value of entering at a vertex is thus worked out once, from the bottom up.
//!
//! Three searches take turns. Proof numbers find a short proof among many moves. Zones pay where
//! a result rests on a small part of the graph. Both cost time linear in the graph for each position,
//! which the plain recursion beats where plays are long but few.

use ahash::RandomState;
use indexmap::IndexSet;

use super::components::Components;
use super::prover::{self, FIRST_EFFORT, Prover};
use super::zones::Zones;
use super::{Analysis, Hop, Link, Network, Uses, plain, some_move_wins};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

/// A component may never be entered in best play, so it is settled beforehand only if it has at
/// most this many steps and each entry yields to this effort.
const SMALL_COMPONENT: usize = 1 << 10;
const ENTRY_EFFORT: u64 = 4 * FIRST_EFFORT;

pub(super) fn analyse(
    network: Network,
    start: Vertex,
    analysis: &mut Analysis,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let components = Components::new(&network, start, meter)?;
    let mut game = Settler { entries: vec![None; network.len()], network, components: &components };
    game.settle_components(meter)?;
    let mut first = OpenMoves::new(&game, start, Wanted::EveryMove);
    let ending = first.answer(u64::MAX, meter);
    analysis.wins = first.wins.clone();
    ending?;
    let (mut mover_wins, mut plan) = (first.wins.contains(&Some(true)), first.best_line());
    loop {
        for &to in &plan {
            let from = analysis.line[analysis.line.len() - 1];
            game.network.take(game.network.step(from, to).expect("a plan follows steps"));
            analysis.line.push(to);
            mover_wins = !mover_wins;
        }
        let Some(&at) = plan.last() else { return Ok(()) };
        meter.spend(game.network.exits(at).len())?;
        plan = game.network.moves(at).take(2).map(|step| step.to).collect();
        if mover_wins && plan.len() > 1 {
            meter.budget().report(|| format!("a line of best play: move {}", analysis.line.len()));
            let mut next = OpenMoves::new(&game, at, Wanted::OneWin);
            next.answer(u64::MAX, meter)?;
            plan = next.best_line();
        } else {
            plan.truncate(1);
        }
    }
}

struct Settler<'a> {
    network: Network,
    components: &'a Components,
    /// Whether the mover wins on a vertex by which its component was just entered. It is known
    /// for all entries of a component or for none.
    entries: Vec<Option<bool>>,
}

impl Settler<'_> {
    fn leaves_component(&self, step: Hop) -> bool {
        self.components.of(step.from) != self.components.of(step.to)
    }

    /// Whether `step` wins, if it enters a settled component.
    fn known(&self, step: Hop) -> Option<bool> {
        self.entries[step.to as usize].filter(|_| self.leaves_component(step)).map(|reply_wins| !reply_wins)
    }

    fn settle_components(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let mut is_entry = vec![false; self.network.len()];
        for step in self.components.members().flatten().flat_map(|&vertex| self.network.moves(vertex)) {
            meter.spend(1)?;
            is_entry[step.to as usize] |= self.leaves_component(step);
        }
        for members in self.components.members() {
            for (entry, wins) in self.entry_values(members, &is_entry, meter)? {
                self.entries[entry as usize] = Some(wins);
            }
        }
        Ok(())
    }

    /// The values of all entries of a component, or of none.
    fn entry_values(
        &self,
        members: &[Vertex],
        is_entry: &[bool],
        meter: &mut Meter,
    ) -> Result<Vec<(Vertex, bool)>, Stop> {
        let steps = members.iter().flat_map(|&vertex| self.network.moves(vertex));
        let size = steps.clone().count();
        meter.spend(1 + size)?;
        let is_open = |step| self.leaves_component(step) && self.known(step).is_none();
        if (members.len() > 1 && size > SMALL_COMPONENT) || steps.clone().any(is_open) {
            return Ok(Vec::new());
        }
        let mut values = Vec::new();
        for &entry in members.iter().filter(|&&vertex| is_entry[vertex as usize]) {
            let mut question = OpenMoves::new(self, entry, Wanted::OneWin);
            question.answer(ENTRY_EFFORT, meter)?;
            let Some(wins) = some_move_wins(&question.wins) else { return Ok(Vec::new()) };
            values.push((entry, wins));
        }
        Ok(values)
    }

    /// The game from `at`, which becomes vertex 0, and its vertices. A winning move into a settled
    /// component leads to a dead end, and a losing one is left out.
    fn part(&self, at: Vertex, meter: &mut Meter) -> Result<(Network, IndexSet<Vertex, RandomState>), Stop> {
        let uses = self.network.uses();
        let mut vertices = IndexSet::from_iter([at]);
        let (mut links, mut pending) = (Vec::new(), vec![0]);
        while let Some(from) = pending.pop() {
            for step in self.network.moves(vertices[from]) {
                meter.spend(4)?;
                let known = self.known(step);
                if known == Some(false) || (uses == Uses::Vertex && step.to == at) {
                    continue;
                }
                let (to, is_new) = vertices.insert_full(step.to);
                if is_new && known.is_none() {
                    pending.push(to);
                }
                if uses != Uses::Edge || from <= to {
                    links.push(Link {
                        from: from as Vertex,
                        to: to as Vertex,
                        count: self.network.left(step),
                    });
                }
            }
        }
        Ok((Network::new(uses, vertices.len(), links.iter().copied(), meter.budget())?, vertices))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    EveryMove,
    OneWin,
}

/// What is known of the moves from one position.
struct OpenMoves<'a> {
    game: &'a Settler<'a>,
    at: Vertex,
    goal: Wanted,
    moves: Vec<Hop>,
    wins: Vec<Option<bool>>,
    /// Plays that the plain recursion found: the longest after a losing move, and after a winning one.
    lines: [Vec<Vertex>; 2],
}

impl<'a> OpenMoves<'a> {
    fn new(game: &'a Settler, at: Vertex, goal: Wanted) -> Self {
        let moves: Vec<Hop> = game.network.moves(at).collect();
        let wins = moves.iter().map(|&step| game.known(step)).collect();
        Self { game, at, goal, moves, wins, lines: Default::default() }
    }

    fn is_answered(&self) -> bool {
        !self.wins.contains(&None) || (self.goal == Wanted::OneWin && self.wins.contains(&Some(true)))
    }

    /// Works until the goal is met, or until a round would give a move more than `most_effort`.
    fn answer(&mut self, most_effort: u64, meter: &mut Meter) -> Result<(), Stop> {
        if self.is_answered() {
            return Ok(());
        }
        let (mut part, vertices) = self.game.part(self.at, meter)?;
        // Each open move's number, and its step in the part.
        let in_part = |step: Hop| part.step(0, vertices.get_index_of(&step.to)? as Vertex);
        let open = self.moves.iter().enumerate().filter(|&(number, _)| self.wins[number].is_none());
        let moves: Vec<(usize, Hop)> = open
            .map(|(number, &step)| (number, in_part(step).expect("the part has every open move")))
            .collect();
        let size = part.steps().len() as u64;
        self.recurse(&mut part, &vertices, &moves, 8 * size / moves.len() as u64, meter)?;
        if self.is_answered() {
            return Ok(());
        }
        let prover = Prover::new(&part, &moves, &mut self.wins, meter.budget())?;
        let (mut zones, mut effort) = (Zones::new(&part), FIRST_EFFORT);
        while !self.is_answered() && effort <= most_effort {
            if self.goal == Wanted::EveryMove {
                prover::report(&self.wins, meter.budget());
            }
            if let Some(zones) = &mut zones {
                self.try_each(&moves, |first| zones.decide(&part, first, effort, meter))?;
            }
            if self.is_answered() {
                break;
            }
            prover.advance(effort, &mut self.wins, meter.budget())?;
            // The larger the graph, the fewer positions marking gets through.
            let share = (effort / 16).saturating_mul((size / 1024).clamp(1, 64));
            self.recurse(&mut part, &vertices, &moves, share, meter)?;
            effort = effort.saturating_mul(2);
        }
        Ok(())
    }

    /// Gives the plain recursion `effort` for each open move.
    fn recurse(
        &mut self,
        part: &mut Network,
        vertices: &IndexSet<Vertex, RandomState>,
        moves: &[(usize, Hop)],
        effort: u64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut lines = std::mem::take(&mut self.lines);
        let ending = self.try_each(moves, |first| {
            let Some(verdict) = plain::decide(part, first, effort, meter)? else { return Ok(None) };
            let line = &mut lines[usize::from(verdict.wins)];
            if verdict.line.len() > line.len() {
                *line = verdict.line.iter().map(|step| vertices[step.to as usize]).collect();
            }
            Ok(Some(verdict.wins))
        });
        self.lines = lines;
        ending
    }

    /// Asks whether each open move wins, until the goal is met.
    fn try_each(
        &mut self,
        moves: &[(usize, Hop)],
        mut wins: impl FnMut(Hop) -> Result<Option<bool>, Stop>,
    ) -> Result<(), Stop> {
        let mut is_answered = self.is_answered();
        for &(number, first) in moves {
            if !is_answered && self.wins[number].is_none() {
                self.wins[number] = wins(first)?;
                is_answered = self.wins[number] == Some(true) && self.goal == Wanted::OneWin;
            }
        }
        Ok(())
    }

    /// How best play begins once the question is answered: at least one move, if there is one.
    fn best_line(mut self) -> Vec<Vertex> {
        let winning = self.wins.iter().position(|&wins| wins == Some(true));
        let mut line = std::mem::take(&mut self.lines[usize::from(winning.is_some())]);
        if line.is_empty() {
            line.extend(self.moves.get(winning.unwrap_or(0)).map(|step| step.to));
        }
        line
    }
}
