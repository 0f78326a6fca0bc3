//! A game on at most 64 vertices, in which a set is one word, and the shortcuts that need no table.
//!
//! One value serves graph after graph: once its buffers have grown, it allocates nothing.

use super::blind::Blind;
use super::shown::Shown;
use super::sighted::Sighted;
use super::teams::Numberings;
use crate::game::{FOREVER, HiderStart, Round, Rules, Setup};
use crate::graphs::Vertex;

/// The members of a set, rising.
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// The games that the kernels play: the hider starts anywhere and is always or never shown, and
/// no rule of the board game is set.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct KernelRules {
    hider_may_pass: bool,
    seekers_may_pass: bool,
    pub seekers_block: bool,
    sight: Option<u32>,
    seekers_moving: Option<u32>,
    seekers_fly: bool,
    shown: bool,
    /// [`FOREVER`] if there is no last round.
    pub last: Round,
}

impl KernelRules {
    pub fn of(setup: &Setup) -> Option<Self> {
        let Rules {
            hider_may_pass, seekers_may_pass, seekers_block, sight, seekers_moving, seekers_fly, ..
        } = setup.rules;
        let moves = Rules { hider_may_pass, seekers_may_pass, seekers_block, ..Rules::default() };
        let is_plain = setup.rules == Rules { sight, seekers_moving, seekers_fly, ..moves };
        let (shown, last) = (setup.schedule.always_shows(), setup.schedule.last().unwrap_or(FOREVER));
        let suits = is_plain && setup.rules.conflict(false).is_none() && setup.hider == HiderStart::Any;
        (suits && (shown || setup.schedule.never_shows())).then_some(Self {
            hider_may_pass,
            seekers_may_pass,
            seekers_block,
            sight,
            seekers_moving,
            seekers_fly,
            shown,
            last,
        })
    }

    /// As [`Game::most_movers`](crate::Game).
    pub fn most_movers(self, seekers: usize) -> Option<usize> {
        self.seekers_moving.map(|most| most as usize).filter(|most| (1..seekers).contains(most))
    }
}

/// A graph under the rules of a variant. Each list has a set for each vertex.
#[derive(Default)]
pub(super) struct Small {
    pub variant: KernelRules,
    pub all: u64,
    /// Where the hider can go.
    pub forward: Vec<u64>,
    /// Where he can come from.
    pub backward: Vec<u64>,
    /// Where a seeker can be a round later.
    pub reach: Vec<u64>,
    /// Under `sight`, what a seeker sees.
    pub views: Vec<u64>,
    /// Whether this is Cops and Robbers: edges run both ways, and both sides may pass.
    classical: bool,
}

impl Small {
    pub fn len(&self) -> usize {
        self.reach.len()
    }

    fn load(&mut self, variant: KernelRules, vertices: usize, directed: bool, edges: &[(Vertex, Vertex)]) {
        for rows in [&mut self.forward, &mut self.backward] {
            rows.clear();
            rows.resize(vertices, 0);
        }
        for &(from, to) in edges {
            self.forward[from as usize] |= 1 << to;
            self.backward[to as usize] |= 1 << from;
        }
        (self.variant, self.all) = (variant, u64::MAX >> (64 - vertices));
        let is_frozen = variant.seekers_moving == Some(0);
        self.reach.clear();
        for (vertex, (forward, backward)) in self.forward.iter_mut().zip(&mut self.backward).enumerate() {
            if !directed {
                *forward |= *backward;
                *backward = *forward;
            }
            let rides = if is_frozen {
                0
            } else if variant.seekers_fly {
                self.all
            } else {
                *forward
            };
            self.reach.push(rides | u64::from(variant.seekers_may_pass || rides == 0) << vertex);
            *forward |= u64::from(variant.hider_may_pass) << vertex;
            *backward |= u64::from(variant.hider_may_pass) << vertex;
        }
        self.views.clear();
        if let Some(sight) = variant.sight {
            let grown = |view: u64, _| members(view).fold(view, |view, from| view | self.forward[from]);
            self.views.extend((0..vertices).map(|at| (0..sight.min(vertices as u32)).fold(1 << at, grown)));
        }
        let follows_edges = !directed && !is_frozen && !variant.seekers_fly;
        self.classical = follows_edges && variant.hider_may_pass && variant.seekers_may_pass;
    }

    /// Whether the graph shrinks to one vertex by dropping corners: vertices whose closed
    /// neighbourhood lies inside another's. Exactly then one cop catches a robber whom he sees
    /// (Nowakowski and Winkler, and Quilliot), and the order of dropping does not matter.
    fn is_dismantlable(&self) -> bool {
        let mut left = self.all;
        loop {
            let before = left;
            for corner in members(before) {
                let around = self.reach[corner] & left;
                if members(around ^ 1 << corner).any(|other| around & !self.reach[other] == 0) {
                    left ^= 1 << corner;
                }
            }
            if left == before {
                return left.is_power_of_two();
            }
        }
    }

    /// Whether `seekers` can start so that each vertex of `open` is blocked or within a step of one.
    /// It may miss such a start when `fuel` runs out.
    fn dominates(&self, open: u64, seekers: usize, fuel: &mut u32) -> bool {
        if open == 0 || seekers == 0 || *fuel == 0 {
            return open == 0;
        }
        *fuel -= 1;
        let first = open & open.wrapping_neg();
        self.reach.iter().enumerate().any(|(at, &reach)| {
            let guarded = reach | u64::from(self.variant.seekers_block) << at;
            guarded & first != 0 && self.dominates(open & !guarded, seekers - 1, fuel)
        })
    }
}

/// The union of some rows, by one look-up for each byte of the set that picks them.
#[derive(Default)]
pub(super) struct Union(Vec<[u64; 256]>);

impl Union {
    pub fn load(&mut self, rows: &[u64]) {
        self.0.resize(rows.len().div_ceil(8), [0; 256]);
        for (table, rows) in self.0.iter_mut().zip(rows.chunks(8)) {
            for (bit, row) in rows.iter().enumerate() {
                let (without, with) = table.split_at_mut(1 << bit);
                with.iter_mut().zip(without).for_each(|(with, without)| *with = *without | row);
            }
        }
    }

    #[inline]
    pub fn of(&self, set: u64) -> u64 {
        self.0.iter().zip(set.to_le_bytes()).fold(0, |union, (table, byte)| union | table[usize::from(byte)])
    }
}

#[derive(Default)]
pub(super) struct Kernels {
    graph: Small,
    shown: Shown,
    blind: Blind,
    sighted: Sighted,
    numberings: Numberings,
}

impl Kernels {
    /// Takes the graph that later questions are about, and says whether it is small enough.
    pub fn load(
        &mut self,
        variant: KernelRules,
        vertices: usize,
        directed: bool,
        edges: &[(Vertex, Vertex)],
    ) -> bool {
        let fits = (1..=64).contains(&vertices);
        if fits {
            self.graph.load(variant, vertices, directed, edges);
        }
        fits
    }

    /// The capture round of `seekers` who choose their start, or [`FOREVER`] if the hider wins.
    /// `None` leaves to the general engines what would take more than about a twentieth of a second.
    pub fn capture_round(&mut self, seekers: usize) -> Option<Round> {
        let (graph, variant) = (&self.graph, self.graph.variant);
        // What he escapes when he is seen, he escapes unseen.
        let escapes = || seekers == 1 && graph.classical && !graph.is_dismantlable();
        if seekers >= graph.len() {
            Some(0)
        } else if variant.last == 0 || seekers == 0 && variant.hider_may_pass || escapes() {
            Some(FOREVER)
        } else if !variant.shown {
            match variant.sight {
                Some(_) => self.sighted.capture_round(graph, self.numberings.of(graph.len(), seekers)?),
                None if variant.seekers_fly && !variant.seekers_block => self.blind.hunt(graph, seekers),
                None => self.blind.capture_round(graph, self.numberings.of(graph.len(), seekers)?),
            }
        } else if graph.dominates(graph.all, seekers, &mut 4096) {
            // Wherever his first move ends, a seeker steps there; and too few are there for round 0.
            Some(1)
        } else {
            self.shown.capture_round(graph, seekers)
        }
    }
}
