//! The seekers' play in a solved game, unfolded against every turn of the hider.
//!
//! The line of best play is unfolded first, and then the lines that stray least from it, so a story
//! that meets its limit still has its main line whole. A scene that is unfolded has every turn.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::time::Duration;

use ahash::HashMap;
use indexmap::IndexMap;

use super::guess::Guesser;
use crate::error::Error;
use crate::game::{Game, Observation, Position, Round};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Work, unless_failed};
use crate::solve::{Certifier, Outcome};

/// The most turns of the hider in one story, and the most vertices in all their beliefs.
const MOST_TURNS: usize = 20_000;
const MOST_VERTICES: usize = 400_000;
/// The most work that unfolding may take, and by how much it may pass the time limit.
const MOST_WORK: Work = 10_000_000_000;
const OVERTIME: Duration = Duration::from_millis(500);
/// How far a game with no last round is followed when the hider wins it.
const ENDLESS_ROUNDS: Round = 24;

pub(crate) struct Story {
    /// Positions with the hider to move, the start first, each with his turns if it is unfolded.
    pub scenes: IndexMap<Position, Option<Vec<Branch>>>,
    /// For a scene that a guess first led to, what is left of that guess.
    guesses: HashMap<usize, Vec<Vertex>>,
}

/// A turn of the hider, and the seekers' answer.
pub(crate) struct Branch {
    pub seen: Observation,
    /// What the seekers know before they answer.
    pub after: Position,
    /// If the hider wins the game, the part of the belief for which their answer is sure of a capture. It may be empty.
    pub guess: Vec<Vertex>,
    /// The scene after their answer.
    pub next: usize,
}

impl Story {
    /// Unfolds an outcome that has a line of play. `budget` is that of its solve.
    pub fn new(
        game: &Game,
        certifier: &Certifier,
        outcome: &Outcome,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let budget = &budget.grace(OVERTIME).allowing(MOST_WORK);
        let mut story = Self { scenes: IndexMap::new(), guesses: HashMap::default() };
        let mut guesser = outcome.capture_by.is_none().then(|| Guesser::new(game, budget).ok()).flatten();
        // Seekers who guess do not follow the outcome's line.
        let line = &outcome.line[..if guesser.is_some() { 1 } else { outcome.line.len() }];
        let mut waiting: VecDeque<usize> =
            line.iter().map(|played| story.scene(game, played.position.clone())).collect();
        let (main_line, mut turn_count, mut vertex_count) =
            (if guesser.is_some() { 0 } else { story.scenes.len() }, 0, 0);
        let endless = outcome.capture_by.is_none() && game.schedule().last().is_none();
        while let Some(scene) =
            waiting.pop_front().filter(|_| turn_count < MOST_TURNS && vertex_count < MOST_VERTICES)
        {
            let Some((position, None)) = story.scenes.get_index(scene) else { continue };
            if endless && position.round >= ENDLESS_ROUNDS {
                continue;
            }
            let Ok(turns) = unless_failed(story.unfold(game, certifier, guesser.as_mut(), scene, budget))?
            else {
                break;
            };
            turn_count += turns.len();
            vertex_count += turns.iter().map(|turn| turn.after.belief.len()).sum::<usize>();
            waiting.extend(turns.iter().map(|turn| turn.next));
            if let Some(likeliest) = turns.first().filter(|_| scene >= main_line) {
                waiting.push_front(likeliest.next);
            }
            story.scenes[scene] = Some(turns);
        }
        Ok(story)
    }

    /// The number of a position's scene. One in which the game is over needs no unfolding.
    fn scene(&mut self, game: &Game, position: Position) -> usize {
        let over = position.belief.is_empty() || !game.goes_on(&position);
        let entry = self.scenes.entry(position);
        let number = entry.index();
        entry.or_insert(over.then(Vec::new));
        number
    }

    /// The hider's turns, those that leave the seekers most in doubt first.
    fn unfold(
        &mut self,
        game: &Game,
        certifier: &Certifier,
        mut guesser: Option<&mut Guesser<'_>>,
        scene: usize,
        budget: &Budget,
    ) -> Result<Vec<Branch>, Halt> {
        let (position, mut turns) = (self.scenes.keys()[scene].clone(), Vec::new());
        let guessed = self.guesses.remove(&scene).map(|belief| Position { belief, ..position.clone() });
        let followed: Vec<_> = guessed.iter().flat_map(|guessed| game.hider_turns(guessed)).collect();
        for (seen, after) in game.hider_turns(&position) {
            budget.spend(0)?;
            let earlier = followed.iter().find(|turn| turn.0 == seen).map_or(&[][..], |turn| &turn.1.belief);
            let (guess, team) =
                match guesser.as_mut().map_or(Ok(None), |guesser| guesser.guess(&after, earlier))? {
                    Some(found) => found,
                    None => (Vec::new(), certifier.seekers_move(&after, 1, budget)?),
                };
            let left = Position { belief: guess.clone(), ..after.clone() }.after_seekers(team.clone()).belief;
            let next = self.scene(game, after.after_seekers(team));
            if !left.is_empty() {
                self.guesses.entry(next).or_insert(left);
            }
            turns.push(Branch { seen, after, guess, next });
        }
        turns
            .sort_by_key(|turn| Reverse(self.scenes.get_index(turn.next).map(|(next, _)| next.belief.len())));
        Ok(turns)
    }

    /// Whether no line was cut short.
    pub fn is_whole(&self) -> bool {
        self.scenes.values().all(Option::is_some)
    }
}
