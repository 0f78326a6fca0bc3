//! What counts as a letter, and when two names are the same.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

const BRACKETS: [[char; 2]; 7] =
    [['(', ')'], ['[', ']'], ['{', '}'], ['（', '）'], ['［', '］'], ['【', '】'], ['〔', '〕']];
const SMALL_KANA: &str = "ぁぃぅぇぉっゃゅょゎゕゖ";
const LARGE_KANA: &str = "あいうえおつやゆよわかけ";
const LONG_VOWEL: char = 'ー';
/// No Russian word begins with one of these.
const SILENT: [char; 3] = ['ь', 'ъ', 'ы'];

/// Whose customs decide the letters on which a word begins and ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Language {
    /// Every letter counts as it stands
    #[default]
    #[cfg_attr(feature = "cli", value(name = "none"))]
    Neutral,
    /// Shiritori: a small kana counts as the large one, ー is skipped, and no word may end in ん
    #[cfg_attr(feature = "cli", value(name = "ja"))]
    Japanese,
    /// Goroda: a final ь, ъ or ы is skipped
    #[cfg_attr(feature = "cli", value(name = "ru"))]
    Russian,
}

impl Language {
    /// The first and the last letter, or `None` if `name` has none and so is no word.
    pub(crate) fn ends(self, name: &str) -> Option<(char, char)> {
        let letters = letters(without_brackets(name));
        let is_sounded = |letter: &char| self != Self::Japanese || *letter != LONG_VOWEL;
        let may_end =
            |letter: &char| is_sounded(letter) && (self != Self::Russian || !SILENT.contains(letter));
        let first = letters.iter().copied().find(is_sounded)?;
        let last = letters.iter().copied().rfind(may_end).unwrap_or(first);
        let large = |letter| {
            SMALL_KANA
                .chars()
                .zip(LARGE_KANA.chars())
                .find(|pair| pair.0 == letter)
                .map_or(letter, |pair| pair.1)
        };
        Some(if self == Self::Japanese { (large(first), large(last)) } else { (first, last) })
    }

    /// Whether a word that ends on this letter may be played.
    pub(super) fn allows(self, last: char) -> bool {
        self != Self::Japanese || last != 'ん'
    }

    /// The language that has a custom for a word which ends on this letter.
    pub(super) fn minding(last: char) -> Option<Self> {
        let is_japanese = last == 'ん' || last == LONG_VOWEL || SMALL_KANA.contains(last);
        is_japanese.then_some(Self::Japanese).or(SILENT.contains(&last).then_some(Self::Russian))
    }
}

/// A name's letters: NFKD, then full case folding, and only Unicode's category L. But what its readers
/// take for one letter stays whole, and katakana count as hiragana.
pub(super) fn letters(name: &str) -> Vec<char> {
    let is_letter = |symbol: &char| symbol.general_category_group() == GeneralCategoryGroup::Letter;
    if name.is_ascii() {
        return name
            .chars()
            .filter(char::is_ascii_alphabetic)
            .map(|letter| letter.to_ascii_lowercase())
            .collect();
    }
    // A voicing mark that is typed on its own would be normalised to one over a space.
    let joined = name.chars().map(|symbol| match symbol {
        '゛' => '\u{3099}',
        '゜' => '\u{309a}',
        other => other,
    });
    let mut letters = Vec::new();
    for symbol in joined.nfkc() {
        match symbol {
            'ァ'..='ヶ' | 'ヽ' | 'ヾ' => letters.extend(char::from_u32(u32::from(symbol) - 0x60)),
            '가'..='힣' | 'ぁ'..='ゖ' | 'ゞ' | 'ヷ'..='ヺ' | 'й' => letters.push(symbol),
            'Й' => letters.push('й'),
            _ => letters.extend(symbol.nfkd().default_case_fold().filter(is_letter)),
        }
    }
    letters
}

/// `name` up to the brackets at its end, as long as a letter is left.
pub(super) fn without_brackets(mut name: &str) -> &str {
    let shorter = |name: &str| {
        let name = name.trim_end_matches([' ', '.', ',', ';', '*']);
        let [open, close] = BRACKETS.into_iter().find(|&[_, close]| name.ends_with(close))?;
        let mut depth = 0;
        name.rfind(|symbol| {
            depth += i32::from(symbol == close) - i32::from(symbol == open);
            depth == 0
        })
    };
    while let Some(end) = shorter(name).filter(|&end| name[..end].contains(char::is_alphabetic)) {
        name = &name[..end];
    }
    name
}

/// Whether `name` has a letter.
pub(super) fn is_word(name: &str) -> bool {
    name.contains(|symbol: char| symbol.is_ascii_alphabetic() || ('가'..='힣').contains(&symbol))
        || !letters(name).is_empty()
}

/// Equal for names that differ only in letter case or in how their accents are encoded.
pub(super) fn spelling(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfd().default_case_fold().nfd().collect() }
}
