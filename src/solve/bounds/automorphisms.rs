//! Finds automorphisms of the moves that the tables use, by colour refinement and backtracking.
//!
//! Hashes guide the search, but every map is tried on every arc, and to miss one costs only time.

use std::collections::BTreeMap;

use disjoint::DisjointSet;

use crate::graphs::Vertex;
use crate::limits::{Budget, Meter, Stop, Work};
use crate::solve::hashing::mix;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// For each vertex, its image.
pub(crate) type Permutation = Vec<Vertex>;

/// For each vertex, its neighbours in rising order, each with a number for the moves to and from it.
/// Two pairs have the same number only if they have the same moves.
type Arcs = Vec<Vec<(Vertex, u64)>>;

/// Automorphisms of the seekers' reach and of each of the hider's tickets, as many as `work` finds, but
/// no more than join the orbits of the vertices.
pub(super) fn for_orbits<S: Set>(
    moves: &Moves<S>,
    work: Work,
    budget: &Budget,
) -> Result<Vec<Permutation>, Stop> {
    find(arcs(moves, budget)?, 1, work, budget)
}

/// As [`for_orbits`], but enough to generate all automorphisms.
pub(super) fn whole_group<S: Set>(
    moves: &Moves<S>,
    work: Work,
    budget: &Budget,
) -> Result<Vec<Permutation>, Stop> {
    find(arcs(moves, budget)?, usize::MAX, work, budget)
}

/// At each of `levels`, joins the orbits under the maps that fix one more vertex.
fn find(arcs: Arcs, levels: usize, work: Work, budget: &Budget) -> Result<Vec<Permutation>, Stop> {
    let mut search = Search { arcs, meter: Meter::new(budget), work, found: Vec::new() };
    match search.descend(levels) {
        Ok(()) | Err(Stop::Exhausted) => Ok(search.found),
        Err(stop) => Err(stop),
    }
}

fn arcs<S: Set>(moves: &Moves<S>, budget: &Budget) -> Result<Arcs, Stop> {
    let relations = moves.hidden_channels().iter().map(|channel| &channel.forward);
    let mut pairs = BTreeMap::<_, Vec<_>>::new();
    for (index, relation) in relations.chain([&moves.reach]).enumerate() {
        for from in moves.game.board().vertices() {
            budget.check()?;
            for &to in relation.of(from) {
                pairs.entry((from, to)).or_default().push(2 * index);
                pairs.entry((to, from)).or_default().push(2 * index + 1);
            }
        }
    }
    let (mut arcs, mut kinds) = (vec![Vec::new(); moves.vertices], indexmap::IndexSet::new());
    for ((from, to), mut kind) in pairs {
        kind.sort_unstable();
        arcs[from as usize].push((to, kinds.insert_full(kind).0 as u64));
    }
    Ok(arcs)
}

/// A colour for each vertex, which does not depend on how the vertices are numbered.
struct Colouring {
    colours: Vec<u64>,
    /// The vertices by colour.
    sorted: Vec<(u64, Vertex)>,
}

impl Colouring {
    fn new(colours: Vec<u64>) -> Self {
        let mut sorted: Vec<_> = colours.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        Self { colours, sorted }
    }

    fn classes(&self) -> impl Iterator<Item = &[(u64, Vertex)]> {
        self.sorted.chunk_by(|a, b| a.0 == b.0)
    }

    /// Equal for two colourings if an automorphism takes one to the other.
    fn digest(&self) -> u64 {
        self.colours.iter().fold(0, |sum, &colour| sum.wrapping_add(colour))
    }
}

struct Search<'b> {
    arcs: Arcs,
    meter: Meter<'b>,
    work: Work,
    found: Vec<Permutation>,
}

impl Search<'_> {
    fn descend(&mut self, levels: usize) -> Result<(), Stop> {
        let mut colouring = self.ball_sizes().and_then(|colours| self.refined(colours))?;
        for _ in 0..levels {
            self.join_orbits(&colouring)?;
            let Some(class) = colouring.classes().find(|class| class.len() > 1) else { break };
            colouring = self.singling_out(&colouring, class[0].1)?;
        }
        Ok(())
    }

    /// A first colour for each vertex, from the number of vertices at each of the first few distances. Refinement
    /// alone tells no two vertices of a regular board apart.
    fn ball_sizes(&mut self) -> Result<Vec<u64>, Stop> {
        const ENOUGH: usize = 100;
        let mut seen_from = vec![usize::MAX; self.arcs.len()];
        let colour = |centre: usize| {
            let (mut ball, mut done, mut colour) = (vec![centre], 0, 0);
            seen_from[centre] = centre;
            while (done + 1..ENOUGH).contains(&ball.len()) {
                for index in std::mem::replace(&mut done, ball.len())..done {
                    let around = self.arcs[ball[index]].iter().map(|&(to, _)| to as usize);
                    self.meter.overdraw(around.len())?;
                    ball.extend(around.filter(|&to| std::mem::replace(&mut seen_from[to], centre) != centre));
                }
                colour = mix(colour ^ ball.len() as u64);
            }
            Ok(colour)
        };
        (0..self.arcs.len()).map(colour).collect()
    }

    fn join_orbits(&mut self, root: &Colouring) -> Result<(), Stop> {
        let mut orbits = DisjointSet::with_len(self.arcs.len());
        for class in root.classes().filter(|class| class.len() > 1) {
            let mut firsts: Vec<(usize, u64, Colouring)> = Vec::new();
            for &(_, vertex) in class {
                if firsts.iter().any(|(first, ..)| orbits.is_joined(*first, vertex as usize)) {
                    continue;
                }
                let own = self.singling_out(root, vertex)?;
                let digest = own.digest();
                let mut alike = firsts.iter().filter(|first| first.1 == digest);
                match alike.find_map(|(.., theirs)| self.map(theirs, &own).transpose()).transpose()? {
                    Some(map) => {
                        map.iter().enumerate().for_each(|(from, &to)| _ = orbits.join(from, to as usize));
                        self.found.push(map);
                    }
                    None => firsts.push((vertex as usize, digest, own)),
                }
            }
        }
        Ok(())
    }

    /// An automorphism that takes one colouring to the other.
    fn map(&mut self, from: &Colouring, to: &Colouring) -> Result<Option<Permutation>, Stop> {
        if !from.sorted.iter().zip(&to.sorted).all(|(a, b)| a.0 == b.0) {
            return Ok(None);
        }
        let mut in_order = vec![0; self.arcs.len()];
        from.sorted.iter().zip(&to.sorted).for_each(|(a, b)| in_order[a.1 as usize] = b.1);
        if self.keeps_every_arc(&in_order) {
            return Ok(Some(in_order));
        }
        let open = from.classes().zip(to.classes()).filter(|(class, _)| class.len() > 1);
        let Some((ours, theirs)) = open.max_by_key(|(class, _)| class.len()) else { return Ok(None) };
        let from = self.singling_out(from, ours[0].1)?;
        for &(_, image) in theirs {
            let to = self.singling_out(to, image)?;
            if let Some(map) = stacker::maybe_grow(64 << 10, 1 << 20, || self.map(&from, &to))? {
                return Ok(Some(map));
            }
        }
        Ok(None)
    }

    fn keeps_every_arc(&self, map: &[Vertex]) -> bool {
        self.arcs.iter().zip(map).all(|(arcs, &image)| {
            let images = &self.arcs[image as usize];
            arcs.iter().all(|&(to, kind)| images.binary_search(&(map[to as usize], kind)).is_ok())
        })
    }

    fn singling_out(&mut self, colouring: &Colouring, vertex: Vertex) -> Result<Colouring, Stop> {
        let mut colours = colouring.colours.clone();
        colours[vertex as usize] = mix(!colours[vertex as usize]);
        self.refined(colours)
    }

    /// Mixes the neighbours' colours into each vertex's own, until that splits no class.
    fn refined(&mut self, colours: Vec<u64>) -> Result<Colouring, Stop> {
        let work = self.arcs.iter().map(|arcs| 12 + arcs.len()).sum();
        let mut colouring = Colouring::new(colours);
        loop {
            self.meter.overdraw(work)?;
            if self.meter.spent() > self.work {
                return Err(Stop::Exhausted);
            }
            let old = &colouring.colours;
            let new = |(arcs, &own): (&Vec<(Vertex, u64)>, &u64)| {
                let around = arcs.iter().map(|&(to, kind)| mix(old[to as usize] ^ mix(kind)));
                mix(around.fold(own, u64::wrapping_add))
            };
            let finer = Colouring::new(self.arcs.iter().zip(old).map(new).collect());
            if finer.classes().count() <= colouring.classes().count() {
                return Ok(finer);
            }
            colouring = finer;
        }
    }
}
