//! The beam's guess at how much room a position leaves the hider. It only orders moves, so nothing
//! here needs to be exact.

use super::effort::Effort;
use super::style::Style;
use super::survey::{DEPTH, Lanes, Range, Survey};
use super::tint::Tint;
use crate::game::{Reserve, Seeker};
use crate::solve::engines::Workspace;
use crate::solve::hashing::mix;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// The outlooks that a judge keeps, since most states of a beam have the same few beliefs.
const OUTLOOKS: usize = 64;

/// What follows from where the hider can move to, wherever the seekers are.
struct Outlook<S> {
    key: (Style, Reserve, Tint),
    next: S,
    /// The bytes of a set that have a vertex of `next` or one move beyond it, and what their vertices count.
    bytes: Vec<usize>,
    worth: Vec<Lanes>,
    /// Where he can be after each move, as far as that has been asked.
    walks: Vec<S>,
}

/// Scores the steps of one seeker, while the others stand still.
pub(super) struct Judge<'a, S: Set> {
    workspace: &'a Workspace<S>,
    survey: &'a Survey<S>,
    reserve: Reserve,
    tint: Tint,
    outlooks: Vec<Option<Outlook<S>>>,
    others: Vec<&'a Range<S>>,
    /// The bytes of the outlook, and what their vertices count under the other seekers' hold.
    bytes: Vec<usize>,
    held: Vec<Lanes>,
    /// `free[t]`: where his walks can be, more than t + 1 steps from the other seekers.
    free: Vec<S>,
    poverty: f32,
}

#[inline(always)]
pub(super) fn hash_of(set: &impl Set) -> u64 {
    set.words().fold(0, |hash, (index, word)| mix(hash ^ word) ^ index as u64)
}

/// The bytes of a set that are not zero, with their numbers.
#[inline(always)]
fn bytes_of(set: &impl Set) -> impl Iterator<Item = (usize, u8)> {
    let (mut words, mut index, mut word) = (set.words(), 0, 0_u64);
    std::iter::from_fn(move || {
        while word == 0 {
            (index, word) = words.next()?;
        }
        let byte = word.trailing_zeros() as usize / 8;
        let bits = (word >> (8 * byte)) as u8;
        word &= !(0xff << (8 * byte));
        Some((8 * index + byte, bits))
    })
}

impl<S: Set> Outlook<S> {
    #[inline(always)]
    fn fill(&mut self, moves: &Moves<S>, survey: &Survey<S>) {
        let ((_, reserve, tint), beyond) = (self.key, survey.weights.beyond);
        let further = moves.spread(&self.next, reserve);
        self.walks.clear();
        if survey.weights.walks > 0.0 {
            // A double move gives him a start on them.
            self.walks.extend((reserve.doubles == 0).then(|| self.next.clone()));
            self.walks.push(further.clone());
        }
        self.bytes.clear();
        self.worth.clear();
        let (both, mut near) = (further.or(&self.next), bytes_of(&self.next).peekable());
        for (byte, bits) in bytes_of(&both) {
            let near = near.next_if(|near| near.0 == byte).map_or(0, |near| near.1);
            let has = |bits: u8, lane: usize| u32::from(bits) & (1 << lane) != 0;
            let far = |lane| if has(bits, lane) { beyond } else { 0.0 };
            let factors = Lanes(std::array::from_fn(|lane| if has(near, lane) { 1.0 } else { far(lane) }));
            self.bytes.push(byte);
            self.worth.push(factors.times(&survey.worth.0[byte]).times(tint.factors(byte)));
        }
    }
}

impl<'a, S: Set> Judge<'a, S> {
    pub fn new(workspace: &'a Workspace<S>, effort: Effort, reserve: Reserve) -> Self {
        let (others, bytes, held, free) = Default::default();
        let outlooks = std::iter::repeat_with(|| None).take(OUTLOOKS).collect();
        let survey = workspace.experience.survey(&workspace.moves, effort.style(reserve));
        Self {
            workspace,
            survey,
            reserve,
            tint: effort.tint,
            outlooks,
            others,
            bytes,
            held,
            free,
            poverty: 0.0,
        }
    }

    /// Turns to another style or tint, or to a hider with another reserve.
    pub fn aim(&mut self, effort: Effort, reserve: Reserve) {
        self.survey = self.workspace.experience.survey(&self.workspace.moves, effort.style(reserve));
        self.tint = effort.tint;
        self.reserve = Reserve { black: reserve.black.min(1), doubles: reserve.doubles.min(1) };
    }

    /// Fixes the other seekers, and `next`, where the hider can move to if nobody is in his way. Returns its work.
    #[inline(always)]
    pub fn prepare<'s>(&mut self, others: impl Iterator<Item = &'s Seeker>, next: &S) -> usize {
        let (moves, survey, key) =
            (&self.workspace.moves, self.survey, (self.survey.style, self.reserve, self.tint));
        self.others.clear();
        self.bytes.clear();
        self.held.clear();
        self.free.clear();
        self.poverty = 0.0;
        for &seeker in others {
            let (range, poverty) = survey.of(moves, seeker);
            self.others.push(range);
            self.poverty += poverty;
        }
        let mut work = 30 + 6 * self.others.len();
        if !survey.is_measured() {
            return work;
        }
        let place = &mut self.outlooks[(hash_of(next) >> 32) as usize % OUTLOOKS];
        let is_stale = place.as_ref().is_none_or(|outlook| outlook.key != key || outlook.next != *next);
        let outlook = place.get_or_insert_with(|| {
            let (bytes, worth, walks) = Default::default();
            Outlook { key, next: next.clone(), bytes, worth, walks }
        });
        if is_stale {
            (outlook.key, outlook.next) = (key, next.clone());
            outlook.fill(moves, survey);
            work += 20 + 2 * moves.image_work(next) + 5 * outlook.bytes.len();
        }
        self.bytes.extend_from_slice(&outlook.bytes);
        self.held.extend_from_slice(&outlook.worth);
        for range in &self.others {
            for (held, &byte) in self.held.iter_mut().zip(&self.bytes) {
                *held = held.times(&range.slack.0[byte]);
            }
        }
        for depth in (0..DEPTH).take_while(|_| S::FIXED && survey.weights.walks > 0.0) {
            if depth == outlook.walks.len() {
                outlook.walks.push(moves.spread(&outlook.walks[depth - 1], self.reserve));
                work += moves.image_work(next);
            }
            let free = self
                .others
                .iter()
                .fold(outlook.walks[depth].clone(), |free, range| free.minus(&range.balls[depth]));
            if free.is_empty() {
                break;
            }
            self.free.push(free);
        }
        work + self.others.len() * (self.bytes.len() + self.free.len() * next.size()) / 2
    }

    /// The work of one score, as the judge is now prepared.
    #[inline(always)]
    pub fn work(&self) -> usize {
        20 + self.bytes.len() / 2 + self.free.len() * (1 + self.workspace.moves.vertices / 128)
    }

    /// The score with `seeker` as the last of the team, which leaves the hider the part `after` of the
    /// prepared set, and takes `cut` from it besides what is blocked. It is 0 if none is left, and otherwise at least 1.
    #[inline(always)]
    pub fn score(&self, seeker: Seeker, after: &S, cut: Option<&S>) -> f32 {
        if after.is_empty() {
            return 0.0;
        }
        let (weights, (range, poverty)) =
            (&self.survey.weights, self.survey.of(&self.workspace.moves, seeker));
        let held = self.held.iter().zip(&self.bytes).map(|(held, &byte)| held.times(&range.slack.0[byte]));
        let mut room = held.fold(Lanes([0.0; 8]), |sum, held| sum.plus(&held)).sum();
        if let Some(cut) = cut.filter(|_| self.survey.is_measured()) {
            for vertex in cut.iter() {
                let own = self.survey.worth.at(vertex) * self.tint.at(vertex) * range.slack.at(vertex);
                room -= self.others.iter().fold(own, |worth, other| worth * other.slack.at(vertex));
            }
        }
        room = room.max(0.0) + weights.floor * after.len() as f32;
        let mut weight = if self.reserve.doubles > 0 { weights.walks / 2.0 } else { weights.walks };
        for (free, ball) in self.free.iter().zip(&range.balls) {
            room += weight * free.clone().minus(ball).len() as f32;
            weight *= weights.growth;
        }
        1.0 + room * (1.0 + weights.thrift * (self.poverty + poverty))
    }

    /// The room that `team` leaves a hider who moves into `next`, and the work of judging it.
    #[inline(never)]
    pub fn room(&mut self, team: &[Seeker], next: &S) -> (f32, usize) {
        team.split_first().map_or((0.0, 1), |(&first, others)| {
            let work = self.prepare(others.iter(), next);
            ((self.score(first, next, None) - 1.0).max(0.0), 2 * (work + self.work()))
        })
    }

    /// The team with those first who are nearest to `set`. The others' best steps depend on theirs.
    pub fn nearest_first(&self, team: &mut [Seeker], set: &S) {
        if self.survey.is_measured() {
            team.sort_by_cached_key(|&seeker| {
                let slack = &self.survey.of(&self.workspace.moves, seeker).0.slack;
                set.iter().map(|vertex| slack.at(vertex)).sum::<f32>().to_bits()
            });
        }
    }
}
