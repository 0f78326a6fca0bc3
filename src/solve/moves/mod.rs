//! The rules compiled for one width of set: the moves of both sides, a whole belief at a time.

mod sight;
mod strays;
mod teams;

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::game::{Game, Position, Reserve, Round, Seeker, Side, Team, Ticket, sorted};
use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop};
use crate::subset::{Relation, Set};

/// A position with a sorted team. With the seekers to move in round 0, they have yet to start.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Node<S> {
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
pub(crate) struct Turn<S> {
    /// The round in which the turn ends.
    pub round: Round,
    pub reserve: Reserve,
    /// Where he may be. If `shown`, each member is a choice of its own.
    pub set: S,
    pub shown: bool,
    /// The channel of a single move; `None` for any other turn.
    pub channel: Option<usize>,
}

/// One of the beliefs that a turn can leave the seekers with: a shown vertex, or else its whole set.
/// A wide board has no room for a set for each.
pub(crate) type Choice = Option<Vertex>;

impl<S: Set> Turn<S> {
    #[inline(always)]
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        let (mut members, mut is_whole_next) = (self.set.iter(), !self.set.is_empty());
        std::iter::from_fn(move || {
            if self.shown {
                members.next().map(Some)
            } else {
                std::mem::take(&mut is_whole_next).then_some(None)
            }
        })
    }
}

pub(crate) type Turns<S> = SmallVec<[Turn<S>; 2]>;

/// The hider's moves that look alike to the seekers.
pub(crate) struct Channel<S> {
    pub forward: Relation<S>,
    pub backward: Relation<S>,
}

pub(crate) struct Moves<S> {
    pub game: Game,
    pub vertices: usize,
    /// The whole board.
    pub all: S,
    /// All ordinary moves, then black moves, then one for each ticket that the seekers can see.
    channels: Vec<Channel<S>>,
    /// Where a seeker may be a round later; see [`Game::seeker_reach`].
    pub reach: Relation<S>,
    /// For each vertex, those in whose reach it is. Most games never ask.
    reached_from: OnceLock<Vec<Vec<Vertex>>>,
    /// The edges at an average vertex.
    degree: usize,
    /// Under `sight` and on a narrow board, what a seeker on each vertex sees.
    views: Vec<S>,
    /// The part of each view that the seeker can step to, if nothing can stop it.
    pounces: Vec<S>,
    /// Unless the rule is switched off, or is not for this game.
    pub strays: Option<strays::Strays<S>>,
}

pub(crate) const ORDINARY: usize = 0;
const BLACK: usize = 1;

impl<S: Set> Moves<S> {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, Stop> {
        let vertices = game.board().len();
        // Room that is never touched is not resident, while growing a list may hold it twice.
        let list = || Vec::with_capacity(2 * game.board().edges().len() + vertices);
        let (mut pairs, mut steps) = ([list(), list()], list());
        let mut by_ticket = std::collections::BTreeMap::<Ticket, Vec<_>>::new();
        let (flies, mut views) = (game.rules().seekers_fly, Vec::new());
        for from in game.board().vertices() {
            budget.poll(from as usize)?;
            if !flies {
                steps.extend(game.seeker_reach(from).into_iter().map(|to| (from, to)));
            }
            if S::FIXED && game.rules().sight.is_some() {
                budget.check()?;
                views.push(S::of(vertices, game.in_view(&[Seeker::on(from)])));
            }
            game.hider_rides(from, game.rules().black_tickets > 0, |ticket, to| {
                pairs[if ticket == Ticket::Black { BLACK } else { ORDINARY }].push((from, to));
                if matches!(ticket, Ticket::Ride(_) | Ticket::Pass) {
                    by_ticket.entry(ticket).or_default().push((from, to));
                }
            });
        }
        let visible = by_ticket.len() > 1;
        let relation = |pairs: Vec<_>| Relation::new(vertices, pairs.iter().copied(), budget);
        let reach = if flies { Relation::complete(vertices) } else { relation(steps)? };
        let in_reach = |(view, at): (&S, Vertex)| S::of(vertices, reach.of(at).iter().copied()).and(view);
        let pounces = views.iter().zip(0..).filter(|_| game.seekers_are_simple()).map(in_reach).collect();
        let degree = if flies { pairs[ORDINARY].len() } else { reach.size() } / vertices;
        let channel = |pairs| {
            let forward = relation(pairs)?;
            Ok(Channel { backward: forward.reversed(budget)?, forward })
        };
        let channels = pairs.into_iter().chain(by_ticket.into_values().filter(|_| visible)).map(channel);
        let channels = channels.collect::<Result<_, Stop>>()?;
        Ok(Self {
            game: game.clone(),
            vertices,
            all: S::of(vertices, game.board().vertices()),
            channels,
            reach,
            reached_from: OnceLock::new(),
            degree,
            views,
            pounces,
            strays: strays::Strays::new(game),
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

    /// The vertices from which a seeker can step to `to`, sorted.
    pub fn reached_from(&self, to: Vertex) -> &[Vertex] {
        &self.reached_from.get_or_init(|| {
            let mut lists = vec![Vec::new(); self.vertices];
            for from in self.game.board().vertices() {
                self.reach.of(from).iter().for_each(|&to| lists[to as usize].push(from));
            }
            lists
        })[to as usize]
    }

    /// The work of taking the successors of `set`, which is the unit that most others are counted in.
    #[inline(always)]
    pub fn image_work(&self, set: &S) -> usize {
        if S::FIXED {
            5 + self.vertices / 16
        } else {
            60 + 4 * set.size() + 2 * set.len() as usize * (1 + self.degree)
        }
    }

    /// The hider's moves that need no black ticket.
    #[inline(always)]
    pub fn ordinary(&self) -> &Channel<S> {
        &self.channels[ORDINARY]
    }

    /// His moves on a black ticket, if he has any.
    #[inline(always)]
    pub fn black(&self) -> &Channel<S> {
        &self.channels[BLACK]
    }

    /// The ordinary moves, split by what the seekers see of them in a hidden round.
    pub fn hidden_channels(&self) -> &[Channel<S>] {
        if self.channels.len() > 2 { &self.channels[2..] } else { &self.channels[..=ORDINARY] }
    }

    /// Whether the seekers can learn something in a hidden round.
    pub fn hidden_rounds_tell(&self, reserve: Reserve) -> bool {
        self.channels.len() > 2 || reserve != Reserve::default() || self.game.rules().sight.is_some()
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

    /// The vertices that no ordinary move leads to if the hider is on none of `clear`.
    #[inline(always)]
    pub fn sealed_by(&self, clear: &S) -> S {
        self.all.clone().minus(&self.ordinary().forward.image(&self.all.clone().minus(clear)))
    }

    /// `moved` less the vertices that `team` blocks.
    #[inline(always)]
    pub fn unblocked(&self, moved: S, team: &[Seeker]) -> S {
        if self.game.rules().seekers_block { moved.without(team) } else { moved }
    }

    /// The hider's turns from `node`, none with an empty set. The schedule must have another round.
    #[inline(never)]
    pub fn turns(&self, node: &Node<S>, meter: &mut Meter) -> Result<Turns<S>, Stop> {
        self.turns_inlined(node, meter)
    }

    /// For a loop that is compiled for each instruction set. Every other copy would only slow the build.
    #[inline(always)]
    pub fn turns_inlined(&self, node: &Node<S>, meter: &mut Meter) -> Result<Turns<S>, Stop> {
        if self.game.rules().sight.is_some() {
            return self.turns_within_sight(node, meter);
        }
        let mut turns = Turns::new();
        self.moves(node.round + 1, node.reserve, &node.set, &node.team, &mut turns);
        if node.reserve.doubles > 0 && self.game.reaches(node.round + 2) {
            let second =
                |round, reserve, set: &S, turns: &mut _| self.moves(round, reserve, set, &node.team, turns);
            self.add_double_moves(&second, &mut turns, meter)?;
        }
        Ok(turns)
    }

    /// Books one of the sets of which there may be one for each vertex. On a narrow board they are too few to matter.
    #[inline(always)]
    pub fn book_a_set(&self, meter: &mut Meter) -> Result<(), Stop> {
        if S::FIXED { Ok(()) } else { meter.spend(40) }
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

    /// `second` adds the moves into a round, with a reserve and from a belief.
    fn add_double_moves(
        &self,
        second: &impl Fn(Round, Reserve, &S, &mut Turns<S>),
        turns: &mut Turns<S>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut doubles = Turns::new();
        for first in turns.iter() {
            let reserve = Reserve { doubles: first.reserve.doubles - 1, ..first.reserve };
            for halfway in first.choices() {
                self.book_a_set(meter)?;
                second(first.round + 1, reserve, &self.belief(first, halfway), &mut doubles);
            }
        }
        turns.extend(doubles.into_iter().map(|turn| Turn { channel: None, ..turn }));
        Ok(())
    }

    /// [`Moves::turns`] for seekers who ignore his tickets, and take him to keep his black ones. Each
    /// real turn leads to a position that one of these dominates.
    pub fn merged_turns(&self, node: &Node<S>, meter: &mut Meter) -> Result<Turns<S>, Stop> {
        let moved = |round, reserve, set: &S| {
            let set = self.unblocked(self.spread(set, reserve), &node.team);
            let shown = self.game.schedule().shows(round);
            (!set.is_empty()).then_some(Turn { round, reserve, set, shown, channel: None })
        };
        let Some(first) = moved(node.round + 1, node.reserve, &node.set) else { return Ok(Turns::new()) };
        let mut turns = Turns::new();
        if node.reserve.doubles > 0 && self.game.reaches(node.round + 2) {
            let reserve = Reserve { doubles: node.reserve.doubles - 1, ..node.reserve };
            for halfway in first.choices() {
                self.book_a_set(meter)?;
                turns.extend(moved(node.round + 2, reserve, &self.belief(&first, halfway)));
            }
        }
        turns.push(first);
        Ok(turns)
    }

    #[inline(always)]
    pub fn belief(&self, turn: &Turn<S>, choice: Choice) -> S {
        choice.map_or_else(|| turn.set.clone(), |vertex| self.only(vertex))
    }

    /// The position in which `team` is to answer a choice of the hider.
    #[inline(always)]
    pub fn after_hider(&self, team: &Team, turn: &Turn<S>, choice: Choice) -> Node<S> {
        Node {
            round: turn.round,
            team: Team::from_slice(team),
            reserve: turn.reserve,
            set: self.belief(turn, choice),
        }
    }

    /// A part of the belief in `node` from which he can still take `turn` to all of `target`, grown from `kept`.
    #[inline(always)]
    pub fn origins_of(&self, turn: &Turn<S>, target: &S, node: &Node<S>, kept: S) -> S {
        match turn.channel {
            Some(channel) if self.game.rules().sight.is_some() && !turn.shown => {
                self.origins_within_sight(channel, target, node, kept)
            }
            channel => self.origins(channel, target, &node.set, kept),
        }
    }

    /// A part of `from` from which a channel still reaches all of `target`, grown from `kept`.
    #[inline(always)]
    pub fn origins(&self, channel: Option<usize>, target: &S, from: &S, mut kept: S) -> S {
        let Some(channel) = channel.map(|channel| &self.channels[channel]) else { return from.clone() };
        let mut missing = target.clone().minus(&channel.forward.image(&kept));
        let mut word = 0;
        while let Some(vertex) = missing.first_from(&mut word) {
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

    /// Where `turn` leads from a part `kept` of its origins; all of it if it has no channel.
    #[inline(always)]
    pub fn reached(&self, turn: &Turn<S>, kept: &S) -> S {
        turn.channel.map_or_else(
            || turn.set.clone(),
            |channel| self.channels[channel].forward.image(kept).and(&turn.set),
        )
    }

    /// The positions in which the moves of `line` are played, when the seekers heed nothing that
    /// they see but for their [pounces](Moves::pounces), and the position after the last.
    pub fn along(
        &self,
        root: &Node<S>,
        line: &[Team],
        budget: &Budget,
    ) -> Result<(Vec<Node<S>>, Node<S>), Stop> {
        let (mut nodes, mut end) = (vec![root.clone()], root.after_seekers(&line[0]));
        for next in &line[1..] {
            budget.check()?;
            let set = self.uncaught(self.spread(&end.set, end.reserve), &end.team);
            if set.is_empty() {
                break;
            }
            let node = Node { round: end.round + 1, set, ..end };
            end = node.after_seekers(next);
            nodes.push(node);
        }
        Ok((nodes, end))
    }
}
