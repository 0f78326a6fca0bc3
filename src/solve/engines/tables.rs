//! The engines that build the all-show table and the segment tables, and ask them about the root.

use super::{Bid, End, Evidence, Profile, Report, Resumable, Task, Workspace, reserve};
use crate::game::{Bracket, Game, Round, rounds_after};
use crate::limits::{Budget, Halt, Meter, Stop, Work};
use crate::proof::certificate::Cut;
use crate::proof::scopes;
use crate::solve::bounds::{AllShow, CHEAP_STRETCH, Eviction, Plan, can_be_exact, last_round_of_a_table};
use crate::solve::moves::Moves;
use crate::solve::{Engine, Technique};
use crate::subset::Set;

/// A table takes memory from the start, so it waits until it can have a few layers' worth of work.
/// Its first turn only finds out how it is folded, and so how much that is.
pub(super) fn bid<S: Set>(share: f64, task: &Task, workspace: &Workspace<S>) -> Bid {
    let Workspace { moves, bounds, .. } = workspace;
    let layers = bounds.layer_work(moves).map(|work| 2 * work / task.threads as Work);
    Bid { share, least: layers.unwrap_or_else(|| bounds.folding_work(moves)) }
}

/// The share of a table that is only a bound. It says little where the hider is never seen.
pub(super) fn share_of_a_bound<S: Set>(game: &Game) -> f64 {
    if game.is_blind() || !S::FIXED { 0.2 } else { 3.0 }
}

/// Whether segment tables will soon decide the game outright.
pub(super) fn segments_suffice(task: &Task, game: &Game, end: End) -> bool {
    let through = last_round_of_a_table(game, task.horizon(end)).filter(|_| !game.is_blind());
    let wanted = !task.options.without.contains(&Technique::Segments);
    through.is_some_and(|through| wanted && can_be_exact(game, through, CHEAP_STRETCH))
}

/// Takes the all-show table one round nearer to the latest round in question.
pub(super) struct AllShowTable;

impl<S: Set> Resumable<S> for AllShowTable {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Table,
            runs_under: &[Engine::Auto, Engine::Table, Engine::Search],
            technique: Some(Technique::Table),
            scope: scopes::ALL_SHOW,
        }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let share = match scopes::EXACT_ALL_SHOW.admits(workspace.game()) {
            // Until a table has taken its memory, the beam and the haunts get a chance to do without it.
            true if task.least
                && workspace.bounds.all_show.as_ref().is_some_and(|table| table.depth() > 0) =>
            {
                if task.hurried { 100.0 } else { 12.0 }
            }
            true => 4.0,
            false if segments_suffice(task, workspace.game(), End::Latest) => 0.02,
            false => share_of_a_bound::<S>(workspace.game()),
        };
        bid(share, task, workspace)
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        Report::or_paused(deepen(task, workspace, budget))
    }
}

fn deepen<S: Set>(task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Stop> {
    let (Workspace { moves, bounds, .. }, root) = (workspace, task.root);
    if bounds.folding().is_none() {
        return bounds.fold(moves, budget).map(|_| Report::Advanced);
    }
    let left = rounds_after(task.horizon_of_a_bound(&moves.game, End::Latest), root.round).unwrap_or(0);
    let finished = |table: &AllShow| table.is_settled() || table.depth() >= left;
    // A new table is asked first as it is, for a capture in this very round.
    let deeper = bounds.all_show.as_ref().is_some_and(|table| !finished(table));
    let table = bounds.begin_all_show(moves, budget)?;
    if deeper && !scopes::EXACT_ALL_SHOW.admits(&moves.game) {
        // A table that is only a bound serves the search in every round.
        table.deepen(Eviction::Never, budget)?;
    } else if deeper && table.deepen_until_won(moves, &moves.node(root), task.eviction, budget)? {
        return Ok(Report::Proved(Bracket::by(table.depth() + 1), Evidence::AllShow));
    }
    let rounds = table.depth().min(left);
    let proved = match table.winning_move(moves, &moves.node(root), rounds, &mut Meter::new(budget))? {
        None if finished(table) => Bracket::after(task.latest),
        None => Bracket::after(root.round + rounds),
        Some(_) if scopes::EXACT_ALL_SHOW.admits(&moves.game) => Bracket::by(root.round + rounds),
        Some(_) if finished(table) => return Err(Stop::Exhausted),
        Some(_) => return Ok(Report::Advanced),
    };
    Ok(Report::Proved(proved, Evidence::AllShow))
}

/// The search plays the first stretch sooner than an exact table does, if the seekers have no more lines through it.
const SEARCHED_LINES: f64 = 2e6;

/// The most rounds of a first stretch that is left to the search.
pub(in crate::solve) fn searched_rounds<S: Set>(moves: &Moves<S>) -> Round {
    (SEARCHED_LINES / moves.starts()).log(moves.branching()) as Round
}

/// Adds a segment table for one end of the rounds in question, with longer stretches than the last.
pub(super) struct SegmentTables(pub End);

impl<S: Set> Resumable<S> for SegmentTables {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Table,
            runs_under: if self.0 == End::Latest { &[Engine::Auto, Engine::Table] } else { &[Engine::Auto] },
            technique: Some(Technique::Segments),
            scope: scopes::SEGMENTS,
        }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let game = workspace.game();
        let has_use = match game.last_round() {
            Some(last) => last_round_of_a_table(game, last).is_some(),
            None => last_round_of_a_table(game, task.horizon(self.0)).is_some() && !game.is_blind(),
        };
        let through = last_round_of_a_table(game, task.horizon_of_a_bound(game, self.0));
        let next = through.map(|through| workspace.bounds.segments.next_stretch(&workspace.moves, through));
        // The last round settles who wins. After that, the earliest is the one that he may survive.
        if !has_use
            || game.schedule().always_shows()
            || task.hurried != (self.0 == End::Earliest)
            || next == Some(None)
        {
            Bid::WAIT
        } else if segments_suffice(task, game, self.0) {
            bid(4.0, task, workspace)
        } else if reserve::will_be_built(task, game) {
            // Those say more for a few times the work, and these may still say enough.
            bid(share_of_a_bound::<S>(game) / 6.0, task, workspace)
        } else if !task.hurried && next.flatten().is_some_and(|stretch| stretch > CHEAP_STRETCH) {
            // The cheap table has not saved him, so the seekers' win has become likelier.
            bid(share_of_a_bound::<S>(game) / 3.0, task, workspace)
        } else {
            bid(share_of_a_bound::<S>(game), task, workspace)
        }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        Report::or_paused(self.lengthen(task, workspace, budget))
    }
}

impl SegmentTables {
    fn lengthen<S: Set>(
        &self,
        task: &Task,
        workspace: &mut Workspace<S>,
        budget: &Budget,
    ) -> Result<Report, Stop> {
        let Workspace { moves, bounds, .. } = workspace;
        let horizon = task.horizon_of_a_bound(&moves.game, self.0);
        let through = last_round_of_a_table(&moves.game, horizon).ok_or(Stop::Exhausted)?;
        if bounds.folding().is_none() {
            return bounds.fold(moves, budget).map(|_| Report::Advanced);
        }
        let stretch = bounds.segments.next_stretch(moves, through).ok_or(Stop::Exhausted)?;
        let cut = Cut { through, stretch };
        let plan = match task.options.engine == Engine::Auto && can_be_exact(&moves.game, through, stretch) {
            false => cut.into(),
            true => Plan {
                cut,
                searched: searched_rounds(moves),
                // The tables for other rounds share its layers.
                eviction: if task.least {
                    task.eviction.min(Eviction::WhenMemoryIsShort)
                } else {
                    task.eviction
                },
            },
        };
        bounds.add_segments(moves, plan, budget)?;
        let segments = &mut bounds.segments;
        let (node, meter) = (moves.node(task.root), &mut Meter::new(budget));
        let left = rounds_after(horizon, node.round).unwrap_or(0);
        for next in moves.next_teams(&node, meter)? {
            meter.overdraw(60)?;
            if segments.safe(node.round, &next, &node.set, left).is_none() {
                return Ok(Report::Advanced);
            }
        }
        segments.sufficed(stretch);
        Ok(Report::stored(Bracket::after(task.horizon(self.0))))
    }
}
