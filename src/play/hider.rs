//! The hider's events: what each tells the seekers, and why one is impossible.

use super::{Event, Moment, Tracker};
use crate::error::{Error, Result, bail};
use crate::game::{Position, Side, Sighting, Ticket};
use crate::graphs::{Transport, Vertex};

impl Event {
    /// The move that the seekers see as `seen`. Only the hider's own log has a `secret` end.
    pub(crate) fn hider(seen: Sighting, secret: Option<Vertex>) -> Self {
        Self::Hider {
            ticket: Some(seen.ticket).filter(|&ticket| ticket != Ticket::Unseen),
            at: seen.at.or(secret),
        }
    }
}

impl Tracker<'_> {
    /// Every move of the hider that the log could take next, as a first or a second one, and every glimpse.
    pub(crate) fn hider_options(&self) -> Vec<Event> {
        if self.seekers_must_start() || self.ensure_hider_may_move().is_err() {
            return Vec::new();
        }
        let (moves, mut options) =
            (self.game.hider_moves(&self.before_his_move().private()), self.glimpses());
        match self.side {
            Side::Seekers => options.extend(moves.map(|(seen, _)| Event::hider(seen, None))),
            Side::Hider => {
                options.extend(moves.flat_map(|(seen, own)| {
                    own.belief.into_iter().map(move |to| Event::hider(seen, Some(to)))
                }))
            }
        }
        options
    }

    /// Whether the hider is to move, and could make it a double move.
    pub(crate) fn may_double(&self) -> bool {
        let position = &self.now().position;
        self.to_move() == Some(Side::Hider)
            && position.reserve.doubles > 0
            && self.game.schedule().reaches(position.round + 2)
    }

    pub(super) fn after_start(&self, at: Vertex) -> Result<Moment> {
        let now = self.now();
        if self.side == Side::Seekers {
            bail!("the seekers do not learn where the hider starts; his own log needs --side hider");
        } else if now.position.round > 0 {
            bail!("the hider has already moved, so it is too late to give his start");
        } else if !now.position.belief.contains(&at) {
            let taken = now.position.team.iter().any(|seeker| seeker.at() == at);
            let cause = if taken { "a seeker stands there" } else { "it is not one of his starts" };
            bail!("the hider cannot start on {}: {cause}", self.game.board().name(at));
        }
        Ok(Moment::knowing(vec![at], now.position.clone()))
    }

    pub(super) fn after_hider(&self, ticket: Option<Ticket>, at: Option<Vertex>) -> Result<Moment> {
        self.ensure_hider_may_move()?;
        ticket.map_or(Ok(()), |ticket| self.ensure_usable(ticket))?;
        self.ensure_told_as_seen(ticket, at)?;
        let now = &self.before_his_move();
        if now.whereabouts.is_empty() {
            bail!("he is in sight wherever he is, so first say where, with `seen` and his vertex");
        }
        let mut public = self.game.hider_moves(&now.position);
        let mut fitting = Vec::new();
        for (seen, own) in self.game.hider_moves(&now.private()) {
            let whereabouts = self.ends(&now.whereabouts, (seen, own.belief), ticket, at);
            if !whereabouts.is_empty()
                && let Some((_, known)) = public.find(|(other, _)| *other == seen)
            {
                fitting.push((seen, known, whereabouts));
            }
        }
        if fitting.windows(2).any(|pair| (&pair[0].1, &pair[0].2) != (&pair[1].1, &pair[1].2)) {
            let names: Vec<_> =
                fitting.iter().filter_map(|(seen, ..)| seen.ticket.name(self.game.board())).collect();
            bail!("the seekers see the hider's ticket, so name it: {}", names.join(" or "));
        }
        let (seen, mut position, whereabouts) =
            fitting.pop().ok_or_else(|| self.why_unreachable(ticket, at))?;
        let doubled = now.position.to_move == Side::Seekers;
        position.reserve.doubles -= u32::from(doubled);
        Ok(Moment {
            doubled,
            seen: Some(seen),
            glimpse: now.glimpse,
            ..Moment::knowing(whereabouts, position)
        })
    }

    /// Those `ends` of a move seen as `seen` that agree with what the log says of it.
    fn ends(
        &self,
        from: &[Vertex],
        (seen, mut ends): (Sighting, Vec<Vertex>),
        ticket: Option<Ticket>,
        at: Option<Vertex>,
    ) -> Vec<Vertex> {
        ends.retain(|&to| at.map_or(seen.at.is_none(), |at| at == to));
        match (ticket, seen.ticket) {
            (Some(Ticket::Pass), Ticket::Unseen) => ends.retain(|to| from.binary_search(to).is_ok()),
            (Some(Ticket::Ride(by)), Ticket::Unseen) if !ends.is_empty() => {
                let arcs = from.iter().flat_map(|&from| self.game.board().arcs(from));
                let mut ridden: Vec<Vertex> = arcs.filter(|arc| arc.1 == by).map(|arc| arc.0).collect();
                ridden.sort_unstable();
                ends.retain(|to| ridden.binary_search(to).is_ok());
            }
            (Some(said), seen) if said != seen => ends.clear(),
            (None, Ticket::Black) => ends.clear(),
            _ => {}
        }
        ends
    }

    fn ensure_hider_may_move(&self) -> Result<()> {
        let Moment { position: Position { round, to_move, reserve, .. }, doubled, .. } = self.now();
        let cause = match to_move {
            Side::Hider => return Ok(()),
            _ if *doubled => "the hider has just made a double move",
            _ if self.game.rules().double_moves == 0 => "these rules have no double moves",
            _ if reserve.doubles == 0 => "the hider has no double move left",
            _ if !self.game.schedule().reaches(round + 1) => "no double move begins in the last round",
            _ => return Ok(()),
        };
        bail!("it is the seekers' turn in round {round}: {cause}")
    }

    fn ensure_usable(&self, ticket: Ticket) -> Result<()> {
        let (board, rules) = (self.game.board(), self.game.rules());
        match ticket {
            Ticket::Black if self.now().position.reserve.black == 0 => {
                bail!("the hider has no black ticket left")
            }
            Ticket::Pass if !rules.hider_may_pass => bail!("the hider may not pass under these rules"),
            Ticket::Ride(by)
                if rules.black_only.iter().any(|name| board.find_transport(name) == Some(by)) =>
            {
                bail!("the {} takes a black ticket, so write `black`", board.transport_name(by))
            }
            _ => Ok(()),
        }
    }

    /// A log must give what the seekers see, and theirs may give no more.
    fn ensure_told_as_seen(&self, ticket: Option<Ticket>, at: Option<Vertex>) -> Result<()> {
        let round = self.now().position.round + 1;
        let shown = self.game.schedule().shows(round);
        let is_out_of_view = |at| !self.game.in_view(&self.position().team).contains(&at);
        let telling =
            ticket.is_some_and(|ticket| ![Ticket::Black, Ticket::Ride(Transport::NONE)].contains(&ticket));
        if shown && at.is_none() {
            bail!("round {round} shows the hider, so add `at` and his vertex");
        } else if self.side == Side::Seekers && !shown && at.is_some_and(is_out_of_view) {
            let far = if self.game.rules().sight.is_some() { " and he is out of sight" } else { "" };
            bail!(
                "round {round} is hidden{far}, so the seekers do not see where he is; his own log needs --side hider"
            );
        } else if self.side == Side::Seekers && telling && !self.game.rules().transport_visible {
            bail!("these rules hide the hider's ticket: leave it out, or set --rule transport_visible=true");
        }
        Ok(())
    }

    fn why_unreachable(&self, ticket: Option<Ticket>, at: Option<Vertex>) -> Error {
        let (board, now) = (self.game.board(), self.before_his_move());
        let blocked =
            |at| self.game.rules().seekers_block && now.position.team.iter().any(|seeker| seeker.at() == at);
        let ride = match ticket {
            None | Some(Ticket::Ride(Transport::NONE)) => "ordinary move".to_owned(),
            Some(ticket) => format!("{} move", ticket.name(board).unwrap_or_default()),
        };
        let from = match now.whereabouts[..] {
            [only] => board.name(only).to_owned(),
            ref many => format!("any of the {} vertices where he can be", many.len()),
        };
        let error = Error::new(match at {
            Some(at) if blocked(at) => {
                format!("the hider cannot move to {}: a seeker stands there", board.name(at))
            }
            Some(at) => format!("the hider has no {ride} to {} from {from}", board.name(at)),
            None if self.game.rules().sight.is_some() => {
                format!("the hider has no {ride} from {from} that ends out of sight")
            }
            None => format!("the hider has no {ride} from {from}"),
        });
        match self.glimpses()[..] {
            [] => error,
            _ => error.and("If he was in sight before this move, a `seen` line must say where"),
        }
    }
}
