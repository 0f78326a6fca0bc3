//! A chase that is put down, written out so that others can take it up: each position on its way down,
//! the line that it followed there, and the hider's replies to that line.

use parking_lot::Mutex;

use super::chase::{Attack, Chaser, WIDE, id_of, suspects};
use crate::game::{Round, Team, rounds_after};
use crate::limits::{Budget, Stop, Work};
use crate::solve::engines::Workspace;
use crate::solve::engines::busy::Busy;
use crate::solve::hashing::HASHER;
use crate::solve::moves::Node;
use crate::subset::Set;

/// How one try at an attack has ended.
pub(in crate::solve) struct Tried<S> {
    /// The rounds that the capture needs, if one is found.
    pub ending: Result<Option<Round>, Stop>,
    /// What it has cost, in widths of beams.
    pub cost: u64,
    /// After a stop, the attacks under way from this one down, each with its line.
    pub under_way: Vec<(Attack<S>, Vec<Team>)>,
}

/// Where a line ends, and what the hider can do there.
pub(in crate::solve) struct Replies<S> {
    /// The positions in which the line's moves are played.
    nodes: Vec<Node<S>>,
    end: Node<S>,
    /// The positions that need a search, hardest first.
    pub attacks: Vec<Attack<S>>,
    /// The others, each with its capture.
    caught: Vec<(Node<S>, Team)>,
}

/// A wide first beam does not count towards `work`, so that a try always gets somewhere.
pub(in crate::solve) fn try_once<S: Set>(
    workspace: &Workspace<S>,
    attack: &Attack<S>,
    work: Work,
    budget: &Budget,
) -> Tried<S> {
    let (busy, all) = (Busy::new(budget.threads()), Mutex::new((0, Vec::new())));
    if attack.effort.width() >= WIDE
        && let Err(stop) =
            Chaser::new(workspace, &busy, budget).kept_proposals(&attack.node, attack.left, attack.effort)
    {
        return Tried { ending: Err(stop), cost: 0, under_way: Vec::new() };
    }
    let ending = budget.allowing(work).race(|budget| {
        let mut chaser = Chaser::new(workspace, &busy, budget);
        let ending = chaser.attack(&attack.node, attack.left, attack.effort, attack.culprits.clone());
        let (cost, under_way) = &mut *all.lock();
        *cost += chaser.widths;
        if under_way.is_empty() {
            under_way.extend(chaser.put_down.into_iter().rev());
        }
        ending
    });
    let (cost, under_way) = all.into_inner();
    Tried { ending, cost, under_way }
}

impl<S: Set> Replies<S> {
    /// `None` if the hider can outlast the rounds that are left.
    pub fn to(
        workspace: &Workspace<S>,
        attack: &Attack<S>,
        line: &[Team],
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (moves, busy, effort) =
            (&workspace.moves, Busy::new(1), attack.effort.after(attack.culprits.len()));
        let ((nodes, end), mut chaser) =
            (moves.along(&attack.node, line, budget)?, Chaser::new(workspace, &busy, budget));
        let left = |round: Round| rounds_after(attack.left, round - attack.node.round);
        if left(end.round + Round::from(!end.set.is_empty())).is_none() {
            return Ok(None);
        }
        let turns = if end.set.is_empty() { Default::default() } else { chaser.turns(&end, effort)? };
        let (choices, caught) =
            chaser.rank(&end, &turns, effort, &suspects(moves.empty(), &attack.culprits))?;
        let caught =
            caught.into_iter().map(|(turn, choice, next)| (moves.after_hider(&end.team, turn, choice), next));
        let attacks = choices.into_iter().map(|(share, turn, choice)| Attack {
            node: moves.after_hider(&end.team, turn, choice),
            left: left(turn.round).unwrap_or(0),
            effort: effort.for_a_share(share),
            culprits: Vec::new(),
        });
        let (attacks, caught) = (attacks.collect(), caught.collect());
        Ok(turns.iter().all(|turn| left(turn.round).is_some()).then_some(Self {
            nodes,
            end,
            attacks,
            caught,
        }))
    }

    /// The latest round in which he is caught with no further search.
    pub fn caught_by(&self) -> Round {
        let at_once = self.end.round + Round::from(!self.end.set.is_empty());
        self.caught.iter().map(|(node, _)| node.round).fold(at_once, Round::max)
    }

    /// What this workspace has spent on those that it has answered, in widths of beams.
    pub fn invested(&self, workspace: &Workspace<S>) -> u64 {
        workspace.experience.invested(HASHER.hash_one(&self.end))
    }

    /// If the store answers them all, it gets the line too.
    pub fn join(&self, workspace: &Workspace<S>, line: &[Team]) -> Option<()> {
        let later = |latest: Round, attack| Some(latest.max(won_by(workspace, attack)?));
        let latest = self.attacks.iter().try_fold(self.caught_by(), later)?;
        self.caught.iter().for_each(|(node, next)| workspace.store.add_won(node, 0, next));
        workspace.add_line(&self.nodes, line, latest - self.end.round);
        Some(())
    }
}

/// Books the `cost` of captures that others have found after a line.
pub(in crate::solve) fn invest<S: Set>(
    workspace: &Workspace<S>,
    attack: &Attack<S>,
    line: &[Team],
    cost: u64,
    budget: &Budget,
) -> Result<(), Stop> {
    let (_, end) = workspace.moves.along(&attack.node, line, budget)?;
    workspace.experience.invest(HASHER.hash_one(&end), cost.min(1 << 48));
    Ok(())
}

/// Notes that others have found no capture.
pub(in crate::solve) fn give_up<S: Set>(workspace: &Workspace<S>, attack: &Attack<S>) {
    workspace.experience.give_up(id_of(workspace.game(), &attack.node), attack.left, attack.effort);
}

/// The round of the capture, if the store has one that comes in time.
pub(in crate::solve) fn won_by<S: Set>(workspace: &Workspace<S>, attack: &Attack<S>) -> Option<Round> {
    let won = workspace.store.best_win(&attack.node).filter(|won| won.needs <= attack.left)?;
    Some(attack.node.round + won.needs)
}
