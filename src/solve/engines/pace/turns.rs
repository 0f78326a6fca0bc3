//! The turns of the seekers that seal many vertices, by branch and bound.
//!
//! A seeker takes at most two vertices from the hider in a round: the one that it blocks, and the one
//! that it moves to. Each vertex that might be sealed is tried both ways, and its sources are dealt out
//! among the seekers. What a seeker is not needed for stays open, as a set of places where it may end.

use multiversion::multiversion;

use crate::graphs::Vertex;
use crate::limits::Stop;
use crate::solve::moves::Moves;
use crate::subset::Set;

/// One seeker, in the course of a turn.
#[derive(Clone)]
pub(super) struct Mover<S> {
    /// The vertices of which it may block one.
    blocks: S,
    /// The vertices of which it can still take one, and how many it can take in all.
    open: S,
    room: u8,
    /// Where it may end the turn.
    pub ends: S,
    pub taken: [Option<Vertex>; 2],
    /// Whether it began as the one before it did.
    twin: bool,
}

impl<S: Set> Mover<S> {
    pub fn new(blocks: S, ends: S) -> Self {
        let (open, room) = (blocks.clone().or(&ends), if blocks.is_empty() { 1 } else { 2 });
        Self { blocks, open, room, ends, taken: [None; 2], twin: false }
    }

    /// A seeker that stands on one of `places`.
    pub fn on(moves: &Moves<S>, places: &S) -> Self {
        let blocks = if moves.game.rules().seekers_block { places.clone() } else { moves.empty() };
        Self::new(blocks, moves.reach.image(places))
    }

    #[inline(always)]
    fn is_idle(&self) -> bool {
        self.taken[0].is_none()
    }
}

/// Takes the turns.
pub(super) trait Sink<S> {
    /// Books work, and gives the fewest vertices that a turn must now seal.
    fn spend(&mut self, work: usize) -> Result<u32, Stop>;
    fn visit(&mut self, sealed: S, movers: &[Mover<S>]);
}

/// The moves at each vertex, as sets.
pub(super) struct Rows<S> {
    sources: Vec<S>,
    targets: Vec<S>,
    reach: Vec<S>,
    reached_from: Vec<S>,
}

impl<S: Set> Rows<S> {
    pub fn new(moves: &Moves<S>) -> Self {
        let rows = |of: &dyn Fn(&S) -> S| Vec::from_iter(moves.all.iter().map(|at| of(&moves.only(at))));
        let reaching = |to| S::of(moves.vertices, moves.reached_from(to).iter().copied());
        Self {
            sources: rows(&|set| moves.ordinary().backward.image(set)),
            targets: rows(&|set| moves.ordinary().forward.image(set)),
            reached_from: moves.all.iter().map(reaching).collect(),
            reach: rows(&|set| moves.reach.image(set)),
        }
    }

    /// What an idle `mover` can take together with `vertex`.
    #[inline(always)]
    fn partners(&self, mover: &Mover<S>, vertex: Vertex) -> S {
        let before = self.reached_from[vertex as usize].clone().and(&mover.blocks);
        if mover.blocks.contains(vertex) { before.or(&self.reach[vertex as usize]) } else { before }
    }
}

/// Visits the turns of `movers` after a move of the hider that could not end in `sealed`.
pub(super) fn visit<S: Set>(
    moves: &Moves<S>,
    rows: &Rows<S>,
    sealed: &S,
    mut movers: Vec<Mover<S>>,
    sink: &mut dyn Sink<S>,
) -> Result<(), Stop> {
    for next in 1..movers.len() {
        let (before, own) = (&movers[next - 1], &movers[next]);
        movers[next].twin = before.blocks == own.blocks && before.ends == own.ends;
    }
    let branch = Branch { clear: sealed.clone(), hoped: moves.all.clone(), given_up: moves.empty() };
    choose(&mut Dealing { moves, rows, movers, sink }, branch)
}

struct Dealing<'a, S> {
    moves: &'a Moves<S>,
    rows: &'a Rows<S>,
    movers: Vec<Mover<S>>,
    sink: &'a mut dyn Sink<S>,
}

#[derive(Clone)]
struct Branch<S> {
    /// Where the hider will not be after this turn.
    clear: S,
    /// The vertices that may yet be sealed, and those that this branch must not seal.
    hoped: S,
    given_up: S,
}

/// The worth of sealing one vertex. Each source that it lacks has an equal share, rounded up.
const WHOLE: u16 = 240;
const SHARES: [u16; 256] = {
    let (mut shares, mut lacking) = ([0; 256], 1);
    while lacking < 256 {
        shares[lacking] = WHOLE.div_ceil(lacking as u16);
        lacking += 1;
    }
    shares
};

/// For each vertex, its shares in those that are hoped for.
struct Worth([u16; 256]);

impl Worth {
    #[inline(always)]
    fn of(&self, vertex: Vertex) -> u32 {
        self.0[usize::from(vertex as u8)].into()
    }
}

/// Decides on each hoped vertex in turn, those that lack fewest sources first.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn choose<S: Set>(turn: &mut Dealing<S>, mut branch: Branch<S>) -> Result<(), Stop> {
    let (moves, rows, clear) = (turn.moves, turn.rows, branch.clear.clone());
    let (sealed, least) = (moves.sealed_by(&clear), turn.sink.spend(40 + moves.vertices / 2)?);
    if !sealed.clone().and(&branch.given_up).is_empty() {
        return Ok(());
    }
    let (mut in_reach, mut room) = (clear.clone(), 0);
    for mover in &turn.movers {
        in_reach.add_all(&mover.open);
        room += u32::from(mover.room);
    }
    branch.hoped = branch.hoped.and(&moves.sealed_by(&in_reach)).minus(&sealed);
    if sealed.len() + branch.hoped.len() < least {
        return Ok(());
    }
    let lacking = |vertex: Vertex| rows.sources[vertex as usize].clone().minus(&clear);
    let (mut worth, mut useful) = (Worth([0; 256]), moves.empty());
    for vertex in branch.hoped.clone().iter() {
        let sources = lacking(vertex);
        if sources.len() > room {
            branch.hoped.remove(vertex);
        } else {
            let share = SHARES[usize::from(sources.len() as u8)];
            sources.iter().for_each(|source| worth.0[usize::from(source as u8)] += share);
            useful.add_all(&sources);
        }
    }
    let mut nearest = moves.empty();
    while !branch.hoped.is_empty() {
        let wanted = turn.sink.spend(30 + 12 * branch.hoped.len() as usize)?.saturating_sub(sealed.len());
        if wanted > branch.hoped.len() || wanted > 0 && wanted > most_gained(turn, &worth, &useful) {
            return Ok(());
        }
        if nearest.is_empty() {
            let fewest = branch.hoped.iter().map(|vertex| lacking(vertex).len()).min();
            nearest =
                S::of(moves.vertices, branch.hoped.iter().filter(|&at| Some(lacking(at).len()) == fewest));
        }
        let worthiest =
            nearest.iter().map(lacking).max_by_key(|set| set.iter().map(|at| worth.of(at)).sum::<u32>());
        let sources = worthiest.expect("some vertex is hoped for");
        deal(turn, &Branch { clear: clear.clone().or(&sources), ..branch.clone() }, sources.clone())?;
        // Otherwise those sources are not all cleared, and no vertex that needs them all is sealed.
        let lost = sources.iter().fold(branch.hoped.clone(), |lost, at| lost.and(&rows.targets[at as usize]));
        nearest = nearest.minus(&lost);
        for sources in lost.iter().map(lacking) {
            for source in sources.iter() {
                worth.0[usize::from(source as u8)] -= SHARES[usize::from(sources.len() as u8)];
                if worth.of(source) == 0 {
                    useful.remove(source);
                }
            }
        }
        (branch.hoped, branch.given_up) = (branch.hoped.minus(&lost), branch.given_up.or(&lost));
    }
    turn.sink.visit(sealed, &turn.movers);
    Ok(())
}

/// A bound on how many more vertices can be sealed: the most worth that each seeker can take. A pair is
/// booked to its worthier vertex, and no two twins take the same.
#[inline(always)]
fn most_gained<S: Set>(turn: &Dealing<S>, worth: &Worth, useful: &S) -> u32 {
    let mut total = 0;
    for movers in turn.movers.chunk_by(|before, mover| mover.twin && before.is_idle()) {
        let (mover, open) = (&movers[0], movers[0].open.clone().and(useful));
        if !mover.is_idle() {
            total += open.iter().map(|vertex| worth.of(vertex)).max().unwrap_or(0);
            continue;
        }
        let mut best = [0; super::MOST_SEEKERS];
        let best = &mut best[..movers.len()];
        for vertex in open.iter() {
            let own = worth.of(vertex);
            if 2 * own > best[best.len() - 1] {
                let partners = turn.rows.partners(mover, vertex).and(useful);
                let lesser = |at| if (worth.of(at), at) < (own, vertex) { worth.of(at) } else { 0 };
                let mut pair = own + partners.iter().map(lesser).max().unwrap_or(0);
                best.iter_mut().for_each(|best| (*best, pair) = (pair.max(*best), pair.min(*best)));
            }
        }
        total += best.iter().sum::<u32>();
    }
    total / u32::from(WHOLE)
}

/// Has the seekers take the vertices of `sources` in every way that they can, and goes on from each.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn deal<S: Set>(turn: &mut Dealing<S>, branch: &Branch<S>, mut sources: S) -> Result<(), Stop> {
    let Some(vertex) = sources.first() else { return choose(turn, branch.clone()) };
    sources.remove(vertex);
    turn.sink.spend(10 + 3 * turn.movers.len())?;
    let (moves, rows) = (turn.moves, turn.rows);
    for index in 0..turn.movers.len() {
        let mover = &turn.movers[index];
        if !mover.open.contains(vertex) || mover.twin && turn.movers[index - 1].is_idle() {
            continue;
        }
        let ends = mover.ends.clone().and(&moves.only(vertex));
        let mut after = Mover { open: moves.empty(), room: 0, ends, ..mover.clone() };
        if let Some(first) = mover.taken[0] {
            if mover.blocks.contains(vertex) && rows.reach[vertex as usize].contains(first) {
                after.ends.insert(first);
            }
            after.taken[1] = Some(vertex);
        } else {
            if mover.blocks.contains(vertex) {
                after.ends.add_all(&rows.reach[vertex as usize]);
            }
            (after.open, after.room) = (rows.partners(mover, vertex), mover.room - 1);
            after.taken[0] = Some(vertex);
        }
        let before = std::mem::replace(&mut turn.movers[index], after);
        deal(turn, branch, sources.clone())?;
        turn.movers[index] = before;
    }
    Ok(())
}
