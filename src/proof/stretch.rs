//! Takes a *stretch* of hidden rounds back, for every placing of the seekers.
//!
//! Within a stretch the seekers see nothing, so they play one fixed line. Each line has a set of
//! *origins*, from which some walk dodges it and ends on a safe vertex. A vertex is safe before the
//! stretch if it is among the origins of every line. If tickets are seen, a stretch is one round,
//! and he keeps to the one ticket that he picks for it.

use std::collections::BTreeMap;

use smallvec::{SmallVec, smallvec};

use super::images::{Images, contains, insert, remove};
use super::placings::{Address, Layer, Placings};
use crate::game::Round;
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

type Words<const WORDS: usize> = [u64; WORDS];

/// The origins of some lines from one placing.
type Origins<const WORDS: usize> = SmallVec<[Words<WORDS>; 1]>;

fn meet<const WORDS: usize>(a: Words<WORDS>, b: Words<WORDS>) -> Words<WORDS> {
    std::array::from_fn(|word| a[word] & b[word])
}

fn join<const WORDS: usize>(a: Words<WORDS>, b: Words<WORDS>) -> Words<WORDS> {
    std::array::from_fn(|word| a[word] | b[word])
}

/// The hider's moves on one ticket, as the seekers can tell it from the others.
struct Rides {
    /// For each vertex, where he can go from it, and where he can come from.
    targets: Vec<Vec<Vertex>>,
    origins: Vec<Vec<Vertex>>,
    /// `origins`, for sets of the pass's width.
    sources: Images,
}

struct Pass<'a, const WORDS: usize> {
    placings: &'a Placings<'a>,
    /// For each cell, the origins of its lines after the round that is taken back.
    later: Vec<Origins<WORDS>>,
}

fn rides_by_ticket(placings: &Placings, words: usize, budget: &Budget) -> Result<Vec<Rides>, Stop> {
    let (game, mut tickets) = (placings.game, BTreeMap::<_, Vec<_>>::new());
    for from in game.board().vertices() {
        game.hider_rides(from, false, |ticket, to| tickets.entry(ticket).or_default().push((to, from)));
    }
    let rides = |pairs: Vec<(Vertex, Vertex)>| {
        let [mut targets, mut origins] = [(); 2].map(|()| vec![Vec::new(); game.board().len()]);
        for &(to, from) in &pairs {
            targets[from as usize].push(to);
            origins[to as usize].push(from);
        }
        Ok(Rides { targets, origins, sources: Images::new(words, pairs, budget)? })
    };
    tickets.into_values().map(rides).collect()
}

/// The vertices from which the hider, to move, dodges every line of `rounds` moves into `after`.
pub(super) fn before_a_stretch<const WORDS: usize>(
    placings: &Placings,
    after: &[u64],
    rounds: Round,
    budget: &Budget,
) -> Result<Layer, Stop> {
    budget.reserve((after.len() / placings.words * 3 * size_of::<Origins<WORDS>>()) as u64)?;
    let (tickets, listed) = (rides_by_ticket(placings, WORDS, budget)?, placings.listed(budget)?);
    let listed = || listed.chunks(placings.game.seeker_count());
    let padded = |cell: &[u64]| smallvec![std::array::from_fn(|word| cell.get(word).copied().unwrap_or(0))];
    let mut pass = Pass::<WORDS> { placings, later: after.chunks(placings.words).map(padded).collect() };
    // A longer stretch has one ticket, or none if he can never move.
    for rides in tickets.iter().flat_map(|rides| std::iter::repeat_n(rides, rounds as usize - 1)) {
        let mut earlier = vec![Origins::new(); pass.later.len()];
        budget.try_for_each(listed().zip(&mut earlier), |(placing, origins)| {
            *origins = pass.origins(rides, placing);
            budget.check()
        })?;
        pass.later = earlier;
    }
    let mut layer = vec![0; after.len()];
    for rides in &tickets {
        let mut entering = vec![[0; WORDS]; pass.later.len()];
        budget.try_for_each(pass.later.iter().zip(&mut entering), |(origins, entering)| {
            *entering = origins.iter().map(|&set| move_back(rides, set)).fold([u64::MAX; WORDS], meet);
            Ok::<_, Stop>(())
        })?;
        budget.try_for_each(listed().zip(layer.chunks_mut(placings.words)), |(placing, cell)| {
            let dodging = pass.dodging(rides, &entering, placing);
            cell.iter_mut().zip(dodging).for_each(|(ours, theirs)| *ours |= theirs);
            budget.check()
        })?;
    }
    Ok(layer)
}

fn move_back<const WORDS: usize>(rides: &Rides, targets: Words<WORDS>) -> Words<WORDS> {
    let mut sources = [0; WORDS];
    rides.sources.add(&targets, &mut sources);
    sources
}

impl<const WORDS: usize> Pass<'_, WORDS> {
    /// The vertices on which no seeker stands, and those that none blocks.
    fn free_and_open(&self, placing: &[u32]) -> [Words<WORDS>; 2] {
        let mut free = [u64::MAX; WORDS];
        self.placings.clear(&mut free, placing);
        [free, if self.placings.game.rules().seekers_block { free } else { [u64::MAX; WORDS] }]
    }

    fn unfold(&self, fold: u32, set: Words<WORDS>) -> Words<WORDS> {
        self.placings.unfolds[fold as usize].as_ref().map_or(set, |unfold| {
            let mut unfolded = [0; WORDS];
            unfold.add(&set[..self.placings.words], &mut unfolded[..self.placings.words]);
            unfolded
        })
    }

    /// The origins, one round earlier, of the lines from `placing`. A line whose origins include those of
    /// another adds nothing to the intersection, and is left out.
    fn origins(&self, rides: &Rides, placing: &[u32]) -> Origins<WORDS> {
        let ([free, open], mut all) = (self.free_and_open(placing), Vec::new());
        for Address { cell, fold } in self.placings.next(placing) {
            for &end in &self.later[cell as usize] {
                let set = meet(move_back(rides, meet(self.unfold(fold, end), open)), free);
                all.push((set.iter().map(|word| word.count_ones()).sum::<u32>(), set));
            }
        }
        all.sort_unstable_by_key(|&(size, _)| size);
        let mut minimal = Origins::new();
        for (_, set) in all {
            if minimal.iter().all(|&old| join(old, set) != set) {
                minimal.push(set);
            }
        }
        minimal.shrink_to_fit();
        minimal
    }

    /// The vertices from which he has a legal move into the origins of every line from `placing`.
    /// `entering` answers that for each next placing, but for the vertices with a blocked move.
    fn dodging(&self, rides: &Rides, entering: &[Words<WORDS>], placing: &[u32]) -> Words<WORDS> {
        let ([mut safe, open], next) = (self.free_and_open(placing), self.placings.next(placing));
        let runs = || next.chunk_by(|a, b| a.fold == b.fold).map(|run| (run[0].fold, run));
        for (fold, run) in runs() {
            let common = run.iter().map(|next| entering[next.cell as usize]).fold([u64::MAX; WORDS], meet);
            safe = meet(safe, self.unfold(fold, common));
        }
        let orbits = &self.placings.orbits;
        let blocked =
            placing.iter().map(|&place| orbits.order[place as usize]).filter(|&at| !contains(&open, at));
        for &from in blocked.flat_map(|at| &rides.origins[at as usize]) {
            let dodges = |(fold, run): (u32, &[Address])| {
                let (mut moves, map) = ([0; WORDS], &orbits.folds[fold as usize]);
                let legal = rides.targets[from as usize].iter().filter(|&&to| contains(&open, to));
                legal.for_each(|&to| insert(&mut moves, map[to as usize]));
                run.iter()
                    .flat_map(|next| &self.later[next.cell as usize])
                    .all(|&end| meet(end, moves) != [0; WORDS])
            };
            if contains(&safe, from) && !runs().all(dodges) {
                remove(&mut safe, from);
            }
        }
        safe
    }
}
