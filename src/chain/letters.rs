//! What counts as a letter, and when two names are the same.

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

/// A name's letters: NFKD, then full case folding, and only Unicode's category L.
pub(super) fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_letter = |symbol: &char| {
        symbol.is_ascii_alphabetic() || symbol.general_category_group() == GeneralCategoryGroup::Letter
    };
    name.nfkd().default_case_fold().filter(is_letter)
}

/// The first and the last letter, or `None` if `name` has none and so is no word.
pub(crate) fn ends(name: &str) -> Option<(char, char)> {
    let mut letters = letters(name);
    let first = letters.next()?;
    Some((first, letters.last().unwrap_or(first)))
}

/// Equal for names that differ only in letter case or in how their accents are encoded.
pub(crate) fn spelling(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfd().default_case_fold().nfd().collect() }
}
