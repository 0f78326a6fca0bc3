//! What a player needs: the position, the legal moves of both sides, and what the seekers see.

use std::ops::ControlFlow;

use super::seekers::rides;
use super::{Game, Observation, Position, Round, Seeker, Side, Start, Step, Team};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::graphs::Vertex;

impl Position {
    /// The round of the hider's latest move; 0 before his first.
    pub fn round(&self) -> Round {
        self.round
    }

    /// Whose turn it is. In round 0 the seekers' turn is their choice of start.
    pub fn to_move(&self) -> Side {
        self.to_move
    }

    /// The seekers; none while they have yet to choose their start.
    pub fn seekers(&self) -> &[Seeker] {
        &self.team
    }

    /// Every vertex on which an uncaught hider may be, sorted. If there is none, he is caught.
    pub fn belief(&self) -> &[Vertex] {
        &self.belief
    }

    /// The hider's unspent black tickets.
    pub fn black_tickets(&self) -> u32 {
        self.reserve.black
    }

    /// His unspent double moves.
    pub fn double_moves(&self) -> u32 {
        self.reserve.doubles
    }

    fn awaits(&self, side: Side) -> bool {
        self.to_move == side && !self.belief.is_empty()
    }
}

/// Play. A position must come from the same game.
impl Game {
    /// The position before any move. The seekers are to move if they choose their start, and else the
    /// hider is.
    ///
    /// A seeker who always leaves the hider the fewest vertices:
    ///
    /// ```
    /// let board = sy::families::path(5)?;
    /// let schedule = sy::Schedule::showing(9, &[])?;
    /// let game = sy::Game::builder(board, schedule).seekers_at([0]).rules(sy::Rules::cops()).build()?;
    /// let mut position = game.first_position();
    /// while let Some((_seen, after)) = game.observations(&position).pop() {
    ///     let steps = game.steps_of(&after, 0).into_iter();
    ///     let outcomes = steps.map(|step| game.play_seekers(&after, &[step])).collect::<Result<Vec<_>, _>>()?;
    ///     position = outcomes.into_iter().min_by_key(|next| next.belief().len()).unwrap();
    /// }
    /// assert!(position.belief().is_empty() && position.round() == 4);
    /// # Ok::<(), sy::Error>(())
    /// ```
    pub fn first_position(&self) -> Position {
        match self.start() {
            Start::Fixed(team) => self.opening(team.clone()),
            Start::Chosen { count: 0, .. } => self.opening(Team::new()),
            Start::Chosen { .. } => self.before_the_start(),
        }
    }

    /// All that the seekers might see of the hider's turn, each with the position that it leaves them.
    /// There is none if it is not his turn, if the game is over, or if he has no legal move.
    pub fn observations(&self, position: &Position) -> Vec<(Observation, Position)> {
        if position.awaits(Side::Hider) { self.hider_turns(position).collect() } else { Vec::new() }
    }

    /// The turns of a hider who in truth stands on `at`: what the seekers see, and where he ends.
    /// There is none unless `at` is in the belief.
    pub fn hider_options(&self, position: &Position, at: Vertex) -> Vec<(Observation, Vertex)> {
        let belief = position.belief.iter().copied().filter(|&vertex| vertex == at).collect();
        let turns = self.observations(&Position { belief, ..position.clone() }).into_iter();
        turns.flat_map(|(seen, after)| after.belief.into_iter().map(move |end| (seen, end))).collect()
    }

    /// The legal steps of one seeker, if it goes first, or the places on which it may start. There is
    /// none if it is not the seekers' turn.
    pub fn steps_of(&self, position: &Position, seeker: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        match self.start() {
            _ if !position.awaits(Side::Seekers) || seeker >= self.seeker_count() => {}
            Start::Chosen { places, .. } if position.round == 0 => {
                steps.extend(places.iter().map(|place| Step { seeker, to: place.at(), by: None }));
            }
            _ => self.seeker_steps(&position.team, seeker, |by, after| {
                steps.push(Step { seeker, to: after.at(), by })
            }),
        }
        steps
    }

    /// Calls `visit` with the steps of every legal turn of the seekers, in an order that works, until
    /// it breaks. Their number is exponential in the team, and two may have the same outcome. Seekers
    /// who fly are all alike, so they land in the order of their vertices.
    pub fn for_each_seeker_turn<B>(
        &self,
        position: &Position,
        mut visit: impl FnMut(&[Step]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        match position.round {
            _ if !position.awaits(Side::Seekers) => ControlFlow::Continue(()),
            0 => self.starting_teams().try_for_each(|team| visit(&placing_steps(&team))),
            _ => self.seeker_turns(&position.team, |_, steps| visit(steps)),
        }
    }

    /// The position after the seekers take `steps`, one for each of them, in that order.
    ///
    /// # Errors
    /// An [`IllegalMove`](ErrorKind::IllegalMove) that names the broken rule.
    pub fn play_seekers(&self, position: &Position, steps: &[Step]) -> Result<Position> {
        if !position.awaits(Side::Seekers) {
            bail!(IllegalMove: "it is not the seekers' turn");
        }
        let is_known = |step: &Step| {
            (step.to as usize) < self.board().len()
                && step.by.is_none_or(|by| self.board().transports().any(|known| known == by))
        };
        if !steps.iter().all(is_known) {
            bail!(IllegalMove: "a step has a vertex or a transport that the board lacks");
        }
        let team =
            if position.round == 0 { self.start_by(steps) } else { self.play_steps(&position.team, steps) };
        Ok(position.after_seekers(team.map_err(|cause| Error::new(cause).of_kind(ErrorKind::IllegalMove))?))
    }

    fn start_by(&self, steps: &[Step]) -> std::result::Result<Team, String> {
        let mut steps = steps.to_vec();
        steps.sort_by_key(|step| step.seeker);
        if steps.iter().enumerate().any(|(slot, step)| step.seeker != slot || step.by.is_some()) {
            return Err("each seeker starts once, and with no ride".into());
        }
        self.team_starting_on(&steps.iter().map(|step| step.to).collect::<Vec<_>>())
    }

    /// Steps that take each seeker of `team` to its slot in `next`, if some order of play does.
    pub(crate) fn steps_between(&self, team: &[Seeker], next: &[Seeker]) -> Option<Vec<Step>> {
        let mut steps = Vec::with_capacity(team.len());
        let is_legal = self.finish_steps(&mut Team::from_slice(team), next, &mut steps)
            && self.most_movers().is_none_or(|most| rides(&steps) <= most);
        is_legal.then_some(steps)
    }

    /// The first seeker in line can nearly always go next, so the others are worked out only if that fails.
    fn finish_steps(&self, team: &mut Team, next: &[Seeker], steps: &mut Vec<Step>) -> bool {
        let Some(first) = self.waiting(team.len(), steps).next() else { return true };
        self.finish_steps_from(first, team, next, steps)
            || self.next_movers(team, steps)[1..]
                .iter()
                .any(|&slot| self.finish_steps_from(slot, team, next, steps))
    }

    fn finish_steps_from(
        &self,
        slot: usize,
        team: &mut Team,
        next: &[Seeker],
        steps: &mut Vec<Step>,
    ) -> bool {
        // A lazy seeker does not spend the turn on a loop.
        let mut found = (self.rules().seekers_moving.is_some() && team[slot] == next[slot]).then_some(None);
        self.seeker_steps(team, slot, |by, after| found = found.or((after == next[slot]).then_some(by)));
        let Some(by) = found else { return false };
        let before = std::mem::replace(&mut team[slot], next[slot]);
        steps.push(Step { seeker: slot, to: next[slot].at(), by });
        let finished = stacker::maybe_grow(64 << 10, 1 << 20, || self.finish_steps(team, next, steps));
        if !finished {
            steps.pop();
            team[slot] = before;
        }
        finished
    }
}

/// The steps by which a team takes its places.
fn placing_steps(team: &[Seeker]) -> Vec<Step> {
    team.iter().enumerate().map(|(seeker, place)| Step { seeker, to: place.at(), by: None }).collect()
}
