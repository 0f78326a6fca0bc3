//! A comparison in SVG: the capture round against the round of a single show, and against the
//! number of shows.

use std::io::{self, Write};

use super::plot::{self, Axis, COLOURS, Frame};
use crate::compare::Comparison;
use crate::game::{Round, Side};
use crate::solve::Outcome;

/// The share of the height that the rounds take. Games with no proved capture stand above them.
const ROUNDS_HEIGHT: f64 = 0.86;
const ALL_SHOW_LINE: &str = r##"stroke="#009e73" stroke-width="2" stroke-dasharray="6 4""##;

#[derive(Clone, Copy, PartialEq)]
enum Marker {
    Least(Round),
    AtMost(Round),
    Escape,
    Undecided,
}

impl Marker {
    fn of(outcome: &Outcome) -> Self {
        match (outcome.capture_round, outcome.capture_by) {
            (Some(round), _) => Self::Least(round),
            (None, Some(round)) => Self::AtMost(round),
            _ if outcome.winner == Some(Side::Hider) => Self::Escape,
            _ => Self::Undecided,
        }
    }

    fn write(self, out: &mut dyn Write, (x, y): (f64, f64)) -> io::Result<()> {
        let [blue, red, ..] = COLOURS;
        let dot = format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4.5" stroke="{blue}" stroke-width="2""#);
        match self {
            Self::Least(_) => writeln!(out, r#"{dot} fill="{blue}"/>"#),
            Self::AtMost(_) => writeln!(out, r#"{dot} fill="white"/>"#),
            Self::Escape => {
                writeln!(
                    out,
                    r#"<path d="M{x:.1} {y:.1}m-5 -5l10 10m0 -10l-10 10" stroke="{red}" stroke-width="2"/>"#
                )
            }
            Self::Undecided => {
                writeln!(
                    out,
                    r#"<text x="{x:.1}" y="{y:.1}" dy="5" text-anchor="middle" font-weight="bold">?</text>"#
                )
            }
        }
    }
}

pub(crate) fn write_curves(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    plot::open(out, 1000, 450, "What shows are worth")?;
    let singles: Vec<Marker> = comparison.singles.iter().map(Marker::of).collect();
    panel(out, comparison, 80.0, "round of the single show", 1, &singles)?;
    panel(out, comparison, 580.0, "number of shows, placed as well as can be", 0, &by_number(comparison))?;
    let legend = [
        (Marker::Least(0), "least capture round"),
        (Marker::AtMost(0), "upper bound"),
        (Marker::Escape, "the hider wins"),
        (Marker::Undecided, "undecided"),
    ];
    writeln!(out, r#"<path d="M80 425h24" {ALL_SHOW_LINE}/><text x="112" y="429">every round shown</text>"#)?;
    for ((mark, meaning), x) in legend.into_iter().zip([290.0, 490.0, 650.0, 820.0]) {
        mark.write(out, (x, 425.0))?;
        writeln!(out, r#"<text x="{x}" y="429" dx="14">{meaning}</text>"#)?;
    }
    writeln!(out, "</svg>")
}

/// A mark for each number of shows from none, to a little past the last that gains anything.
fn by_number(comparison: &Comparison) -> Vec<Marker> {
    let Comparison { trade_off, fewest, .. } = comparison;
    let most = trade_off.last().map_or(usize::MAX, |step| step.shows.len().max(3) + 2);
    let mark = |count: usize| match trade_off.iter().rfind(|step| step.shows.len() <= count) {
        Some(step) if step.is_least_for(count) => Marker::Least(step.capture_by),
        Some(step) => Marker::AtMost(step.capture_by),
        None if fewest.impossible || count < fewest.at_least => Marker::Escape,
        None => Marker::Undecided,
    };
    (0..=most.min(comparison.last as usize)).map(mark).collect()
}

/// Plots `marks` against the numbers from `first`.
fn panel(
    out: &mut dyn Write,
    comparison: &Comparison,
    left: f64,
    title: &'static str,
    first: usize,
    marks: &[Marker],
) -> io::Result<()> {
    let frame = Frame { left, right: left + 400.0, top: 20.0, bottom: 350.0 };
    let across = |number: usize| ((number - first) as f64 + 0.5) / marks.len() as f64;
    let up = |round: Round| ROUNDS_HEIGHT * f64::from(round) / f64::from(comparison.last.max(1));
    let above = f64::midpoint(ROUNDS_HEIGHT, 1.0) + 0.03;
    let numbers =
        plot::round_numbers((first + marks.len()).saturating_sub(1)).filter(|&number| number >= first);
    let rounds =
        plot::round_numbers(comparison.last as usize).map(|round| (up(round as Round), round.to_string()));
    frame.write(
        out,
        &Axis { title, ticks: numbers.map(|number| (across(number), number.to_string())).collect() },
        &Axis { title: "capture round", ticks: rounds.chain([(above, "none".into())]).collect() },
    )?;
    if let Some(round) = comparison.all_show.outcome.capture_round {
        let (x, y) = frame.point(0.0, up(round));
        writeln!(out, r#"<path d="M{x} {y:.1}H{}" {ALL_SHOW_LINE}/>"#, frame.right)?;
    }
    (first..).zip(marks).try_for_each(|(number, &mark)| {
        let height = if let Marker::Least(round) | Marker::AtMost(round) = mark { up(round) } else { above };
        mark.write(out, frame.point(across(number), height))
    })
}
