//! Sets of up to 256 vertices, teams of up to 8 seekers, and how both move.

use std::ops::{BitOr, Sub};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Set([u64; 4]);

impl Set {
    pub fn of(vertices: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::default();
        vertices.into_iter().for_each(|vertex| set.0[usize::from(vertex / 64)] |= 1 << (vertex % 64));
        set
    }

    pub fn contains(self, vertex: u8) -> bool {
        self.0[usize::from(vertex / 64)] >> (vertex % 64) & 1 == 1
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }
}

impl BitOr for Set {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Sub for Set {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

/// The seekers' vertices, sorted, and then zeros.
pub type Team = [u8; 8];

/// For each byte of a set and each of its values, the ends of the arcs from those vertices.
pub struct Arcs(Vec<[Set; 256]>);

impl Arcs {
    fn new(vertices: usize, arcs: impl Iterator<Item = (u8, u8)>) -> Self {
        let mut table = vec![[Set::default(); 256]; vertices.div_ceil(8)];
        for (from, to) in arcs {
            let values = table[usize::from(from / 8)].iter_mut().enumerate();
            values
                .filter(|(value, _)| value >> (from % 8) & 1 == 1)
                .for_each(|(_, ends)| *ends = *ends | Set::of([to]));
        }
        Self(table)
    }

    pub fn image(&self, set: Set) -> Set {
        let bytes = set.0.map(u64::to_le_bytes);
        let parts = self.0.iter().zip(bytes.as_flattened());
        parts.fold(Set::default(), |image, (ends, &byte)| image | ends[usize::from(byte)])
    }
}

pub struct Moves {
    pub seekers: usize,
    pub seekers_block: bool,
    /// Where a seeker can go from each vertex.
    pub steps: Vec<Vec<u8>>,
    /// The hider's moves.
    pub forward: Arcs,
    pub backward: Arcs,
}

impl Moves {
    pub fn new(game: &sy::Game) -> Result<Self, &'static str> {
        let (board, rules, mut plain) = (game.board(), game.rules(), sy::Rules::default());
        (plain.hider_may_pass, plain.seekers_may_pass) = (rules.hider_may_pass, rules.seekers_may_pass);
        plain.seekers_block = rules.seekers_block;
        let (vertices, seekers) = (board.vertices().len(), game.seeker_count());
        let start = game.first_position();
        let rides_free = |seeker| board.transports().all(|by| game.tickets_left(seeker, by).is_none());
        if *rules != plain || !start.seekers().iter().copied().all(rides_free) {
            return Err("the baseline knows no rule of the board game");
        } else if vertices > 256 || !(1..=8).contains(&seekers) {
            return Err("the baseline takes 256 vertices, and 1 to 8 seekers");
        }
        let ends = |from: sy::Vertex, stays: bool| {
            let mut ends: Vec<u8> = board.arcs(from).iter().map(|&(to, _)| to as u8).collect();
            ends.extend(stays.then_some(from as u8));
            ends.sort_unstable();
            ends.dedup();
            ends
        };
        let steps = board.vertices().map(|at| ends(at, rules.seekers_may_pass || board.arcs(at).is_empty()));
        let arcs = || {
            board
                .vertices()
                .flat_map(|at| ends(at, rules.hider_may_pass).into_iter().map(move |to| (at as u8, to)))
        };
        Ok(Self {
            seekers,
            seekers_block: rules.seekers_block,
            steps: steps.collect(),
            forward: Arcs::new(vertices, arcs()),
            backward: Arcs::new(vertices, arcs().map(|(from, to)| (to, from))),
        })
    }

    pub fn team(&self, vertices: impl IntoIterator<Item = u8>) -> Team {
        let mut team = Team::default();
        team.iter_mut().zip(vertices).for_each(|(slot, vertex)| *slot = vertex);
        team[..self.seekers].sort_unstable();
        team
    }

    pub fn occupied(&self, team: Team) -> Set {
        Set::of(team[..self.seekers].iter().copied())
    }

    /// Every team that one turn leads to.
    pub fn next_teams(&self, team: Team) -> Vec<Team> {
        let mut teams = vec![team];
        for slot in 0..self.seekers {
            let steps = &self.steps[usize::from(team[slot])];
            let mut longer = Vec::with_capacity(teams.len() * steps.len());
            for mut team in teams {
                longer.extend(steps.iter().map(|&to| {
                    team[slot] = to;
                    team
                }));
            }
            teams = longer;
        }
        teams.iter_mut().for_each(|team| team[..self.seekers].sort_unstable());
        teams
    }
}
