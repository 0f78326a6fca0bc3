//! Loops over the words of a table. A set is one, two or three words, or some *parts* of four.

/// The words of a set with so many bits.
pub(super) fn width_for(bits: usize) -> usize {
    if bits <= 192 { bits.div_ceil(64) } else { 4 * bits.div_ceil(256) }
}

/// Calls a function with the words in one part of a set of `width` words as its constant.
macro_rules! by_width {
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            3 => $function::<3>($($argument),*),
            _ => $function::<4>($($argument),*),
        }
    };
}
pub(super) use by_width;

/// The parts in a set, which is a constant for the narrow ones.
#[inline(always)]
pub(super) fn parts<const WORDS: usize>(width: usize) -> usize {
    if WORDS < 4 { 1 } else { width / 4 }
}

#[inline(always)]
pub(super) fn and<const WORDS: usize>(mut ours: [u64; WORDS], theirs: &[u64; WORDS]) -> [u64; WORDS] {
    for word in 0..WORDS {
        ours[word] &= theirs[word];
    }
    ours
}

#[inline(always)]
pub(super) fn or<const WORDS: usize>(mut ours: [u64; WORDS], theirs: &[u64; WORDS]) -> [u64; WORDS] {
    for word in 0..WORDS {
        ours[word] |= theirs[word];
    }
    ours
}

#[inline(always)]
pub(super) fn has(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], bit: usize) {
    set[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(super) fn clear(set: &mut [u64], bit: usize) {
    set[bit / 64] &= !(1 << (bit % 64));
}

/// The set of the first `bits` bits.
pub(super) fn full(bits: usize) -> Vec<u64> {
    (0..width_for(bits)).map(|word| first_bits(bits.saturating_sub(64 * word))).collect()
}

/// The word of the first `bits` bits, or of all.
#[inline(always)]
pub(super) fn first_bits(bits: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - bits.min(64) as u32)
}

/// The bits that are set in word number `index` of a set.
#[inline(always)]
pub(super) fn bits_of(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| 64 * index + word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Combines the start of each of `runs` into `out`, or over it if it is `fresh`. To `combine` a word
/// twice must change nothing. Three runs are read at a time, in pieces that stay in the nearest cache.
#[inline(always)]
pub(super) fn combine_runs<'r>(
    out: &mut [u64],
    runs: impl Iterator<Item = &'r [u64]> + Clone,
    fresh: bool,
    combine: impl Fn(u64, u64) -> u64,
) {
    const PIECE: usize = 1024;
    for (index, out) in out.chunks_mut(PIECE).enumerate() {
        let (length, mut fresh) = (out.len(), fresh);
        let mut runs = runs.clone().map(|run| run[index * PIECE..][..length].as_chunks::<4>());
        let (fours, rest) = out.as_chunks_mut::<4>();
        while let Some(a) = runs.next() {
            let (b, c) = (runs.next().unwrap_or(a), runs.next().unwrap_or(a));
            let four = |old: u64, a, b, c| combine(combine(if fresh { a } else { old }, a), combine(b, c));
            // Most runs are short, and a loop over single words would leave much of them to its scalar tail.
            for (((out, a), b), c) in fours.iter_mut().zip(a.0).zip(b.0).zip(c.0) {
                *out = std::array::from_fn(|word| four(out[word], a[word], b[word], c[word]));
            }
            for (((out, &a), &b), &c) in rest.iter_mut().zip(a.1).zip(b.1).zip(c.1) {
                *out = four(*out, a, b, c);
            }
            fresh = false;
        }
    }
}

/// The pieces of `table` between the cells in `ends`.
pub(super) fn cut_at(
    mut table: &mut [u64],
    ends: impl IntoIterator<Item = usize>,
    width: usize,
) -> impl Iterator<Item = &mut [u64]> {
    let mut start = 0;
    let lengths = ends.into_iter().map(move |end| end - std::mem::replace(&mut start, end));
    lengths.map_while(move |cells| table.split_off_mut(..cells * width))
}
