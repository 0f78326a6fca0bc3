//! Lists of sets of which none holds another.

use smallvec::SmallVec;

use crate::limits::{Budget, Stop};
use crate::subset::Set;

/// Adds a set to a short list of minimal ones. One that rules the set out moves forward.
#[inline(always)]
pub(super) fn add_if_minimal<S: Set>(minimal: &mut Vec<S>, set: S) {
    match minimal.iter().position(|smaller| smaller.is_subset(&set)) {
        Some(found) => minimal.swap(found, found / 2),
        None => {
            minimal.retain(|larger| !set.is_subset(larger));
            minimal.push(set);
        }
    }
}

/// Sets `minimal` to those of `sets` that hold no other. The smallest go first, so none is taken
/// back, and one that has just ruled a set out moves forward.
#[inline(always)]
pub(super) fn keep_minimal<S: Set>(sets: &[S], minimal: &mut Vec<S>, budget: &Budget) -> Result<(), Stop> {
    const NONE: u32 = u32::MAX;
    let (mut least, mut most) = (u32::MAX, 0);
    let mut links: SmallVec<[u32; 256]> = SmallVec::from_elem(0, sets.len());
    for (size, set) in links.iter_mut().zip(sets) {
        *size = set.len();
        (least, most) = (least.min(*size), most.max(*size));
    }
    // A list for each size, threaded through `links`.
    let mut heads: SmallVec<[u32; 128]> =
        SmallVec::from_elem(NONE, (most + 1).saturating_sub(least) as usize);
    for (link, index) in links.iter_mut().zip(0..) {
        *link = std::mem::replace(&mut heads[(*link - least) as usize], index);
    }
    minimal.clear();
    for mut index in heads {
        while let Some(set) = sets.get(index as usize) {
            match minimal.iter().position(|smaller| smaller.is_subset(set)) {
                Some(found) => minimal.swap(found, found / 2),
                None if minimal.len() % 1024 == 1023 => minimal.push(budget.check().map(|()| set.clone())?),
                None => minimal.push(set.clone()),
            }
            index = links[index as usize];
        }
    }
    Ok(())
}
