//! The kernel for a hider who is never shown: breadth-first search over teams and beliefs.
//!
//! A state is a team, and the belief after the hider's move. It is dropped if the team has had a
//! part of that belief in the same round or an earlier one: the same moves would clear the part no
//! later. So the first capture found is the earliest, and an empty queue means that there is none.

use super::small::{Small, Union, members};
use super::teams::{SmallMoves, Teams};
use crate::game::{FOREVER, Round};

/// The moves and comparisons that one question may take.
const FUEL: usize = 1 << 24;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct SmallPosition {
    belief: u64,
    team: u32,
    round: Round,
    /// The next state in the team's antichain.
    link: u32,
    /// Whether a state of the same round has made it needless.
    dropped: bool,
}

/// Every state met, in the order of their rounds, and for each team the antichain of least beliefs.
#[derive(Default)]
struct Queue {
    states: Vec<SmallPosition>,
    chains: Vec<u32>,
    work: usize,
}

impl Queue {
    fn begin(&mut self, teams: usize) {
        self.work = 0;
        self.states.clear();
        self.chains.clear();
        self.chains.resize(teams, END);
    }

    #[inline]
    fn offer(&mut self, team: u32, belief: u64, round: Round) {
        let (mut previous, mut current) = (END, self.chains[team as usize]);
        while let Some(old) = self.states.get_mut(current as usize) {
            self.work += 1;
            let link = old.link;
            if old.belief & !belief == 0 {
                return;
            } else if belief & !old.belief == 0 {
                old.dropped = old.round == round;
                match self.states.get_mut(previous as usize) {
                    Some(previous) => previous.link = link,
                    None => self.chains[team as usize] = link,
                }
            } else {
                previous = current;
            }
            current = link;
        }
        let link = std::mem::replace(&mut self.chains[team as usize], self.states.len() as u32);
        self.states.push(SmallPosition { belief, team, round, link, dropped: false });
    }
}

#[derive(Default)]
pub(super) struct Blind {
    queue: Queue,
    moves: SmallMoves,
    successors: Union,
}

impl Blind {
    /// See [`Kernels::capture_round`](super::small::Kernels::capture_round). The seekers must be fewer
    /// than the vertices, and the game must have a round.
    pub fn capture_round(&mut self, graph: &Small, teams: &Teams) -> Option<Round> {
        let Self { queue, moves, successors } = self;
        successors.load(&graph.forward);
        let blocking = if graph.variant.seekers_block { u64::MAX } else { 0 };
        let moved = |rest: u64, taken: u64| successors.of(rest) & !(taken & blocking);
        queue.begin(teams.full.len());
        for (team, &(_, taken)) in (0..).zip(&teams.full) {
            queue.offer(team, moved(graph.all & !taken, taken), 1);
        }
        let mut done = 0;
        while let Some(&SmallPosition { belief, team, round, dropped, .. }) = queue.states.get(done) {
            done += 1;
            if queue.work > FUEL {
                return None;
            } else if dropped {
                continue;
            }
            for &next in moves.list(graph, teams, team) {
                let taken = teams.full[next as usize].1;
                queue.work += 2;
                if belief & !taken == 0 {
                    return Some(round);
                } else if round < graph.variant.last {
                    queue.offer(next, moved(belief & !taken, taken), round + 1);
                }
            }
        }
        Some(FOREVER)
    }

    /// The same for [hunters](crate::Game::has_hunters). All their teams count as one, and their start is a volley.
    pub fn hunt(&mut self, graph: &Small, hunters: usize) -> Option<Round> {
        self.successors.load(&graph.forward);
        self.queue.begin(1);
        self.queue.offer(0, graph.all, 0);
        let mut done = 0;
        while let Some(&SmallPosition { belief, round, dropped, .. }) = self.queue.states.get(done) {
            done += 1;
            if belief.count_ones() as usize <= hunters {
                return Some(round);
            } else if !dropped && round < graph.variant.last {
                self.shoot(belief, belief, hunters, round + 1)?;
            }
        }
        Some(FOREVER)
    }

    /// Offers what follows from `rest` less any so many `shots` of its `targets`, unless the fuel runs out.
    fn shoot(&mut self, rest: u64, targets: u64, shots: usize, next_round: Round) -> Option<()> {
        self.queue.work += 2;
        if shots == 0 {
            self.queue.offer(0, self.successors.of(rest), next_round);
        } else {
            for target in members(targets).take(targets.count_ones() as usize + 1 - shots) {
                self.shoot(rest ^ 1 << target, targets & u64::MAX << target << 1, shots - 1, next_round)?;
            }
        }
        (self.queue.work <= FUEL).then_some(())
    }
}
