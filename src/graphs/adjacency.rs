//! Adjacency lists: `1: 2 3` as House of Graphs and nauty's `showg` have them, NetworkX's `1 2 3`, and
//! a JSON object of lists. An edge may be listed from one of its ends or from both.

use super::format::not_a_format;
use super::repeats::Pairing;
use super::{Board, BoardBuilder, ReadOptions, Transport, Vertex, usual_transport};
use crate::error::{Error, Result, bail};
use crate::files::json::{Json, Kind, Object};
use crate::files::rows::{Delimited, Row, SAMPLE_ROWS, comment};
use crate::files::wording::{excerpt, on_line};

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && comment(line).is_none())
}

/// The vertex and the list of a line such as `1: 2 3`.
fn parts(line: &str) -> Option<(&str, &str)> {
    let (head, list) = line.split_once(':')?;
    let is_number = |text: &str| text.trim().parse::<u64>().is_ok();
    let is_set_off =
        list.is_empty() || list.starts_with(char::is_whitespace) || is_number(head) && !list.contains(':');
    (is_set_off
        && !head.is_empty()
        && !head.contains(['\t', ';', '|', '{'])
        && (!head.contains(',') || head.starts_with(['(', '"'])))
    .then(|| (head.trim(), list.trim()))
}

/// Whether `line` is the heading that `showg` gives a graph, such as `Graph 1, order 5.`
pub(super) fn is_nauty_heading(line: &str) -> bool {
    line.starts_with("Graph ") && line.contains(", order ")
}

/// Whether most lines are lists with a colon.
pub(super) fn recognises(text: &str) -> bool {
    let sample = lines(text).take(SAMPLE_ROWS).filter(|(_, line)| !is_nauty_heading(line));
    2 * sample.clone().filter_map(|(_, line)| parts(line)).count() > sample.count()
}

/// Each graph of a text with its first line. One ends where, after a gap, a vertex has a second list.
pub(super) fn read(
    text: &str,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<(usize, Board)>> {
    if !recognises(text) {
        return Ok(vec![(1, read_networkx(text, options, notes)?)]);
    }
    let mut sample = lines(text).take(SAMPLE_ROWS).filter_map(|(_, line)| parts(line));
    let has_commas = sample.any(|(head, list)| {
        !head.starts_with(['(', '"']) && (head.contains(' ') || list.contains(',') && !list.contains('"'))
    });
    let (mut boards, mut lists, mut first_line, mut last_line) = (Vec::new(), Lists::default(), 0, 0);
    for (number, line) in lines(text) {
        let Some((head, list)) = parts(line) else {
            match line {
                _ if is_nauty_heading(line) || !line.contains(char::is_alphanumeric) => {}
                _ if first_line == 0 => {
                    notes.push(format!("line {number} ({}) was read as a title", excerpt(line)))
                }
                _ => bail!(
                    "line {number}: expected a vertex, a colon and its neighbours, found `{}`",
                    excerpt(line)
                ),
            }
            continue;
        };
        let head = head.trim_matches(['"', '\'']);
        if lists.has_list(head) && number > last_line + 1 {
            boards.push((first_line, std::mem::take(&mut lists).finish(true, options, notes)?));
        }
        if lists.builder.len() == 0 {
            first_line = number;
        }
        last_line = number;
        lists.add_line(head, list, has_commas).map_err(on_line(number))?;
    }
    boards.push((first_line, lists.finish(true, options, notes)?));
    Ok(boards)
}

fn read_networkx(text: &str, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
    let (spaced, other) = (Delimited::spaced(text), Delimited::new(text));
    // A name may hold a comma, so commas separate only where spaces do not.
    let splits = |row: Row<'_>| row.cells.len() > 1 && !row.cell(0).ends_with(other.separator);
    let is_spaced = other.separator != '\t' && spaced.rows().take(SAMPLE_ROWS).flatten().any(splits);
    let mut lists = Lists::default();
    for row in if is_spaced { spaced } else { other }.rows() {
        let row = row?;
        if row.attributes.is_some() {
            return Err(not_a_format("this is a list with attributes").on_line(row.line));
        }
        let from = lists.begin(row.cell(0)).map_err(on_line(row.line))?;
        row.cells[1..]
            .iter()
            .filter(|to| !to.is_empty())
            .try_for_each(|to| lists.add(from, to))
            .map_err(on_line(row.line))?;
    }
    lists.finish(false, options, notes)
}

/// Whether every value is a list of names.
pub(super) fn is_object_of_lists(object: &Object<'_>) -> bool {
    let holds_names =
        |list: Json<'_>| list.kind() == Kind::List && list.for_each(|item| item.id().map(drop)).is_ok();
    object.fields().next().is_some() && object.fields().all(|(_, list)| holds_names(list))
}

/// With `is_sure` unset, some vertex that has a list must be in one, or else they may be columns.
pub(super) fn read_json(
    object: &Object<'_>,
    is_sure: bool,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Board> {
    let mut lists = Lists::default();
    for (head, list) in object.fields() {
        let from = lists.begin(head)?;
        list.for_each(|to| lists.add(from, &to.id()?).map_err(|error| to.locate(error)))?;
    }
    let edges = &lists.builder.edges;
    if !is_sure && !edges.is_empty() && !edges.iter().any(|edge| lists.has_list(lists.builder.name(edge.to)))
    {
        let found = not_a_format("this is a JSON object of lists in which no key is listed");
        return Err(found.and("If the keys are vertices, give --input-format adjacency"));
    }
    lists.finish(true, options, notes)
}

#[derive(Default)]
struct Lists {
    builder: BoardBuilder,
    /// The vertices that have a list.
    heads: bitvec::vec::BitVec,
}

impl Lists {
    fn has_list(&self, name: &str) -> bool {
        self.builder.find(name).is_some_and(|vertex| self.heads.get(vertex as usize).is_some_and(|has| *has))
    }

    fn begin(&mut self, head: &str) -> Result<Vertex> {
        if head.is_empty() {
            bail!("a list begins with its vertex, and this one has none");
        }
        let vertex = self.builder.vertex(head)?;
        self.heads.resize(self.builder.len(), false);
        self.heads.set(vertex as usize, true);
        Ok(vertex)
    }

    fn add(&mut self, from: Vertex, to: &str) -> Result<()> {
        let to = self.builder.vertex(to)?;
        self.builder.edge(from, to, Transport::NONE)
    }

    fn add_line(&mut self, head: &str, list: &str, has_commas: bool) -> Result<()> {
        if self.has_list(head) {
            bail!(
                "{:?} has a second list; give each vertex one, and leave a blank line between two graphs",
                excerpt(head)
            );
        }
        let from = self.begin(head)?;
        let list = list.split(" # ").next().unwrap_or(list).trim_end_matches([';', ',', ' ']);
        let list =
            list.strip_prefix(['[', '{']).and_then(|list| list.strip_suffix([']', '}'])).unwrap_or(list);
        let names: Vec<_> = if list.contains('"') || head.starts_with('(') {
            Delimited::new(list)
                .rows()
                .next()
                .transpose()
                .map_err(|error| Error::new(error.cause()))?
                .into_iter()
                .flat_map(|row| row.cells)
                .collect()
        } else {
            let separates = |letter: char| if has_commas { letter == ',' } else { letter.is_whitespace() };
            list.split(separates).map(|name| name.trim().trim_matches('\'').into()).collect()
        };
        for name in names.iter().filter(|name| !name.is_empty()) {
            let is_dressed = name.contains([':', '=', ';', '|', '('])
                || name.contains(' ') && name.starts_with(char::is_numeric);
            if is_dressed && head.parse::<i64>().is_ok() {
                return Err(not_a_format(format_args!(
                    "`{}` is more than a neighbour: this is a home-made layout",
                    excerpt(name)
                )));
            }
            self.add(from, name)?;
        }
        Ok(())
    }

    /// `is_whole` says that the form lists all of a vertex's neighbours. NetworkX lists an edge once.
    fn finish(self, is_whole: bool, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Board> {
        let mut names = (0..self.builder.len() as Vertex).map(|vertex| self.builder.name(vertex));
        if let Some(name) =
            names.find(|name| name.len() > 2 && usual_transport(name).is_some() && !self.has_list(name))
        {
            return Err(not_a_format(format_args!(
                "the lists hold the transport `{name}`: this is a home-made layout"
            )));
        }
        let mut builder = self.builder;
        if !options.directed {
            let Pairing { edges, unpaired } = Pairing::of(&builder.edges);
            if let Some(edge) = unpaired.filter(|_| is_whole || edges.len() < builder.edges.len()) {
                let [from, to] = [edge.from, edge.to].map(|end| excerpt(builder.name(end)));
                notes.push(format!(
                    "{from:?} lists {to:?}, which does not list it, but every edge was read as running both ways; \
                     --directed reads arcs"
                ));
            }
            builder.edges = edges;
        }
        Ok(builder.build(options.directed))
    }
}
