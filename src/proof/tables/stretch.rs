//! Takes a *stretch* of hidden rounds back, for every placing of the seekers.
//!
//! It plays the game of beliefs from each vertex, on [charts](super::charts). A seeker changes the belief
//! only on a vertex of it, or by blocking a move. So a chart is first worked out as if none of its seekers
//! did, which can only help the hider. Then, for each such vertex, one seeker is *pinned* there, and the
//! chart of the others replaces that part. Pinned seekers are followed one step at a time.

use std::collections::BTreeMap;
use std::rc::Rc;

use ahash::AHashMap;
use smallvec::{SmallVec, smallvec};

use super::charts::{Charts, layer_of};
use super::placings::{Layer, Placing, Placings, advance};
use super::steps::step_back;
use crate::game::{Round, Ticket};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::images::{Images, contains, insert, intersect, members, remove, unite, unrolled};

type Belief = SmallVec<[u64; 4]>;
type List = SmallVec<[u32; 32]>;

/// With every seeker pinned, it is one word: 1 if he is safe, and else 0.
type Chart = Rc<Vec<u64>>;

/// A question about a placing of the pinned seekers.
type Test<'t, Asker> = &'t mut dyn FnMut(&mut Asker, &[u32]) -> Result<bool, Stop>;

pub(super) struct Stretches {
    /// The hider's ordinary moves, for each ticket that the seekers can tell from the others.
    rides: Vec<Images>,
    /// His moves on a black ticket, if he has one.
    black: Vec<Images>,
    /// From each place, to those from which a seeker can step there.
    comes_from: Images,
    everywhere: Vec<u64>,
    /// `joined[m][p][r]`: the rank of the placing of m seekers with rank r, with one more seeker on p.
    joined: Vec<Vec<Vec<usize>>>,
}

impl Stretches {
    pub fn new(placings: &Placings, budget: &Budget) -> Result<Self, Stop> {
        let (game, words, mut tickets) = (placings.game, placings.steps.words, BTreeMap::<_, Vec<_>>::new());
        let (mut everywhere, mut steps, others) = (vec![0; words], Vec::new(), game.seeker_count() - 1);
        for from in game.board().vertices() {
            let has_black = game.rules().black_tickets > 0;
            game.hider_rides(from, has_black, |ticket, to| {
                tickets.entry(ticket).or_default().push((from, to))
            });
            steps.extend(placings.steps.reach[from as usize].iter().map(|&to| (to, from)));
            insert(&mut everywhere, from);
        }
        budget.reserve(16 * (others * placings.count(others)) as u64)?;
        let with_one_on = |seekers: usize, extra: u32| {
            let mut placing = Placing::from_elem(0, seekers);
            let rank =
                |_| (placings.steps.rank(&mut [&placing[..], &[extra]].concat()), advance(&mut placing)).0;
            budget.check().map(|()| (0..placings.count(seekers)).map(rank).collect())
        };
        let joined = |seekers| game.board().vertices().map(|extra| with_one_on(seekers, extra)).collect();
        let images = |pairs| Images::new(words, pairs, budget);
        Ok(Self {
            black: tickets.remove(&Ticket::Black).into_iter().map(images).collect::<Result<_, _>>()?,
            rides: tickets.into_values().map(images).collect::<Result<_, _>>()?,
            comes_from: Images::new(words, steps, budget)?,
            everywhere,
            joined: (0..others).map(joined).collect::<Result<_, _>>()?,
        })
    }

    /// The vertices from which the hider, to move, is sure that his belief meets `after` at the end of some
    /// rounds, in each of which he shows a `black` ticket or an ordinary one.
    pub fn take_back(
        &self,
        placings: &Placings,
        after: &[u64],
        black: &[bool],
        budget: &Budget,
    ) -> Result<Layer, Stop> {
        let rides =
            Vec::from_iter(black.iter().map(|&black| if black { &self.black[..] } else { &self.rides }));
        let rounds = rides.len() as Round;
        let (orbits, mut reached) = (&placings.orbits, vec![0; placings.steps.words]);
        orbits.anchors().for_each(|anchor| insert(&mut reached, orbits.order[anchor as usize]));
        // A shorter stretch begins with a later round, so any round's moves may come first.
        let any_ride = || self.rides.iter().chain(self.black.iter().filter(|_| black.contains(&true)));
        for rides in (0..rounds).flat_map(|_| any_ride()) {
            let mut moved = reached.clone();
            rides.apply(&mut moved);
            unite(&mut reached, &moved);
        }
        let reached = Vec::from_iter(members(&reached));
        let mut safe = vec![Charts::new(placings, after, &reached, budget)?];
        // A belief is safe if one of its vertices alone is, so the shorter stretches save a long one much work.
        let mut left = if rounds > 2 { 1 } else { rounds };
        loop {
            let mut charts = vec![Vec::new(); orbits.order.len()];
            let anchors =
                charts.iter_mut().enumerate().filter(|&(place, _)| orbits.anchor[place] as usize == place);
            budget.try_for_each(anchors, |(place, chart)| {
                let (known, scratch) =
                    (AHashMap::new(), placings.steps.scratch(placings.game.seeker_count() - 1));
                let mut play =
                    Play { placings, stretches: self, rides: &rides, safe: &safe, known, scratch, budget };
                let mut belief: Belief = smallvec![0; placings.steps.words];
                insert(&mut belief, orbits.order[place]);
                play.hider_moves(left, &belief, &[]).map(|found| chart.clone_from(&found))
            })?;
            let layer = layer_of(placings, &charts, budget)?;
            if left == rounds {
                return Ok(layer);
            }
            safe.push(Charts::new(placings, &layer, &reached, budget)?);
            left += 1;
        }
    }
}

/// The game from one vertex.
struct Play<'a> {
    placings: &'a Placings<'a>,
    stretches: &'a Stretches,
    /// What he chooses from, round by round.
    rides: &'a [&'a [Images]],
    /// The vertices that are safe alone with no round left, and perhaps with one, two and so on.
    safe: &'a [Charts],
    /// By the rounds left, the belief, and the number and rank of the pinned seekers.
    known: AHashMap<(Round, Belief, usize, usize), Chart>,
    scratch: Vec<Vec<u64>>,
    budget: &'a Budget,
}

impl Play<'_> {
    fn less(&self, mut belief: Belief, pinned: &[u32]) -> Belief {
        pinned.iter().for_each(|&place| remove(&mut belief, self.placings.orbits.order[place as usize]));
        belief
    }

    /// The words in a chart of so many seekers.
    fn size(&self, seekers: usize) -> usize {
        seekers.checked_sub(1).map_or(1, |others| self.placings.steps.words * self.placings.count(others))
    }

    /// The placings of the seekers that are not `pinned` against which he, to move, lasts `left` rounds, at
    /// least one, and is then safe.
    fn hider_moves(&mut self, left: Round, belief: &Belief, pinned: &[u32]) -> Result<Chart, Stop> {
        let (placings, belief, mut pinned) =
            (self.placings, self.less(belief.clone(), pinned), Placing::from_slice(pinned));
        let key = (left, belief.clone(), pinned.len(), placings.steps.rank(&mut pinned));
        if let Some(chart) = self.known.get(&key) {
            return Ok(chart.clone());
        }
        let free = placings.game.seeker_count() - pinned.len();
        if free > 1 { self.budget.check() } else { self.budget.poll(16 * self.known.len()) }?;
        self.budget.reserve(24 * self.size(free) as u64)?;
        let (mut chart, mut matters) = (vec![0; self.size(free)], belief.clone());
        for rides in self.rides[self.rides.len() - left as usize] {
            let mut moved = belief.clone();
            rides.apply(&mut moved);
            if placings.game.rules().seekers_block {
                moved = self.less(moved, &pinned);
                unite(&mut matters, &moved);
            }
            if moved.iter().any(|&word| word != 0) {
                let part = stacker::maybe_grow(128 << 10, 8 << 20, || match free {
                    0 => self.dodges(left, &moved, &pinned).map(|safe| vec![u64::from(safe)]),
                    _ => self.seekers_move(left, &moved, &pinned),
                });
                unite(&mut chart, &part?);
            }
        }
        let places = members(&matters).map(|vertex| placings.orbits.place[vertex as usize]);
        match free {
            0 => {}
            1 => {
                let doubtful: List = places.filter(|&place| contains(&chart, place)).collect();
                self.lost(
                    left,
                    (&belief, &List::from_iter(members(&belief))),
                    &pinned,
                    &doubtful,
                    &mut |place| (remove(&mut chart, place), true).1,
                )?;
            }
            _ => {
                for place in places {
                    let part = self.hider_moves(left, &belief, &[&pinned[..], &[place]].concat())?;
                    self.replace(&mut chart, free, place, &part);
                }
            }
        }
        Ok(self.known.entry(key).or_insert(chart.into()).clone())
    }

    /// Replaces the part of a chart of `free` seekers in which one is on `place`. It only ever loses bits.
    fn replace(&self, chart: &mut [u64], free: usize, place: u32, part: &[u64]) {
        let (joined, words) = (&self.stretches.joined[free - 2], self.placings.steps.words);
        for (rank, (&row, part)) in joined[place as usize].iter().zip(part.chunks(words)).enumerate() {
            for (word, part) in part.iter().enumerate() {
                let lost = chart[row * words + word] & !part;
                chart[row * words + word] &= part;
                for other in members(&[lost]) {
                    remove(&mut chart[joined[64 * word + other as usize][rank] * words..], place);
                }
            }
        }
    }

    /// Tells `visit`, for as long as it is true, each of `places` on which the last seeker beats him. The
    /// belief comes with the list of its vertices.
    fn lost(
        &mut self,
        left: Round,
        (belief, vertices): (&Belief, &[Vertex]),
        pinned: &[u32],
        places: &[u32],
        visit: &mut dyn FnMut(u32) -> bool,
    ) -> Result<bool, Stop> {
        let mut team = Placing::from_slice(pinned);
        let rank = self.placings.steps.rank(&mut team);
        let alone = self.safe.get(left as usize).map(|safe| (safe, safe.rows(rank)));
        let is_sure = |place| {
            alone.is_some_and(|(safe, rows)| {
                vertices.iter().any(|&vertex| contains(&rows[safe.start(vertex)..], place))
            })
        };
        team.push(0);
        for &place in places.iter().filter(|&&place| !is_sure(place)) {
            team[pinned.len()] = place;
            if (left == 0 || self.hider_moves(left, belief, &team)?[0] == 0) && !visit(place) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `holds` is true of every placing that `pinned` can step to, after the seekers in `moved`.
    fn all_next(&mut self, pinned: &[u32], moved: &mut Placing, holds: Test<Self>) -> Result<bool, Stop> {
        let Some((&from, rest)) = pinned.split_first() else { return holds(self, moved) };
        if rest.len() > 2 {
            self.budget.check()?;
        }
        for &to in &self.placings.steps.reach[from as usize] {
            moved.push(to);
            if !self.all_next(rest, moved, holds)? {
                return Ok(false);
            }
            moved.pop();
        }
        Ok(true)
    }

    /// Whether he is safe when he has just moved into `belief`, and every seeker is pinned.
    fn dodges(&mut self, left: Round, belief: &Belief, pinned: &[u32]) -> Result<bool, Stop> {
        let (steps, vertices) =
            (&self.placings.steps.reach[pinned[0] as usize], List::from_iter(members(belief)));
        self.all_next(&pinned[1..], &mut Placing::new(), &mut |play, next| {
            play.lost(left - 1, (belief, &vertices), next, steps, &mut |_| false)
        })
    }

    /// The chart when he has just moved into `belief`, and some seekers are not pinned.
    fn seekers_move(&mut self, left: Round, belief: &Belief, pinned: &[u32]) -> Result<Vec<u64>, Stop> {
        let (placings, Stretches { comes_from, everywhere, joined, .. }) = (self.placings, self.stretches);
        let (free, words) = (placings.game.seeker_count() - pinned.len(), placings.steps.words);
        let mut common = vec![u64::MAX; self.size(free)];
        let starts = Vec::from_iter(members(belief).map(|vertex| self.safe[0].start(vertex)));
        self.all_next(pinned, &mut Placing::new(), &mut |play, next| {
            if left > 1 {
                intersect(&mut common, &play.hider_moves(left - 1, belief, next)?);
                return Ok(true);
            }
            unrolled!(words, {
                for (rank, common) in common.chunks_exact_mut(words).enumerate() {
                    let rank = next
                        .iter()
                        .zip(&joined[free - 1..])
                        .fold(rank, |rank, (&to, joined)| joined[to as usize][rank]);
                    let (rows, mut union) = (play.safe[0].rows(rank), [0; 16]);
                    starts.iter().for_each(|&start| unite(&mut union[..words], &rows[start..][..words]));
                    intersect(common, &union[..words]);
                }
            });
            Ok(true)
        })?;
        let mut chart = vec![0; common.len()];
        step_back(
            &placings.steps,
            &common,
            0..placings.steps.reach.len(),
            &mut self.scratch[..free - 1],
            &mut chart,
        );
        // The last seeker wins from wherever it can step to a place on which it wins.
        let flip = |chart: &mut [u64]| {
            chart
                .chunks_exact_mut(words)
                .for_each(|row| row.iter_mut().zip(everywhere).for_each(|(ours, all)| *ours ^= all));
        };
        flip(&mut chart);
        comes_from.apply(&mut chart);
        flip(&mut chart);
        Ok(chart)
    }
}
