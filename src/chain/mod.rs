//! Word chains: each word begins with the letter on which the one before it ended, no word is used
//! twice, and who cannot go on loses. It is directed edge geography on the graph of the letters,
//! except that the first player opens with any word.

mod flow;
mod letters;
mod list;
mod longest;
mod stuck;
mod terminal;
#[cfg(test)]
mod tests;
mod trail;
pub(crate) mod words;

use std::time::Duration;

pub use letters::Language;
pub(crate) use list::{Letter, LetterCounts};
pub use list::{Word, WordList};
pub(crate) use terminal::{Chains, Level, Totals, count};

use crate::error::{Error, bail};
use crate::geography::{judge, some_move_wins};
use crate::limits::{Budget, Limits, Stop};

/// With no deadline, how long a part that is usually quick may keep the others waiting.
const PATIENCE: Duration = Duration::from_secs(2);

/// What is known of a list. A part is `None` if a limit cut it short.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChainReport {
    /// A longest chain.
    pub longest: Option<Vec<Word>>,
    /// The shortest chain after which no unused word fits.
    pub shortest: Option<Vec<Word>>,
    /// The letters on which a game can end.
    pub(crate) endings: Option<Vec<Letter>>,
    pub(crate) choices: Choices,
    /// The limit that left something open.
    pub stop: Option<Stop>,
}

/// The words that the mover may play, in the order of the list, and whether each wins.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Choices {
    pub words: Vec<Word>,
    pub wins: Vec<Option<bool>>,
}

impl Choices {
    pub fn mover_wins(&self) -> Option<bool> {
        some_move_wins(&self.wins)
    }

    /// The words that win, that lose, or for `None` that are undecided.
    pub fn words_that(&self, win: Option<bool>) -> Vec<Word> {
        self.words.iter().zip(&self.wins).filter(|&(_, &wins)| wins == win).map(|(&word, _)| word).collect()
    }
}

/// Finds the longest and the shortest chain of a list, and the words that win after those `played`.
///
/// ```
/// let list = sy::chain::WordList::new(["Cuba", "Angola", "Andorra", "Iraq"])?;
/// let report = sy::chain::analyse(&list, &[], &sy::Limits::new())?;
/// assert_eq!(report.longest.as_ref().map(Vec::len), Some(3));
/// assert_eq!(list.names(&report.winning_words().unwrap()), ["Cuba", "Iraq"]);
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// If `played` is not a legal chain. Reaching a limit is no error.
pub fn analyse(list: &WordList, played: &[Word], limits: &Limits) -> Result<ChainReport, Error> {
    if let Some(word) = played.iter().find(|&&word| word >= list.len()) {
        bail!("the list has no word number {word}");
    }
    list.check_chain(played).map_err(|error| error.of_kind(crate::error::ErrorKind::IllegalMove))?;
    Ok(analyse_within(list, played, &limits.start()))
}

/// Works out every part, with the choices for the player who moves after `played`, a legal chain.
///
/// No part may starve another: the three that are usually quick get a slice of the time, then the
/// search for winning words runs, and then whatever is unfinished gets the rest.
pub(crate) fn analyse_within(list: &WordList, played: &[Word], budget: &Budget) -> ChainReport {
    let mut report =
        ChainReport { longest: None, shortest: None, endings: None, choices: Choices::default(), stop: None };
    let share = |parts: u32| budget.remaining().map(|time| time / parts);
    let unfinished = report.measure(list, || budget.lasting(share(4).unwrap_or(PATIENCE))).is_some();
    let search = share(2).filter(|_| unfinished).map_or_else(|| budget.clone(), |time| budget.lasting(time));
    let search_stop;
    (report.choices, search_stop) = choices(list, played, &search);
    report.stop = report.measure(list, || budget.clone()).or(search_stop);
    report
}

impl ChainReport {
    /// The words with which the mover wins, in the order of the list, unless a limit left one open.
    pub fn winning_words(&self) -> Option<Vec<Word>> {
        self.choices.words_that(None).is_empty().then(|| self.choices.words_that(Some(true)))
    }

    /// Fills in the parts other than the choices that are missing. Returns why one still is.
    fn measure(&mut self, list: &WordList, budget: impl Fn() -> Budget) -> Option<Stop> {
        fn fill<T>(part: &mut Option<T>, work: impl FnOnce() -> Result<T, Stop>) -> Option<Stop> {
            part.is_none().then(work)?.map(|value| *part = Some(value)).err()
        }
        let shortest = fill(&mut self.shortest, || stuck::shortest(list, &budget()));
        let endings = fill(&mut self.endings, || stuck::endings(list, &budget()));
        let longest = fill(&mut self.longest, || longest::longest(list, &budget()));
        shortest.or(endings).or(longest)
    }
}

fn choices(list: &WordList, played: &[Word], budget: &Budget) -> (Choices, Option<Stop>) {
    let words = list.playable_after(played);
    let mut moves: Vec<_> = words.iter().map(|&word| list.step(word)).collect();
    moves.sort_unstable_by_key(|step| step.token);
    moves.dedup();
    let mut wins = vec![None; moves.len()];
    let stop = judge(&list.network_after(played), &moves, &mut wins, budget).err();
    let place = |word| moves.partition_point(|step| step.token < list.step(word).token);
    (Choices { wins: words.iter().map(|&word| wins[place(word)]).collect(), words }, stop)
}
