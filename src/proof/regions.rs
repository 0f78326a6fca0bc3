//! The counting bound, for seekers who see nothing: a belief that holds enough of a region grows
//! back too fast for them to empty it in time.
//!
//! Let `spread(s)` be the fewest successors, inside the region, of any s of its vertices. In a round
//! k seekers take k vertices out of the belief, and block k more if they block. The certificate
//! gives only the region and an order to sweep it in; `spread` is computed here.

use ahash::AHashMap;

use super::Rejection::Wrong;
use super::certificate::Index;
use super::lists::Lists;
use super::{Checked, reject, scopes};
use crate::game::{Game, Position, Round};
use crate::graphs::Vertex;
use crate::limits::Budget;

const LARGEST: usize = 128;

pub(crate) struct Regions<'g> {
    game: &'g Game,
    pub regions: Vec<Region>,
}

pub(crate) struct Region {
    /// For each vertex of the board, its bit if it is in the region.
    bit: Vec<u128>,
    /// For each vertex of the board, the bits of its successors.
    successors: Vec<u128>,
    /// With `enough[d]` of the region in the belief, the hider, to move, is safe for d rounds.
    /// The last entry holds for every later d too.
    pub enough: Vec<usize>,
    pub spread: Vec<u8>,
    /// The most vertices that the seekers take in a round.
    pub cut: usize,
}

impl<'g> Regions<'g> {
    pub fn new(game: &'g Game, lists: &Lists, orders: &[Vec<Index>], budget: &Budget) -> Checked<Self> {
        if !orders.is_empty() {
            scopes::REGIONS.require(game, "`regions`").map_err(Wrong)?;
        }
        let region = |(index, order): (usize, &Vec<Index>)| {
            let region = lists.vertices(order).and_then(|order| Region::new(game, &order, budget));
            region.map_err(|rejection| rejection.at(format!("region {index}")))
        };
        Ok(Self { game, regions: orders.iter().enumerate().map(region).collect::<Checked<_>>()? })
    }

    /// Counts the belief after the hider's move, from which the seekers will take at most k.
    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        let blockers = if self.game.rules().seekers_block { &position.team[..] } else { &[] };
        self.regions.iter().any(|region| {
            let moved = position.belief.iter().fold(0, |bits, &from| bits | region.successors[from as usize]);
            let blocked = blockers.iter().fold(0, |bits, seeker| bits | region.bit[seeker.at() as usize]);
            let enough = region.enough[(left as usize - 1).min(region.enough.len() - 1)];
            (moved & !blocked).count_ones() as usize >= enough + position.team.len()
        })
    }
}

impl Region {
    fn new(game: &Game, order: &[Vertex], budget: &Budget) -> Checked<Self> {
        if order.len() > LARGEST {
            reject!("a region has at most {LARGEST} vertices");
        }
        budget.reserve(32 * game.board().len() as u64)?;
        let mut bit = vec![0; game.board().len()];
        for (place, &vertex) in order.iter().enumerate() {
            if std::mem::replace(&mut bit[vertex as usize], 1 << place) != 0 {
                reject!("{} is listed twice", game.board().name(vertex));
            }
        }
        let mut successors = vec![0; bit.len()];
        for from in game.board().vertices() {
            game.hider_rides(from, false, |_, to| successors[from as usize] |= bit[to as usize]);
        }
        let rows: Vec<u128> = order.iter().map(|&vertex| successors[vertex as usize]).collect();
        let spread = least_spread(&rows, budget)?;
        let cut = game.seeker_count() * if game.rules().seekers_block { 2 } else { 1 };
        // If one round asks for no more than it gives back, the same count lasts for ever.
        let mut enough = vec![1];
        loop {
            let last = enough[enough.len() - 1];
            match spread.iter().position(|&size| usize::from(size) >= last + cut).unwrap_or(LARGEST + 1) {
                next if next <= last => return Ok(Self { bit, successors, enough, spread, cut }),
                next => enough.push(next),
            }
        }
    }
}

/// For each s, the least size of the union of s or more of `rows`.
///
/// The rows are taken or left one by one. All that the later rows need to know of a choice is which
/// of their own bits it has covered, so choices that agree on that share one table of least sizes.
fn least_spread(rows: &[u128], budget: &Budget) -> Checked<Vec<u8>> {
    let mut tables = AHashMap::from([(0, vec![0_u8])]);
    for (done, &row) in rows.iter().enumerate() {
        let wanted = rows[done + 1..].iter().fold(0, |bits, row| bits | row);
        let mut next = AHashMap::<u128, Vec<u8>>::new();
        for (covered, sizes) in tables {
            budget.check()?;
            let fresh = (row & !covered).count_ones() as u8;
            // A row that adds nothing is always worth taking.
            let choices = [(covered | row, 1, fresh), (covered, 0, 0)];
            for &(covered, taken, added) in &choices[..if fresh == 0 { 1 } else { 2 }] {
                let least = next.entry(covered & wanted).or_insert_with(|| vec![u8::MAX; done + 2]);
                for (least, size) in least[taken..].iter_mut().zip(&sizes) {
                    *least = size.saturating_add(added).min(*least);
                }
            }
        }
        tables = next;
    }
    let exactly = tables.remove(&0).unwrap_or_default();
    Ok((0..exactly.len()).map(|count| exactly[count..].iter().copied().min().unwrap_or(0)).collect())
}
