//! The search for landmarks that pin the team down. It only proposes: each step goes through the
//! checker's own [`Deduction`], so a poor guess costs speed and never an answer.
//!
//! The last round comes first, since a seeker who stops a walk of the hider must end somewhere.
//! Once it is pinned, each of its landmarks holds exactly one seeker, and trying each place for that
//! seeker shows which cells of earlier rounds the others then have to hold.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use crate::game::Round;
use crate::limits::{Budget, Halt, Stop};
use crate::proof::Rejection;
use crate::proof::refutation::{Cell, Consequence, Deduction, Facts, Inference, Landmark, Unrolled, Way};

/// The most cells in a landmark of the last round. Each is a case to try.
const WIDEST: usize = 8;

/// A sorted set of at most [`WIDEST`] cells, or `None` for any larger one.
type Narrow = Option<SmallVec<[Cell; WIDEST]>>;

/// A landmark, and the pinned one on which its proof splits.
type Provable = (Option<usize>, Landmark);

pub(super) struct Pinning<'a> {
    pub deduction: Deduction<'a>,
    pub steps: Vec<Inference>,
    /// The numbers of the landmarks that pin the last round.
    last_pin: Vec<usize>,
    budget: &'a Budget,
}

impl<'a> Pinning<'a> {
    /// Pins the last round, if it can.
    pub fn start(unrolled: &'a Unrolled<'a>, budget: &'a Budget) -> Result<Self, Halt> {
        let deduction = Deduction::new(unrolled, budget)?;
        let mut pinning = Self { deduction, steps: Vec::new(), last_pin: Vec::new(), budget };
        if !pinning.deduction.facts.escapes() {
            let candidates = endings(&pinning.deduction.facts, budget)?;
            pinning.pin_rounds(candidates)?;
        }
        Ok(pinning)
    }

    pub fn has_pinned(&self) -> bool {
        !self.last_pin.is_empty()
    }

    /// Pins the earlier rounds that it can.
    pub fn finish(&mut self) -> Result<(), Halt> {
        let facts = &self.deduction.facts;
        if facts.escapes() {
            return Ok(());
        }
        let forced = facts.unrolled.hider.cells().filter_map(|cell| forced_guard(facts, cell));
        let single = |cell| Landmark { round: facts.unrolled.seekers.round_of(cell), cells: vec![cell] };
        let mut candidates: Vec<Provable> = forced.map(|cell| (None, single(cell))).collect();
        for split in self.last_pin.clone() {
            candidates.extend(self.by_cases(split)?.into_iter().map(|landmark| (Some(split), landmark)));
        }
        self.pin_rounds(candidates)
    }

    /// A landmark for each round in which every case of `split` forces a cell.
    fn by_cases(&mut self, split: usize) -> Result<Vec<Landmark>, Stop> {
        let mut common: Option<BTreeMap<Round, Vec<Cell>>> = None;
        for others in self.deduction.cases(split).into_iter().flatten() {
            let look = |facts: &mut Facts, start| Ok((!facts.escapes()).then(|| newly_forced(facts, start)));
            let Some(forced) = self.deduction.facts.suppose(others, look)? else { continue };
            let common =
                common.get_or_insert_with(|| forced.keys().map(|&round| (round, Vec::new())).collect());
            common.retain(|round, cells| {
                let Some(forced) = forced.get(round) else { return false };
                if !cells.iter().any(|cell| forced.contains(cell)) {
                    cells.extend(forced.first());
                }
                true
            });
        }
        Ok(common.into_iter().flatten().map(|(round, cells)| Landmark { round, cells }).collect())
    }

    /// Proves and pins each round for which the candidates are enough.
    fn pin_rounds(&mut self, mut candidates: Vec<Provable>) -> Result<(), Halt> {
        let unrolled = self.deduction.facts.unrolled;
        candidates.sort_by_key(|(_, landmark)| (landmark.round, landmark.cells.len()));
        let rounds = candidates.chunk_by(|one, other| one.1.round == other.1.round);
        let mut chosen: Vec<&Provable> =
            rounds.filter_map(|round| pack(round, unrolled.game.seeker_count())).flatten().collect();
        chosen.sort_by_key(|(split, _)| *split);

        let mut pins = BTreeMap::<Round, Vec<usize>>::new();
        for batch in chosen.chunk_by(|one, other| one.0 == other.0) {
            let (split, claims): (_, Vec<_>) =
                (batch[0].0, batch.iter().map(|(_, claim)| claim.clone()).collect());
            for (claim, number) in claims.iter().zip(self.deduction.proved()..) {
                pins.entry(claim.round).or_default().push(number);
            }
            let names =
                |claim: &Landmark| claim.cells.iter().map(|&cell| unrolled.name(cell).to_owned()).collect();
            let sets = claims.iter().map(|claim| (claim.round, names(claim))).collect();
            self.deduction.prove(split, claims).map_err(refused)?;
            self.steps.push(Inference::Landmarks { split, sets });
        }
        for (&round, numbers) in pins.iter().rev() {
            self.budget.check()?;
            self.deduction.pin(numbers).map_err(refused)?;
            self.steps.push(Inference::Pin(numbers.clone()));
            if round == unrolled.horizon {
                self.last_pin.clone_from(numbers);
            }
        }
        Ok(())
    }
}

/// Each candidate comes with its escape, and those that are packed are disjoint.
fn refused(rejection: Rejection) -> Halt {
    match rejection {
        Rejection::Stopped(stop) => stop.into(),
        Rejection::Wrong(flaw) => Halt::fault(format_args!("the checker refuses a landmark: {flaw}")),
    }
}

/// Disjoint landmarks among one round's candidates, one for each seeker, taken in their order.
fn pack(candidates: &[Provable], seekers: usize) -> Option<Vec<&Provable>> {
    let mut taken = BTreeSet::new();
    let fits = |(_, landmark): &&Provable| {
        let apart = landmark.cells.iter().all(|cell| !taken.contains(cell));
        taken.extend(landmark.cells.iter().copied().filter(|_| apart));
        apart
    };
    let packed: Vec<_> = candidates.iter().filter(fits).take(seekers).collect();
    (packed.len() == seekers).then_some(packed)
}

/// The one cell that can still stop a walk of the hider that is free but for his `cell`.
fn forced_guard(facts: &Facts, cell: Cell) -> Option<Cell> {
    let mut live = facts.unrolled.guards(cell).filter(|&guard| !facts.is_empty(guard));
    let (guard, None) = (live.next()?, live.next()) else { return None };
    Way::BOTH.into_iter().all(|way| facts.is_approached(way, cell)).then_some(guard)
}

/// The cells, by round, that the facts from `start` on force a seeker to hold.
fn newly_forced(facts: &Facts, start: usize) -> BTreeMap<Round, BTreeSet<Cell>> {
    let mut touched = Vec::new();
    for &fact in &facts.trail[start..] {
        match fact {
            Consequence::Empty(cell) => touched.extend(facts.unrolled.guarded(cell)),
            Consequence::Walk(way, cell) => touched.extend(facts.unrolled.hider.next(way, cell)),
        }
    }
    let mut forced = BTreeMap::<Round, BTreeSet<Cell>>::new();
    for guard in touched.into_iter().filter_map(|cell| forced_guard(facts, cell)) {
        forced.entry(facts.unrolled.seekers.round_of(guard)).or_default().insert(guard);
    }
    forced
}

/// Landmarks of the last round. For each cell on which the hider can end, it takes a walk there, and
/// all the cells on which a seeker who stops that walk can end.
fn endings(facts: &Facts, budget: &Budget) -> Result<Vec<Provable>, Stop> {
    let Unrolled { seekers, hider, horizon, .. } = facts.unrolled;
    budget.reserve(((seekers.len() + hider.len()) * size_of::<Narrow>()) as u64)?;
    let mut ends: Vec<Narrow> = vec![None; seekers.len()];
    for cell in seekers.cells().rev() {
        budget.poll(cell as usize)?;
        let own = Some(seekers.round(*horizon).contains(&cell).then_some(cell).into_iter().collect());
        ends[cell as usize] =
            union(own, seekers.next(Way::Forward, cell).iter().map(|&next| &ends[next as usize]));
    }
    let mut stoppers: Vec<Narrow> = Vec::with_capacity(hider.len());
    for cell in hider.cells() {
        budget.poll(cell as usize)?;
        let earlier =
            hider.next(Way::Backward, cell).iter().filter_map(|&before| stoppers[before as usize].as_ref());
        let least = earlier.min_by_key(|cells| cells.len()).cloned();
        let so_far = if hider.round(0).contains(&cell) { Some(SmallVec::new()) } else { least };
        stoppers.push(union(so_far, facts.unrolled.guards(cell).map(|guard| &ends[guard as usize])));
    }
    let found = stoppers.drain(hider.round(*horizon).start as usize..).flatten();
    Ok(found.map(|cells| (None, Landmark { round: *horizon, cells: cells.to_vec() })).collect())
}

fn union<'s>(first: Narrow, others: impl Iterator<Item = &'s Narrow>) -> Narrow {
    let mut all = first?;
    for other in others {
        for cell in other.as_ref()? {
            match all.binary_search(cell) {
                Ok(_) => {}
                Err(_) if all.len() == WIDEST => return None,
                Err(place) => all.insert(place, *cell),
            }
        }
    }
    Some(all)
}
