//! Replays a strategy against every behaviour of the hider.
//!
//! Replies lead to later nodes only, so one pass in order sees every arrival at a node before it
//! plays that node. Arrivals in the same round with the same reserve are merged: the belief update
//! distributes over unions, so the union is caught exactly when each part is. Every belief is
//! computed here; the certificate stores none.

use super::Rejection::Wrong;
use super::certificate::{Reply, StrategyGraph, StrategyNode};
use super::lists::{Lists, listed_team};
use super::moves::still_free;
use super::{Checked, reject};
use crate::game::{Game, Observation, Position, Reserve, Round, Seeker, Side, Step, Team, Ticket, sorted};
use crate::graphs::{Transport, Vertex};
use crate::limits::Budget;

/// The hider's part of a position in which a node is to be played.
struct Arrival {
    round: Round,
    reserve: Reserve,
    belief: Vec<Vertex>,
}

struct Replay<'a> {
    game: &'a Game,
    lists: &'a Lists<'a>,
    nodes: &'a [StrategyNode],
    arrivals: Vec<Vec<Arrival>>,
    latest_capture: Round,
    table_through: Option<Round>,
    handed: &'a mut Vec<Position>,
}

/// The latest round in which the strategy catches the hider, provided that its table does so in time from
/// each position that is `handed` over to it.
pub(super) fn check(
    game: &Game,
    lists: &Lists,
    strategy: &StrategyGraph,
    handed: &mut Vec<Position>,
    budget: &Budget,
) -> Checked<Round> {
    let arrivals = strategy.nodes.iter().map(|_| Vec::new()).collect();
    let table_through = strategy.table.as_ref().map(|table| table.through);
    let mut replay =
        Replay { game, lists, nodes: &strategy.nodes, arrivals, latest_capture: 0, table_through, handed };
    replay.start(strategy).map_err(|rejection| rejection.at("the start"))?;
    for index in 0..strategy.nodes.len() {
        if index % 4096 == 0 {
            budget.report(|| format!("checking node {index} of {}", strategy.nodes.len()));
        }
        replay.play(index, budget).map_err(|rejection| rejection.at(format!("node {index}")))?;
    }
    Ok(replay.latest_capture)
}

impl Replay<'_> {
    fn start(&mut self, strategy: &StrategyGraph) -> Checked<()> {
        match self.game.team_starting_on(&self.lists.vertices(&strategy.start)?) {
            Ok(team) => self.answer(&self.game.opening(sorted(&team)), &strategy.replies, 0),
            Err(cause) => reject!("round 0: wrong start: {cause}"),
        }
    }

    fn play(&mut self, index: usize, budget: &Budget) -> Checked<()> {
        let node = &self.nodes[index];
        let arrivals = std::mem::take(&mut self.arrivals[index]);
        let Some(first) = arrivals.first() else { return Ok(()) };
        let team = steps(self.game, self.lists, node)
            .map(|(_, _, after)| sorted(&after))
            .map_err(|rejection| rejection.at(format!("round {}", first.round)))?;
        for Arrival { round, reserve, belief } in arrivals {
            budget.check()?;
            let position = Position { round, to_move: Side::Seekers, team: Team::new(), reserve, belief };
            self.answer(&position.after_seekers(team.clone()), &node.replies, index + 1)?;
        }
        Ok(())
    }

    /// Sends each turn of the hider on to its reply, which must be node `earliest` or a later one.
    fn answer(&mut self, position: &Position, replies: &[Reply], earliest: usize) -> Checked<()> {
        if position.belief.is_empty() {
            self.latest_capture = self.latest_capture.max(position.round);
            return Ok(());
        }
        if !self.game.goes_on(position) {
            return Err(still_free(self.game, position, "the game ends"));
        }
        let can_hand_over = replies.is_empty() && self.game.schedule().shows(position.round + 1);
        if let Some(through) = self.table_through.filter(|&through| can_hand_over && through > position.round)
        {
            self.latest_capture = self.latest_capture.max(through);
            self.handed.push(position.clone());
            return Ok(());
        }
        // If he has no legal move, he is caught in the coming round.
        self.latest_capture = self.latest_capture.max(position.round + 1);
        let replies = by_observation(self.game, self.lists, replies)
            .map_err(|wrong| wrong.at(format!("round {}", position.round + 1)))?;
        for (seen, after) in self.game.hider_turns(position) {
            let round = after.round;
            let Ok(found) = replies.binary_search_by_key(&seen, |&(seen, _)| seen) else {
                reject!("round {round}: no reply when the seekers see {}", seen.describe(self.game.board()));
            };
            let next = replies[found].1;
            if next < earliest {
                reject!("round {round}: the reply leads back to node {next}, but replies must lead forward");
            }
            self.arrive(next, after).map_err(|rejection| rejection.at(format!("round {round}")))?;
        }
        Ok(())
    }

    fn arrive(&mut self, next: usize, position: Position) -> Checked<()> {
        let Some(node) = self.nodes.get(next) else {
            reject!("the reply leads to node {next}, which does not exist")
        };
        if sorted(&self.lists.team(self.game, &node.from, &node.tickets)?) != position.team {
            let places = listed_team(self.game.board(), &position.team);
            reject!("the seekers stand on {places}, but node {next} is for other vertices or tickets");
        }
        let Position { round, reserve, belief, .. } = position;
        match self.arrivals[next].iter_mut().find(|known| (known.round, known.reserve) == (round, reserve)) {
            None => self.arrivals[next].push(Arrival { round, reserve, belief }),
            Some(known) => {
                known.belief.extend(belief);
                known.belief.sort_unstable();
                known.belief.dedup();
            }
        }
        Ok(())
    }
}

/// The team that plays a node, its steps if they are legal, and the team after them.
pub(crate) fn steps(game: &Game, lists: &Lists, node: &StrategyNode) -> Checked<(Team, Vec<Step>, Team)> {
    let before = lists.team(game, &node.from, &node.tickets)?;
    if node.to.len() != before.len() {
        reject!("{} seekers move, but there are {}", node.to.len(), before.len());
    } else if !node.by.is_empty() && node.by.len() != before.len() {
        reject!("`by` has {} entries, but there are {} seekers", node.by.len(), before.len());
    }
    let (mut team, mut steps) = (before.clone(), Vec::new());
    for (slot, to) in lists.vertices(&node.to)?.into_iter().enumerate() {
        let by = node.by.get(slot).map(|by| by.map(|index| lists.ticket(index)).transpose());
        steps.push(match by.transpose()? {
            None => step_to(game, &team, slot, to),
            Some(None) => Step { seeker: slot, to, by: None },
            Some(Some(Ticket::Ride(by))) => Step { seeker: slot, to, by: Some(by) },
            Some(Some(_)) => reject!("seeker {slot} rides a ticket that only the hider has"),
        });
        team[slot] = team[slot].moved(to);
    }
    let after = game.play_steps(&before, &steps).map_err(Wrong)?;
    Ok((before, steps, after))
}

/// The node that each observation leads to, sorted.
pub(crate) fn by_observation(
    game: &Game,
    lists: &Lists,
    replies: &[Reply],
) -> Checked<Vec<(Observation, usize)>> {
    let read = |&Reply(node, first, second, glimpse): &Reply| {
        let glimpse = glimpse.map(|at| lists.vertex(at)).transpose()?;
        let second = second.map(|second| lists.sighting(second)).transpose()?;
        Ok((Observation { glimpse, first: lists.sighting(first)?, second }, node as usize))
    };
    let mut replies = replies.iter().map(read).collect::<Checked<Vec<_>>>()?;
    replies.sort_unstable();
    if let Some(pair) = replies.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        reject!("two replies when the seekers see {}", pair[0].0.describe(game.board()));
    }
    Ok(replies)
}

/// The step to `to` when no transport is named: a stay if that is legal, and else the legal ride whose
/// transport the board names last.
pub(crate) fn step_to(game: &Game, team: &[Seeker], slot: usize, to: Vertex) -> Step {
    let mut step = Step { seeker: slot, to, by: (to != team[slot].at()).then_some(Transport::NONE) };
    game.seeker_steps(team, slot, |by, after| {
        if after.at() == to {
            step.by = by;
        }
    });
    step
}
