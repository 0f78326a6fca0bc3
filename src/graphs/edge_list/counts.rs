//! The counts of vertices and edges with which a list may open. They are counts only if the body
//! bears them out.

use std::ops::Range;

use super::arrows;
use crate::error::{Error, Result};
use crate::files::rows::{Delimited, Row};
use crate::files::wording::{excerpt, stale_header};
use crate::graphs::format::not_a_format;
use crate::graphs::{MAX_EDGES, ReadOptions};

pub(super) struct Counts {
    /// How many rows they take.
    pub rows: usize,
    /// The vertices, if they are numbered. Some may have no edge.
    pub numbers: Option<Range<u64>>,
    /// The number of edges, if that is still to be confirmed.
    promised: Option<usize>,
}

impl Counts {
    pub fn confirm(&self, edges: usize, options: &ReadOptions, notes: &mut Vec<String>) -> Result<()> {
        self.promised.filter(|&promised| promised != edges).map_or(Ok(()), |promised| {
            stale_header(
                format!("the first line promises {promised} edges, but the file has {edges}"),
                options.force,
                notes,
            )
        })
    }
}

fn integers(row: &Row<'_>) -> Option<Vec<usize>> {
    row.cells.iter().map(|cell| cell.parse().ok()).collect()
}

/// The counts with which `sample`, the top of `table`, opens.
pub(super) fn find<'a>(
    table: Delimited<'a>,
    sample: &[Row<'a>],
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Option<Counts>> {
    let [first, second, ..] = sample else { return Ok(None) };
    let table = table.since(first);
    let (rows, vertices, edges) = match (integers(first).as_deref(), integers(second).as_deref()) {
        (Some(&[vertices, _, ..]), _) if is_metis(table, vertices, &sample[1..]) => {
            return Err(not_a_format(
                "this is METIS, with a line of counts and then the neighbours of each vertex",
            ));
        }
        (Some(&[vertices, edges]), _) => (1, vertices, Some(edges)),
        (Some(&[rows, columns, entries]), _) if rows == columns => (1, rows, Some(entries)),
        (Some(&[vertices]), Some(&[edges])) => (2, vertices, Some(edges)),
        (Some(&[count]), _) => (1, count, None),
        _ => return Ok(None),
    };
    let body = || table.rows().skip(rows).flatten().map(|row| arrows::strip(row).0);
    let listed = body().take_while(|row| row.cells.len() == 1).count();
    if listed > 0 {
        // The vertices are listed, one a line, as in Bristol's map of London.
        return Ok((listed == vertices && first.cells.len() == 2).then_some(Counts {
            rows,
            numbers: None,
            promised: edges,
        }));
    }
    let found = body().take(2 * edges.unwrap_or(vertices).min(MAX_EDGES) + 1).count();
    let numbers = || numbering(body(), vertices as u64);
    let are_named = || {
        let mut names = ahash::HashSet::default();
        let is_within = body().flat_map(|row| row.cells.into_iter().take(2)).all(|name| {
            names.insert(name);
            names.len() <= vertices
        });
        // In a few rows of numbers, that could be chance.
        is_within && names.len() == vertices && (found > 3 || integers(second).is_none())
    };
    let is_narrow =
        first.cells.len() == 2 && sample.len() > 3 && sample[1..].iter().all(|row| row.cells.len() > 2);
    let is_listed_twice = || {
        found > 4
            && sample[rows..]
                .iter()
                .any(|row| row.cell(0) == sample[rows].cell(1) && row.cell(1) == sample[rows].cell(0))
    };
    let agrees =
        found > 0 && edges.is_none_or(|edges| edges == found || 2 * edges == found && is_listed_twice());
    let numbers = if agrees || is_narrow { numbers() } else { None };
    let what = match edges {
        _ if !(agrees || is_narrow) => return Ok(None),
        Some(_) if numbers.is_some() || are_named() => "the counts of vertices and edges",
        None if numbers.is_some() || are_named() => "the count of vertices",
        None if found == vertices => "the count of edges",
        _ => return Ok(None),
    };
    let read_as = format!("line {} ({}) was read as {what}", first.line, excerpt(first.text.trim()));
    if !agrees {
        let disagreement =
            format!("{read_as}, but the file has another number of edges; --no-header reads it as an edge");
        stale_header(disagreement, options.force, notes)
            .map_err(|error: Error| error.placed(Some(first.line), None))?;
    } else if options.header.is_none() {
        notes.push(format!("{read_as}; --header says so, and --no-header keeps it in the graph"));
    }
    Ok(Some(Counts { rows, numbers, promised: None }))
}

/// The numbers of so many vertices, from 1 or from 0, if every end is among them.
fn numbering<'a>(mut body: impl Iterator<Item = Row<'a>>, vertices: u64) -> Option<Range<u64>> {
    let (least, most) = body.try_fold((1, 0), |(least, most), row| {
        let number = |column| {
            row.cell(column).parse::<u64>().ok().filter(|&number| {
                number <= vertices && row.cell(column).len() == 1 + number.max(1).ilog10() as usize
            })
        };
        let (from, to) = (number(0)?, number(1)?);
        Some((from.min(to).min(least), from.max(to).max(most)))
    })?;
    (most.saturating_sub(least) < vertices).then(|| least..least.saturating_add(vertices))
}

/// Whether there is a row for each vertex from 1 on, and each lists those that list it.
fn is_metis(table: Delimited<'_>, vertices: usize, lists: &[Row<'_>]) -> bool {
    let lists_back = |from: usize, to: &str| match to.parse::<usize>() {
        Ok(to) if to != from && (1..=vertices).contains(&to) => {
            lists.get(to - 1).is_none_or(|list| list.cells.iter().any(|cell| cell.parse() == Ok(from)))
        }
        _ => false,
    };
    vertices > 3
        && (1..).zip(lists).all(|(from, list)| list.cells.iter().all(|to| lists_back(from, to)))
        && table.rows().skip(1).take(vertices.saturating_add(1)).count() == vertices
}
