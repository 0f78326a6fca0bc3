//! Plays a stretch of hidden rounds from one vertex, against every placing of the seekers at once.
//!
//! A seeker changes the belief only by standing in it, or in its way. So the seekers are taken to be
//! *free* at first: they change nothing, the belief is the same for all their placings, and one
//! [chart](super::planes) holds the answers for all. That errs only where a free seeker stands on one of
//! the few vertices that matter, and only in the hider's favour. For each of those vertices a seeker is
//! then *pinned* there, the same question is asked with one free seeker less, and its answer is written
//! in. A pinned seeker is followed step by step to the end of the stretch.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::layer::Layer;
use super::placings::{Placing, Placings, advance};
use super::planes::{Planes, uncovered, unite, unite_rows};
use super::steps::step_all;
use super::stretch::Span;
use super::tiles::{Rule, Tiles};
use super::words::{bits_of, clear, full, has, insert};
use crate::game::Round;
use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop};
use crate::solve::moves::{Channel, Moves};
use crate::subset::Set;

/// What the charts of a game have in common.
pub(super) struct Charts {
    /// `joined[m][p][r]`: the rank of the placing of m seekers with rank r, with one more on p.
    joined: Vec<Vec<Vec<u32>>>,
    /// For each place, a row of the places that a seeker can step to from it, and one of those that it can come from.
    steps: Vec<u64>,
    stepping_to: Vec<u64>,
    everywhere: Vec<u64>,
}

impl Charts {
    pub fn new(placings: &Placings, budget: &Budget) -> Result<Self, Stop> {
        let (places, others) = (placings.places(), placings.seekers - 1);
        u32::try_from(placings.count(others)).map_err(|_| Stop::Memory)?;
        budget.reserve_for_a_table(8 * (others * placings.count(others)) as u64)?;
        let with_one_on = |seekers: usize, place| {
            let mut placing = Placing::from_elem(0, seekers);
            placing.push(place);
            let rank = |_| (placings.rank(&placing) as u32, advance(&mut placing[..seekers])).0;
            budget.check().map(|()| (0..placings.count(seekers)).map(rank).collect())
        };
        let joined =
            (0..others).map(|seekers| (0..places).map(|place| with_one_on(seekers, place)).collect());
        let [mut steps, mut stepping_to] = [(); 2].map(|()| vec![0; places * placings.width]);
        for from in 0..places {
            for &to in &placings.steps.of[from] {
                insert(&mut steps[from * placings.width..], to);
                insert(&mut stepping_to[to * placings.width..], from);
            }
        }
        Ok(Self { joined: joined.collect::<Result<_, _>>()?, steps, stepping_to, everywhere: full(places) })
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Question<S> {
    /// The turns that are left, the hider's and the seekers' counted apart.
    turns: Round,
    /// The number of pinned seekers, and their rank.
    pinned: (u32, usize),
    belief: S,
}

/// What is known about one origin, which is the place of a search that is put down.
pub(super) struct Answers<S> {
    /// Where each chart begins in `words`; with no free seeker, whether he is safe.
    known: HashMap<Question<S>, usize, ahash::RandomState>,
    words: Vec<u64>,
    /// Working memory.
    before_the_steps: Vec<u64>,
    rows: [Vec<u32>; 2],
    scratch: Vec<Layer>,
    tiles: Tiles,
}

impl<S> Answers<S> {
    pub fn new(placings: &Placings) -> Self {
        let (known, words, before_the_steps, rows) = Default::default();
        let (scratch, tiles) = (placings.steps.scratch(placings.seekers - 1), Tiles::new(placings.places()));
        Self { known, words, before_the_steps, rows, scratch, tiles }
    }

    pub fn forget(&mut self) {
        self.known.clear();
        self.words.clear();
    }
}

pub(super) struct Hidden<'a, S> {
    pub placings: &'a Placings,
    pub charts: &'a Charts,
    pub moves: &'a Moves<S>,
    pub span: Span,
    /// The vertices that are safe at the end of the stretch. There may be more: those that are safe
    /// even if he is seen on them one round before it, two rounds, and so on.
    pub safe: &'a [Planes],
    pub answers: &'a mut Answers<S>,
    pub meter: Meter<'a>,
}

/// The work of looking a question up, or of putting its answer away.
const QUESTION_WORK: usize = 30;

impl<'a, S: Set> Hidden<'a, S> {
    /// The plane of the placings against which he lasts `rounds` from `origin`, and ends safely.
    pub fn plane(&mut self, origin: Vertex, rounds: Round) -> Result<&[u64], Stop> {
        let chart = self.hider_moves(rounds, &self.moves.only(origin), &[])?;
        Ok(&self.answers.words[chart])
    }

    fn question(&self, turns: Round, belief: &S, pinned: &[usize]) -> Question<S> {
        Question { turns, pinned: (pinned.len() as u32, self.placings.rank(pinned)), belief: belief.clone() }
    }

    /// The words in a chart of the seekers that are not `pinned`.
    fn size(&self, pinned: &[usize]) -> usize {
        self.placings.count(self.placings.seekers - pinned.len() - 1) * self.placings.width
    }

    /// The chart that answers a question, which `work_out` makes unless it is known.
    fn recall(
        &mut self,
        (turns, belief, pinned): (Round, &S, &[usize]),
        work_out: impl FnOnce(&mut Self) -> Result<Range<usize>, Stop>,
    ) -> Result<Range<usize>, Stop> {
        let question = self.question(turns, belief, pinned);
        self.meter.count(QUESTION_WORK);
        if let Some(&start) = self.answers.known.get(&question) {
            return Ok(start..start + self.size(pinned));
        }
        let chart = stacker::maybe_grow(128 << 10, 8 << 20, || work_out(self))?;
        self.answers.known.insert(question, chart.start);
        self.meter.spend(QUESTION_WORK)?;
        Ok(chart)
    }

    /// An empty chart.
    fn new_chart(&mut self, pinned: &[usize]) -> Result<Range<usize>, Stop> {
        let (start, size) = (self.answers.words.len(), self.size(pinned));
        if start + size > self.answers.words.capacity() {
            self.meter.budget().reserve(8 * (start + size) as u64)?;
        }
        self.answers.words.resize(start + size, 0);
        Ok(start..start + size)
    }

    #[inline(always)]
    fn less(&self, mut belief: S, pinned: &[usize]) -> S {
        for vertex in pinned.iter().map(|&place| self.placings.folding.order[place]) {
            if belief.contains(vertex) {
                belief.remove(vertex);
            }
        }
        belief
    }

    /// The belief that his move leaves if he shows the ticket of `channel`, unless he cannot.
    fn moved(&mut self, channel: &Channel<S>, belief: &S, pinned: &[usize]) -> Option<S> {
        let blocked = if self.moves.game.rules().seekers_block { pinned } else { &[] };
        self.meter.count(self.moves.image_work(belief));
        Some(self.less(channel.forward.image(belief), blocked)).filter(|moved| !moved.is_empty())
    }

    /// The planes of the belief's vertices with `left` rounds to go, if they are known.
    fn planes(&mut self, left: Round, belief: &S) -> Vec<&'a [u64]> {
        let Some(planes) = self.safe.get(left as usize) else { return Vec::new() };
        let mut list = Vec::with_capacity(32);
        for vertex in belief.iter() {
            list.push(planes.of(vertex));
        }
        self.meter.count(10 + 2 * list.len());
        list
    }

    /// Where he is safe with `left` rounds to go, the first of which he is to begin.
    fn hider_moves(&mut self, left: Round, belief: &S, pinned: &[usize]) -> Result<Range<usize>, Stop> {
        let belief = self.less(belief.clone(), pinned);
        self.recall((2 * left, &belief, pinned), |this| {
            let (chart, mut matters) = (this.new_chart(pinned)?, belief.clone());
            for channel in this.span.channels(this.moves, left) {
                let Some(moved) = this.moved(channel, &belief, pinned) else { continue };
                let part = this.seekers_move(left, &moved, pinned)?;
                let [chart, part] = this.answers.two_charts(&chart, &part);
                chart.iter_mut().zip(&*part).for_each(|(ours, theirs)| *ours |= theirs);
                this.meter.count(chart.len() / 2);
                if this.moves.game.rules().seekers_block {
                    matters.add_all(&moved);
                }
            }
            let mut more = Placing::from_slice(pinned);
            more.push(0);
            let is_last = more.len() == this.placings.seekers;
            let (mut sure, row) = if is_last {
                (this.planes(left, &belief), this.placings.rank(pinned))
            } else {
                (Vec::new(), 0)
            };
            for vertex in matters.iter() {
                let place = this.placings.folding.place[vertex as usize] as usize;
                more[pinned.len()] = place;
                if !is_last {
                    this.pin(left, &belief, &more, &chart)?;
                } else if has(&this.answers.words[chart.clone()], place)
                    && uncovered(&mut sure, row * this.placings.width + place / 64, 1 << (place % 64)) != 0
                    && !this.is_safe(left, &belief, &more)?
                {
                    clear(&mut this.answers.words[chart.clone()], place);
                }
                this.meter.count(8);
            }
            Ok(chart)
        })
    }

    /// Corrects `chart` where one of its seekers stands on the last of `pinned`.
    fn pin(&mut self, left: Round, belief: &S, pinned: &[usize], chart: &Range<usize>) -> Result<(), Stop> {
        let (width, place) = (self.placings.width, pinned[pinned.len() - 1]);
        let joined = &self.charts.joined[self.placings.seekers - pinned.len() - 1];
        let (rows, words) = (&joined[place], &self.answers.words[chart.clone()]);
        if rows.iter().all(|&row| self.placings.cell(words, row as usize).iter().all(|&word| word == 0)) {
            return Ok(());
        }
        let exact = self.hider_moves(left, belief, pinned)?;
        let ([chart, exact], mut errors) = (self.answers.two_charts(chart, &exact), 0);
        for (rank, (&row, exact)) in rows.iter().zip(exact.chunks_exact(width)).enumerate() {
            for (index, exact) in exact.iter().enumerate() {
                let word = &mut chart[row as usize * width + index];
                let wrong = *word & !exact;
                *word &= exact;
                // The same placings, in the rows that leave the pinned seeker out.
                for other in bits_of(index, wrong) {
                    clear(&mut chart[joined[other][rank] as usize * width..], place);
                    errors += 1;
                }
            }
        }
        self.meter.count(2 * exact.len() + 3 * errors);
        Ok(())
    }

    /// Where he is safe when he has just moved into `belief`, in the first of `left` rounds.
    fn seekers_move(&mut self, left: Round, belief: &S, pinned: &[usize]) -> Result<Range<usize>, Stop> {
        self.recall((2 * left - 1, belief, pinned), |this| {
            let (size, free) = (this.size(pinned), this.placings.seekers - pinned.len());
            let mut later = SmallVec::<[usize; 32]>::new();
            if left > 1 {
                this.all_next(pinned, &mut |this, next| {
                    later.push(this.hider_moves(left - 1, belief, next)?.start);
                    Ok(true)
                })?;
            }
            let mut common = std::mem::take(&mut this.answers.before_the_steps);
            common.resize(common.len().max(size), 0);
            this.meet_later(&later, belief, pinned, &mut common[..size]);
            let chart = this.new_chart(pinned)?;
            this.step_the_free(free, &common[..size], chart.clone());
            this.answers.before_the_steps = common;
            Ok(chart)
        })
    }

    /// Sets `common` to the intersection of the charts that begin at `later`. If there are none, the stretch
    /// ends here, and the planes are read in their place.
    fn meet_later(&mut self, later: &[usize], belief: &S, pinned: &[usize], common: &mut [u64]) {
        if let [first, rest @ ..] = later {
            let words = &self.answers.words;
            common.copy_from_slice(&words[*first..][..common.len()]);
            for &start in rest {
                common.iter_mut().zip(&words[start..]).for_each(|(ours, theirs)| *ours &= theirs);
            }
            return self.meter.count(later.len() * (2 + common.len() / 3));
        }
        let (planes, width) = (self.planes(0, belief), self.placings.width);
        if pinned.is_empty() {
            unite(&planes, common);
            return self.meter.count(planes.len() * common.len() / 2);
        }
        let rows = self.answers.next_rows(self.placings, self.charts, pinned);
        unite_rows(&planes, rows, width, common);
        self.meter.count(rows.len() * (3 + planes.len() * (2 + width) / 3));
    }

    /// Fills `chart` with the placings of the `free` seekers from which every turn ends in `next`.
    fn step_the_free(&mut self, free: usize, next: &[u64], chart: Range<usize>) {
        let (placings, Answers { words, scratch, tiles, .. }) = (self.placings, &mut *self.answers);
        let (chart, Charts { stepping_to, everywhere, .. }) = (&mut words[chart], self.charts);
        if free > 1 {
            step_all(&placings.steps, next, 0..placings.places(), &mut scratch[..free - 1], chart);
            tiles.rewrite(chart, Rule::All(&placings.steps.of));
            return self.meter.count((chart.len() + 128 * placings.width) * (3 + free));
        }
        chart.copy_from_slice(everywhere);
        for (index, (next, everywhere)) in next.iter().zip(everywhere).enumerate() {
            for lost in bits_of(index, everywhere & !next) {
                chart
                    .iter_mut()
                    .zip(placings.cell(stepping_to, lost))
                    .for_each(|(ours, theirs)| *ours &= !theirs);
                self.meter.count(1 + placings.width);
            }
        }
    }

    /// [`Hidden::hider_moves`] with every seeker pinned.
    fn is_safe(&mut self, left: Round, belief: &S, pinned: &[usize]) -> Result<bool, Stop> {
        let belief = self.less(belief.clone(), pinned);
        for channel in self.span.channels(self.moves, left) {
            if let Some(moved) = self.moved(channel, &belief, pinned)
                && self.dodges(left, &moved, pinned)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// [`Hidden::seekers_move`] with every seeker pinned.
    fn dodges(&mut self, left: Round, belief: &S, pinned: &[usize]) -> Result<bool, Stop> {
        let question = self.question(2 * left - 1, belief, pinned);
        if let Some(&safe) = self.answers.known.get(&question) {
            return Ok(safe == 1);
        }
        let safe = stacker::maybe_grow(128 << 10, 8 << 20, || self.dodges_every_turn(left, belief, pinned))?;
        self.answers.known.insert(question, usize::from(safe));
        self.meter.spend(2 * QUESTION_WORK)?;
        Ok(safe)
    }

    fn dodges_every_turn(&mut self, left: Round, belief: &S, pinned: &[usize]) -> Result<bool, Stop> {
        let (placings, mut sure) = (self.placings, self.planes(left - 1, belief));
        let (last, others) = (pinned[pinned.len() - 1], &pinned[..pinned.len() - 1]);
        let steps = placings
            .cell(&self.charts.steps, last)
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, steps)| steps != 0);
        if left == 1 {
            let rows = self.answers.next_rows(placings, self.charts, others);
            self.meter.count(5 * rows.len());
            let is_covered = |(word, steps)| {
                rows.iter().all(|&row| uncovered(&mut sure, row as usize * placings.width + word, steps) == 0)
            };
            return Ok(steps.clone().all(is_covered));
        }
        let mut team = Placing::from_slice(pinned);
        self.all_next(others, &mut |this, next| {
            let row = placings.rank(next) * placings.width;
            team[..next.len()].copy_from_slice(next);
            this.meter.count(15);
            for (word, steps) in steps.clone() {
                for step in bits_of(word, uncovered(&mut sure, row + word, steps)) {
                    team[next.len()] = step;
                    if !this.is_safe(left - 1, belief, &team)? {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })
    }

    /// Whether `holds` is true of every next placing of the `pinned` seekers.
    fn all_next(
        &mut self,
        pinned: &[usize],
        holds: &mut impl FnMut(&mut Self, &[usize]) -> Result<bool, Stop>,
    ) -> Result<bool, Stop> {
        let steps = &self.placings.steps.of;
        let mut next: Placing = pinned.iter().map(|&place| steps[place][0]).collect();
        let mut choice = Placing::from_elem(0, pinned.len());
        while holds(self, &next)? {
            self.meter.overdraw(5)?;
            let Some(raised) = (0..pinned.len()).find(|&slot| choice[slot] + 1 < steps[pinned[slot]].len())
            else {
                return Ok(true);
            };
            choice[..raised].fill(0);
            choice[raised] += 1;
            (0..=raised).for_each(|slot| next[slot] = steps[pinned[slot]][choice[slot]]);
        }
        Ok(false)
    }
}

impl<S> Answers<S> {
    fn two_charts(&mut self, first: &Range<usize>, second: &Range<usize>) -> [&mut [u64]; 2] {
        self.words.get_disjoint_mut([first.clone(), second.clone()]).expect("no two charts overlap")
    }

    /// For each next placing of the `pinned` seekers, the rows of a plane that are the chart of the others.
    fn next_rows(&mut self, placings: &Placings, charts: &Charts, pinned: &[usize]) -> &[u32] {
        let (others, [rows, earlier]) = (placings.seekers - 1 - pinned.len(), &mut self.rows);
        rows.clear();
        rows.extend(0..placings.count(others) as u32);
        for (&place, joined) in pinned.iter().zip(&charts.joined[others..]) {
            std::mem::swap(rows, earlier);
            rows.clear();
            for &step in &placings.steps.of[place] {
                let joined = &joined[step][..];
                rows.extend(earlier.iter().map(|&rank| joined[rank as usize]));
            }
            // Many seekers on a small board reach the same placing in many ways.
            if others == 0 && rows.len() > 4096 {
                rows.sort_unstable();
                rows.dedup();
            }
        }
        rows
    }
}
