//! A benchmark as a table, as CSV and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::claim::Claim;
use super::report::{Disagreement, Grade, Run, Scoreboard, Summary};
use crate::files::escape::spreadsheet_text;
use crate::game::Side;

/// A row for each instance and a column for each solver, then the totals.
pub(super) fn table(report: &Scoreboard) -> String {
    let disputed = report.disagreements();
    let labelled =
        |label: &str, answer: &str, cells: Vec<String>| [vec![label.into(), answer.into()], cells].concat();
    let mut rows = vec![labelled("instance", "answer", report.solvers.clone())];
    for runs in report.rows() {
        let name = &runs[0].instance;
        let fullest = runs
            .iter()
            .map(|run| &run.answer)
            .max_by_key(|answer| (answer.capture_round, answer.winner.is_some()));
        let is_disputed = disputed.iter().any(|dispute| dispute.instance == name);
        let answer = if is_disputed { "DISAGREEMENT".into() } else { fullest.map(claim).unwrap_or_default() };
        rows.push(labelled(&name.replace(char::is_control, " "), &answer, runs.iter().map(cell).collect()));
    }
    let summaries = report.summaries();
    rows.push(Vec::new());
    rows.push(labelled("solved", "", summaries.iter().map(solved).collect()));
    if summaries.iter().any(|total| total.skipped > 0) {
        rows.push(labelled("skipped", "", summaries.iter().map(|total| total.skipped.to_string()).collect()));
    }
    if summaries.iter().any(|total| total.decided != total.solved) {
        rows.push(labelled(
            "winner found",
            "",
            summaries.iter().map(|total| total.decided.to_string()).collect(),
        ));
    }
    rows.push(labelled(
        "PAR-2",
        "",
        summaries.iter().map(|total| total.par2.map_or("-".into(), |par2| format!("{par2:.3} s"))).collect(),
    ));
    if summaries.len() > 1 {
        let ratio = |ratio: Option<f64>| ratio.map_or("-".into(), |ratio| format!("{ratio:.2}"));
        rows.push(labelled(
            "relative time",
            "",
            summaries.iter().map(|total| ratio(total.relative_time)).collect(),
        ));
    }
    aligned(&rows)
}

/// The first two columns stand to the left, and the others to the right.
fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
        if column < 2 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
    };
    let line =
        |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

fn solved(total: &Summary<'_>) -> String {
    format!("{}{}", total.solved, if total.winner_only { " (winner only)" } else { "" })
}

fn cell(run: &Run) -> String {
    match run.outcome {
        Grade::Solved => format!("{:.3} s", run.seconds),
        Grade::WinnerOnly => format!("({:.3} s)", run.seconds),
        outcome => text(&json!(outcome)),
    }
}

fn claim(answer: &Claim) -> String {
    match (answer.winner, answer.capture_round) {
        (Some(Side::Seekers), Some(round)) => format!("seekers, round {round}"),
        (Some(Side::Seekers), None) => "seekers".into(),
        (Some(Side::Hider), _) => "hider".into(),
        (None, _) => "unknown".into(),
    }
}

pub(super) fn dispute(Disagreement { instance, claims }: &Disagreement<'_>) -> String {
    let [first, second] = claims.map(|(source, answer)| {
        let bound =
            |name, round: Option<u32>| round.map(|round| format!(", {name} {round}")).unwrap_or_default();
        let bounds = bound("capture by", answer.capture_by) + &bound("safe through", answer.safe_through);
        format!("{source} says {}{bounds}", claim(answer))
    });
    format!("{instance}: {first}; {second}")
}

fn run_json(run: &Run) -> Value {
    let mut value = json!(run);
    if run.answer.winner.is_none() {
        value["winner"] = json!("unknown");
    }
    value
}

pub(super) fn json(report: &Scoreboard) -> Value {
    let disputes = report.disagreements().into_iter().map(|Disagreement { instance, claims }| {
        json!({"instance": instance, "solvers": claims.map(|(source, _)| source)})
    });
    json!({
        "complete": report.complete,
        "time_limit": report.time_limit,
        "disagreements": Value::from_iter(disputes),
        "solvers": report.summaries(),
        "runs": Value::from_iter(report.runs.iter().map(run_json)),
    })
}

/// A row for each run, with the fields of the JSON.
pub(super) fn write_csv(report: &Scoreboard, out: &mut dyn Write) -> io::Result<()> {
    const COLUMNS: [&str; 11] = [
        "instance",
        "solver",
        "outcome",
        "winner",
        "capture_round",
        "capture_by",
        "safe_through",
        "seconds",
        "reported_seconds",
        "peak_bytes",
        "detail",
    ];
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS)?;
    for run in report.runs.iter().map(run_json) {
        csv.write_record(COLUMNS.map(|column| spreadsheet_text(&text(&run[column])).into_owned()))?;
    }
    csv.flush()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
