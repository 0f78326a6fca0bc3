//! One turn of the hider from a given distribution, against what is known of the spots that follow.
//!
//! Against the seekers' known plans he has a [hope](Stage::hope), which bounds his escape from above and says where
//! to search. Splitting his mass into known spreads gives him a [refuge](Stage::refuge), which bounds it from below.
//! A solver only proposes the numbers: both bounds are worked out again from them.

mod hope;
mod lanes;
mod network;
mod programs;
mod refuge;
mod regret;

use std::cell::OnceCell;
use std::ops::Range;

use super::arena::{HiderNode, Routes, SeekerNode};
use super::search::Search;
use super::strategies::{Masses, Plan};
use crate::game::Against;
use crate::graphs::Vertex;
use network::Network;

pub(super) use hope::Hope;
pub(super) use refuge::Refuge;

/// Where the hider is before his turn.
#[derive(Clone, Copy)]
pub(super) enum Crowd<'m> {
    /// A distribution of mass 1.
    Given(&'m Masses),
    /// He chooses one on these vertices.
    Among(&'m [Vertex]),
}

impl Crowd<'_> {
    /// The most of it that `plan` lets escape.
    pub fn escaping(self, plan: &Plan) -> f64 {
        match self {
            Self::Given(masses) => plan.escaping(masses),
            Self::Among(vertices) => vertices.iter().map(|&at| plan.escape[at as usize]).fold(0.0, f64::max),
        }
    }
}

/// A question about the hider's escape. It is answered by showing that it is at least `low`, or at most `high`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Window {
    pub low: f64,
    pub high: f64,
}

impl Window {
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The same question about a part of this `mass`, scaled to 1, if the rest lets `beside` escape.
    pub fn for_a_part(self, mass: f64, beside: f64) -> Self {
        Self { low: (self.low - beside) / mass, high: (self.high - beside) / mass }
    }

    /// The least share of a flow or a mixture that is worth keeping.
    pub fn least_share(self) -> f64 {
        (0.2 * self.width()).clamp(1e-11, 5e-3)
    }
}

/// The column of a landing that no edge leads to.
const UNREACHED: u32 = u32::MAX;

/// The columns of one branch.
pub(super) struct Group<'a> {
    pub branch: u32,
    pub node: &'a SeekerNode,
    pub columns: Range<usize>,
    /// The column of each vertex, once it is needed.
    by_vertex: OnceCell<Vec<u32>>,
}

pub(super) struct Stage<'a> {
    search: &'a Search,
    node: &'a HiderNode,
    routes: &'a Routes,
    crowd: Crowd<'a>,
    pub network: Network,
    /// The route of each edge.
    edges: Vec<u32>,
    /// The landing of each column, in rising order.
    pub landings: Vec<u32>,
    pub groups: Vec<Group<'a>>,
}

impl<'a> Stage<'a> {
    pub fn new(search: &'a Search, node: &'a HiderNode, crowd: Crowd<'a>) -> Self {
        let routes = search.arena.routes(node);
        let (mut sources, mut edges) = (Vec::new(), Vec::<u32>::with_capacity(64));
        let mut add_source = |mass: f64, own: &mut dyn Iterator<Item = usize>| {
            let first = edges.len();
            edges.extend(own.map(|route| route as u32));
            sources.extend((edges.len() > first).then_some((mass, first..edges.len())));
        };
        match crowd {
            Crowd::Given(masses) if search.arena.against == Against::Best => {
                masses.iter().for_each(|&(vertex, mass)| add_source(mass, &mut routes.from(vertex)));
            }
            // A random hider is one source for each route, with no choice.
            Crowd::Given(masses) => masses.iter().for_each(|&(vertex, mass)| {
                let share = mass / routes.from(vertex).len() as f64;
                routes.from(vertex).for_each(|route| add_source(share, &mut (route..=route)));
            }),
            Crowd::Among(vertices) => {
                let mut all: Vec<usize> = vertices.iter().flat_map(|&vertex| routes.from(vertex)).collect();
                all.sort_by_key(|&route| routes.ends[route]);
                all.dedup_by_key(|&mut route| routes.ends[route]);
                all.sort_unstable();
                add_source(1.0, &mut all.into_iter());
            }
        }
        let mut columns = vec![UNREACHED; routes.landings.len()];
        edges.iter().for_each(|&route| columns[routes.ends[route as usize] as usize] = 0);
        let (mut landings, mut groups) = (Vec::with_capacity(edges.len()), Vec::<Group<'a>>::new());
        for (landing, column) in (0..).zip(&mut columns).filter(|(_, column)| **column != UNREACHED) {
            let (branch, place) = (routes.landings[landing as usize].0, landings.len());
            match groups.last_mut() {
                Some(group) if group.branch == branch => group.columns.end += 1,
                _ => groups.push(Group {
                    branch,
                    node: &routes.branches[branch as usize].node,
                    columns: place..place + 1,
                    by_vertex: OnceCell::new(),
                }),
            }
            *column = place as u32;
            landings.push(landing);
        }
        let ends = edges.iter().map(|&route| columns[routes.ends[route as usize] as usize]).collect();
        let network = Network { sources, ends, columns: landings.len() };
        Self { search, node, routes, crowd, network, edges, landings, groups }
    }

    pub fn routes(&self) -> &'a Routes {
        self.routes
    }

    /// The groups in which the seekers do not know his vertex.
    fn doubtful(&self) -> impl Iterator<Item = &Group<'a>> {
        self.groups.iter().filter(|group| group.columns.len() > 1)
    }

    /// Whether the seekers know his vertex after every turn that he can make.
    pub fn is_seen(&self) -> bool {
        self.groups.len() == self.network.columns
    }

    #[inline]
    pub fn vertex(&self, column: usize) -> Vertex {
        self.routes.landings[self.landings[column] as usize].1
    }

    /// The column of each vertex in a group.
    fn columns_of<'g>(&self, group: &'g Group<'_>) -> &'g [u32] {
        group.by_vertex.get_or_init(|| {
            let mut columns = vec![UNREACHED; self.node.outlook.vertices()];
            group.columns.clone().for_each(|column| columns[self.vertex(column) as usize] = column as u32);
            columns
        })
    }

    /// The masses of a group's vertices, given one for each column.
    pub fn masses(&self, group: &Group<'_>, landed: &[f64]) -> Vec<(Vertex, f64)> {
        let columns = group.columns.clone().filter(|&column| landed[column] > 0.0);
        columns.map(|column| (self.vertex(column), landed[column])).collect()
    }

    /// The routes that a flow takes, each with its mass.
    pub fn taken(&self, flow: &[f64]) -> impl Iterator<Item = (u32, f64)> {
        self.edges.iter().copied().zip(flow.iter().copied()).filter(|&(_, mass)| mass > 0.0)
    }

    /// The work of so many steps of regret matching over so many cells.
    fn work(&self, cells: usize, steps: usize) -> u64 {
        (2_000 + 3 * cells + steps * (100 + 4 * self.edges.len() + cells / 8)) as u64
    }
}

/// How many steps of regret matching take as long as a linear program.
const STEPS_IN_A_PROGRAM: usize = 400;
