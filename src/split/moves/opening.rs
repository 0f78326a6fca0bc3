//! The first few turns of a game, written out in full, and minimax over bounds on its last level.
//!
//! Nodes are listed level by level, so each comes after all that lead to it. The rules alone fix
//! their order, so every machine finds the same opening for one game and depth.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use indexmap::IndexSet;

use crate::error::{Result, bail};
use crate::game::{Bracket, Game, Position, Round, Side, Team, sorted};

pub(crate) const MOST_LEVELS: usize = 128;
const MOST_NODES: usize = 1 << 21;
/// The most vertices in all the beliefs and teams of one level.
const MOST_VERTICES: usize = 1 << 26;

enum NodeState {
    Seekers(Position),
    /// The seekers have moved from the node `from` to `team`, each in its old slot.
    Hider {
        from: usize,
        team: Team,
    },
}

struct OpeningNode {
    state: NodeState,
    /// What the rules say without any search.
    given: Bracket,
    next: Vec<usize>,
}

pub(crate) struct Opening {
    nodes: Vec<OpeningNode>,
    /// The turns played. The seekers' start is the first.
    pub depth: usize,
    /// The nodes of the last level in which the game goes on.
    pub leaves: Vec<usize>,
}

/// The bounds of a position whose side to move chooses among `options`, which are not none.
pub(super) fn choose(side: Side, options: impl Iterator<Item = Bracket>) -> Bracket {
    let best = if side == Side::Seekers { Round::min } else { Round::max };
    let both = |a: Bracket, b: Bracket| Bracket {
        earliest: best(a.earliest, b.earliest),
        latest: best(a.latest, b.latest),
    };
    options.reduce(both).expect("there is an option")
}

impl Opening {
    fn start(game: &Game) -> Self {
        let root = OpeningNode {
            state: NodeState::Seekers(game.before_the_start()),
            given: Bracket::not_before(0),
            next: Vec::new(),
        };
        Self { nodes: vec![root], depth: 0, leaves: vec![0] }
    }

    pub fn new(game: &Game, depth: usize) -> Result<Self> {
        let mut opening = Self::start(game);
        for _ in 0..depth {
            if opening.deepen(game).is_break() {
                bail!(TooLarge: "the first {depth} turns of this game are too many to list");
            }
        }
        Ok(opening)
    }

    /// The least depth with `wanted` leaves, or else the one with most.
    pub fn depth_for(game: &Game, wanted: usize) -> Result<usize> {
        let (mut opening, mut widest) = (Self::start(game), (1, 0));
        while widest.0 < wanted && opening.depth < MOST_LEVELS && !opening.leaves.is_empty() {
            match opening.deepen(game) {
                ControlFlow::Break(()) if widest.0 == 1 => {
                    bail!(TooLarge:
                        "the first choice in this game has too many options to split: the limit is {MOST_NODES}"
                    )
                }
                ControlFlow::Break(()) => break,
                _ if opening.leaves.len() > widest.0 => widest = (opening.leaves.len(), opening.depth),
                _ => {}
            }
        }
        Ok(widest.1)
    }

    /// Adds a level, or breaks off, and is then of no more use, if that would pass a limit.
    fn deepen(&mut self, game: &Game) -> ControlFlow<()> {
        let first = self.nodes.len();
        if self.depth.is_multiple_of(2) {
            self.add_seeker_turns(game)?
        } else {
            self.add_hider_turns(game)?
        }
        self.leaves = (first..self.nodes.len()).filter(|&node| !self.nodes[node].given.is_exact()).collect();
        self.depth += 1;
        ControlFlow::Continue(())
    }

    fn add_seeker_turns(&mut self, game: &Game) -> ControlFlow<()> {
        let most = MOST_NODES.min(MOST_VERTICES / game.seeker_count().max(1));
        for from in std::mem::take(&mut self.leaves) {
            let position = self.position(from);
            let (mut teams, mut tried) = (BTreeMap::new(), 0);
            let mut add = |team: &[_]| {
                teams.entry(sorted(team)).or_insert_with(|| Team::from_slice(team));
                tried += 1;
                let fits = self.nodes.len() + teams.len() <= most && tried <= 4 * most;
                if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            match position.round {
                0 => game.starting_teams().try_for_each(|team| add(&team))?,
                _ => game.seeker_turns(&position.team, |team, _| add(team))?,
            }
            self.nodes[from].next = (self.nodes.len()..).take(teams.len()).collect();
            for team in teams.into_values() {
                let given = match position.round {
                    round
                        if position
                            .belief
                            .iter()
                            .all(|&vertex| team.iter().any(|one| one.at() == vertex)) =>
                    {
                        Bracket::exactly(round)
                    }
                    round if round < game.last_round_with(position.reserve) => Bracket::not_before(round + 1),
                    _ => Bracket::NEVER,
                };
                self.nodes.push(OpeningNode {
                    state: NodeState::Hider { from, team },
                    given,
                    next: Vec::new(),
                });
            }
        }
        ControlFlow::Continue(())
    }

    fn add_hider_turns(&mut self, game: &Game) -> ControlFlow<()> {
        let (mut level, mut vertices, first) =
            (IndexSet::<_, ahash::RandomState>::default(), 0, self.nodes.len());
        for from in std::mem::take(&mut self.leaves) {
            let position = self.position(from);
            for (_, after) in game.hider_turns(&position) {
                vertices += after.belief.len() + after.team.len();
                self.nodes[from].next.push(first + level.insert_full(after).0);
            }
            if self.nodes[from].next.is_empty() {
                self.nodes[from].given = Bracket::exactly(position.round + 1);
            }
            if first + level.len() > MOST_NODES || vertices > MOST_VERTICES {
                return ControlFlow::Break(());
            }
        }
        let node = |position: Position| OpeningNode {
            given: Bracket::not_before(position.round),
            state: NodeState::Seekers(position),
            next: Vec::new(),
        };
        self.nodes.extend(level.into_iter().map(node));
        ControlFlow::Continue(())
    }

    /// The position of a node, with its team sorted.
    pub fn position(&self, node: usize) -> Position {
        match &self.nodes[node].state {
            NodeState::Seekers(position) => position.clone(),
            NodeState::Hider { from, team } => self.position(*from).after_seekers(sorted(team)),
        }
    }

    /// The bounds of a node before any search.
    pub(super) fn given(&self, node: usize) -> Bracket {
        self.nodes[node].given
    }

    pub(super) fn all_given(&self) -> Vec<Bracket> {
        self.nodes.iter().map(|node| node.given).collect()
    }

    /// Carries the bounds of the leaves up to the start.
    pub(super) fn back_up(&self, bounds: &mut [Bracket]) {
        for (index, node) in self.nodes.iter().enumerate().rev().filter(|(_, node)| !node.next.is_empty()) {
            let side = if matches!(node.state, NodeState::Seekers(_)) { Side::Seekers } else { Side::Hider };
            bounds[index] = choose(side, node.next.iter().map(|&next| bounds[next]));
        }
    }

    /// For each node, a range with every one of `rounds` that is open all along some way to it.
    ///
    /// Only those rounds bear on the start. A round that is open at a node is open at one of its
    /// options, and more knowledge opens no round. So when every part has emptied the ranges of its
    /// own leaves, each by what it alone knows, no round is open at the start.
    pub(super) fn open_rounds(&self, bounds: &[Bracket], rounds: Range<Round>) -> Vec<Range<Round>> {
        let mut open = vec![0..0; self.nodes.len()];
        open[0] = bounds[0].open(&rounds);
        for (index, node) in self.nodes.iter().enumerate() {
            for &next in &node.next {
                let (old, new) = (&open[next], bounds[next].open(&open[index]));
                if !new.is_empty() {
                    open[next] =
                        if old.is_empty() { new } else { old.start.min(new.start)..old.end.max(new.end) };
                }
            }
        }
        open
    }

    /// Each inner node with the seekers to move, the deepest first, with its bracket and their best move.
    pub(super) fn inner_choices(
        &self,
        bounds: &[Bracket],
    ) -> impl Iterator<Item = (&Position, Bracket, &Team)> {
        self.nodes.iter().zip(bounds).rev().filter_map(|(node, &own)| {
            let best = *node.next.iter().min_by_key(|&&next| bounds[next].latest)?;
            match (&node.state, &self.nodes[best].state) {
                (NodeState::Seekers(position), NodeState::Hider { team, .. }) => Some((position, own, team)),
                _ => None,
            }
        })
    }
}
