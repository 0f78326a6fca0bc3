//! Matrix Market: a square matrix, as coordinates or as an array, on the vertices 1 to N.

use super::matrix::Entries;
use super::{Board, MAX_EDGES, ReadOptions, Vertex};
use crate::error::{Error, Result, bail};
use crate::files::wording::{excerpt, on_line, stale_header};

pub(super) fn recognises(text: &str) -> bool {
    let opening = text.trim_start().strip_prefix('%').map(|rest| rest.trim_start_matches(['%', ' ']));
    opening.and_then(|rest| rest.get(..12)).is_some_and(|word| word.eq_ignore_ascii_case("matrixmarket"))
}

/// What the first line says.
struct Banner {
    is_array: bool,
    /// Whether only the lower triangle is written, and if so whether without its diagonal.
    triangle: Option<bool>,
}

impl Banner {
    fn of(text: &str) -> Result<Self> {
        let line = text.trim_start().lines().next().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = line.trim_start_matches('%').split_whitespace().collect();
        let ["matrixmarket", "matrix", storage @ ("coordinate" | "array"), _, symmetry] = words[..] else {
            bail!(
                "Matrix Market begins with a line such as `%%MatrixMarket matrix coordinate pattern symmetric`"
            );
        };
        let triangle = match symmetry {
            "general" => None,
            "symmetric" | "hermitian" => Some(false),
            "skew-symmetric" => Some(true),
            _ => bail!("`{}` is no symmetry of Matrix Market", excerpt(symmetry)),
        };
        Ok(Self { is_array: storage == "array", triangle })
    }

    /// The rows of a column that an array writes.
    fn rows(&self, column: Vertex, size: Vertex) -> std::ops::Range<Vertex> {
        self.triangle.map_or(0, |is_strict| column + Vertex::from(is_strict))..size
    }
}

pub(super) fn read(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let banner = Banner::of(text).map_err(on_line(1))?;
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('%'));
    let Some((number, sizes)) = lines.next() else {
        bail!("the line with the size of the matrix is missing")
    };
    let mut entries = Entries::default();
    let promised = size(sizes, &banner, &mut entries).map_err(on_line(number))?;
    let size = entries.builder.len() as Vertex;
    let mut cells = (0..size).flat_map(|column| banner.rows(column, size).map(move |row| (row, column)));
    let mut add = |line: &str| {
        let mut words = line.split_whitespace();
        let mut index = || {
            words
                .next()?
                .parse::<Vertex>()
                .ok()
                .filter(|index| (1..=size).contains(index))
                .map(|index| index - 1)
        };
        let place = if banner.is_array { cells.next() } else { index().zip(index()) };
        let parts: Option<smallvec::SmallVec<[f64; 2]>> = words.map(|word| word.parse().ok()).collect();
        let ((row, column), value) = match (place, parts.as_deref()) {
            (Some(place), Some([])) => (place, 1.0),
            (Some(place), Some(&[value])) => (place, value),
            (Some(place), Some(&[real, imaginary])) => (place, real.hypot(imaginary)),
            _ => bail!("`{}` is no entry of a matrix of {size} rows and columns", excerpt(line)),
        };
        entries.add(row, column, value)?;
        if banner.triangle.is_some() && row != column { entries.add(column, row, value) } else { Ok(()) }
    };
    let found =
        lines.try_fold(0, |found, (number, line)| add(line).map(|()| found + 1).map_err(on_line(number)))?;
    if found != promised {
        stale_header(
            format!("line {number} promises {promised} entries, but the file has {found}"),
            options.force,
            notes,
        )?;
    }
    // Entries in one place are summed, so they are one edge.
    entries.builder.edges.sort_unstable();
    entries.builder.edges.dedup();
    Ok(entries.finish(options, notes))
}

/// Adds the vertices, and returns the number of entries to come.
fn size(line: &str, banner: &Banner, entries: &mut Entries) -> Result<u64> {
    let numbers: Option<Vec<u64>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    let (rows, columns, promised) = match (numbers.as_deref(), banner.is_array) {
        (Some(&[rows, columns]), true) => (rows, columns, None),
        (Some(&[rows, columns, promised]), false) => (rows, columns, Some(promised)),
        _ => return Err(Error::new(format!("expected the size of the matrix, found `{}`", excerpt(line)))),
    };
    if rows != columns {
        bail!("an adjacency matrix is square, but this one has {rows} rows and {columns} columns");
    } else if let Some(promised) = promised.filter(|&promised| promised > MAX_EDGES as u64) {
        bail!(TooLarge: "{promised} entries, and the limit is {MAX_EDGES}");
    }
    entries.builder.number(1..rows.saturating_add(1))?;
    let size = rows as Vertex;
    Ok(promised.unwrap_or_else(|| (0..size).map(|column| banner.rows(column, size).len() as u64).sum()))
}
