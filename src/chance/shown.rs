//! The game in which the hider is always shown, for every spot that play can reach.
//!
//! Seekers who see him can copy any strategy of those who do not, so its value is a floor under his chance to
//! escape. Against the best hider that is 0 or 1, and a vertex with 1 leaves the search for good. Beside it is a
//! guess at the real chance, in which the seekers blunder in hidden rounds. It only orders their turns.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use multiversion::multiversion;

use crate::game::{Against, Game, Reserve, Round, Spot, Team};
use crate::limits::{Budget, Stop};

use super::strategies::rounding;

/// How often the seekers of the guess make any turn in place of the best.
const BLUNDER: f32 = 0.2;
/// The most operations on one vertex of one row that a table may take. Each is about a unit of work.
const MOST_OPERATIONS: f64 = 2e10;
const MOST_TEAMS: usize = 200_000;
const BYTES_FOR_A_VERTEX: usize = size_of::<f64>() + size_of::<f32>();

/// For each team in order, a value for each vertex, with the hider to move.
#[derive(Default)]
struct Layer {
    floors: Vec<f64>,
    guesses: Vec<f32>,
}

pub(super) struct Table {
    vertices: usize,
    /// In the order of the first turn in which each can stand.
    teams: IndexSet<Team, ahash::RandomState>,
    /// For each team but those of the last turn, the teams that it can become.
    next: Vec<Box<[u32]>>,
    /// For each number of turns, how many teams can have stood by then.
    reached: Vec<usize>,
    layers: BTreeMap<(Round, Reserve), Layer>,
}

/// One team's values.
#[derive(Clone, Copy)]
pub(super) struct Row<'t> {
    pub floors: &'t [f64],
    pub guesses: &'t [f32],
}

impl Table {
    /// The table, unless it would be too large to pay.
    pub fn new(game: &Game, against: Against, budget: &Budget) -> Result<Option<Self>, Stop> {
        let Some(moments) = moments(game, against) else { return Ok(None) };
        let (vertices, teams, layers) = (game.board().len(), IndexSet::default(), BTreeMap::new());
        let mut table = Self { vertices, teams, next: Vec::new(), reached: Vec::new(), layers };
        if !table.reach_teams(game, &moments, budget)? {
            return Ok(None);
        }
        for &(round, reserve, turns) in moments.iter().rev() {
            let layer = table.layer(game, against, (round, reserve), table.reached[turns], budget)?;
            table.layers.insert((round, reserve), layer);
        }
        Ok(Some(table))
    }

    pub fn row(&self, spot: &Spot) -> Option<Row<'_>> {
        let (layer, first) = (
            self.layers.get(&(spot.round, spot.reserve))?,
            self.teams.get_index_of(&spot.team)? * self.vertices,
        );
        let row = first..first + self.vertices;
        Some(Row { floors: layer.floors.get(row.clone())?, guesses: layer.guesses.get(row)? })
    }

    pub fn teams_after(&self, team: &Team) -> Option<impl Iterator<Item = Team>> {
        let next = self.next.get(self.teams.get_index_of(team)?)?;
        Some(next.iter().map(|&index| self.teams[index as usize].clone()))
    }

    /// Lists the teams turn by turn, and says whether their table fits.
    fn reach_teams(&mut self, game: &Game, moments: &[Moment], budget: &Budget) -> Result<bool, Stop> {
        let reach =
            |seeker_count| (game.board().edges().len() as f64 / self.vertices as f64).powi(seeker_count);
        if reach(game.seeker_count() as i32) > MOST_TEAMS as f64 {
            return Ok(false);
        }
        self.teams.extend(game.starting_teams().take(MOST_TEAMS + 1));
        let last_turn = moments.iter().map(|&(.., turns)| turns).max().unwrap_or(0);
        let time = budget.remaining().map_or(f64::MAX, |time| time.as_nanos() as f64);
        let operations = MOST_OPERATIONS.min(time).min(budget.work_left() as f64);
        let (mut rows, mut turns_listed) = (0.0, 0);
        for turn in 0..=last_turn {
            self.reached.push(self.teams.len());
            rows += (moments.iter().filter(|moment| moment.2 == turn).count() * self.teams.len()) as f64;
            let later = moments.iter().filter(|moment| moment.2 > turn).count() as f64;
            let room = budget.spare_memory() as f64 / 3.0;
            let fits = |teams: usize, branching: f64| {
                let values = (rows + later * teams as f64) * self.vertices as f64;
                teams <= MOST_TEAMS
                    && values * (branching + 50.0) <= operations
                    && values * BYTES_FOR_A_VERTEX as f64 <= room
            };
            if !fits(self.teams.len(), 0.0) {
                return Ok(false);
            }
            for team in (self.next.len()..self.reached[turn]).filter(|_| turn < last_turn) {
                budget.check()?;
                let next = game.teams_after(&self.teams[team], budget)?.into_iter();
                self.next.push(next.map(|team| self.teams.insert_full(team).0 as u32).collect());
                turns_listed += self.next[team].len();
                if !fits(self.teams.len(), turns_listed as f64 / self.next.len() as f64) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn layer(
        &self,
        game: &Game,
        against: Against,
        (round, reserve): (Round, Reserve),
        teams: usize,
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let size = teams * self.vertices;
        budget.count(30 * size as u64);
        let mut layer = Layer { floors: vec![0.0; size], guesses: vec![0.0; size] };
        let rows = layer.floors.chunks_mut(self.vertices).zip(layer.guesses.chunks_mut(self.vertices));
        let budget = if size < 1 << 15 { &budget.with_threads(1) } else { budget };
        budget.try_for_each(rows.enumerate(), |(team, (floors, guesses))| {
            let spot = Spot { round, reserve, team: self.teams[team].clone() };
            self.fill(game, against, (&spot, team), floors, guesses);
            Ok::<_, Stop>(())
        })?;
        Ok(layer)
    }

    fn fill(
        &self,
        game: &Game,
        against: Against,
        (spot, team): (&Spot, usize),
        floors: &mut [f64],
        guesses: &mut [f32],
    ) {
        if game.is_over_at(spot) {
            let free = game.board().vertices().filter(|&vertex| !spot.holds(vertex));
            return free.for_each(|vertex| (floors[vertex as usize], guesses[vertex as usize]) = (1.0, 1.0));
        }
        let mut later = smallvec::SmallVec::<[((Round, Reserve), Layer); 4]>::new();
        let mut tallies = vec![(0_u32, 1.0_f64); if against == Against::Random { self.vertices } else { 0 }];
        game.for_each_route(spot, against, game.board().vertices(), |from, seen, to| {
            let moment = seen.advance(spot.round, spot.reserve);
            let place = later.iter().position(|(other, _)| *other == moment).unwrap_or_else(|| {
                let blunder = if game.schedule().shows(moment.0) { 0.0 } else { BLUNDER };
                later.push((
                    moment,
                    best_turns(&self.layers[&moment], &self.next[team], self.vertices, blunder),
                ));
                later.len() - 1
            });
            let (from, floor, guess) =
                (from as usize, later[place].1.floors[to as usize], later[place].1.guesses[to as usize]);
            (floors[from], guesses[from]) = match against {
                Against::Best => (floors[from].max(floor), guesses[from].max(guess)),
                Against::Random => {
                    tallies[from] = (tallies[from].0 + 1, tallies[from].1.min(floor));
                    (floors[from] + floor, guesses[from] + guess)
                }
            };
        });
        for (vertex, (count, least)) in tallies.into_iter().enumerate().filter(|(_, tally)| tally.0 > 0) {
            floors[vertex] =
                (floors[vertex] / f64::from(count) * (1.0 - rounding(count as usize))).max(least);
            guesses[vertex] /= count as f32;
        }
    }
}

/// A round, the hider's reserve after it, and the turns that the seekers have then made.
type Moment = (Round, Reserve, usize);

/// Every moment of the game in the order of the rounds, unless they are too many.
fn moments(game: &Game, against: Against) -> Option<Vec<Moment>> {
    let (full, mut moments) = (game.before_the_start().reserve, Vec::new());
    let spends = if against == Against::Best { full } else { Reserve::default() };
    for round in 0..=game.last_round()? {
        for doubled in 0..=spends.doubles.min(round / 2) {
            let reserve = |spent| Reserve { black: full.black - spent, doubles: full.doubles - doubled };
            let reserves = (0..=spends.black.min(round)).map(reserve);
            let reached = reserves.filter(|&reserve| round <= game.last_round_with(reserve));
            moments.extend(reached.map(|reserve| (round, reserve, (round - doubled) as usize)));
        }
        if moments.len() > 1 << 14 {
            return None;
        }
    }
    Some(moments)
}

/// The values with the seekers to move, if they can become the teams `next` of `layer`.
#[multiversion(targets("x86_64+avx2"))]
fn best_turns(layer: &Layer, next: &[u32], vertices: usize, blunder: f32) -> Layer {
    let (mut floors, mut least, mut sums) = (vec![1.0; vertices], vec![1.0; vertices], vec![0.0; vertices]);
    for first in next.iter().map(|&team| team as usize * vertices) {
        for (least, &floor) in floors.iter_mut().zip(&layer.floors[first..]) {
            *least = if floor < *least { floor } else { *least };
        }
        for ((least, sum), &guess) in least.iter_mut().zip(&mut sums).zip(&layer.guesses[first..]) {
            *least = if guess < *least { guess } else { *least };
            *sum += guess;
        }
    }
    let guess = |(least, sum): (f32, f32)| (1.0 - blunder) * least + blunder * sum / next.len() as f32;
    Layer { floors, guesses: least.into_iter().zip(sums).map(guess).collect() }
}
