//! A list of words and its letter graph, which has an arc from each word's first letter to its last.

use super::letters::{Language, letters, spelling, without_brackets};
use crate::error::{Result, bail};
use crate::geography::{Hop, Link, Network, Uses};
use crate::graphs::Vertex;
use crate::limits::Limits;

/// A word, as its place in the list.
pub type Word = usize;
/// A letter, as its place among the list's first and last letters in the order of Unicode.
pub(crate) type Letter = Vertex;

/// A list of at least one word, each of which has a letter. Only letters count, in any case.
#[derive(Debug, Clone)]
pub struct WordList {
    names: Vec<String>,
    alphabet: Vec<char>,
    network: Network,
    steps: Vec<Hop>,
    /// The words of each token, in the order of the list.
    words: Vec<Vec<Word>>,
}

/// The counts by which a letter is judged a sink.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LetterCounts {
    /// Words that begin and end with it.
    pub loops: u32,
    /// Words that begin with it and end with another.
    pub exits: u32,
    /// Other letters with which a word begins that ends with it.
    pub feeders: u32,
    /// Words that end with it.
    pub ends: u32,
    /// Whether loops and feeders both outnumber the exits, and no letter has more ends.
    pub is_sink: bool,
}

impl WordList {
    /// The list of these words. A word that stands twice may be played twice.
    ///
    /// # Errors
    /// If there is none, or one has no letter.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self> {
        Self::in_language(names, Language::Neutral)
    }

    /// The list of those words that may be played under the customs of a language.
    ///
    /// ```
    /// use sy::chain::{Language, WordList};
    /// let list = WordList::in_language(["ギター", "タヌキ", "キリン"], Language::Japanese)?;
    /// let report = sy::chain::analyse(&list, &[], &sy::Limits::new())?;
    /// assert_eq!(list.names(&report.longest.unwrap()), ["ギター", "タヌキ"]);
    /// # Ok::<(), sy::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, or a word has no letter.
    pub fn in_language(
        words: impl IntoIterator<Item = impl Into<String>>,
        language: Language,
    ) -> Result<Self> {
        let (mut names, mut pairs) = (Vec::new(), Vec::new());
        for name in words.into_iter().map(Into::<String>::into) {
            let Some((first, last)) = language.ends(&name) else { bail!("{name:?} has no letters") };
            if language.allows(last) {
                names.push(name);
                pairs.push((first, last));
            }
        }
        if pairs.is_empty() {
            bail!("there are no words");
        }
        let mut alphabet: Vec<char> = pairs.iter().flat_map(|&(first, last)| [first, last]).collect();
        alphabet.sort_unstable();
        alphabet.dedup();
        let place = |symbol| alphabet.partition_point(|&other| other < symbol) as Letter;
        let links = pairs.iter().map(|&(first, last)| Link { from: place(first), to: place(last), count: 1 });
        let unlimited = Limits::new().memory(u64::MAX).start();
        let network =
            Network::new(Uses::Arc, alphabet.len(), links.clone(), &unlimited).expect("no limit is set");
        let steps: Vec<Hop> =
            links.map(|link| network.step(link.from, link.to).expect("each link is a step")).collect();
        let mut words = vec![Vec::new(); network.steps().len()];
        steps.iter().enumerate().for_each(|(word, step)| words[step.token as usize].push(word));
        Ok(Self { names, alphabet, network, steps, words })
    }

    /// The number of words.
    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    /// A word's text. It panics if the list has no such word.
    pub fn name(&self, word: Word) -> &str {
        &self.names[word]
    }

    /// The text of each word.
    pub fn names(&self, words: &[Word]) -> Vec<&str> {
        words.iter().map(|&word| self.name(word)).collect()
    }

    pub(crate) fn letters(&self) -> std::ops::Range<Letter> {
        0..self.alphabet.len() as Letter
    }

    pub(crate) fn symbol(&self, letter: Letter) -> char {
        self.alphabet[letter as usize]
    }

    /// The letter graph.
    pub(crate) fn network(&self) -> &Network {
        &self.network
    }

    pub(crate) fn step(&self, word: Word) -> Hop {
        self.steps[word]
    }

    /// The words that take `step`.
    pub(crate) fn words_of(&self, step: Hop) -> &[Word] {
        &self.words[step.token as usize]
    }

    /// The counts of every letter.
    pub(crate) fn letter_counts(&self) -> Vec<LetterCounts> {
        let mut counts = vec![LetterCounts::default(); self.alphabet.len()];
        for &step in self.network.steps() {
            let (from, to, words) = (step.from as usize, step.to as usize, self.network.left(step));
            counts[to].ends += words;
            if from == to {
                counts[to].loops = words;
            } else {
                counts[from].exits += words;
                counts[to].feeders += 1;
            }
        }
        let most_ends = counts.iter().map(|letter| letter.ends).max();
        for letter in &mut counts {
            letter.is_sink =
                letter.loops.min(letter.feeders) > letter.exits && Some(letter.ends) == most_ends;
        }
        counts
    }

    /// The word that `typed` means: in any letter case, or by its letters alone if only one fits.
    pub fn find(&self, typed: &str) -> Option<Word> {
        let wanted = spelling(typed);
        self.names.iter().position(|name| spelling(name) == wanted).or_else(|| {
            let bare = letters(typed);
            let fits = |name| letters(name) == bare || letters(without_brackets(name)) == bare;
            let mut alike = (0..self.len()).filter(|&word| fits(self.name(word)));
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    /// Fails unless `played` is a legal start of a game.
    pub(crate) fn check_chain(&self, played: &[Word]) -> Result<()> {
        for (turn, &word) in played.iter().enumerate().skip(1) {
            let (name, last) = (self.name(word), played[turn - 1]);
            if played[..turn].contains(&word) {
                bail!("{name:?} is played twice");
            }
            if self.step(word).from != self.step(last).to {
                let (before, letter) = (self.name(last), self.symbol(self.step(last).to));
                bail!("{name:?} cannot follow {before:?}, which ends with {letter}");
            }
        }
        Ok(())
    }

    /// The letter graph without the words that are played.
    pub(super) fn network_after(&self, played: &[Word]) -> Network {
        let mut network = self.network.clone();
        played.iter().for_each(|&word| network.take(self.step(word)));
        network
    }

    pub(super) fn playable_after(&self, played: &[Word]) -> Vec<Word> {
        let fits = |word| played.last().is_none_or(|&last| self.step(last).to == self.step(word).from);
        (0..self.len()).filter(|&word| fits(word) && !played.contains(&word)).collect()
    }
}
