//! A small group of automorphisms with every element listed, to bring a position into a standard form.

use indexmap::IndexSet;

use super::automorphisms::{self, Permutation};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop, Work};
use crate::proof::certificate::Pace;
use crate::solve::moves::Moves;
use crate::subset::Set;

const SEARCH_WORK: Work = 20_000_000;
/// How many automorphisms are tried as generators.
const MOST_TRIED: usize = 32;

#[derive(Default)]
pub(crate) struct Group {
    /// What a certificate must list.
    pub generators: Vec<Permutation>,
    /// Each element as the image of every vertex, and as its origin. The trivial group lists none.
    images: Vec<Permutation>,
    origins: Vec<Permutation>,
}

impl Group {
    /// As much of the board's group as a certificate may list. A map that moves few vertices, as a swap
    /// of two leaves does, joins few positions and makes every standard form dearer, so it is left out.
    pub fn new<S: Set>(moves: &Moves<S>, budget: &Budget) -> Result<Self, Stop> {
        let mut group = Self::default();
        let moves_half =
            |map: &Permutation| 2 * (0..).zip(map).filter(|&(from, &to)| from != to).count() >= map.len();
        let found = automorphisms::whole_group(moves, SEARCH_WORK, budget)?;
        for map in found.into_iter().filter(moves_half).take(MOST_TRIED) {
            if !group.images.contains(&map) {
                group.generators.push(map);
                match generated(&group.generators, budget)? {
                    Some(elements) => group.images = elements,
                    None => _ = group.generators.pop(),
                }
            }
        }
        let inverse = |map: &Permutation| {
            let mut origins = map.clone();
            map.iter().zip(0..).for_each(|(&to, from)| origins[to as usize] = from);
            origins
        };
        Ok(Self { origins: group.images.iter().map(inverse).collect(), ..group })
    }

    /// The number of elements that are listed.
    pub fn len(&self) -> usize {
        self.images.len()
    }

    /// An element that takes `set` to the image with the earliest members, which is the same
    /// throughout its orbit.
    pub fn standardising<S: Set>(&self, set: &S) -> usize {
        let mut best: Vec<usize> = (0..self.len()).collect();
        for image in 0..self.origins[0].len() {
            let fills = |&element: &usize| set.contains(self.origins[element][image]);
            if best.len() > 1 && best.iter().any(fills) {
                best.retain(fills);
            }
        }
        best[0]
    }

    pub fn image<S: Set>(&self, element: usize, set: &S) -> S {
        let map = &self.images[element];
        S::of(map.len(), set.iter().map(|vertex| map[vertex as usize]))
    }
}

/// Every product of `generators`, unless there are too many.
fn generated(generators: &[Permutation], budget: &Budget) -> Result<Option<Vec<Permutation>>, Stop> {
    let identity = (0..generators[0].len() as Vertex).collect();
    let (mut elements, mut done) = (IndexSet::<Permutation, ahash::RandomState>::from_iter([identity]), 0);
    while done < elements.len() {
        if elements.len() > Pace::LARGEST_GROUP {
            return Ok(None);
        }
        for generator in generators {
            elements.insert(elements[done].iter().map(|&vertex| generator[vertex as usize]).collect());
        }
        budget.count((generators.len() * (60 + generators[0].len())) as Work);
        budget.poll(16 * done)?;
        done += 1;
    }
    Ok(Some(elements.into_iter().collect()))
}
