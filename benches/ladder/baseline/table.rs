//! Retrograde analysis of the game in which every round is shown.

use crate::board::{Moves, Set, Team};

/// The most ordered teams for which a table is built.
const MOST_TEAMS: usize = 20_000_000;

pub struct Table {
    /// For each seeker and vertex, what it adds to the number of a sorted team.
    ranks: Vec<Vec<usize>>,
    /// For each number of rounds and each sorted team, the vertices from which he is caught by then.
    layers: Vec<Vec<Set>>,
}

impl Table {
    pub fn new(moves: &Moves, rounds: usize) -> Option<Self> {
        let (vertices, seekers) = (moves.steps.len(), moves.seekers);
        let ordered = vertices.checked_pow(seekers as u32).filter(|&teams| teams < MOST_TEAMS)?;
        let binomial =
            |n: usize, k: usize| (0..k).fold(1, |product, i| product * n.saturating_sub(i) / (i + 1));
        let ranks = (0..seekers).map(|slot| (0..vertices).map(|at| binomial(at + slot, slot + 1)).collect());
        let mut table = Self { ranks: ranks.collect(), layers: Vec::new() };

        // An ordered team is a number with a digit for each seeker.
        let mut sorted = vec![(Team::default(), 0); binomial(vertices + seekers - 1, seekers)];
        let mut rank_of = Vec::with_capacity(ordered);
        for number in 0..ordered {
            let digits = std::iter::successors(Some(number), |rest| Some(rest / vertices));
            let team = moves.team(digits.take(seekers).map(|rest| (rest % vertices) as u8));
            rank_of.push(table.rank(team) as u32);
            sorted[table.rank(team)] = (team, number);
        }

        let everywhere = Set::of((0..vertices).map(|vertex| vertex as u8));
        let mut layer: Vec<Set> = sorted.iter().map(|&(team, _)| moves.occupied(team)).collect();
        let (mut caught, mut spare) = (Vec::new(), vec![Set::default(); ordered]);
        while table.layers.len() < rounds && table.layers.last() != Some(&layer) {
            caught.clear();
            caught.extend(rank_of.iter().map(|&rank| layer[rank as usize]));
            for slot in 0..seekers {
                move_one_seeker(moves, vertices.pow(slot as u32), &caught, &mut spare);
                std::mem::swap(&mut caught, &mut spare);
            }
            let earlier = sorted.iter().map(|&(team, number)| {
                let blocked = if moves.seekers_block { moves.occupied(team) } else { Set::default() };
                (everywhere - moves.backward.image(everywhere - caught[number] - blocked))
                    | moves.occupied(team)
            });
            table.layers.push(std::mem::replace(&mut layer, earlier.collect()));
        }
        table.layers.push(layer);
        Some(table)
    }

    fn rank(&self, team: Team) -> usize {
        self.ranks.iter().zip(team).map(|(ranks, at)| ranks[usize::from(at)]).sum()
    }

    /// The vertices from which the hider, to move, is caught within `rounds`.
    pub fn caught(&self, rounds: usize, team: Team) -> Set {
        self.layers[rounds.min(self.layers.len() - 1)][self.rank(team)]
    }
}

/// Gives each ordered team the union of `after` over the steps of the seeker whose digit is worth `stride`.
fn move_one_seeker(moves: &Moves, stride: usize, after: &[Set], before: &mut [Set]) {
    let block = stride * moves.steps.len();
    for (after, before) in after.chunks(block).zip(before.chunks_mut(block)) {
        for (steps, row) in moves.steps.iter().zip(before.chunks_mut(stride)) {
            for (others, set) in row.iter_mut().enumerate() {
                *set = steps
                    .iter()
                    .fold(Set::default(), |set, &to| set | after[usize::from(to) * stride + others]);
            }
        }
    }
}
