//! Where the hider probably is: all that the seekers have seen, weighed by the [model](super::habits) of his play.

use std::borrow::Cow;

use super::habits::{Odds, Scene, Scratch, TEMPERAMENTS, Temperament, may_go_on};
use super::threat::threats;
use super::{Event, Moment, Tracker};
use crate::game::{Game, Side};
use crate::graphs::Vertex;

/// For each temperament, the chance that it is his, and where he then is.
#[derive(Debug, Clone)]
pub(super) struct Estimate(pub Vec<(f64, Odds)>);

impl Estimate {
    fn even(vertices: &[Vertex]) -> Self {
        Self(vec![(1.0 / TEMPERAMENTS.len() as f64, Odds::even(vertices)); TEMPERAMENTS.len()])
    }

    /// Bayes' rule. `change` returns the chance of the news under one temperament.
    fn learn(&mut self, mut change: impl FnMut(&Temperament, &mut Odds) -> f64) {
        for ((weight, odds), temperament) in self.0.iter_mut().zip(&*TEMPERAMENTS) {
            *weight *= change(temperament, odds);
        }
        let total = self.0.iter().map(|&(weight, _)| weight).sum::<f64>().max(f64::MIN_POSITIVE);
        self.0.iter_mut().for_each(|(weight, _)| *weight /= total);
    }

    /// Takes in whether he goes on from `moment` with a second move, if he has that choice.
    fn learn_his_choice(&mut self, game: &Game, moment: &Moment, goes_on: bool) {
        if moment.has_a_choice(game) {
            let threats = threats(game, &moment.position.team);
            self.learn(|temperament, odds| odds.after_his_choice(temperament, &threats, goes_on));
        }
    }

    fn follow(&mut self, game: &Game, before: &Moment, after: &Moment) {
        self.learn_his_choice(game, before, after.doubled);
        if let Some(seen) = after.seen {
            let (threats, scratch) = (&threats(game, &before.position.team), &mut Scratch::new(game));
            let scene = Scene { game, position: &before.position, threats };
            let view = game.in_view(&before.position.team);
            self.learn(|temperament, odds| {
                let first = if after.doubled { 1.0 } else { odds.after_a_look(&view, after.glimpse) };
                first
                    * odds.after_a_move(temperament, scene, seen, scratch)
                    * odds.after_a_look(&view, seen.at)
            });
        } else if let Some(Event::Seen(at)) = after.event {
            self.learn(|_, odds| odds.after_a_look(&[at], Some(at)));
        } else if let Some(Event::Seekers(_)) = after.event {
            self.learn(|_, odds| odds.after_a_miss(&after.position.team));
        }
    }
}

impl Moment {
    /// Whether the hider may still make his latest move a double one.
    fn has_a_choice(&self, game: &Game) -> bool {
        self.position.to_move == Side::Seekers
            && self.seen.is_some()
            && !self.doubled
            && may_go_on(game, &self.position)
    }
}

impl Tracker<'_> {
    /// With the seekers to move, it takes his turn to be over.
    pub(super) fn estimate(&self) -> Cow<'_, Estimate> {
        let now = self.now();
        let mut estimate = Cow::Borrowed(now.estimate.get_or_init(|| {
            let known = self.moments.iter().enumerate().rev();
            let known =
                known.filter_map(|(index, moment)| Some((index, moment.estimate.get()?.clone()))).next();
            let (first, mut estimate) =
                known.unwrap_or_else(|| (0, Estimate::even(&self.moments[0].position.belief)));
            self.moments[first..].windows(2).for_each(|pair| estimate.follow(self.game, &pair[0], &pair[1]));
            estimate
        }));
        if now.has_a_choice(self.game) {
            estimate.to_mut().learn_his_choice(self.game, now, false);
        }
        estimate
    }

    /// Each vertex of the seekers' belief, in its order, with an estimate of the chance that the hider is on it.
    /// It takes him to shun the seekers about as much as his moves so far suggest, and uses none of his secrets.
    pub fn likely(&self) -> Vec<(Vertex, f64)> {
        let mut chances = vec![0.0; self.game.board().len()];
        for (weight, odds) in &self.estimate().0 {
            odds.0.iter().for_each(|&(vertex, chance)| chances[vertex as usize] += weight * chance);
        }
        self.position().belief.iter().map(|&vertex| (vertex, chances[vertex as usize])).collect()
    }
}
