//! What the engines of one game share, so that each can use whatever another has proved.

use std::sync::OnceLock;

use super::beam::Experience;
use crate::game::{Game, Position, Round, Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Stop};
use crate::proof::moves::legal_teams;
use crate::solve::Technique;
use crate::solve::bounds::Bounds;
use crate::solve::moves::{Moves, Node};
use crate::solve::store::Store;
use crate::subset::Set;

pub(crate) struct Workspace<S: Set> {
    pub moves: Moves<S>,
    pub store: Store<S>,
    /// The wins whose later moves are left to an exact segment table, once there are any. No search reads them.
    handed_over: OnceLock<Store<S>>,
    pub(in crate::solve) bounds: Bounds<S>,
    pub experience: Experience<S>,
    /// That of [`Game::relaxed`], if a checkpoint has brought it.
    pub relaxed: Option<Box<Self>>,
    without: Vec<Technique>,
}

impl<S: Set> Workspace<S> {
    pub fn new(game: &Game, without: &[Technique], budget: &Budget) -> Result<Self, Stop> {
        let mut moves = Moves::new(game, budget)?;
        moves.strays.take_if(|_| without.contains(&Technique::Strays));
        Ok(Self {
            store: Store::new(game),
            handed_over: OnceLock::new(),
            bounds: Bounds::new(&moves, without),
            experience: Experience::new(),
            relaxed: None,
            without: without.into(),
            moves,
        })
    }

    #[inline(always)]
    pub fn game(&self) -> &Game {
        &self.moves.game
    }

    #[inline(always)]
    pub fn uses(&self, technique: Technique) -> bool {
        !self.without.contains(&technique)
    }

    pub fn handed_over(&self) -> &Store<S> {
        self.handed_over.get_or_init(|| Store::new(self.game()))
    }

    /// Whether a search for a capture by `horizon` may leave all play from the next show on to a table.
    pub fn hands_over(&self, horizon: Round) -> bool {
        self.uses(Technique::Handover) && self.bounds.segments.are_exact(horizon)
    }

    pub fn begin_relaxed(&mut self, budget: &Budget) -> Result<&mut Self, Stop> {
        let new = || Self::new(&self.moves.game.relaxed(), &self.without, budget).map(Box::new);
        let relaxed = self.relaxed.take().map_or_else(new, Ok)?;
        Ok(self.relaxed.insert(relaxed))
    }

    /// A position as the relaxed game has it: no seeker holds tickets.
    pub fn relaxed_position(position: &Position) -> Position {
        Position {
            team: position.team.iter().map(|seeker| Seeker::on(seeker.at())).collect(),
            ..position.clone()
        }
    }

    /// The number of placings about which something is known.
    pub fn known(&self) -> usize {
        self.store.len() + self.relaxed.as_ref().map_or(0, |relaxed| relaxed.store.len())
    }

    /// [`Workspace::adopt`] from the start, for the vertices of seekers with no tickets, round by round in
    /// the instance's order.
    pub fn adopt_list(
        &self,
        list: &[Vec<Vertex>],
        horizon: Round,
        budget: &Budget,
    ) -> Result<Option<Round>, Halt> {
        legal_teams(self.game(), list)
            .map_err(|wrong| Halt::fault(format_args!("a list of moves breaks the rules: {wrong}")))?;
        let mut line: Vec<Team> = vec![list[0].iter().map(|&at| Seeker::on(at)).collect()];
        for pair in list.windows(2) {
            let mut steps: Vec<_> = pair[0].iter().zip(&pair[1]).collect();
            steps.sort_unstable();
            line.push(steps.into_iter().map(|(_, &to)| Seeker::on(to)).collect());
        }
        Ok(self.adopt(&self.moves.node(&self.game().before_the_start()), &line, horizon, budget)?)
    }

    /// Replays a line that heeds nothing, against a hider with no double move. If it is sure to capture by `horizon`, it is stored, and the
    /// round of the capture is returned.
    pub fn adopt(
        &self,
        root: &Node<S>,
        line: &[Team],
        horizon: Round,
        budget: &Budget,
    ) -> Result<Option<Round>, Stop> {
        let (nodes, end) = self.moves.along(root, line, budget)?;
        let moved = self.moves.uncaught(self.moves.spread(&end.set, end.reserve), &end.team);
        let needs = if end.set.is_empty() { Some(0) } else { moved.is_empty().then_some(1) };
        let Some(needs) = needs.filter(|needs| end.round + needs <= horizon) else { return Ok(None) };
        self.add_pounces(&Node { round: end.round + 1, ..end });
        Ok(Some(root.round + self.add_line(&nodes, line, needs)))
    }

    /// [`Store::add_line`] for the `nodes` of [`Moves::along`].
    pub fn add_line(&self, nodes: &[Node<S>], line: &[Team], needs: Round) -> Round {
        nodes[1..].iter().for_each(|node| self.add_pounces(node));
        self.store.add_line(nodes, line, needs)
    }

    fn add_pounces(&self, node: &Node<S>) {
        for set in self.moves.pounces(&node.team).iter().map(|vertex| self.moves.only(vertex)) {
            let next = self.moves.capture(&node.team, &set).expect("a seeker can step there");
            self.store.add_won(&Node { set, ..node.clone() }, 0, &next);
        }
    }
}
