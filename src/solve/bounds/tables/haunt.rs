//! The all-show table of a *haunt*: a few vertices to which the hider keeps.
//!
//! With t rounds left, a seeker who is more than t steps from the haunt can neither block him nor catch him
//! there. All such seekers share one place, which they never leave, so a layer has cells only for the places
//! that are near, and that a seeker can have reached by then. He is given fewer moves than in the all-show
//! table, and the seekers every step that matters, so it is a bound under the same rules.
//!
//! A large team cannot crowd every haunt at once, so a table may be for only a few seekers, its *crowd*.

use std::collections::VecDeque;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::folding::placings_on;
use super::layer::Layer;
use super::placings::Placing;
use super::steps::{Steps, step_all};
use super::tiles::{Rule, Tiles};
use super::words::{cut_at, first_bits};
use crate::game::{FOREVER, Game, Round, Start};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};

/// What all haunts of a game have in common.
pub(crate) struct Surroundings {
    game: Game,
    reach: Vec<Vec<Vertex>>,
    reached_from: Vec<Vec<Vertex>>,
    /// The hider's ordinary moves.
    pub targets: Vec<Vec<Vertex>>,
    /// For each vertex: the steps in which a seeker gets there from a start, and from each other vertex.
    pub from_a_start: Vec<Round>,
    to_vertex: Vec<OnceLock<Vec<Round>>>,
}

fn distances(steps: &[Vec<Vertex>], sources: impl IntoIterator<Item = Vertex>) -> Vec<Round> {
    let mut distance = vec![FOREVER; steps.len()];
    let mut queue: VecDeque<_> = sources.into_iter().map(|source| (source, 0)).collect();
    while let Some((vertex, far)) = queue.pop_front() {
        if distance[vertex as usize] == FOREVER {
            distance[vertex as usize] = far;
            queue.extend(steps[vertex as usize].iter().map(|&next| (next, far + 1)));
        }
    }
    distance
}

impl Surroundings {
    pub fn new(game: &Game) -> Self {
        let reach = Vec::from_iter(game.board().vertices().map(|from| game.seeker_reach(from)));
        let [mut reached_from, mut targets] = [(); 2].map(|()| vec![Vec::new(); reach.len()]);
        for from in game.board().vertices() {
            reach[from as usize].iter().for_each(|&to| reached_from[to as usize].push(from));
            game.hider_rides(from, false, |_, to| targets[from as usize].push(to));
        }
        let starts: &[_] = match game.start() {
            Start::Fixed(team) => team,
            Start::Chosen { places, .. } => places,
        };
        let (from_a_start, to_vertex) =
            (distances(&reach, starts.iter().map(|seeker| seeker.at())), vec![OnceLock::new(); reach.len()]);
        Self { game: game.clone(), reach, reached_from, targets, from_a_start, to_vertex }
    }

    /// The steps in which a seeker gets to `vertex` from each other.
    pub fn distances_to(&self, vertex: Vertex) -> &[Round] {
        self.to_vertex[vertex as usize].get_or_init(|| distances(&self.reached_from, [vertex]))
    }

    /// The vertices on which a seeker can be, and matters, with `left` of `rounds` to go. `distance` is to the haunt.
    fn near(&self, distance: &[Round], left: Round, rounds: Round) -> impl Iterator<Item = Vertex> {
        let is_near = move |&at: &Vertex| {
            distance[at as usize] <= left && self.from_a_start[at as usize] <= rounds - left
        };
        self.game.board().vertices().filter(is_near)
    }

    /// The places in each layer of a haunt's table.
    fn places(&self, distance: &[Round], rounds: Round) -> Vec<usize> {
        (0..=rounds).map(|left| 1 + self.near(distance, left, rounds).count()).collect()
    }

    /// The cells in all layers of a haunt's table for the whole team.
    pub fn cells(&self, distance: &[Round], rounds: Round) -> f64 {
        cells_for(&self.places(distance, rounds), self.game.seeker_count())
    }
}

fn cells_for(places: &[usize], crowd: usize) -> f64 {
    places.iter().map(|&places| placings_on(places, crowd)).sum()
}

pub(crate) struct Haunt {
    pub vertices: Vec<Vertex>,
    /// The most seekers who may start near it.
    pub crowd: usize,
    /// The starts from which a seeker matters.
    pub near: Vec<Vertex>,
    /// By vertex. The far seekers have place 0.
    place: Vec<usize>,
    /// How many places each layer has.
    places: Vec<usize>,
    below: Vec<Vec<usize>>,
    /// For each placing of the seekers at the start, whether he has a start from which he survives.
    saved: Vec<bool>,
}

fn work(cells: f64, seekers: usize) -> Work {
    // Near places are mostly neighbours, so the tables of a half-moved team are not much smaller than a layer.
    (cells * f64::from(2 << seekers)).min(1e15) as Work
}

impl Haunt {
    /// The work of its table for another crowd.
    pub fn work_for(&self, crowd: usize) -> Work {
        work(cells_for(&self.places, crowd), crowd)
    }

    /// The table for the first `rounds` of the game, at least one, in which he keeps to 1 to 64 `vertices`,
    /// for a crowd of so many `seekers`, at least one.
    pub fn new(
        around: &Surroundings,
        vertices: Vec<Vertex>,
        seekers: usize,
        rounds: Round,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (game, distance) = (&around.game, distances(&around.reached_from, vertices.iter().copied()));
        let places = around.places(&distance, rounds);
        let cells = cells_for(&places, seekers);
        budget.reserve_for_a_table((16.0 * cells) as u64)?;
        let budget = &budget.with_threads((cells / 5e4) as usize);
        budget.count(work(cells, seekers) / budget.threads() as Work + 100 * distance.len() as Work);
        let bit = |vertex: &Vertex| vertices.iter().position(|own| own == vertex);
        let targets_of = |&from: &Vertex| around.targets[from as usize].iter().filter_map(bit).collect();
        let targets = Vec::from_iter(vertices.iter().map(targets_of));
        let mut haunt = Self {
            vertices: vertices.clone(),
            crowd: seekers,
            places,
            near: Vec::new(),
            place: Vec::new(),
            below: Vec::new(),
            saved: Vec::new(),
        };
        let mut layer = Layer::default();
        for left in 0..=rounds {
            haunt.near = around.near(&distance, left, rounds).collect();
            haunt.near.sort_by_key(|&at| distance[at as usize]);
            let place = |&to: &Vertex| haunt.place.get(to as usize).copied().unwrap_or(0);
            let steps =
                haunt.near.iter().map(|&from| around.reach[from as usize].iter().map(place).collect());
            let steps = Steps::new(std::iter::once(vec![0]).chain(steps).collect(), seekers, 1);
            let all = first_bits(vertices.len());
            let free = haunt.near.iter().map(|at| all & !bit(at).map_or(0, |bit| 1 << bit));
            let free = Vec::from_iter(std::iter::once(all).chain(free));
            let round = ShownRound {
                steps: &steps,
                free: &free,
                targets: &targets,
                blocks: game.rules().seekers_block,
            };
            layer = round.take_back((left > 0).then_some(&layer), budget)?;
            haunt.place = vec![0; distance.len()];
            haunt.near.iter().zip(1..).for_each(|(&at, place)| haunt.place[at as usize] = place);
            haunt.below = steps.below;
        }
        let starts = game.hider_start().iter().filter_map(bit).fold(0_u64, |starts, bit| starts | 1 << bit);
        Ok(Self { saved: layer.iter().map(|safe| safe & starts != 0).collect(), ..haunt })
    }

    /// How many seekers of `team` start near it.
    pub fn crowd_of(&self, team: &[Vertex]) -> usize {
        team.iter().filter(|&&at| self.place[at as usize] > 0).count()
    }

    /// Whether it shows that he survives if some seekers start on `team`, and any others far away.
    pub fn saves(&self, team: &[Vertex]) -> bool {
        if self.crowd_of(team) > self.crowd {
            return false;
        }
        let mut places: Placing = team.iter().map(|&at| self.place[at as usize]).collect();
        places.sort_unstable();
        self.saved[places
            .iter()
            .rev()
            .zip(self.below[1..].iter().rev())
            .map(|(&place, below)| below[place])
            .sum::<usize>()]
    }
}

struct ShownRound<'a> {
    steps: &'a Steps,
    /// For each place, the haunt less a seeker there.
    free: &'a [u64],
    targets: &'a [Vec<usize>],
    blocks: bool,
}

impl ShownRound<'_> {
    /// The layer before `after`; with none, that of the vertices on which no seeker stands.
    fn take_back(&self, after: Option<&[u64]>, budget: &Budget) -> Result<Layer, Stop> {
        let (seekers, places) = (self.steps.below.len() - 1, self.free.len());
        let ends = &self.steps.below[seekers][1..=places];
        let mut layer = Layer::zeroed(ends[places - 1]);
        let blocks = Mutex::new(Vec::from_iter(cut_at(&mut layer, ends.iter().copied(), 1).enumerate()));
        let endings = budget.fan_out(|_, budget| {
            let (mut scratch, mut tiles) = (self.steps.scratch(seekers), Tiles::new(self.targets.len()));
            std::iter::from_fn(|| blocks.lock().pop()).try_for_each(|(top, block)| {
                if let Some(after) = after {
                    step_all(self.steps, after, top..top + 1, &mut scratch, block);
                    if self.blocks {
                        self.keep_free(block, seekers - 1, self.free[top]);
                    }
                    tiles.rewrite(block, Rule::Any(self.targets));
                } else {
                    block.fill(u64::MAX);
                }
                self.keep_free(block, seekers - 1, self.free[top]);
                budget.check()
            })
        });
        drop(blocks);
        endings.into_iter().collect::<Result<(), Stop>>().map(|()| layer)
    }

    /// Keeps, in the first `cells` of a table of so many seekers, the part of `free` on which none of them stands.
    fn keep_free(&self, cells: &mut [u64], seekers: usize, free: u64) {
        match seekers {
            0 => cells[0] &= free,
            1 => cells.iter_mut().zip(self.free).for_each(|(cell, own)| *cell &= free & own),
            _ => {
                let blocks = cut_at(cells, self.steps.below[seekers][1..].iter().copied(), 1);
                blocks.zip(self.free).for_each(|(block, own)| self.keep_free(block, seekers - 1, free & own));
            }
        }
    }
}
