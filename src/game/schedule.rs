//! Which rounds show the hider, and which round is the last.

use super::MAX_ROUNDS;
use crate::error::{Result, bail};

/// A round's number. Play begins with round 1; round 0 is the start.
pub type Round = u32;

/// A number of rounds with no end.
pub(crate) const FOREVER: Round = Round::MAX;

/// What remains of `left` rounds after `used` of them, unless `used` is more.
#[inline]
pub(crate) fn rounds_after(left: Round, used: Round) -> Option<Round> {
    if left == FOREVER { Some(FOREVER) } else { left.checked_sub(used) }
}

/// Which rounds show the hider: a pattern that repeats, up to a last round or for ever.
///
/// ```
/// use sy::Schedule;
///
/// assert_eq!(Schedule::showing(5, &[3])?, Schedule::repeat("hhs", Some(5))?);
/// let endless = Schedule::repeat("hs", None)?;
/// assert!(endless.shows(1000) && endless.last().is_none());
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schedule {
    /// Never empty, and as short as it can be.
    pattern: Vec<bool>,
    last: Option<Round>,
}

impl Schedule {
    /// One round for each entry; `true` is a show.
    pub(crate) fn listed(shows: Vec<bool>) -> Result<Self> {
        let last = within_limit(shows.len() as u64)?;
        let pattern = if shows.is_empty() { vec![false] } else { shortest_period(shows) };
        Ok(Self { pattern, last: Some(last) })
    }

    /// `rounds` rounds, all hidden but those in `shows`.
    pub(crate) fn with_shows(rounds: u64, shows: &[u64]) -> Result<Self> {
        let mut list = vec![false; within_limit(rounds)? as usize];
        for &show in shows {
            if show == 0 {
                bail!("a show in round 0: rounds count from 1");
            } else if show > rounds {
                bail!("a show in round {show}, past the last round, {rounds}");
            }
            list[show as usize - 1] = true;
        }
        Self::listed(list)
    }

    /// `pattern` again and again, for `rounds` rounds or for ever.
    pub(crate) fn repeating(pattern: &[bool], rounds: Option<u64>) -> Result<Self> {
        if pattern.is_empty() {
            bail!("the pattern to repeat is empty");
        }
        let period = within_limit(pattern.len() as u64)? as usize;
        if let Some(rounds) = rounds {
            let rounds = within_limit(rounds)? as usize;
            return Self::listed(pattern.iter().copied().cycle().take(rounds).collect());
        }
        // Two copies have a shorter period than one only if it divides the pattern's length.
        let pattern = shortest_period(pattern.repeat(2));
        debug_assert!(period.is_multiple_of(pattern.len()));
        Ok(Self { pattern, last: None })
    }

    /// No last round, and every round shown or none.
    pub(crate) fn endless(shows: bool) -> Self {
        Self { pattern: vec![shows], last: None }
    }

    /// As many rounds, and all of them shown.
    pub(super) fn always_showing(&self) -> Self {
        Self { pattern: vec![true], last: self.last }
    }

    /// The board game's 24 rounds.
    pub fn board_game() -> Self {
        Self::with_shows(24, &[3, 8, 13, 18, 24]).expect("the shows lie within the 24 rounds")
    }

    /// The last round, unless the game has none.
    pub fn last(&self) -> Option<Round> {
        self.last
    }

    /// Whether the schedule has this round.
    pub fn reaches(&self, round: Round) -> bool {
        self.last.is_none_or(|last| round <= last)
    }

    /// Whether `round`, counted from 1, shows the hider.
    #[inline]
    pub fn shows(&self, round: Round) -> bool {
        round > 0 && self.pattern[(round as usize - 1) % self.pattern.len()]
    }

    /// The shortest pattern that, repeated, gives every round.
    pub(crate) fn pattern(&self) -> &[bool] {
        &self.pattern
    }

    pub(crate) fn never_shows(&self) -> bool {
        self.pattern == [false]
    }

    pub(crate) fn always_shows(&self) -> bool {
        self.pattern == [true]
    }
}

fn within_limit(rounds: u64) -> Result<Round> {
    if rounds > MAX_ROUNDS as u64 {
        bail!(TooLarge: "{rounds} rounds, and the limit is {MAX_ROUNDS}");
    }
    Ok(rounds as Round)
}

/// Cuts a non-empty list to its shortest period, which is its length less its longest border.
fn shortest_period(mut list: Vec<bool>) -> Vec<bool> {
    let mut border = vec![0; list.len()];
    for end in 1..list.len() {
        let mut length = border[end - 1];
        while length > 0 && list[end] != list[length] {
            length = border[length - 1];
        }
        border[end] = length + usize::from(list[end] == list[length]);
    }
    list.truncate(list.len() - border[list.len() - 1]);
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortening_the_pattern_changes_no_round() {
        for length in 1..=9 {
            for bits in 0..1 << length {
                let list: Vec<bool> = (0..length).map(|i| bits >> i & 1 == 1).collect();
                let listed = Schedule::listed(list.clone()).unwrap();
                let endless = Schedule::repeating(&list, None).unwrap();
                for round in 0..4 * length {
                    assert_eq!(endless.shows(round as Round + 1), list[round % length]);
                    assert!(round >= length || listed.shows(round as Round + 1) == list[round]);
                }
            }
        }
    }
}
