//! A cactus plot in SVG: for each solver, the time of its n-th quickest instance against n.

use std::io::{self, Write};

use super::report::Scoreboard;
use crate::files::escape::xml_text;
use crate::view::plot::{self, Axis, COLOURS, Frame};

const FRAME: Frame = Frame { left: 80.0, right: 620.0, top: 20.0, bottom: 400.0 };
const LEGEND_ROW: usize = 22;

struct Axes {
    instances: usize,
    /// The powers of ten, in seconds, at the bottom and the top.
    low: i32,
    high: i32,
}

impl Axes {
    fn across(&self, count: usize) -> f64 {
        count as f64 / self.instances as f64
    }

    fn up(&self, seconds: f64) -> f64 {
        ((seconds.log10() - f64::from(self.low)) / f64::from(self.high - self.low)).clamp(0.0, 1.0)
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let counts = plot::round_numbers(self.instances).map(|count| (self.across(count), count.to_string()));
        let times = (self.low..=self.high).map(|power| 10_f64.powi(power));
        let times = times.map(|seconds| (self.up(seconds), seconds.to_string()));
        let across = Axis { title: "instances solved", ticks: counts.collect() };
        FRAME.write(out, &across, &Axis { title: "seconds", ticks: times.collect() })
    }
}

pub(super) fn write_cactus(report: &Scoreboard, out: &mut dyn Write) -> io::Result<()> {
    let curves: Vec<Vec<f64>> = (0..report.solvers.len()).map(|solver| report.solved_times(solver)).collect();
    let quickest = curves.iter().flatten().fold(report.time_limit, |least, &time| time.min(least));
    let low = quickest.max(1e-3).log10().floor() as i32;
    let high = (report.time_limit.log10().ceil() as i32).max(low + 1);
    let axes = Axes { instances: report.rows().count().max(1), low, high };
    let longest_name = report.solvers.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let (width, height) =
        (FRAME.right as usize + 110 + 8 * longest_name, (LEGEND_ROW * (curves.len() + 2)).max(460));
    plot::open(out, width, height, "Cactus plot")?;
    axes.write(out)?;
    for (index, (name, times)) in report.solvers.iter().zip(&curves).enumerate() {
        // When the colours run out, lines get dashes.
        let (colour, gap) = (COLOURS[index % COLOURS.len()], 3 * (index / COLOURS.len()));
        let stroke = format!(r#"fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="6 {gap}""#);
        let points: Vec<_> =
            (1..).zip(times).map(|(count, &time)| FRAME.point(axes.across(count), axes.up(time))).collect();
        let line: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        writeln!(out, r#"<polyline points="{}" {stroke}/>"#, line.join(" "))?;
        for (x, y) in points {
            writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#)?;
        }
        let (x, y) = (FRAME.right + 16.0, FRAME.top + (10 + LEGEND_ROW * index) as f64);
        writeln!(out, r#"<path d="M{x} {y}h24" {stroke}/>"#)?;
        writeln!(out, r#"<text x="{x}" y="{y}" dx="30" dy="4">{} ({})</text>"#, xml_text(name), times.len())?;
    }
    writeln!(out, "</svg>")
}
