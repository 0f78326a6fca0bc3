//! A cactus plot in SVG: for each solver, the time of its n-th quickest instance against n.

use std::io::{self, Write};

use crate::formats::escape::xml_text;
use crate::study::bench::Report;

/// The edges of the plotting area.
const LEFT: f64 = 80.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 20.0;
const BOTTOM: f64 = 400.0;
const LEGEND_ROW: usize = 22;
/// Okabe and Ito's colours, which colour-blind readers can tell apart. Later solvers get dashes.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

struct Axes {
    instances: usize,
    /// The powers of ten, in seconds, at the bottom and the top.
    low: i32,
    high: i32,
}

impl Axes {
    fn x(&self, count: usize) -> f64 {
        LEFT + (RIGHT - LEFT) * count as f64 / self.instances as f64
    }

    fn y(&self, seconds: f64) -> f64 {
        let share = (seconds.log10() - f64::from(self.low)) / f64::from(self.high - self.low);
        BOTTOM - (BOTTOM - TOP) * share.clamp(0.0, 1.0)
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for seconds in (self.low..=self.high).map(|power| 10_f64.powi(power)) {
            let (x, y) = (LEFT - 8.0, self.y(seconds));
            writeln!(out, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/>"##)?;
            writeln!(out, r#"<text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{seconds}</text>"#)?;
        }
        let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        for count in (0..=self.instances).step_by(steps.find(|step| step * 12 >= self.instances).unwrap_or(1))
        {
            let x = self.x(count);
            writeln!(out, r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#ddd"/>"##)?;
            writeln!(out, r#"<text x="{x:.1}" y="{BOTTOM}" dy="18" text-anchor="middle">{count}</text>"#)?;
        }
        let (x, y) = (f64::midpoint(LEFT, RIGHT), f64::midpoint(TOP, BOTTOM));
        writeln!(out, r#"<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="black"/>"#)?;
        writeln!(out, r#"<text x="{x}" y="{BOTTOM}" dy="42" text-anchor="middle">instances solved</text>"#)?;
        writeln!(
            out,
            r#"<text transform="translate(20 {y}) rotate(-90)" text-anchor="middle">seconds</text>"#
        )
    }
}

pub(crate) fn write_cactus(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let curves: Vec<Vec<f64>> = (0..report.solvers.len()).map(|solver| report.solved_times(solver)).collect();
    let quickest = curves.iter().flatten().fold(report.time_limit, |least, &time| time.min(least));
    let low = quickest.max(1e-3).log10().floor() as i32;
    let high = (report.time_limit.log10().ceil() as i32).max(low + 1);
    let axes = Axes { instances: report.rows().count().max(1), low, high };
    let longest_name = report.solvers.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let (width, height) =
        (RIGHT as usize + 110 + 8 * longest_name, (LEGEND_ROW * (curves.len() + 2)).max(460));
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#)?;
    writeln!(out, r#"width="{width}" height="{height}" font-family="sans-serif" font-size="13">"#)?;
    writeln!(out, r#"<title>Cactus plot</title><rect width="100%" height="100%" fill="white"/>"#)?;
    axes.write(out)?;
    for (index, (name, times)) in report.solvers.iter().zip(&curves).enumerate() {
        let (colour, gap) = (COLOURS[index % COLOURS.len()], 3 * (index / COLOURS.len()));
        let stroke = format!(r#"fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="6 {gap}""#);
        let points: Vec<_> = (1..).zip(times).map(|(count, &time)| (axes.x(count), axes.y(time))).collect();
        let line: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        writeln!(out, r#"<polyline points="{}" {stroke}/>"#, line.join(" "))?;
        for (x, y) in points {
            writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#)?;
        }
        let (x, y) = (RIGHT + 16.0, TOP + (10 + LEGEND_ROW * index) as f64);
        writeln!(out, r#"<path d="M{x} {y}h24" {stroke}/>"#)?;
        writeln!(out, r#"<text x="{x}" y="{y}" dx="30" dy="4">{} ({})</text>"#, xml_text(name), times.len())?;
    }
    writeln!(out, "</svg>")
}
