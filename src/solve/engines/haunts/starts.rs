//! Goes through the seekers' starts, looking for one from which no haunt saves the hider.
//!
//! If a haunt saves him from the seekers that are placed so far, it does so wherever the others start,
//! unless one of them starts near it. So only those starts are tried for the next seeker.

use crate::game::{Game, Start};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};
use crate::solve::bounds::Haunt;

pub(super) struct Starts {
    seekers: usize,
    placed: Vec<Vertex>,
    /// For each seeker that is being placed: the vertices to try, and how many have been.
    choices: Vec<(Vec<Vertex>, usize)>,
    /// The vertices that an earlier choice has dealt with.
    tried: Vec<bool>,
}

impl Starts {
    pub fn new(game: &Game) -> Self {
        let placed = match game.start() {
            Start::Fixed(team) => team.iter().map(|seeker| seeker.at()).collect(),
            Start::Chosen { .. } => Vec::new(),
        };
        Self {
            seekers: game.seeker_count(),
            placed,
            choices: Vec::new(),
            tried: vec![false; game.board().len()],
        }
    }

    /// The next start, perhaps of only some seekers, that no haunt answers. It comes again until one does.
    /// Each haunt that does is marked as used.
    pub fn next_unanswered(
        &mut self,
        haunts: &mut [(Haunt, bool)],
        meter: &mut Meter,
    ) -> Result<Option<&[Vertex]>, Stop> {
        loop {
            meter.spend(10)?;
            let saves = |(haunt, _): &&mut (Haunt, bool)| {
                (meter.count(4 * self.seekers), haunt.saves(&self.placed)).1
            };
            let Some((haunt, used)) = haunts.iter_mut().find(saves) else { return Ok(Some(&self.placed)) };
            *used = true;
            if self.placed.len() < self.seekers {
                self.choices
                    .push((haunt.near.iter().copied().filter(|&at| !self.tried[at as usize]).collect(), 0));
            }
            if !self.advance() {
                return Ok(None);
            }
        }
    }

    fn advance(&mut self) -> bool {
        while let Some((vertices, done)) = self.choices.last_mut() {
            if *done > 0 {
                self.placed.pop().inspect(|&last| self.tried[last as usize] = true);
            }
            if let Some(&next) = vertices.get(*done) {
                *done += 1;
                self.placed.push(next);
                return true;
            }
            vertices.iter().for_each(|&at| self.tried[at as usize] = false);
            self.choices.pop();
        }
        false
    }
}
