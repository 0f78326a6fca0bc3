//! Best play from a session's tables: one move of the seekers, or a whole line.

use std::cmp::Reverse;
use std::time::Duration;

use super::engines::Finding;
use super::session::Session;
use crate::game::{Observation, Position, Round, Seeker, Side, Start, Team};
use crate::limits::{Budget, Stop};

/// One round of a line of play, or two for a double move.
#[derive(Debug, Clone)]
pub(crate) struct PlayedRound {
    /// What the seekers saw; `None` at the start, and when the hider had no legal move.
    pub seen: Option<Observation>,
    /// After the seekers' move, with the team in the instance's order.
    pub position: Position,
}

/// How many rounds of a line are played when the hider wins.
const ESCAPE_SHOWN: Round = 24;
/// How long a line may search to confirm one choice of the hider.
const CONFIRMATION: Duration = Duration::from_millis(50);

/// Puts `next`, which goes slot by slot of the sorted `team`, in the order of `team`.
pub(super) fn in_order_of(team: &[Seeker], mut next: Team) -> Team {
    let mut slots: Vec<usize> = (0..team.len()).collect();
    slots.sort_by_key(|&slot| team[slot]);
    for (slot, seeker) in slots.into_iter().zip(next.clone()) {
        next[slot] = seeker;
    }
    next
}

impl Session {
    /// A line of best play from the start of a decided game. It is cut short if the budget ends.
    pub(super) fn line(&self, budget: &Budget) -> Vec<PlayedRound> {
        let mut line = Vec::new();
        let _ = self.play_out(&mut line, budget);
        line
    }

    pub(super) fn play_out(&self, line: &mut Vec<PlayedRound>, budget: &Budget) -> Result<(), Stop> {
        let mut beat = PlayedRound { seen: None, position: self.seekers_play(&self.root, budget)? };
        loop {
            budget.check()?;
            line.push(beat);
            let position = &line[line.len() - 1].position;
            let shown = self.capture_by.is_some() || position.round < ESCAPE_SHOWN;
            if position.belief.is_empty() || !shown || !self.game.schedule().reaches(position.round + 1) {
                return Ok(());
            }
            beat = match self.hider_plays(position, budget)? {
                Some((seen, after)) => {
                    PlayedRound { seen: Some(seen), position: self.seekers_play(&after, budget)? }
                }
                None => PlayedRound {
                    seen: None,
                    position: Position { round: position.round + 1, belief: Vec::new(), ..position.clone() },
                },
            };
        }
    }

    /// The position after the seekers' move, which is a proved one if they win the game.
    pub fn seekers_play(&self, position: &Position, budget: &Budget) -> Result<Position, Stop> {
        let next = match self.game.start() {
            Start::Fixed(team) if position.round == 0 => team.clone(),
            _ if self.capture_by.is_some() => {
                self.engines.plan(position, budget)?.ok_or(Stop::Exhausted)?.next
            }
            _ => self.engines.guess(position, 1, &budget.with_threads(1))?,
        };
        Ok(position.after_seekers(in_order_of(&position.team, next)))
    }

    /// A turn after which the hider is proved to last as long as he can, if he has a legal move.
    fn hider_plays(
        &self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<(Observation, Position)>, Stop> {
        let mut turns = self.game.hider_turns(position);
        if turns.len() <= 1 {
            return Ok(turns.pop());
        }
        let lasts = |after: &Position| match self.capture_by {
            Some(_) => {
                self.engines.plan(after, budget).ok().flatten().map_or(0, |plan| after.round + plan.needs)
            }
            None => self.engines.appeal(after),
        };
        turns.sort_by_cached_key(|(_, after)| Reverse(lasts(after)));
        let through = match self.capture_round() {
            Some(round) => round - 1,
            None if self.capture_by.is_some() => return Ok(Some(turns.swap_remove(0))),
            None => self.game.schedule().last().unwrap_or(position.round + 1000),
        };
        let safe = |(_, after): &(Observation, Position)| {
            let budget = budget.with_threads(1).slice(CONFIRMATION);
            after.round > through
                || matches!(
                    self.engines.search(after, through, &mut { u64::MAX }, &budget),
                    Ok(Finding::SafeThrough(_))
                )
        };
        match turns.iter().position(safe) {
            None if self.winner() == Some(Side::Hider) => Err(Stop::Time),
            best => Ok(Some(turns.swap_remove(best.unwrap_or(0)))),
        }
    }
}
