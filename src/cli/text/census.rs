//! The answers of `sy min-seekers`, a line for each graph or as counts.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::columns::columns;
use super::tables::{Markup, heading};
use crate::census::{Class, LeastTeam, Tally};
use crate::files::escape::spreadsheet_text;
use crate::files::wording::counted;
use crate::game::{Round, Side};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Text,
    Json,
    Csv,
    /// Only the graph's own line.
    Graph,
    Table(Markup),
}

/// What an answer is about.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Subject<'a> {
    #[serde(skip)]
    pub line: usize,
    #[serde(skip)]
    pub graph6: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    /// Only where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<&'a str>,
    /// As `--schedule` gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificates: Option<&'a [Value]>,
    /// Whether text and CSV give the name and the schedule.
    #[serde(skip)]
    pub is_labelled: bool,
}

impl Subject<'_> {
    /// What a table calls the graph.
    pub fn label(&self) -> String {
        self.name.or(self.graph6).map_or_else(|| format!("line {}", self.line), String::from)
    }
}

const FIELDS: &str = "line,graph6,seekers,capture_round,winner,at_least,at_most,capture_by,safe_through";

pub(crate) fn csv_header(is_labelled: bool) -> String {
    format!("{FIELDS}{}\n", if is_labelled { ",name,file,schedule" } else { "" })
}

#[derive(Serialize)]
struct GraphRow<'a> {
    line: usize,
    graph6: Option<&'a str>,
    seekers: Option<usize>,
    capture_round: Option<Round>,
    winner: &'static str,
    at_least: Option<usize>,
    at_most: Option<usize>,
    capture_by: Option<Round>,
    safe_through: Option<Round>,
    #[serde(flatten)]
    subject: Subject<'a>,
    /// Empty until [`add_notes`].
    notes: [&'a str; 0],
}

/// Puts the notes on a whole file into the first of these rows of JSON.
pub(crate) fn add_notes(rows: &mut Vec<u8>, notes: &Value) {
    let end = rows.iter().position(|&byte| byte == b'\n').unwrap_or(rows.len());
    rows.splice(end - "[]}".len()..end - "}".len(), notes.to_string().into_bytes());
}

/// The row of a graph that was not even read.
pub(crate) fn unknown() -> Value {
    let mut row = super::nulls(&FIELDS.split(',').collect::<Vec<_>>());
    (row["line"], row["winner"], row["at_least"]) = (1.into(), "unknown".into(), 0.into());
    row
}

/// One graph's line. No character of graph6 needs quotes in CSV.
pub(crate) fn write_row(
    out: &mut impl Write,
    style: Style,
    subject: Subject<'_>,
    answer: &LeastTeam,
) -> io::Result<()> {
    let (Subject { line, graph6, .. }, winner) = (subject, answer.rounds.winner());
    let row = GraphRow {
        line,
        graph6,
        seekers: answer.seekers(),
        capture_round: answer.capture_round(),
        winner: match winner.filter(|_| answer.is_decided()) {
            Some(Side::Seekers) => "seekers",
            Some(Side::Hider) => "hider",
            None => "unknown",
        },
        at_least: (!answer.one_team && winner != Some(Side::Hider)).then_some(answer.at_least),
        at_most: (winner == Some(Side::Seekers)).then_some(answer.team),
        capture_by: answer.capture_by(),
        safe_through: answer.safe_through(),
        subject,
        notes: [],
    };
    match (style, graph6) {
        (Style::Json, _) => serde_json::to_writer(&mut *out, &row)?,
        (Style::Csv, _) => {
            let GraphRow { seekers, capture_round, at_least, at_most, capture_by, safe_through, .. } = row;
            write!(
                out,
                "{line},{},{},{},{},",
                OrBlank(graph6),
                OrBlank(seekers),
                OrBlank(capture_round),
                row.winner
            )?;
            write!(
                out,
                "{},{},{},{}",
                OrBlank(at_least),
                OrBlank(at_most),
                OrBlank(capture_by),
                OrBlank(safe_through)
            )?;
            if subject.is_labelled {
                let texts = [subject.name, subject.file, subject.schedule]
                    .map(|text| spreadsheet_text(text.unwrap_or("")));
                let mut csv = csv::Writer::from_writer(out);
                csv.write_record([""].into_iter().chain(texts.iter().map(AsRef::as_ref)))?;
                return csv.flush();
            }
        }
        (Style::Graph | Style::Table(_), _) => write!(out, "{}", OrBlank(graph6))?,
        (Style::Text, _) if subject.is_labelled => {
            let schedule =
                subject.schedule.map_or(String::new(), |schedule| format!(", {}", heading(schedule)));
            write!(out, "{}{schedule}: ", subject.label().replace(char::is_control, " "))?;
            write_words(out, answer)?
        }
        (Style::Text, Some(graph6)) => write!(out, "{graph6}  ").and_then(|()| write_words(out, answer))?,
        (Style::Text, None) => write_words(out, answer)?,
    }
    writeln!(out)
}

/// A value, or nothing.
struct OrBlank<T>(Option<T>);

impl<T: std::fmt::Display> std::fmt::Display for OrBlank<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.as_ref().map_or(Ok(()), |value| value.fmt(f))
    }
}

fn write_words(out: &mut impl Write, answer: &LeastTeam) -> io::Result<()> {
    let LeastTeam { at_least, team, rounds, .. } = *answer;
    let seekers = if team == 1 { "seeker" } else { "seekers" };
    match (rounds.winner(), answer.capture_round()) {
        (_, Some(round)) => write!(out, "{team} {seekers}, capture round {round}"),
        (Some(Side::Seekers), _) if at_least == team => {
            write!(out, "{team} {seekers}, capture round {} to {}", rounds.earliest, rounds.latest)
        }
        (Some(Side::Seekers), _) => write!(out, "{at_least} to {team} {seekers}"),
        (Some(Side::Hider), _) => write!(out, "the hider escapes {team} {seekers}"),
        (None, _) if answer.one_team => write!(out, "{team} {seekers}, unknown"),
        (None, _) => write!(out, "{at_least} or more seekers, if any"),
    }?;
    answer.stopped.map_or(Ok(()), |stop| write!(out, " ({stop})"))
}

/// The counts. `bad_lines` are the lines that had no answer.
pub(crate) fn summary(tally: &Tally, bad_lines: u64, style: Style, notes: Value) -> String {
    let (escapes, undecided) = (tally.count(Class::Escapes), tally.count(Class::Undecided));
    let teams = tally.by_seekers();
    let sum = |rounds: &[(Option<Round>, u64)]| rounds.iter().map(|(_, count)| count).sum::<u64>();
    let classes = teams
        .iter()
        .flat_map(|(team, rounds)| rounds.iter().map(move |&(round, count)| (team, round, count)));
    match style {
        Style::Json => {
            let totals = teams.iter().map(|(team, rounds)| (team.to_string(), json!(sum(rounds))));
            let counts = classes.map(
                |(team, round, count)| json!({"seekers": team, "capture_round": round, "graphs": count}),
            );
            let summary = json!({
                "graphs": tally.total(),
                "seekers": totals.collect::<serde_json::Map<_, _>>(),
                "counts": counts.collect::<Vec<_>>(),
                "hider_wins": escapes,
                "undecided": undecided,
                "bad_lines": bad_lines,
                "notes": notes,
            });
            format!("{summary}\n")
        }
        Style::Csv => {
            let caught =
                classes.map(|(team, round, count)| format!("seekers,{team},{},{count}\n", OrBlank(round)));
            let others =
                [("hider", escapes), ("unknown", undecided)].into_iter().filter(|&(_, count)| count > 0);
            let rows: String =
                caught.chain(others.map(|(winner, count)| format!("{winner},,,{count}\n"))).collect();
            format!("winner,seekers,capture_round,graphs\n{rows}")
        }
        Style::Text | Style::Graph | Style::Table(_) => {
            let any_round = classes.clone().any(|(_, round, _)| round.is_some());
            let title = if any_round { "capture round: graphs" } else { "" };
            let mut rows = vec![["seekers", "graphs", title].map(String::from).to_vec()];
            rows.extend(teams.iter().map(|(team, rounds)| {
                let by_round = rounds.iter().filter(|_| any_round).map(|(round, count)| {
                    format!("{}: {count}", round.map_or("unknown".into(), |round| round.to_string()))
                });
                vec![team.to_string(), sum(rounds).to_string(), by_round.collect::<Vec<_>>().join(", ")]
            }));
            let others =
                [("hider wins", escapes), ("unknown", undecided)].into_iter().filter(|&(_, count)| count > 0);
            rows.extend(
                others
                    .chain([("all", tally.total())])
                    .map(|(name, count)| vec![name.into(), count.to_string()]),
            );
            let bad = (bad_lines > 0)
                .then(|| format!("Not counted: {}.\n", counted(bad_lines as usize, "bad line")));
            columns(&rows) + &bad.unwrap_or_default()
        }
    }
}
