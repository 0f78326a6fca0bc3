//! Refusals of what would pass for an edge list, and give another graph than was meant.

use ahash::HashSet;

use super::{OTHER_LAYOUTS, arrows};
use crate::error::{Error, Result, bail};
use crate::files::cells::number;
use crate::files::rows::{Delimited, Row};
use crate::files::wording::excerpt;
use crate::graphs::format::not_a_format;
use crate::graphs::usual_transport;

/// How many columns are compared.
const MOST_COLUMNS: usize = 16;

/// Refuses a name that has swallowed the rows below it.
pub(super) fn check_one_line(name: &str) -> Result<()> {
    if name.contains('\n') {
        bail!("a name runs over several lines: is a quotation mark missing?");
    }
    Ok(())
}

/// Refuses a name that holds a piece of some other notation. In double quotes any name will do.
pub(super) fn check_name(row: &Row<'_>, column: usize, is_vouched_for: bool) -> Result<()> {
    let name = row.cell(column);
    check_one_line(name)?;
    if row.is_quoted(column) || is_vouched_for || name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(());
    }
    let is_unbalanced = |[open, close]: [char; 2]| name.matches(open).count() != name.matches(close).count();
    let is_tuple = name.starts_with('(') && name.contains(['\'', '"']);
    let flaw = match arrows::inside(name) {
        Some(arrow) => format!("holds the arrow `{arrow}` with no spaces around it"),
        None if !is_tuple && [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(is_unbalanced) => {
            "has half a bracket".into()
        }
        None if name.ends_with([',', ';', ':']) || name.bytes().all(|byte| b"-<>=~:|".contains(&byte)) => {
            "ends in punctuation".into()
        }
        None => return Ok(()),
    };
    let found = not_a_format(format_args!("`{}` {flaw}: this is a home-made layout", excerpt(name)));
    Err(found.and("If that is a name, put it in double quotes"))
}

/// Refuses `1;2,3,4`, `1 (2 taxi)` and `from=1 to=2`.
pub(super) fn check_ends(row: &Row<'_>, ends: [usize; 2]) -> Result<()> {
    let [from, to] = ends.map(|end| row.cell(end));
    if to.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Ok(());
    }
    let items = || to.split([' ', ',', ';', '|', '[', ']', '{', '}']).filter(|item| !item.is_empty());
    let is_list =
        from.parse::<u64>().is_ok() && items().ne([to]) && items().all(|item| item.parse::<u64>().is_ok());
    let is_dressed = from.parse::<u64>().is_ok() && to.starts_with('(') && !row.is_quoted(ends[1]);
    if is_list || is_dressed || from.contains('=') && to.contains('=') && !row.is_quoted(ends[1]) {
        return Err(not_a_format(format_args!(
            "`{}` is more than a vertex: this is a home-made layout",
            excerpt(to)
        )));
    }
    Ok(())
}

/// Refuses the Trivial Graph Format, and a matrix that a flaw kept from being recognised.
pub(super) fn check_format<'a>(
    table: Delimited<'a>,
    header: Option<&Row<'_>>,
    body: &[Row<'a>],
) -> Result<()> {
    let Some(first) = body.first() else { return Ok(()) };
    let is_node = |row: &Row<'_>| row.cell(0).parse::<u64>().is_ok() && number(row.cell(1)).is_none();
    let nodes = body.iter().take_while(|row| is_node(row)).last();
    if nodes.is_some_and(|last| table.since(last).text.lines().nth(1).is_some_and(|line| line.trim() == "#"))
    {
        return Err(not_a_format("this is the Trivial Graph Format, with its nodes above a line `#`"));
    }
    let has_labels = header.is_some_and(|header| {
        header.cell(0).is_empty() && header.cell(1) == first.cell(0) && number(first.cell(0)).is_none()
    });
    let is_binary = |row: &Row<'_>| {
        row.cells.len() > 2 && (1..3).all(|column| matches!(number(row.cell(column)), Some(0.0 | 1.0)))
    };
    let ends_are_binary = || {
        header.is_some_and(|header| header.cell(0).is_empty())
            || body.iter().all(|row| matches!(row.cell(0), "0" | "1"))
    };
    if has_labels || body.len() > 2 && body.iter().all(is_binary) && ends_are_binary() {
        let cause = "this looks like an adjacency matrix, but it is no square of numbers. If it is an edge list, give --edge-columns";
        return Err(Error::new(cause).on_line(first.line));
    }
    Ok(())
}

/// Refuses a table whose first two columns do not look like the ends, where no title says that they are.
pub(super) fn check_columns(body: &[Row<'_>], ends: [usize; 2]) -> Result<()> {
    let width = body.iter().map(|row| row.cells.len()).min().unwrap_or(0).min(MOST_COLUMNS);
    if width < 3 || body.len() < 2 || ends != [0, 1] {
        return Ok(());
    }
    let columns: Vec<HashSet<&str>> =
        (0..width).map(|column| body.iter().map(|row| row.cell(column)).collect()).collect();
    let is_numeric = |column: usize| columns[column].iter().all(|cell| number(cell).is_some());
    let is_transports =
        |column: usize| columns[column].iter().all(|cell| cell.len() > 2 && usual_transport(cell).is_some());
    let shared = |one: usize, other: usize| columns[one].intersection(&columns[other]).count();
    let are_ends = |&(from, to): &(usize, usize)| {
        let is_no_weight = !is_numeric(to)
            || is_numeric(0) != is_numeric(1)
            || from > 0 && columns[0].len() == body.len() && (from > 1 || body.len() > 3);
        is_no_weight
            && !is_transports(to)
            && 3 * shared(from, to) >= columns[from].len().max(columns[to].len())
    };
    let mut pairs = (2..width).flat_map(|to| (0..to).rev().map(move |from| (from, to)));
    let cause = match pairs.find(are_ends).filter(|_| shared(0, 1) == 0) {
        Some((from, to)) => format!(
            "the first two columns share no vertex, but columns {0} and {1} do; give --edge-columns {0},{1}, or 1,2 if \
             those are the ends of this edge list",
            from + 1,
            to + 1
        ),
        None if is_transports(0) != is_transports(1) => {
            "a transport stands where an edge list has a vertex; give --edge-columns FROM,TO,TRANSPORT".into()
        }
        None if has_running_numbers(body) && columns[2].len() > 1 => {
            format!(
                "the first column numbers the rows, so it may be no end of an edge. {OTHER_LAYOUTS}; for an edge list with weights give --edge-columns 1,2"
            )
        }
        None => return Ok(()),
    };
    Err(Error::new(cause).on_line(body[0].line))
}

/// Whether the rows count up and go on with two whole numbers, other than along a weighted path.
fn has_running_numbers(body: &[Row<'_>]) -> bool {
    let whole = |row: &Row<'_>, column| row.cell(column).parse::<u32>().ok().map(u64::from);
    let share = |holds: &dyn Fn(&Row<'_>, &Row<'_>) -> bool| {
        body.windows(2).filter(|pair| holds(&pair[0], &pair[1])).count()
    };
    let is_chain = |from, to| 2 * share(&|row, next| row.cell(to) == next.cell(from)) >= body.len();
    body.len() > 3
        && body.iter().all(|row| (0..3).all(|column| whole(row, column).is_some()))
        && share(&|row, next| whole(row, 0).map(|number| number + 1) == whole(next, 0)) == body.len() - 1
        && (!is_chain(0, 1) || is_chain(1, 2))
}
