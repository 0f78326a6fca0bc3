//! One run through the rounds, with a fixed number of leaders.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;

use super::leaders::{Bar, Leader, Leaders, PACK, rank};
use super::turns::{self, Mover, Rows, Sink};
use crate::game::{Seeker, Start};
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::bounds::{Group, Listing, Sealing, cut};
use crate::solve::hashing::HASHER;
use crate::solve::moves::Moves;
use crate::subset::Set;

pub(super) struct Run<S: Set> {
    pub width: usize,
    pub rows: Rows<S>,
    leaders: Leaders<S>,
    /// The bar of each round that is played, from round 0.
    pub bars: Vec<u32>,
    /// Whether the width has raised a bar.
    pub was_cut: bool,
}

/// What a round starts from.
pub(super) struct Field<'a, S> {
    /// The new leaders of the round before. Round 0 has none.
    pub leaders: &'a [Leader<S>],
    /// The pack, if it is followed: every position that has sealed fewer vertices than this.
    pub pack: Option<(&'a Sealing<S>, u32)>,
    pub group: &'a Group,
}

pub(super) enum Ending<S> {
    /// The new leaders, best first, and then some that the bar has passed.
    Leaders(Vec<Leader<S>>),
    /// One of the field's leaders, or the pack, can seal the whole board.
    Swept { parent: u32 },
}

/// The turn in which the seekers start: what is clear of the hider before it, and where they may go.
pub(super) fn start<S: Set>(moves: &Moves<S>) -> (S, Vec<Mover<S>>) {
    let (game, set) = (&moves.game, |team: &[Seeker]| S::of(moves.vertices, team.iter().map(|one| one.at())));
    let mover = |team: &[Seeker]| Mover::new(moves.empty(), set(team));
    let movers = match game.start() {
        Start::Fixed(team) => team.chunks(1).map(mover).collect(),
        Start::Chosen { count, places, .. } => vec![mover(places); *count],
    };
    (moves.all.clone().minus(&S::of(moves.vertices, game.hider_start().iter().copied())), movers)
}

/// The turn that follows `leader`, in the same form.
pub(super) fn turn_after<S: Set>(moves: &Moves<S>, leader: &Leader<S>) -> (S, Vec<Mover<S>>) {
    (leader.sealed.clone(), leader.places.iter().map(|places| Mover::on(moves, places)).collect())
}

impl<S: Set> Run<S> {
    pub fn new(moves: &Moves<S>, width: usize) -> Self {
        Self { width, rows: Rows::new(moves), leaders: Leaders::new(), bars: Vec::new(), was_cut: false }
    }

    /// Plays the next round, with a bar of at least `least`. It cannot be put down.
    pub fn play(
        &mut self,
        moves: &Moves<S>,
        field: &Field<S>,
        least: u32,
        budget: &Budget,
    ) -> Result<Ending<S>, Stop> {
        let (bar, swept, next) =
            (Bar::new(least, moves.vertices, self.width), OnceLock::new(), AtomicUsize::new(0));
        let workers = if field.leaders.len() < 8 { budget.with_threads(1) } else { budget.clone() };
        let endings = workers.fan_out(|worker, budget| {
            let mut finder = Finder {
                moves,
                group: field.group,
                leaders: &self.leaders,
                bar: &bar,
                swept: &swept,
                meter: Meter::new(budget),
                unbooked: 0,
                parent: PACK,
                most_sources: 0,
                standard: HashMap::with_hasher(HASHER),
                places: Vec::new(),
            };
            if worker == 0 && self.bars.is_empty() {
                let (clear, movers) = start(moves);
                turns::visit(moves, &self.rows, &clear, movers, &mut finder)?;
            } else if let Some((sealing, bar)) = field.pack.filter(|_| worker == 0) {
                finder.most_sources = bar - 1 + cut(moves);
                sealing.list(moves, finder.most_sources, &mut finder)?;
            }
            loop {
                let parent = next.fetch_add(1, Relaxed);
                let Some(leader) = field.leaders.get(parent) else { return Ok(()) };
                let (clear, movers) = turn_after(moves, leader);
                finder.parent = parent as u32;
                turns::visit(moves, &self.rows, &clear, movers, &mut finder)?;
            }
        });
        endings.into_iter().collect::<Result<(), Stop>>()?;
        if let Some(&parent) = swept.get() {
            return Ok(Ending::Swept { parent });
        }
        self.was_cut |= bar.least() > least;
        self.bars.push(bar.least());
        let leaders = self.leaders.end_round(bar.least());
        budget.count(5_000 + 200 * leaders.len() as Work);
        Ok(Ending::Leaders(leaders))
    }
}

/// One thread of a round.
struct Finder<'a, S: Set> {
    moves: &'a Moves<S>,
    group: &'a Group,
    leaders: &'a Leaders<S>,
    bar: &'a Bar,
    swept: &'a OnceLock<u32>,
    meter: Meter<'a>,
    /// The work that the bar has not heard of.
    unbooked: usize,
    parent: u32,
    /// The most vertices that the pack can have clear of the hider after this turn.
    most_sources: u32,
    /// For each sealed set, the element of the group that gives its standard form.
    standard: HashMap<S, usize, ahash::RandomState>,
    /// The places of the seekers in the position at hand.
    places: Vec<S>,
}

impl<S: Set> Finder<'_, S> {
    fn add(&mut self, mut sealed: S) {
        if sealed.len() < self.bar.least() {
            return;
        } else if sealed == self.moves.all {
            self.swept.get_or_init(|| self.parent);
            return self.bar.close();
        }
        if self.moves.game.has_hunters() {
            self.places.fill(self.moves.all.clone());
        }
        if self.group.len() > 1 {
            let element = *self.standard.entry(sealed.clone()).or_insert_with(|| {
                self.unbooked += 4 * self.group.len();
                self.group.standardising(&sealed)
            });
            for set in self.places.iter_mut().chain([&mut sealed]) {
                self.unbooked += 2 * set.len() as usize;
                *set = self.group.image(element, set);
            }
        }
        self.places.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)));
        self.unbooked += self.leaders.add(sealed, &self.places, self.parent, self.bar);
    }
}

impl<S: Set> Sink<S> for Finder<'_, S> {
    fn spend(&mut self, work: usize) -> Result<u32, Stop> {
        self.unbooked += work;
        if self.unbooked > 50_000 {
            self.bar.book(self.unbooked);
            self.meter.overdraw(std::mem::take(&mut self.unbooked))?;
        }
        Ok(self.bar.least())
    }

    fn visit(&mut self, sealed: S, movers: &[Mover<S>]) {
        self.places.clear();
        self.places.extend(movers.iter().map(|mover| mover.ends.clone()));
        self.add(sealed);
    }
}

impl<S: Set> Listing<S> for Finder<'_, S> {
    fn least(&mut self) -> Result<u32, Stop> {
        self.spend(10 + self.moves.vertices / 8)
    }

    /// Each seeker that ends outside the sources is one vertex fewer to clear them with.
    fn visit(&mut self, sealed: S, sources: S) {
        let (spare, all) = (self.most_sources - sources.len(), &self.moves.all);
        let places = |seeker| if seeker < spare { all.clone() } else { sources.clone() };
        self.places.clear();
        self.places.extend((0..self.moves.game.seeker_count() as u32).map(places));
        self.add(sealed);
    }
}

impl<S: Set> Drop for Finder<'_, S> {
    fn drop(&mut self) {
        self.meter.count(self.unbooked);
    }
}
