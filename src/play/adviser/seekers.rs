//! Advice for the seekers: a turn that is proved to win, or else the one that did best in simulation.

use super::{Advice, Effect, LAST_RESORT, RUNNERS_UP, SIMULATION, Thought, UNDECIDED, judge, part};
use crate::game::{Side, Team, Verdict, sorted};
use crate::graphs::Vertex;
use crate::limits::{Halt, unless_failed};
use crate::play::simulation::{self, Tally};
use crate::play::{Destination, Event};

/// How widely the beam looks, if there is time, when too few games were simulated.
const GUESS_LEVEL: u32 = 6;

impl Thought<'_> {
    /// The best few turns, in order.
    pub(super) fn for_the_seekers(mut self) -> Result<Vec<Advice>, Halt> {
        let mut turns =
            simulation::seekers_turns(self.tracker, &mut self.dice, &part(self.budget, SIMULATION));
        let verdict = judge(self.solver, self.tracker.position(), self.budget)?;
        let is_won = matches!(verdict, Verdict::SeekersWin { .. });
        if is_won || turns.is_empty() {
            let team = self.solvers_team()?;
            let simulated = turns.iter().find(|(other, _)| sorted(other) == sorted(&team));
            turns.insert(0, (team, simulated.map_or(Tally::default(), |&(_, tally)| tally)));
        }
        let (likely, mut best) = (self.tracker.likely(), Vec::<(Team, Advice)>::new());
        for (team, tally) in turns {
            if best.len() <= RUNNERS_UP && best.iter().all(|(other, _)| *other != sorted(&team)) {
                let verdict = if is_won && !best.is_empty() { UNDECIDED } else { verdict };
                best.push((sorted(&team), self.advice_to_go(team, verdict, tally, &likely)?));
            }
        }
        Ok(best.into_iter().map(|(_, advice)| advice).collect())
    }

    /// The winning move if one is proved, and else a guess.
    fn solvers_team(&self) -> Result<Team, Halt> {
        let (certifier, position, extra) =
            (self.solver.certifier(), self.tracker.position(), self.budget.grace(LAST_RESORT));
        let team =
            unless_failed(certifier.seekers_move(position, GUESS_LEVEL, &extra.lasting(LAST_RESORT / 2)))?;
        team.or_else(|_| certifier.seekers_move(position, 0, &extra))
    }

    pub(super) fn advice_to_go(
        &self,
        team: Team,
        verdict: Verdict,
        tally: Tally,
        likely: &[(Vertex, f64)],
    ) -> Result<Advice, Halt> {
        let (tracker, game, position) = (self.tracker, self.tracker.game, self.tracker.position());
        let steps = game.steps_between(&position.team, &team);
        let steps = steps.ok_or_else(|| Halt::fault("the seekers' advice is not a legal turn"))?;
        let goal = |slot: usize| {
            let after = team[slot];
            let options =
                if tracker.seekers_must_start() { Vec::new() } else { tracker.seeker_options(slot) };
            options
                .iter()
                .find(|option| option.1 == after)
                .map_or(Destination { to: after.at(), ticket: None }, |option| option.0)
        };
        let events = vec![Event::Seekers((0..team.len()).map(goal).collect())];
        let after = position.after_seekers(team);
        let searched = likely.iter().filter(|(vertex, _)| after.belief.binary_search(vertex).is_err());
        let mut is_exit = vec![false; game.board().len()];
        for &from in &after.belief {
            game.hider_steps(&after, from, |_, to| is_exit[to as usize] = true);
        }
        let effect = Effect::Seekers {
            possible: position.belief.len(),
            searched: position.belief.len() - after.belief.len(),
            chance: searched.map(|&(_, chance)| chance).sum(),
            exits: game.goes_on(&after).then(|| is_exit.into_iter().filter(|&is_exit| is_exit).count()),
        };
        let order = steps.iter().map(|step| step.seeker).collect();
        Ok(Advice { order, ..Advice::new(Side::Seekers, verdict, events, tally, effect) })
    }
}
