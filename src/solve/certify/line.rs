//! Best play: one move of the seekers, or a whole line.

use std::cmp::Reverse;

use super::Certifier;
use crate::error::Error;
use crate::game::{Bracket, Observation, Position, Round, Seeker, Start, Team};
use crate::limits::{Budget, Halt, Stop, Work, unless_failed};

/// One round of a line of play, or the two of a double move.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayedRound {
    /// What the seekers saw; `None` at the start, and when the hider had no legal move.
    pub seen: Option<Observation>,
    /// The position after the seekers' move, with the team in the instance's order.
    pub position: Position,
}

/// How many rounds of a line are played when the hider wins.
const ESCAPE_SHOWN: Round = 24;
/// How much a line may search to confirm one choice of the hider.
const CONFIRMATION: Work = 50_000_000;

/// Puts `next`, which goes slot by slot of the sorted `team`, in the order of `team`.
fn in_order_of(team: &[Seeker], mut next: Team) -> Team {
    let mut slots: Vec<usize> = (0..team.len()).collect();
    slots.sort_by_key(|&slot| team[slot]);
    for (slot, seeker) in slots.into_iter().zip(next.clone()) {
        next[slot] = seeker;
    }
    next
}

impl Certifier<'_> {
    /// A line of best play from the start of a decided game. It is cut short if the budget ends.
    pub fn line(&self, budget: &Budget) -> Result<Vec<PlayedRound>, Error> {
        let mut line = Vec::new();
        unless_failed(self.play_out(&mut line, budget)).map(|_| line)
    }

    pub(super) fn play_out(&self, line: &mut Vec<PlayedRound>, budget: &Budget) -> Result<(), Halt> {
        let play = |position: &Position| {
            Ok::<_, Halt>(position.after_seekers(self.seekers_move(position, 1, budget)?))
        };
        let mut played = PlayedRound { seen: None, position: play(self.root)? };
        loop {
            budget.check()?;
            let work = played.position.belief.len() + played.position.team.len();
            line.push(played);
            budget.spend(500 + 20 * work as Work)?;
            let position = &line[line.len() - 1].position;
            if position.belief.is_empty() {
                return Ok(());
            } else if self.proved.capture_by().is_some_and(|round| position.round >= round) {
                return Err(super::hole(position, "no capture in time"));
            }
            let shown = self.proved.capture_by().is_some() || position.round < ESCAPE_SHOWN;
            if !shown || !self.game.goes_on(position) {
                return Ok(());
            }
            played = match self.hider_turn(position, budget)? {
                Some((seen, after)) => PlayedRound { seen: Some(seen), position: play(&after)? },
                None => PlayedRound {
                    seen: None,
                    position: Position { round: position.round + 1, belief: Vec::new(), ..position.clone() },
                },
            };
        }
    }

    /// The team after the seekers' move from the root or a later position, each in its slot. The move
    /// is a proved one if they win the root, and else a guess that looks more widely for each `level`.
    pub fn seekers_move(&self, position: &Position, level: u32, budget: &Budget) -> Result<Team, Halt> {
        let next = match self.game.start() {
            Start::Fixed(team) if position.round == 0 => team.clone(),
            _ if self.proved.capture_by().is_some() => self.win(position, budget)?.next,
            _ => self.lookup.guess(position, level, &budget.with_threads(1))?,
        };
        Ok(in_order_of(&position.team, next))
    }

    /// A turn after which the hider is proved to last as long as he can, if he has a legal move.
    fn hider_turn(
        &self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<(Observation, Position)>, Halt> {
        let mut turns = self.game.hider_turns(position).peekable();
        let first = turns.next();
        if turns.peek().is_none() {
            return Ok(first);
        }
        let lasts = |turn: (Observation, Position)| {
            budget.check()?;
            match self.proved.capture_by() {
                Some(_) => Ok((turn.1.round + self.win(&turn.1, budget)?.needs, turn)),
                None => Ok((self.lookup.appeal(&turn.1), turn)),
            }
        };
        let mut turns = first.into_iter().chain(turns).map(lasts).collect::<Result<Vec<_>, Halt>>()?;
        turns.sort_by_cached_key(|&(lasts, _)| Reverse(lasts));
        let through = match self.proved.capture_round() {
            Some(round) => round - 1,
            None if self.proved != Bracket::NEVER => return Ok(Some(turns.swap_remove(0).1)),
            None => self.game.last_round().unwrap_or(position.round + 1000),
        };
        let safe = |(_, (_, after)): &(u32, (Observation, Position))| {
            let budget = budget.with_threads(1).allowing(CONFIRMATION);
            after.round > through
                || self.lookup.decide(after, through, &budget).is_ok_and(|found| found.earliest > through)
        };
        match turns.iter().take_while(|_| budget.check().is_ok()).position(safe) {
            None if self.proved == Bracket::NEVER => Err(Stop::Work.into()),
            best => Ok(Some(turns.swap_remove(best.unwrap_or(0)).1)),
        }
    }
}
