//! Builds [reserve tables](crate::solve::bounds::ReserveTables) with longer and longer stretches, and
//! looks for a short way from the root into each.

use super::{Bid, End, Profile, Report, Resumable, Task, Workspace, tables};
use crate::game::{Bracket, Game, Reserve, Round};
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::proof::certificate::ReservePlan;
use crate::proof::scopes;
use crate::solve::bounds::CHEAP_STRETCH;
use crate::solve::moves::Node;
use crate::solve::store::Known;
use crate::solve::{Engine, Technique};
use crate::subset::Set;

/// Each further round costs ten times as much or more, in every one of many layers.
const LONGEST_STRETCH: Round = 4;
const MOST_DOUBLES: u32 = 4;
/// A table forgets that he may start anywhere on his list, so the first few turns are searched.
pub(in crate::solve) const WAY_IN: Round = 2;

#[derive(Default)]
pub(super) struct ReserveSearch {
    /// The tables that the root has been asked about.
    asked: usize,
}

/// The plan with this `stretch`, if the hider has anything that a table could spend.
pub(in crate::solve) fn plan(game: &Game, stretch: Round, may_be_black: bool) -> Option<ReservePlan> {
    let (rules, schedule, last) = (game.rules(), game.schedule(), game.last_round()?);
    let plan = ReservePlan { stretch, doubles: rules.double_moves.min(MOST_DOUBLES), black: Vec::new() };
    plan.allowed(game).ok()?;
    let hides_something = may_be_black && (rules.transport_visible || !rules.black_only.is_empty());
    let mut black: Vec<Round> =
        (1..=last).filter(|&round| hides_something && !schedule.shows(round)).collect();
    // A black ticket hides most when the seekers have just seen him, in the game or in the table.
    black.sort_by_cached_key(|&round| match (1..round).rev().find(|&earlier| schedule.shows(earlier)) {
        Some(show) => (false, (round - show - 1) % stretch, round - show),
        None => (true, 0, 0),
    });
    black.truncate(rules.black_tickets as usize);
    black.sort_unstable();
    let longest_run = (1..=last).scan(0, |run, round| {
        *run = if schedule.shows(round) { 0 } else { *run + 1 };
        Some(*run)
    });
    let is_new = stretch <= longest_run.fold(1, Round::max).min(LONGEST_STRETCH);
    (is_new && (plan.doubles > 0 || !black.is_empty())).then_some(ReservePlan { black, ..plan })
}

/// Whether reserve tables will say more than segment tables about who wins.
pub(super) fn will_be_built(task: &Task, game: &Game) -> bool {
    let has_a_reserve = game.before_the_start().reserve != Reserve::default();
    has_a_reserve
        && !task.hurried
        && !task.options.without.contains(&Technique::Reserve)
        && plan(game, 1, true).is_some()
}

impl<S: Set> Resumable<S> for ReserveSearch {
    fn profile(&self) -> Profile {
        Profile {
            name: Engine::Table,
            runs_under: &[Engine::Auto, Engine::Table],
            technique: Some(Technique::Reserve),
            scope: scopes::RESERVE_TABLES,
        }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let (game, built) = (workspace.game(), workspace.bounds.reserve.plans().len());
        let share = match built as Round {
            _ if !will_be_built(task, game) => return Bid::WAIT,
            _ if self.asked < built => return Bid::share(3.0),
            ..CHEAP_STRETCH => tables::share_of_a_bound::<S>(game),
            _ => tables::share_of_a_bound::<S>(game) / 6.0,
        };
        tables::bid(share, task, workspace)
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        Report::or_paused(self.go_on(task, workspace, budget))
    }
}

impl ReserveSearch {
    fn go_on<S: Set>(
        &mut self,
        task: &Task,
        workspace: &mut Workspace<S>,
        budget: &Budget,
    ) -> Result<Report, Stop> {
        let Workspace { moves, bounds, .. } = workspace;
        let built = bounds.reserve.plans().len();
        if bounds.folding().is_none() {
            bounds.fold(moves, budget)?;
        } else if self.asked == built {
            let stretch = bounds.reserve.plans().map(|plan| plan.stretch).max().unwrap_or(0) + 1;
            let plan = plan(&moves.game, stretch, bounds.folding_keeps_black_moves(moves));
            bounds.add_reserve_table(moves, &plan.ok_or(Stop::Exhausted)?, budget)?;
        } else {
            let (root, horizon) = (moves.node(task.root), task.horizon(End::Latest));
            let meter = &mut Meter::new(budget);
            if gets_in(workspace, &root, horizon - root.round, WAY_IN, meter)? {
                return Ok(Report::stored(Bracket::after(horizon)));
            }
            self.asked = built;
        }
        Ok(Report::Advanced)
    }
}

/// Whether the hider is sure to reach a bound in at most `turns` moves that spend nothing. If so, that is stored.
pub(in crate::solve) fn gets_in<S: Set>(
    workspace: &Workspace<S>,
    node: &Node<S>,
    left: Round,
    turns: Round,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let Workspace { moves, store, bounds, .. } = workspace;
    if matches!(store.probe_node(node, left, meter), Known::Lost(_)) {
        return Ok(true);
    }
    'teams: for next in moves.next_teams(node, meter)? {
        meter.spend(100)?;
        let after = node.after_seekers(&next);
        if after.set.is_empty() {
            return Ok(false);
        } else if bounds.safe_part(moves, &after, left, meter).is_some() {
            continue;
        }
        let mut options = if turns > 0 { moves.turns(&after, meter)? } else { Default::default() };
        options.retain(|turn| turn.reserve == after.reserve);
        options.sort_by_key(|turn| std::cmp::Reverse(turn.set.len()));
        for (turn, choice) in options.iter().flat_map(|turn| turn.choices().map(move |choice| (turn, choice)))
        {
            if gets_in(workspace, &moves.after_hider(&after.team, turn, choice), left - 1, turns - 1, meter)?
            {
                continue 'teams;
            }
        }
        return Ok(false);
    }
    store.add_lost(node, node.set.clone(), left);
    Ok(true)
}
