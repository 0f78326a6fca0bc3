//! Numbers for the teams on a small graph, and the turns between them.

use ahash::HashMap;
use indexmap::IndexSet;

use super::small::{Small, members};

const MOST_TEAMS: usize = 1 << 15;
const MOST_NUMBERINGS: usize = 32;

/// Numbers for the teams of each size up to k, as multisets of n vertices.
pub(super) struct Teams {
    /// `grown[j][team * n + vertex]` is the team of j seekers with one more on `vertex`.
    grown: Vec<Vec<u32>>,
    /// The vertices of each full team, and their set.
    pub full: Vec<(Vec<u8>, u64)>,
}

impl Teams {
    fn new(vertices: usize, seekers: usize) -> Option<Self> {
        let count = |count: usize, size: usize| Some(count * (vertices + size) / (size + 1));
        (0..seekers).try_fold(1, |teams, size| count(teams, size).filter(|&teams| teams <= MOST_TEAMS))?;
        let mut teams = IndexSet::<Vec<u8>, ahash::RandomState>::from_iter([Vec::new()]);
        let mut grown = Vec::new();
        for _ in 0..seekers {
            let smaller = std::mem::take(&mut teams);
            let pairs = smaller.iter().flat_map(|team| (0..vertices as u8).map(move |vertex| (team, vertex)));
            let number = |(team, vertex): (&Vec<u8>, u8)| {
                let (below, above) = team.split_at(team.partition_point(|&other| other < vertex));
                teams.insert_full([below, &[vertex], above].concat()).0 as u32
            };
            grown.push(pairs.map(number).collect());
        }
        let set = |team: &[u8]| team.iter().fold(0, |set, vertex| set | 1 << vertex);
        Some(Self { grown, full: teams.iter().map(|team| (team.clone(), set(team))).collect() })
    }
}

/// By the numbers of vertices and seekers.
#[derive(Default)]
pub(super) struct Numberings(HashMap<(usize, usize), Option<Teams>>);

impl Numberings {
    /// `None` if the teams are too many.
    pub fn of(&mut self, vertices: usize, seekers: usize) -> Option<&Teams> {
        if self.0.len() > MOST_NUMBERINGS {
            self.0.clear();
        }
        self.0.entry((vertices, seekers)).or_insert_with(|| Teams::new(vertices, seekers)).as_ref()
    }
}

/// The teams that one team can move to, each once.
#[derive(Default)]
pub(super) struct SmallMoves {
    teams: Vec<u32>,
    partial: Vec<u32>,
    /// For each team, the latest step that listed it.
    listed: Vec<u64>,
    step: u64,
}

impl SmallMoves {
    /// Moves one seeker at a time, and merges equal teams after each.
    pub fn list(&mut self, graph: &Small, teams: &Teams, from: u32) -> &[u32] {
        self.teams.clear();
        self.listed.resize(teams.full.len(), 0);
        if let Some(most) = graph.variant.most_movers(teams.grown.len()) {
            self.step += 1;
            self.list_lazily(graph, teams, &teams.full[from as usize].0, 0, most);
            return &self.teams;
        }
        self.teams.push(0);
        for (grown, &at) in teams.grown.iter().zip(&teams.full[from as usize].0) {
            std::mem::swap(&mut self.teams, &mut self.partial);
            self.teams.clear();
            self.step += 1;
            for &partial in &self.partial {
                for to in members(graph.reach[usize::from(at)]) {
                    let team = grown[partial as usize * graph.len() + to];
                    if std::mem::replace(&mut self.listed[team as usize], self.step) != self.step {
                        self.teams.push(team);
                    }
                }
            }
        }
        &self.teams
    }

    /// Adds the seekers on `rest` to the team `partial`, and lets at most so many `movers` of them step.
    fn list_lazily(&mut self, graph: &Small, teams: &Teams, rest: &[u8], partial: u32, movers: usize) {
        let Some((&at, later)) = rest.split_first() else {
            let is_new = std::mem::replace(&mut self.listed[partial as usize], self.step) != self.step;
            return self.teams.extend(is_new.then_some(partial));
        };
        let grown = &teams.grown[teams.grown.len() - rest.len()][partial as usize * graph.len()..];
        for to in members(if movers > 0 { graph.reach[usize::from(at)] } else { 1 << at }) {
            self.list_lazily(graph, teams, later, grown[to], movers - usize::from(to != usize::from(at)));
        }
    }
}
