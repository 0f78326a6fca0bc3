//! The titles by which a header names its columns.

use crate::files::cells::title;
use crate::files::rows::Row;

const FROM: [&str; 4] = ["from", "source", "src", "origin"];
const TO: [&str; 5] = ["to", "target", "dst", "destination", "dest"];
/// Titles that could as well be two vertices.
const DOUBTFUL: [[&str; 2]; 5] =
    [["source", "sink"], ["tail", "head"], ["u", "v"], ["start", "end"], ["parent", "child"]];
/// What tells the two titles apart in `node1,node2` or `Station A,Station B`.
const ENDINGS: [[&str; 2]; 2] = [["1", "2"], ["a", "b"]];
const TRANSPORT: [&str; 4] = ["mode", "ticket", "tickettype", "vehicle"];
const QUANTITY: [&str; 7] = ["weight", "cost", "length", "distance", "capacity", "time", "id"];

pub(super) fn names_an_end(cell: &str) -> bool {
    FROM.iter().chain(&TO).any(|known| *known == title(cell))
}

/// A row, read as a header.
pub(super) struct Titles(Vec<String>);

impl Titles {
    pub fn of(row: &Row<'_>) -> Self {
        Self(row.cells.iter().map(|cell| title(cell)).collect())
    }

    fn column(&self, names: &[&str]) -> Option<usize> {
        self.0.iter().position(|title| names.contains(&title.as_str()))
    }

    /// The columns of two titles that differ as `pair` does, such as `from_id` and `to_id`.
    fn differing_by(&self, [one, other]: [&str; 2]) -> Option<[usize; 2]> {
        self.0.iter().enumerate().find_map(|(from, title)| {
            let after = || self.column(&[&format!("{other}{}", title.strip_prefix(one)?)]);
            let before = || self.column(&[&format!("{}{other}", title.strip_suffix(one)?)]);
            Some([from, after().or_else(before)?])
        })
    }

    /// The columns of the ends, by titles that hardly a vertex has.
    pub fn plain_ends(&self) -> Option<[usize; 2]> {
        let exact = self.column(&FROM).zip(self.column(&TO)).map(<[usize; 2]>::from);
        exact.or_else(|| FROM.iter().find_map(|from| TO.iter().find_map(|to| self.differing_by([from, to]))))
    }

    /// The columns of the ends, by titles that might be vertices.
    pub fn doubtful_ends(&self) -> Option<[usize; 2]> {
        let numbered = |[one, other]: [&str; 2]| {
            self.0.iter().enumerate().find_map(|(from, title)| {
                let stem = title
                    .strip_suffix(one)
                    .filter(|stem| stem.len() > 1 && stem.ends_with(char::is_alphabetic))?;
                Some([from, self.column(&[&format!("{stem}{other}")])?])
            })
        };
        let worded = DOUBTFUL.into_iter().find_map(|pair| self.differing_by(pair));
        let by_third = || (self.transport(None).or(self.column(&QUANTITY)) == Some(2)).then_some([0, 1]);
        worded.or_else(|| ENDINGS.into_iter().find_map(numbered)).or_else(by_third)
    }

    /// The column that is called the transport, or what the user calls it.
    pub fn transport(&self, chosen: Option<&str>) -> Option<usize> {
        match chosen {
            Some(chosen) => self.column(&[&title(chosen)]),
            None => {
                self.0.iter().position(|title| title.starts_with("transport")).or(self.column(&TRANSPORT))
            }
        }
    }

    /// The column that holds transports unless it holds numbers.
    pub fn third(&self, ends: [usize; 2]) -> Option<usize> {
        let is_free = |column: &usize| {
            !ends.contains(column)
                && self
                    .0
                    .get(*column)
                    .is_none_or(|title| !title.is_empty() && !QUANTITY.contains(&title.as_str()))
        };
        self.column(&["type", "kind"]).or((0..3 + usize::from(self.0[0].is_empty())).find(is_free))
    }
}
