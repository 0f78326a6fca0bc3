//! Turns squares of bits over, so that one word holds the same bit of 64 sets. A move on the board then
//! costs one operation for each edge and 256 sets, however wide the sets are.

use multiversion::multiversion;

use super::words::{and, by_width, or, parts, width_for};

/// The squares that are turned side by side.
pub(super) const LANES: usize = 4;
/// The sets that are worked on together.
pub(super) const BATCH: usize = 64 * LANES;

type Lanes = [u64; LANES];

/// A square of 64 × 64 bits in each lane.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Tile(pub [Lanes; 64]);

impl Tile {
    pub const EMPTY: Self = Self([[0; LANES]; 64]);
}

/// Bit c of row r changes places with bit r of row c.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn turn_over(tile: &mut Tile) {
    swap_corners::<32>(tile);
    swap_corners::<16>(tile);
    swap_corners::<8>(tile);
    swap_corners::<4>(tile);
    swap_corners::<2>(tile);
    swap_corners::<1>(tile);
}

/// In each square of twice `SIDE` bits a side, swaps the two corners that are off the diagonal.
#[inline(always)]
fn swap_corners<const SIDE: usize>(tile: &mut Tile) {
    let low_halves = u64::MAX / ((1 << SIDE) + 1);
    for square in tile.0.as_flattened_mut().chunks_exact_mut(2 * SIDE * LANES) {
        let (upper, lower) = square.split_at_mut(SIDE * LANES);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differing = (*upper >> SIDE ^ *lower) & low_halves;
            (*upper, *lower) = (*upper ^ differing << SIDE, *lower ^ differing);
        }
    }
}

/// How each bit of a new set follows from the old one.
#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    /// It is set if any of the listed bits was.
    Any(&'a [Vec<usize>]),
    All(&'a [Vec<usize>]),
    /// It is the bit with this number.
    From(&'a [u32]),
}

/// Room for a batch of sets, turned over, before and after a rule is applied.
pub(super) struct Tiles {
    tiles: Vec<Tile>,
    bits: usize,
}

impl Tiles {
    pub fn new(bits: usize) -> Self {
        Self { tiles: vec![Tile::EMPTY; 2 * width_for(bits)], bits }
    }

    pub fn rewrite(&mut self, sets: &mut [u64], rule: Rule) {
        let width = width_for(self.bits);
        for batch in sets.chunks_mut(BATCH * width) {
            rewrite_batch(&mut self.tiles, batch, width, self.bits.div_ceil(64), rule);
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn rewrite_batch(tiles: &mut [Tile], sets: &mut [u64], width: usize, used: usize, rule: Rule) {
    let (old, new) = tiles.split_at_mut(width);
    by_width!(width, deal(sets, width, old));
    old[..used].iter_mut().for_each(turn_over);
    let bit = |bit: usize| &old[bit / 64].0[bit % 64];
    for (word, new) in new[..used].iter_mut().enumerate() {
        if word + 1 == used {
            *new = Tile::EMPTY;
        }
        match rule {
            Rule::Any(lists) => {
                for (new, list) in new.0.iter_mut().zip(&lists[64 * word..]) {
                    *new = list.iter().fold([0; LANES], |any, &from| or(any, bit(from)));
                }
            }
            Rule::All(lists) => {
                for (new, list) in new.0.iter_mut().zip(&lists[64 * word..]) {
                    *new = list.iter().fold([u64::MAX; LANES], |all, &from| and(all, bit(from)));
                }
            }
            Rule::From(map) => {
                for (new, &from) in new.0.iter_mut().zip(&map[64 * word..]) {
                    *new = *bit(from as usize);
                }
            }
        }
        turn_over(new);
    }
    by_width!(width, collect(new, width, sets));
}

/// Gives each of `tiles` one word of every set.
#[inline(always)]
fn deal<const WORDS: usize>(sets: &[u64], width: usize, tiles: &mut [Tile]) {
    let (sets, parts) = (sets.as_chunks::<WORDS>().0, parts::<WORDS>(width));
    for (part, tiles) in tiles.as_chunks_mut::<WORDS>().0.iter_mut().enumerate() {
        let whole = sets.chunks_exact(LANES * parts);
        let (rest, last) = (whole.remainder(), whole.len());
        for (row, sets) in (0..64).zip(whole) {
            let sets: [[u64; WORDS]; LANES] = std::array::from_fn(|lane| sets[lane * parts + part]);
            for word in 0..WORDS {
                tiles[word].0[row] = std::array::from_fn(|lane| sets[lane][word]);
            }
        }
        for (lane, set) in rest.chunks_exact(parts).enumerate() {
            tiles.iter_mut().zip(set[part]).for_each(|(tile, word)| tile.0[last][lane] = word);
        }
    }
}

/// Undoes [`deal`].
#[inline(always)]
fn collect<const WORDS: usize>(tiles: &[Tile], width: usize, sets: &mut [u64]) {
    let (sets, parts) = (sets.as_chunks_mut::<WORDS>().0, parts::<WORDS>(width));
    for (part, tiles) in tiles.as_chunks::<WORDS>().0.iter().enumerate() {
        let (whole, rest) = sets.split_at_mut(sets.len() / (LANES * parts) * LANES * parts);
        for (row, sets) in (0..64).zip(whole.chunks_exact_mut(LANES * parts)) {
            let words: [Lanes; WORDS] = std::array::from_fn(|word| tiles[word].0[row]);
            for lane in 0..LANES {
                sets[lane * parts + part] = std::array::from_fn(|word| words[word][lane]);
            }
        }
        for (lane, set) in rest.chunks_exact_mut(parts).enumerate() {
            set[part] = std::array::from_fn(|word| tiles[word].0[whole.len() / (LANES * parts)][lane]);
        }
    }
}
