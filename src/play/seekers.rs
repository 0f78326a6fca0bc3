//! The seekers' events. A line gives where each ends up, and is legal if some order of play is.

use super::{Destination, Moment, Tracker};
use crate::error::{Error, Result, bail};
use crate::game::{Seeker, Side, Start, Step, Team, Ticket, movers};
use crate::graphs::{Transport, Vertex};

impl Tracker<'_> {
    /// Where one seeker may start, if they have yet to, and else where it may go.
    pub(crate) fn seeker_goals(&self, slot: usize) -> Vec<Destination> {
        match self.game.start() {
            Start::Chosen { places, .. } if self.seekers_must_start() => {
                places.iter().map(|place| Destination { to: place.at(), ticket: None }).collect()
            }
            _ => self.seeker_options(slot).into_iter().map(|(goal, _)| goal).collect(),
        }
    }

    /// Each different step that one seeker has if the others make room, with the seeker after it.
    /// Staying is among them if the others could leave it no choice.
    pub(super) fn seeker_options(&self, slot: usize) -> Vec<(Destination, Seeker)> {
        let team = &self.now().position.team;
        let mut steps = self.lone_steps(team[slot]);
        if self.game.rules().seekers_fly {
            return steps
                .into_iter()
                .map(|(_, after)| (Destination { to: after.at(), ticket: None }, after))
                .collect();
        }
        let contested = |to: Vertex| {
            let mut others = team.iter().filter(|other| other.at() != team[slot].at());
            to != team[slot].at() && others.any(|other| self.game.seeker_reach(other.at()).contains(&to))
        };
        if !self.game.rules().seekers_share && steps.iter().all(|(_, after)| contested(after.at())) {
            steps.push((None, team[slot]));
        }
        let mut different: Vec<(Option<Transport>, Seeker)> = Vec::new();
        for step in steps {
            if different.iter().all(|known| known.1 != step.1) {
                different.push(step);
            }
        }
        let option = |&(by, after): &(Option<Transport>, Seeker)| {
            let alone = different.iter().filter(|(_, other)| other.at() == after.at()).count() == 1;
            let plain = alone && by.is_none_or(|by| by == Transport::NONE);
            (Destination { to: after.at(), ticket: (!plain).then(|| ticket_of(by)) }, after)
        };
        different.iter().map(option).collect()
    }

    fn lone_steps(&self, seeker: Seeker) -> Vec<(Option<Transport>, Seeker)> {
        let mut steps = Vec::new();
        self.game.seeker_steps(&[seeker], 0, |by, after| steps.push((by, after)));
        steps
    }

    pub(super) fn after_seekers(&self, goals: &[Destination]) -> Result<Moment> {
        let now = self.now();
        let count = self.game.seeker_count();
        if now.position.to_move == Side::Hider {
            let round = now.position.round + 1;
            bail!("it is the hider's turn: round {round} begins with a `hider` line");
        } else if goals.len() != count {
            bail!("expected a vertex for each seeker, which makes {count}, but found {}", goals.len());
        }
        let team = if self.seekers_must_start() {
            let vertices: Vec<Vertex> = goals.iter().map(|goal| goal.to).collect();
            self.game.team_starting_on(&vertices).map_err(Error::new)?
        } else {
            self.team_after(goals)?
        };
        let whereabouts = now.private().after_seekers(team.clone()).belief;
        Ok(Moment::knowing(whereabouts, now.position.after_seekers(team)))
    }

    fn team_after(&self, goals: &[Destination]) -> Result<Team> {
        let team = &self.now().position.team;
        let step = |(slot, &goal): (usize, &Destination)| {
            self.seeker_after(slot, goal).map_err(|error| error.at(format_args!("seeker {}", slot + 1)))
        };
        let next: Team = goals.iter().enumerate().map(step).collect::<Result<_>>()?;
        let movers = movers(team, &next);
        if let Some(most) = self.game.most_movers().filter(|&most| movers > most) {
            bail!(
                "`seekers_moving` is {most}, but the turn moves {movers}: give the others their own vertices"
            );
        } else if !self.game.rules().seekers_share {
            self.ensure_room(team, &next)?;
            if self.game.steps_between(team, &next).is_none() {
                bail!("no order of play allows this: a seeker may stay only if it has no move at its turn");
            }
        }
        Ok(next)
    }

    fn seeker_after(&self, slot: usize, Destination { to, ticket }: Destination) -> Result<Seeker> {
        let (board, seeker) = (self.game.board(), self.now().position.team[slot]);
        let mut fitting = self.seeker_options(slot);
        fitting.retain(|(goal, _)| goal.to == to);
        if let Some(ticket) = ticket {
            let mut steps = self.lone_steps(seeker);
            steps.push((None, seeker));
            fitting.retain(|(_, after)| {
                steps.iter().any(|step| (ticket_of(step.0), step.1) == (ticket, *after))
            });
        }
        match (&fitting[..], ticket) {
            ([(_, after)], _) => Ok(*after),
            ([], Some(Ticket::Black)) => bail!("only the hider has black tickets"),
            ([], _) => Err(self.why_no_step(seeker, to, ticket)),
            _ => {
                let tickets = fitting.iter().filter_map(|(goal, _)| goal.ticket?.name(board));
                let forms: Vec<_> = tickets.map(|ticket| format!("{}:{ticket}", board.name(to))).collect();
                bail!(
                    "several transports lead from {} to {}: write {}",
                    board.name(seeker.at()),
                    board.name(to),
                    forms.join(" or ")
                )
            }
        }
    }

    fn why_no_step(&self, seeker: Seeker, to: Vertex, ticket: Option<Ticket>) -> Error {
        let edge = self.game.board().arcs(seeker.at()).iter().find(|arc| arc.0 == to).map(|arc| arc.1);
        let by = match ticket {
            Some(Ticket::Ride(by)) => Some(by),
            None if to != seeker.at() => edge,
            _ => None,
        };
        let refusal = self.game.play_steps(&[seeker], &[Step { seeker: 0, to, by }]).err();
        Error::new(refusal.unwrap_or_else(|| "illegal step".into()))
    }

    /// Names the two ways in which seekers who do not share get in each other's way in any order.
    fn ensure_room(&self, team: &[Seeker], next: &[Seeker]) -> Result<()> {
        let waits_for = |&slot: &usize| {
            (0..team.len()).find(|&other| other != slot && team[other].at() == next[slot].at())
        };
        for slot in 0..team.len() {
            if let Some(other) = (0..slot).find(|&other| next[other].at() == next[slot].at()) {
                let name = self.game.board().name(next[slot].at());
                bail!(
                    "seekers {} and {} both end on {name}, but they may not share a vertex",
                    other + 1,
                    slot + 1
                );
            }
            if let Some(other) = waits_for(&slot)
                && std::iter::successors(Some(other), waits_for)
                    .take(team.len())
                    .any(|waiting| waiting == slot)
            {
                bail!(
                    "seekers {} and {} each wait for the other's move, and they move one at a time",
                    slot + 1,
                    other + 1
                );
            }
        }
        Ok(())
    }
}

fn ticket_of(by: Option<Transport>) -> Ticket {
    by.map_or(Ticket::Pass, Ticket::Ride)
}
