//! Picks out of the store the lost beliefs that a proof of the hider's escape needs.
//!
//! From the start, each move of the seekers is matched with a bound or a lost belief, and one that
//! is already taken is preferred. Each belief taken is then treated in the same way.

use parking_lot::Mutex;

use crate::game::{Position, Round, Side, rounds_after};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Meter, Stop};
use crate::proof::certificate::{Cut, ReservePlan};
use crate::proof::walks::Walks;
use crate::solve::bounds::{AllShow, Bound, Permutation, Traps};
use crate::solve::engines::Workspace;
use crate::solve::moves::Node;
use crate::solve::store::Lost;
use crate::subset::Set;

/// Lost positions with the rounds that the hider survives after each, and the bounds that they lean on.
#[derive(Default)]
pub(crate) struct Invariant {
    pub facts: Vec<(Position, Round)>,
    pub all_show: Round,
    pub traps: Round,
    pub segments: Vec<Cut>,
    pub reserve_tables: Vec<ReservePlan>,
    pub symmetries: Vec<Permutation>,
    pub regions: Vec<Vec<Vertex>>,
}

/// A lost position with the seekers to move, and the rounds that the hider survives after it.
type Pending<S> = (Node<S>, Round);

pub(super) fn extract<S: Set>(
    workspace: &Workspace<S>,
    root: &Position,
    through: Round,
    budget: &Budget,
) -> Result<Invariant, Halt> {
    let certificate = workspace.store.new_certificate();
    let walks = &Walks::new(workspace.game());
    let (mut invariant, mut bounds) = (Invariant::default(), Vec::new());
    let mut fresh = vec![(workspace.moves.node(root), rounds_after(through, root.round).unwrap_or(0))];
    while !fresh.is_empty() {
        let waiting = Mutex::new(fresh.iter());
        let workers = if fresh.len() < 16 { budget.with_threads(1) } else { budget.clone() };
        let found = workers.fan_out(|_, budget| {
            let mut collector =
                Collector { workspace, walks, certificate, facts: Vec::new(), bounds: Vec::new() };
            let next = || waiting.lock().next();
            while let Some((node, survives)) = next() {
                collector.support(node, *survives, &mut Meter::new(budget))?;
            }
            Ok::<_, Halt>((collector.facts, collector.bounds))
        });
        let started = fresh.drain(..).filter(|(node, _)| node.round > 0);
        invariant.facts.extend(started.map(|(node, survives)| (node.position(Side::Seekers), survives)));
        for part in found {
            let (facts, used): (Vec<_>, Vec<_>) = part?;
            fresh.extend(facts);
            bounds.extend(used);
        }
        budget.report(|| format!("writing the proof: {} facts", invariant.facts.len()));
    }
    let counted =
        (0..workspace.bounds.counting.len()).filter(|&region| bounds.contains(&Bound::Counting(region)));
    invariant.regions = counted.map(|region| workspace.bounds.counting.order(region).to_vec()).collect();
    let cuts = workspace.bounds.segments.cuts().enumerate();
    invariant.segments =
        cuts.filter(|&(index, _)| bounds.contains(&Bound::Segments(index))).map(|(_, cut)| cut).collect();
    let plans = workspace.bounds.reserve.plans().enumerate();
    let used = plans.filter(|&(index, _)| bounds.contains(&Bound::Reserve(index)));
    invariant.reserve_tables = used.map(|(_, plan)| plan.clone()).collect();
    invariant.all_show = workspace
        .bounds
        .all_show
        .as_ref()
        .filter(|_| bounds.contains(&Bound::AllShow))
        .map_or(0, AllShow::rounds);
    let traps = workspace.bounds.traps.as_ref().filter(|_| bounds.contains(&Bound::Traps));
    invariant.traps = traps.map_or(0, Traps::rounds);
    Ok(invariant)
}

struct Collector<'a, S: Set> {
    workspace: &'a Workspace<S>,
    walks: &'a Walks<'a>,
    certificate: u32,
    facts: Vec<Pending<S>>,
    bounds: Vec<Bound>,
}

impl<S: Set> Collector<'_, S> {
    fn support(&mut self, node: &Node<S>, survives: Round, meter: &mut Meter) -> Result<(), Halt> {
        let Workspace { moves, bounds, .. } = self.workspace;
        if survives == 0 && node.round > 0 && node.set.len() as usize > node.team.len() {
            return Ok(());
        }
        let singly = moves.game.rounds_to_survive(node.round, node.reserve, survives);
        for next in moves.next_teams(node, meter)? {
            meter.spend(100 + 4 * moves.image_work(&node.set))?;
            let after = node.after_seekers(&next);
            match (!after.set.is_empty()).then(|| bounds.safe_part(moves, &after, survives, meter)).flatten()
            {
                Some((_, bound)) if self.bounds.contains(&bound) => {}
                Some((_, bound)) => self.bounds.push(bound),
                None if self.take(&after, survives, true, meter)?
                    || self.take(&after, survives, false, meter)? => {}
                // The search does not always find a walk twice, and a checkpoint may lean on walks although
                // this run does without them.
                None if self.walks.is_safe(&after.position(Side::Hider), singly, meter.budget())? => {}
                None if bounds.all_show.as_ref().is_some_and(|table| !table.is_whole()) => {
                    return Err(Stop::Memory.into());
                }
                None => {
                    let places: Vec<_> =
                        next.iter().map(|seeker| moves.game.board().name(seeker.at())).collect();
                    return Err(Halt::fault(format_args!(
                        "the hider's invariant has a hole in round {}, where the seekers move to {places:?}",
                        node.round
                    )));
                }
            }
        }
        Ok(())
    }

    /// Looks for a lost belief that the hider can move into, among the `taken` ones or all.
    fn take(&mut self, node: &Node<S>, left: Round, taken: bool, meter: &mut Meter) -> Result<bool, Stop> {
        let Workspace { moves, store, .. } = self.workspace;
        Ok(moves.turns(node, meter)?.iter().any(|turn| {
            let Some(left) = rounds_after(left, turn.round - node.round) else { return true };
            let fits = |lost: &&mut Lost<S>| {
                (!taken || lost.taken_by == self.certificate)
                    && lost.set.is_subset(&turn.set)
                    && lost.survives >= left
                    && turn.reserve.covers(lost.reserve)
            };
            let found = store.with(turn.round, &node.team, |chains| {
                let lost =
                    chains.lost.iter_mut().filter(fits).min_by_key(|lost| (lost.set.len(), lost.survives))?;
                if std::mem::replace(&mut lost.taken_by, self.certificate) != self.certificate {
                    let fact = Node {
                        round: lost.round,
                        team: node.team.clone(),
                        reserve: lost.reserve,
                        set: lost.set.clone(),
                    };
                    self.facts.push((fact, lost.survives));
                }
                Some(())
            });
            found.flatten().is_some()
        }))
    }
}
