//! Chances in SVG: under each schedule, and against the number of rounds.

use std::io::{self, Write};

use super::plot::{self, Axis, COLOURS, Frame};
use crate::chance::Bounds;
use crate::compare::Chances;
use crate::files::escape::xml_text;
use crate::files::wording::excerpt;

const DASHES: [&str; 4] = ["none", "8 4", "2 4", "10 4 2 4"];
const KEYS_IN_A_ROW: usize = 5;

fn pen(series: usize) -> String {
    format!(r#"stroke="{}" stroke-width="2""#, COLOURS[series % COLOURS.len()])
}

fn line(out: &mut dyn Write, series: usize, path: &str) -> io::Result<()> {
    writeln!(
        out,
        r#"<path d="{path}" fill="none" {} stroke-dasharray="{}"/>"#,
        pen(series),
        DASHES[series % DASHES.len()]
    )
}

/// A dot at the lower bound, and a bar up to the upper one.
fn mark(out: &mut dyn Write, frame: &Frame, across: f64, series: usize, bounds: &Bounds) -> io::Result<()> {
    let ((x, low), (_, high)) = (frame.point(across, bounds.at_least), frame.point(across, bounds.at_most));
    if low - high > 4.0 {
        writeln!(
            out,
            r#"<path d="M{x:.1} {low:.1}V{high:.1}m-4 0h8" fill="none" {} opacity="0.6"/>"#,
            pen(series)
        )?;
    }
    writeln!(out, r#"<circle cx="{x:.1}" cy="{low:.1}" r="3.5" fill="{}"/>"#, COLOURS[series % COLOURS.len()])
}

/// `names` has one for each schedule.
pub(crate) fn write_chances(chances: &Chances, names: &[&str], out: &mut dyn Write) -> io::Result<()> {
    plot::open(out, 1000, 440 + 24 * names.len().div_ceil(KEYS_IN_A_ROW), "The chance of a capture")?;
    let names: Vec<String> = names.iter().map(|name| xml_text(&excerpt(name)).to_string()).collect();
    let frame = |left| Frame { left, right: left + 400.0, top: 20.0, bottom: 350.0 };
    let ticks = (0..=5).map(|fifth| (f64::from(fifth) / 5.0, format!("{}%", 20 * fifth))).collect();
    let (up, whole, cut) = (Axis { title: "chance of a capture", ticks }, frame(80.0), frame(580.0));

    let slot = |series: usize| (series as f64 + 0.5) / names.len() as f64;
    let ticks = names.iter().enumerate().map(|(series, name)| (slot(series), name.clone())).collect();
    whole.write(out, &Axis { title: "schedule", ticks }, &up)?;
    let last = chances.lengths.last().map_or(0, |&last| last as usize);
    let across = |rounds: usize| rounds as f64 / (last as f64 + 0.5);
    let ticks = plot::round_numbers(last).map(|rounds| (across(rounds), rounds.to_string())).collect();
    cut.write(out, &Axis { title: "number of rounds", ticks }, &up)?;

    for (series, (row, name)) in chances.bounds.iter().zip(&names).enumerate() {
        row.last().map_or(Ok(()), |bounds| mark(out, &whole, slot(series), series, bounds))?;
        let mut points = Vec::new();
        for (&rounds, bounds) in chances.lengths.iter().zip(row) {
            mark(out, &cut, across(rounds as usize), series, bounds)?;
            let (x, y) = cut.point(across(rounds as usize), bounds.at_least);
            points.push(format!("{x:.1} {y:.1}"));
        }
        line(out, series, &format!("M{}", points.join("L")))?;
        let (x, y) = (80 + 180 * (series % KEYS_IN_A_ROW), 444 + 24 * (series / KEYS_IN_A_ROW));
        line(out, series, &format!("M{x} {y}h30"))?;
        writeln!(out, r#"<text x="{x}" y="{y}" dx="38" dy="4">{name}</text>"#)?;
    }
    writeln!(
        out,
        r#"<text x="80" y="420">A dot is the lower bound. Where the upper one is far, a bar reaches it.</text>"#
    )?;
    writeln!(out, "</svg>")
}
