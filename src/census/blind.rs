//! The kernel for a hider who is never shown: breadth-first search over teams and beliefs.
//!
//! A state is a team, and the belief after the hider's move. It is dropped if the team has had a
//! part of that belief in the same round or an earlier one: the same moves would clear the part no
//! later. So the first capture found is the earliest, and an empty queue means that there is none.

use ahash::HashMap;
use indexmap::IndexSet;

use super::small::{Small, Union, members};
use crate::game::{FOREVER, Round};

const MOST_TEAMS: usize = 1 << 15;
/// The moves and comparisons that one question may take.
const FUEL: usize = 1 << 24;
const MOST_NUMBERINGS: usize = 32;
const END: u32 = u32::MAX;

/// Numbers for the teams of each size up to k, as multisets of n vertices.
struct Teams {
    /// `grown[j][team * n + vertex]` is the team of j seekers with one more on `vertex`.
    grown: Vec<Vec<u32>>,
    /// The vertices of each full team, and their set.
    full: Vec<(Vec<u8>, u64)>,
}

impl Teams {
    fn new(vertices: usize, seekers: usize) -> Option<Self> {
        let count = |count: usize, size: usize| Some(count * (vertices + size) / (size + 1));
        (0..seekers).try_fold(1, |teams, size| count(teams, size).filter(|&teams| teams <= MOST_TEAMS))?;
        let mut teams = IndexSet::<Vec<u8>, ahash::RandomState>::from_iter([Vec::new()]);
        let mut grown = Vec::new();
        for _ in 0..seekers {
            let smaller = std::mem::take(&mut teams);
            let pairs = smaller.iter().flat_map(|team| (0..vertices as u8).map(move |vertex| (team, vertex)));
            let number = |(team, vertex): (&Vec<u8>, u8)| {
                let (below, above) = team.split_at(team.partition_point(|&other| other < vertex));
                teams.insert_full([below, &[vertex], above].concat()).0 as u32
            };
            grown.push(pairs.map(number).collect());
        }
        let set = |team: &[u8]| team.iter().fold(0, |set, vertex| set | 1 << vertex);
        Some(Self { grown, full: teams.iter().map(|team| (team.clone(), set(team))).collect() })
    }
}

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

/// The teams that one team can move to, each once.
#[derive(Default)]
struct SmallMoves {
    teams: Vec<u32>,
    partial: Vec<u32>,
    /// For each team, the latest step that listed it.
    listed: Vec<u64>,
    step: u64,
}

impl SmallMoves {
    /// Moves one seeker at a time, and merges equal teams after each.
    fn list(&mut self, graph: &Small, teams: &Teams, from: u32) -> &[u32] {
        self.teams.clear();
        self.teams.push(0);
        for (grown, &at) in teams.grown.iter().zip(&teams.full[from as usize].0) {
            std::mem::swap(&mut self.teams, &mut self.partial);
            self.teams.clear();
            self.step += 1;
            for &partial in &self.partial {
                for to in members(graph.reach[usize::from(at)]) {
                    let team = grown[partial as usize * graph.len() + to];
                    if std::mem::replace(&mut self.listed[team as usize], self.step) != self.step {
                        self.teams.push(team);
                    }
                }
            }
        }
        &self.teams
    }
}

#[derive(Default)]
pub(super) struct Blind {
    /// By the numbers of vertices and seekers; `None` if the teams are too many.
    numberings: HashMap<(usize, usize), Option<Teams>>,
    queue: Queue,
    moves: SmallMoves,
    successors: Union,
}

impl Blind {
    /// See [`Kernels::capture_round`](super::small::Kernels::capture_round). The seekers must be fewer
    /// than the vertices, and the game must have a round.
    pub fn capture_round(&mut self, graph: &Small, seekers: usize) -> Option<Round> {
        let Self { numberings, queue, moves, successors } = self;
        if numberings.len() > MOST_NUMBERINGS {
            numberings.clear();
        }
        let teams =
            numberings.entry((graph.len(), seekers)).or_insert_with(|| Teams::new(graph.len(), seekers));
        let teams = teams.as_ref()?;
        successors.load(&graph.forward);
        let blocking = if graph.variant.seekers_block { u64::MAX } else { 0 };
        let moved = |rest: u64, taken: u64| successors.of(rest) & !(taken & blocking);
        moves.listed.resize(teams.full.len(), 0);
        queue.work = 0;
        queue.states.clear();
        queue.chains.clear();
        queue.chains.resize(teams.full.len(), END);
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
}
