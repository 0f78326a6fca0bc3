//! The rules compiled for one width of set: the moves of both sides, a whole belief at a time.

use std::ops::ControlFlow;

use ahash::AHashSet;
use smallvec::SmallVec;

use crate::game::{Game, Position, Reserve, Round, Seeker, Side, Team, Ticket, sorted};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::subset::{Relation, Set};

/// A position with a sorted team. With the seekers to move in round 0, they have yet to start.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::solve) struct Node<S> {
    pub round: Round,
    pub team: Team,
    pub reserve: Reserve,
    pub set: S,
}

impl<S: Set> Node<S> {
    /// The position after the seekers move to `next`.
    #[inline(always)]
    pub fn after_seekers(&self, next: &[Seeker]) -> Self {
        Self {
            round: self.round,
            team: sorted(next),
            reserve: self.reserve,
            set: self.set.clone().without(next),
        }
    }

    pub fn position(&self, to_move: Side) -> Position {
        let Self { round, reserve, .. } = *self;
        Position { round, to_move, team: self.team.clone(), reserve, belief: self.set.iter().collect() }
    }
}

/// Something that the hider can do in his turn, as the seekers would know it.
pub(in crate::solve) struct Turn<S> {
    /// The round in which the turn ends.
    pub round: Round,
    pub reserve: Reserve,
    /// Where he may be. If `shown`, each member is a choice of its own.
    pub set: S,
    pub shown: bool,
    /// The channel of a single move; `None` for a double move.
    pub channel: Option<usize>,
}

pub(in crate::solve) type Turns<S> = SmallVec<[Turn<S>; 2]>;

/// The hider's moves that look alike to the seekers.
pub(in crate::solve) struct Channel<S> {
    pub forward: Relation<S>,
    pub backward: Relation<S>,
}

pub(in crate::solve) struct Arena<S> {
    pub game: Game,
    pub vertices: usize,
    /// The whole board.
    pub all: S,
    /// All ordinary moves, then black moves, then one for each ticket that the seekers can see.
    channels: Vec<Channel<S>>,
    /// Where a seeker may be a round later; see [`Game::seeker_reach`].
    pub reach: Relation<S>,
}

pub(super) const ORDINARY: usize = 0;
const BLACK: usize = 1;

impl<S: Set> Arena<S> {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        let vertices = game.board().len();
        budget.reserve(48 * game.board().edges().len() as u64)?;
        let mut pairs = [Vec::new(), Vec::new()];
        let mut by_ticket = std::collections::BTreeMap::<Ticket, Vec<_>>::new();
        for from in game.board().vertices() {
            game.hider_rides(from, game.rules().black_tickets > 0, |ticket, to| {
                pairs[if ticket == Ticket::Black { BLACK } else { ORDINARY }].push((from, to));
                if matches!(ticket, Ticket::Ride(_) | Ticket::Pass) {
                    by_ticket.entry(ticket).or_default().push((from, to));
                }
            });
        }
        let visible = by_ticket.len() > 1;
        let channel = |pairs: Vec<_>| {
            budget.check()?;
            let forward = Relation::new(vertices, pairs);
            Ok(Channel { backward: forward.reversed(), forward })
        };
        let channels = pairs.into_iter().chain(by_ticket.into_values().filter(|_| visible)).map(channel);
        let channels = channels.collect::<Result<_, Stop>>()?;
        let steps = |from| game.seeker_reach(from).into_iter().map(move |to| (from, to));
        let reach = Relation::new(vertices, game.board().vertices().flat_map(steps));
        Ok(Self {
            game: game.clone(),
            vertices,
            all: S::of(vertices, game.board().vertices()),
            channels,
            reach,
        })
    }

    #[inline(always)]
    pub fn empty(&self) -> S {
        S::empty(self.vertices)
    }

    #[inline(always)]
    pub fn only(&self, vertex: Vertex) -> S {
        S::of(self.vertices, [vertex])
    }

    pub fn node(&self, position: &Position) -> Node<S> {
        let set = S::of(self.vertices, position.belief.iter().copied());
        Node { round: position.round, team: sorted(&position.team), reserve: position.reserve, set }
    }

    /// The hider's moves that need no black ticket.
    #[inline(always)]
    pub fn ordinary(&self) -> &Channel<S> {
        &self.channels[ORDINARY]
    }

    /// The ordinary moves, split by what the seekers see of them in a hidden round.
    pub fn hidden_channels(&self) -> &[Channel<S>] {
        if self.channels.len() > 2 { &self.channels[2..] } else { &self.channels[..=ORDINARY] }
    }

    /// Whether the seekers can learn something in a hidden round.
    pub fn tickets_tell(&self, reserve: Reserve) -> bool {
        self.channels.len() > 2 || reserve != Reserve::default()
    }

    /// Where one move of any kind can take the hider, blocking aside.
    #[inline(always)]
    pub fn spread(&self, set: &S, reserve: Reserve) -> S {
        let mut moved = self.ordinary().forward.image(set);
        if reserve.black > 0 {
            moved.add_all(&self.channels[BLACK].forward.image(set));
        }
        moved
    }

    /// `moved` less the vertices that `team` blocks.
    #[inline(always)]
    pub fn unblocked(&self, moved: S, team: &[Seeker]) -> S {
        if self.game.rules().seekers_block { moved.without(team) } else { moved }
    }

    /// The hider's turns from `node`, none with an empty set. The schedule must have another round.
    #[inline(always)]
    pub fn turns(&self, node: &Node<S>) -> Turns<S> {
        let mut turns = Turns::new();
        self.moves(node.round + 1, node.reserve, &node.set, &node.team, &mut turns);
        if node.reserve.doubles > 0 && self.game.schedule().reaches(node.round + 2) {
            self.add_double_moves(&node.team, &mut turns);
        }
        turns
    }

    #[inline(always)]
    fn moves(&self, round: Round, reserve: Reserve, set: &S, team: &[Seeker], turns: &mut Turns<S>) {
        let shown = self.game.schedule().shows(round);
        // Once the vertex is seen, an ordinary ticket tells nothing more.
        let ordinary =
            if shown || self.channels.len() == 2 { ORDINARY..ORDINARY + 1 } else { 2..self.channels.len() };
        for channel in ordinary.chain((reserve.black > 0).then_some(BLACK)) {
            let set = self.unblocked(self.channels[channel].forward.image(set), team);
            let reserve = Reserve { black: reserve.black - u32::from(channel == BLACK), ..reserve };
            if !set.is_empty() {
                turns.push(Turn { round, reserve, set, shown, channel: Some(channel) });
            }
        }
    }

    fn add_double_moves(&self, team: &[Seeker], turns: &mut Turns<S>) {
        let mut doubles = Turns::new();
        for first in turns.iter() {
            let reserve = Reserve { doubles: first.reserve.doubles - 1, ..first.reserve };
            for halfway in self.choices(first) {
                self.moves(first.round + 1, reserve, &halfway, team, &mut doubles);
            }
        }
        turns.extend(doubles.into_iter().map(|turn| Turn { channel: None, ..turn }));
    }

    /// [`Arena::turns`] for seekers who ignore his tickets, and take him to keep his black ones. Each
    /// real turn leads to a position that one of these dominates.
    pub fn merged_turns(&self, node: &Node<S>) -> Turns<S> {
        let moved = |round, reserve, set: &S| {
            let set = self.unblocked(self.spread(set, reserve), &node.team);
            let shown = self.game.schedule().shows(round);
            (!set.is_empty()).then_some(Turn { round, reserve, set, shown, channel: None })
        };
        let Some(first) = moved(node.round + 1, node.reserve, &node.set) else { return Turns::new() };
        let mut turns = Turns::new();
        if node.reserve.doubles > 0 && self.game.schedule().reaches(node.round + 2) {
            let reserve = Reserve { doubles: node.reserve.doubles - 1, ..node.reserve };
            turns.extend(
                self.choices(&first).iter().filter_map(|halfway| moved(node.round + 2, reserve, halfway)),
            );
        }
        turns.push(first);
        turns
    }

    /// The beliefs that a turn can leave the seekers with.
    pub fn choices(&self, turn: &Turn<S>) -> SmallVec<[S; 1]> {
        if turn.shown {
            turn.set.iter().map(|vertex| self.only(vertex)).collect()
        } else {
            SmallVec::from_buf([turn.set.clone()])
        }
    }

    /// A part of `from` from which `turn` still reaches all of `target`, grown from `kept`.
    #[inline(always)]
    pub fn origins(&self, channel: Option<usize>, target: &S, from: &S, mut kept: S) -> S {
        let Some(channel) = channel.map(|channel| &self.channels[channel]) else { return from.clone() };
        let mut missing = target.clone().minus(&channel.forward.image(&kept));
        while let Some(vertex) = missing.first() {
            let gain = |&origin: &Vertex| {
                channel.forward.of(origin).iter().filter(|&&to| missing.contains(to)).count()
            };
            let origins = channel.backward.of(vertex).iter().copied().filter(|&origin| from.contains(origin));
            let origin = origins.max_by_key(gain).expect("the turn reached `target` from `from`");
            kept.insert(origin);
            channel.forward.of(origin).iter().for_each(|&to| missing.remove(to));
        }
        kept
    }

    /// Where `turn` leads from a part `kept` of its origins; all of it for a double move.
    #[inline(always)]
    pub fn reached(&self, turn: &Turn<S>, kept: &S) -> S {
        turn.channel.map_or_else(
            || turn.set.clone(),
            |channel| self.channels[channel].forward.image(kept).and(&turn.set),
        )
    }

    /// Every team that the seekers can move to from `node`, each seeker in its old slot.
    pub fn next_teams<'a>(
        &'a self,
        node: &Node<S>,
        budget: &Budget,
    ) -> Result<Box<dyn Iterator<Item = Team> + Send + 'a>, Stop> {
        if node.round == 0 {
            return Ok(self.game.starting_teams());
        }
        if self.game.rules().seekers_share {
            return Ok(Box::new(Product::new(&self.game, &node.team)));
        }
        let (mut teams, mut seen, mut tried) = (Vec::new(), AHashSet::new(), 0_u64);
        let walked = self.game.seeker_turns(&node.team, |team, _| {
            if seen.insert(sorted(team)) {
                teams.push(Team::from_slice(team));
            }
            tried += 1;
            match tried {
                MOST_TRIED => ControlFlow::Break(Stop::Exhausted),
                _ if tried.is_multiple_of(1024) => {
                    budget.check().map_or_else(ControlFlow::Break, ControlFlow::Continue)
                }
                _ => ControlFlow::Continue(()),
            }
        });
        walked.break_value().map_or(Ok(Box::new(teams.into_iter())), Err)
    }
}

/// Past this many orders and steps in one turn, listing the turns of seekers who may not share is
/// given up.
const MOST_TRIED: u64 = 1 << 23;

/// The turns of seekers who share, and so move independently.
struct Product {
    steps: SmallVec<[SmallVec<[Seeker; 8]>; 4]>,
    /// Seekers that equal the one before them choose no earlier step, which skips mere swaps.
    twin: SmallVec<[bool; 8]>,
    choice: Option<SmallVec<[usize; 8]>>,
}

impl Product {
    fn new(game: &Game, team: &[Seeker]) -> Self {
        let steps_of = |slot| {
            let mut steps = SmallVec::<[Seeker; 8]>::new();
            game.seeker_steps(team, slot, |_, after| {
                if steps.last() != Some(&after) {
                    steps.push(after);
                }
            });
            steps
        };
        Self {
            steps: (0..team.len()).map(steps_of).collect(),
            twin: (0..team.len()).map(|slot| slot > 0 && team[slot] == team[slot - 1]).collect(),
            choice: Some(SmallVec::from_elem(0, team.len())),
        }
    }
}

impl Iterator for Product {
    type Item = Team;

    fn next(&mut self) -> Option<Team> {
        let choice = self.choice.as_mut()?;
        let team = choice.iter().zip(&self.steps).map(|(&step, steps)| steps[step]).collect();
        match (0..choice.len()).rfind(|&slot| choice[slot] + 1 < self.steps[slot].len()) {
            None => self.choice = None,
            Some(raised) => {
                choice[raised] += 1;
                for slot in raised + 1..choice.len() {
                    choice[slot] = if self.twin[slot] { choice[slot - 1] } else { 0 };
                }
            }
        }
        Some(team)
    }
}
