//! The exact search: depth first over beliefs, with dominance, bounds and cores.
//!
//! A lost belief is stored as its *core*: only the vertices that the refutation of some move used.
//! That is exact, since the same refutations work from the core, and it lets one entry answer many
//! beliefs. The best moves are refuted first, and later refutations keep inside the core if they can.
//!
//! Its place is the store: a search that is put down finds its way back through what it has proved.
//!
//! Where a segment table is the value of the game, a hider whom it does not save before a show is
//! caught. So the search can *hand over* to the table there, and keep its wins apart from the store.

use multiversion::multiversion;

use super::busy::Busy;
use super::tables::segments_suffice;
use super::{Bid, End, Profile, Report, Resumable, Task, Workspace};
use crate::game::{Bracket, FOREVER, Position, Round, Scope, Seeker, Team};
use crate::limits::{Budget, Halt, Meter, Stop, Work};
use crate::solve::moves::{Moves, Node, Turn};
use crate::solve::store::{Known, Sifted};
use crate::solve::{Engine, Technique};
use crate::subset::Set;

/// It knows the rules only through [`Moves`], and needs only that dominance holds.
pub(in crate::solve) const SCOPE: Scope = Scope::PUBLISHED;

/// The search for one end of the rounds in question.
pub(super) struct Search(pub End);

impl<S: Set> Resumable<S> for Search {
    fn profile(&self) -> Profile {
        let runs_under = &[Engine::Auto, Engine::Search, Engine::Fixpoint];
        Profile { name: Engine::Search, runs_under, technique: None, scope: SCOPE }
    }

    fn bid(&mut self, task: &Task, workspace: &Workspace<S>) -> Bid {
        let Workspace { moves, bounds, .. } = workspace;
        Bid::share(match self.0 {
            End::Latest if task.latest == FOREVER => 0.0,
            // It then only has to follow the table.
            end if bounds.segments.are_exact(task.horizon(end)) => 20.0,
            // It would have to refute each start by itself.
            _ if task.root.round == 0 && moves.starts() > 1e5 => 0.03,
            End::Latest if moves.branching() < 8.0 => 5.0,
            end if task.hurried
                && task.options.engine == Engine::Auto
                && !moves.game.schedule().always_shows()
                && segments_suffice(task, &moves.game, end) =>
            {
                0.2
            }
            _ if task.hurried => 1.0,
            End::Earliest => 0.05,
            End::Latest => exhaustive_share(moves),
        })
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        let horizon = task.horizon(self.0);
        Ok(Report::stored(decide_or_hand_over(workspace, task.root, horizon, budget)?))
    }
}

/// The share of an engine that tries every turn of the seekers, which for a large team seldom ends.
pub(super) fn exhaustive_share<S: Set>(moves: &Moves<S>) -> f64 {
    match moves.branching() {
        1000.0.. => 0.05,
        30.0.. if !moves.game.is_blind() => 0.1,
        _ => 0.3,
    }
}

/// A little search, round by round, before any other engine. It spares small games the threads.
#[derive(Default)]
pub(super) struct OpeningSearch {
    done: bool,
}

const OPENING_WORK: Work = 500_000;

impl<S: Set> Resumable<S> for OpeningSearch {
    fn profile(&self) -> Profile {
        let runs_under = &[Engine::Auto, Engine::Search];
        Profile { name: Engine::Search, runs_under, technique: Some(Technique::Opening), scope: SCOPE }
    }

    fn bid(&mut self, _: &Task, workspace: &Workspace<S>) -> Bid {
        let small = !self.done && workspace.game().seeker_count() <= if S::FIXED { 16 } else { 2 };
        Bid { share: if small { f64::INFINITY } else { 0.0 }, least: OPENING_WORK }
    }

    fn resume(&mut self, task: &Task, workspace: &mut Workspace<S>, budget: &Budget) -> Result<Report, Halt> {
        self.done = true;
        let (budget, mut proved) = (budget.with_threads(1).allowing(OPENING_WORK), Bracket::OPEN);
        for horizon in task.earliest..=task.latest {
            // Even a horizon that a bound settles takes work for each of its rounds.
            budget.count(200 + 20 * Work::from(horizon - task.root.round));
            let Ok(found) = decide(workspace, task.root, horizon, &budget) else { break };
            proved = proved.and(found);
            if proved.capture_by().is_some() {
                break;
            }
        }
        Ok(Report::stored(proved))
    }
}

/// Decides exactly whether the seekers, to move from `root`, can be sure of a capture by `horizon`.
pub(crate) fn decide<S: Set>(
    workspace: &Workspace<S>,
    root: &Position,
    horizon: Round,
    budget: &Budget,
) -> Result<Bracket, Stop> {
    search(workspace, root, horizon, false, budget)
}

/// [`decide`], but a win may be [handed over](Workspace::handed_over).
pub(crate) fn decide_or_hand_over<S: Set>(
    workspace: &Workspace<S>,
    root: &Position,
    horizon: Round,
    budget: &Budget,
) -> Result<Bracket, Stop> {
    search(workspace, root, horizon, workspace.hands_over(horizon), budget)
}

fn search<S: Set>(
    workspace: &Workspace<S>,
    root: &Position,
    horizon: Round,
    hands_over: bool,
    budget: &Budget,
) -> Result<Bracket, Stop> {
    let (node, busy) = (workspace.moves.node(root), Busy::new(budget.threads()));
    let value = budget.race(|budget| {
        let mut searcher = Searcher { workspace, meter: Meter::new(budget), busy: &busy, hands_over };
        searcher.meter.spend(0)?;
        recall(&mut searcher, &node, horizon - root.round)
    });
    Ok(match value? {
        Value::Won(needs) => Bracket::by(root.round + needs),
        Value::Lost(_) => Bracket::after(horizon),
    })
}

/// The exact value of a position for the rounds that were left.
enum Value<S> {
    /// The seekers capture within this many more rounds, which may not be the least number.
    Won(Round),
    /// They cannot, already with this part of the belief.
    Lost(S),
}

/// One thread of a search.
struct Searcher<'a, S: Set> {
    workspace: &'a Workspace<S>,
    meter: Meter<'a>,
    busy: &'a Busy,
    hands_over: bool,
}

/// How many of the seekers' moves are sorted together, for a team of under eight. Wider turns are
/// taken in batches.
const BATCH: usize = 1 << 14;
/// The largest team whose turns are listed before a capture is looked for.
const MOST_LISTED_FIRST: usize = 2;
/// The work of entering a position and storing its value.
const NODE_WORK: usize = 300;
/// How much more a vertex weighs for each round that the all-show table lets the hider survive there.
const GROWTH: f32 = 1.3;

/// [`seekers_turn`], unless the tables know the answer.
fn recall<S: Set>(search: &mut Searcher<S>, node: &Node<S>, left: Round) -> Result<Value<S>, Stop> {
    match search.workspace.store.probe_node(node, left, &mut search.meter) {
        Known::Lost(core) => Ok(Value::Lost(core)),
        Known::Open { open, needs } if open.is_empty() && !node.set.is_empty() => Ok(Value::Won(needs)),
        Known::Open { .. } => seekers_turn(search, node, left),
    }
}

/// Tries every move of the seekers, best first, and records the result.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn seekers_turn<S: Set>(search: &mut Searcher<S>, node: &Node<S>, left: Round) -> Result<Value<S>, Stop> {
    let Workspace { moves, store, bounds, .. } = search.workspace;
    search.meter.spend(NODE_WORK)?;
    let (workspace, hands_over) = (search.workspace, search.hands_over);
    let won = |needs, next: &[Seeker]| {
        // A win that leans on the table takes every round that is left.
        if hands_over && needs == left { workspace.handed_over() } else { store }.add_won(node, needs, next);
        Ok(Value::Won(needs))
    };
    // A large team has too many turns to come upon a capture among them.
    if node.round > 0
        && node.team.len() > MOST_LISTED_FIRST
        && node.set.len() as usize <= node.team.len()
        && let Some(next) = moves.capture(&node.team, &node.set)
    {
        return won(0, &next);
    }
    let mut core = moves.empty();
    if left == 0 && node.round > 0 && node.set.len() as usize > node.team.len() {
        // k seekers cannot stand on k + 1 vertices.
        core = S::of(moves.vertices, node.set.iter().take(node.team.len() + 1));
    } else {
        let mut teams = moves.next_teams(node, &mut search.meter)?;
        let (rating_work, turn_work) =
            (bounds.rating_work(moves, &node.set), 40 + 4 * moves.image_work(&node.set));
        let team_work = 20 + 4 * moves.game.seeker_count();
        let size = BATCH / (1 + moves.game.seeker_count() / 8);
        loop {
            let batch: Vec<Team> = teams.by_ref().take(size).collect();
            let mut order = Vec::with_capacity(batch.len());
            for (index, next) in batch.iter().enumerate() {
                let rest = node.set.clone().without(next);
                if rest.is_empty() {
                    return won(0, next);
                }
                search.meter.spend(team_work + rating_work)?;
                let freedom = if left == 0 { 0 } else { freedom(search.workspace, &rest, node, next) };
                order.push((freedom, index as u32));
            }
            order.sort_unstable();
            let (first_pass, mut done) = (order.len(), 0);
            while let Some(&(freedom, index)) = order.get(done) {
                search.meter.spend(team_work + turn_work)?;
                let next = &batch[index as usize];
                match hider_turn(
                    search,
                    &node.after_seekers(next),
                    left,
                    &core,
                    (1..first_pass).contains(&done),
                )? {
                    Some(Value::Won(needs)) => return won(needs, next),
                    Some(Value::Lost(used)) => core.add_all(&used),
                    None => order.push((freedom, index)),
                }
                done += 1;
            }
            if batch.len() < size {
                break;
            }
        }
    }
    if !search.workspace.uses(Technique::Cores) {
        core = node.set.clone();
    }
    store.add_lost(node, core.clone(), left);
    Ok(Value::Lost(core))
}

/// How much room a move leaves the hider: the next belief, and how far it lies from the seekers.
#[inline(always)]
fn freedom<S: Set>(workspace: &Workspace<S>, rest: &S, node: &Node<S>, next: &[Seeker]) -> u32 {
    let Workspace { moves, bounds, .. } = workspace;
    if let Some(table) = bounds.guide(moves) {
        return table.hardness(next, rest, GROWTH).to_bits();
    }
    let moved = moves.unblocked(moves.spread(rest, node.reserve), next);
    2 * moved.len() + bounds.walks.remoteness(moved, next)
}

/// The value with the hider to move. A lost part grows from `core`, the caller's core so far.
/// `None` means that another thread is at work here, which only `may_defer` allows.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn hider_turn<S: Set>(
    search: &mut Searcher<S>,
    node: &Node<S>,
    left: Round,
    core: &S,
    may_defer: bool,
) -> Result<Option<Value<S>>, Stop> {
    let Workspace { moves, store, bounds, .. } = search.workspace;
    let kept = core.clone().and(&node.set);
    if let Some((used, _)) = bounds.safe_part_near(moves, node, left, &kept, &mut search.meter) {
        return Ok(Some(Value::Lost(used)));
    }
    if search.hands_over
        && moves.game.schedule().shows(node.round + 1)
        && bounds.segments.decide(node.round, node.round + left)
    {
        return Ok(Some(Value::Won(left)));
    }
    let lost =
        |turn: &Turn<S>, target: &S| Some(Value::Lost(moves.origins_of(turn, target, node, kept.clone())));
    let mut turns = moves.turns_inlined(node, &mut search.meter)?;
    let mut slowest =
        match store.sift(node, &mut turns, left, |turn| moves.reached(turn, &kept), &mut search.meter)? {
            Sifted::Outlasts(index) => return Ok(lost(&turns[index], &turns[index].set)),
            Sifted::Lost(index, target) => return Ok(lost(&turns[index], &target)),
            Sifted::Open { slowest } => slowest,
        };
    let mut choices = Vec::new();
    for (index, turn) in turns.iter().enumerate().filter(|(_, turn)| !turn.set.is_empty()) {
        let reached = moves.reached(turn, &kept);
        for choice in turn.choices() {
            let set = moves.belief(turn, choice);
            search.meter.count(2 * bounds.rating_work(moves, &set));
            moves.book_a_set(&mut search.meter)?;
            let appeal = if turn.shown || turns.len() > 1 {
                bounds.appeal_inlined(moves, &set, &node.team)
            } else {
                0
            };
            choices.push((std::cmp::Reverse(appeal + 2 * u32::from(set.is_subset(&reached))), index, choice));
        }
    }
    choices.sort_by_key(|&(appeal, ..)| appeal);
    let (first_pass, mut done) = (choices.len(), 0);
    while let Some(&choice) = choices.get(done) {
        moves.book_a_set(&mut search.meter)?;
        let turn = &turns[choice.1];
        let after = moves.after_hider(&node.team, turn, choice.2);
        let (rounds, busy) = (turn.round - node.round, search.busy);
        let deeper = || {
            let visit = if done == 0 { seekers_turn } else { recall };
            stacker::maybe_grow(128 << 10, 8 << 20, || visit(search, &after, left - rounds))
        };
        match busy.enter(&after, if done == 0 { may_defer } else { done < first_pass }, deeper).transpose()? {
            Some(Value::Lost(target)) => return Ok(lost(turn, &target)),
            Some(Value::Won(needs)) => slowest = slowest.max(rounds + needs),
            None if done == 0 => return Ok(None),
            None => choices.push(choice),
        }
        done += 1;
    }
    Ok(Some(Value::Won(slowest)))
}
