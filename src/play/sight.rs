//! The glimpse that `sight` gives the seekers after their own turn.
//!
//! A log says it with a `seen` line. Where the hider can be on one vertex only, that line may be left out.
//! Otherwise his next move without it says that he was out of view.

use super::{Event, Moment, Tracker};
use crate::error::{Result, bail};
use crate::game::{Position, Side};
use crate::graphs::Vertex;

impl Tracker<'_> {
    /// The seekers' view, if they may just have had a glimpse.
    fn view(&self) -> Vec<Vertex> {
        let position = self.position();
        if position.to_move == Side::Hider { self.game.in_view(&position.team) } else { Vec::new() }
    }

    /// The `seen` lines that would tell the log something.
    pub(crate) fn glimpses(&self) -> Vec<Event> {
        let (whereabouts, view) = (&self.now().whereabouts, self.view());
        let in_view = whereabouts.iter().filter(|at| whereabouts.len() > 1 && view.binary_search(at).is_ok());
        in_view.map(|&at| Event::Seen(at)).collect()
    }

    /// The moment from which he moves if no `seen` line comes first.
    pub(super) fn before_his_move(&self) -> Moment {
        let (now, view) = (self.now(), self.view());
        let is_unseen = |at: &Vertex| view.binary_search(at).is_err();
        let glimpse =
            now.whereabouts.first().copied().filter(|at| now.whereabouts.len() == 1 && !is_unseen(at));
        let kept = |all: &[Vertex]| {
            glimpse.map_or_else(|| all.iter().copied().filter(is_unseen).collect(), |at| vec![at])
        };
        let position =
            Position { belief: kept(&now.position.belief), team: now.position.team.clone(), ..now.position };
        Moment { glimpse, ..Moment::knowing(kept(&now.whereabouts), position) }
    }

    pub(super) fn after_a_glimpse(&self, at: Vertex) -> Result<Moment> {
        let (now, name) = (self.now(), self.game.board().name(at));
        if self.game.rules().sight.is_none() {
            bail!("`seen` needs the rule `sight`; a show is written as `hider at {name}`");
        } else if now.position.to_move == Side::Seekers {
            bail!(
                "`seen` follows the seekers' turn; if his move ended in sight, write it as `hider at {name}`"
            );
        } else if self.view().binary_search(&at).is_err() {
            bail!("no seeker has {name} in sight");
        } else if now.whereabouts.binary_search(&at).is_err() {
            bail!("the hider cannot be on {name}");
        }
        Ok(Moment::public(Position { belief: vec![at], ..now.position.clone() }))
    }
}
