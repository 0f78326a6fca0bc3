//! The frame of a plot in SVG. A place on an axis is a share of its length, from 0 to 1.

use std::io::{self, Write};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
pub(crate) const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// The edges of a plotting area.
pub(crate) struct Frame {
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

pub(crate) struct Axis {
    pub title: &'static str,
    pub ticks: Vec<(f64, String)>,
}

/// About a dozen round numbers from 0 to `most`.
pub(crate) fn round_numbers(most: usize) -> impl Iterator<Item = usize> {
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    (0..=most).step_by(steps.find(|step| step * 12 >= most).unwrap_or(1))
}

/// Opens a white picture, which `</svg>` closes.
pub(crate) fn open(out: &mut dyn Write, width: usize, height: usize, title: &'static str) -> io::Result<()> {
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" "#)?;
    writeln!(out, r#"width="{width}" height="{height}" font-family="sans-serif" font-size="13">"#)?;
    writeln!(out, r#"<title>{title}</title><rect width="100%" height="100%" fill="white"/>"#)
}

impl Frame {
    pub fn point(&self, across: f64, up: f64) -> (f64, f64) {
        (self.left + (self.right - self.left) * across, self.bottom - (self.bottom - self.top) * up)
    }

    /// Draws the grid, the axes and their labels.
    pub fn write(&self, out: &mut dyn Write, across: &Axis, up: &Axis) -> io::Result<()> {
        let Self { left, right, top, bottom } = self;
        for (share, label) in &up.ticks {
            let (x, y) = (left - 8.0, self.point(0.0, *share).1);
            writeln!(out, r##"<path d="M{left} {y:.1}H{right}" stroke="#ddd"/>"##)?;
            writeln!(out, r#"<text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{label}</text>"#)?;
        }
        for (share, label) in &across.ticks {
            let x = self.point(*share, 0.0).0;
            writeln!(out, r##"<path d="M{x:.1} {top}V{bottom}" stroke="#ddd"/>"##)?;
            writeln!(out, r#"<text x="{x:.1}" y="{bottom}" dy="18" text-anchor="middle">{label}</text>"#)?;
        }
        let (x, y) = self.point(0.5, 0.5);
        writeln!(out, r#"<path d="M{left} {top}V{bottom}H{right}" fill="none" stroke="black"/>"#)?;
        writeln!(out, r#"<text x="{x}" y="{bottom}" dy="42" text-anchor="middle">{}</text>"#, across.title)?;
        let turned = format!("translate({} {y}) rotate(-90)", left - 60.0);
        writeln!(out, r#"<text transform="{turned}" text-anchor="middle">{}</text>"#, up.title)
    }
}
