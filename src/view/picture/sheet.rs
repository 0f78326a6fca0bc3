//! A whole picture: a heading, panels of one map in a grid shaped like a slide, and a legend.

use super::paint::{INK, Key};
use super::panels::Panel;
use super::shapes::{FONTS, text_width};
use super::{MARGIN, Map};
use crate::files::escape::xml_text;
use crate::view::point::Point;

/// The shape of what a slide leaves between its heading and its legend.
const SLIDE: f64 = 2.2;
const NARROWEST: f64 = 560.0;
/// Text around the panels has its plain size on a sheet up to this wide, and grows with a wider one.
const PLAIN_WIDTH: f64 = 1000.0;
const GREY: &str = "#52606d";

pub(crate) struct Sheet {
    pub title: String,
    pub subtitle: String,
    /// Never empty.
    pub(super) panels: Vec<Panel>,
    pub(super) keys: Vec<Key>,
}

/// Elements, added from the top down.
struct Page {
    elements: String,
    width: f64,
    /// The scale of text.
    unit: f64,
    top: f64,
}

fn text(Point(x, y): Point, size: f64, attributes: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" {attributes}>{}</text>\n",
        xml_text(text)
    )
}

impl Sheet {
    pub fn svg(&self, map: &Map<'_>) -> String {
        let count = self.panels.len();
        let captioned = self.panels.iter().any(|panel| !panel.caption.is_empty());
        let caption_size = (map.size.0 / if count == 1 { 56.0 } else { 26.0 }).max(16.0);
        let header = if captioned { 2.0 * caption_size } else { 0.0 };
        let widest = self.panels.iter().map(|panel| text_width(&panel.caption)).fold(0.0, f64::max);
        let frame = Point(map.size.0.max(widest * caption_size + 2.0 * MARGIN), map.size.1 + header);
        let cell = frame + Point(MARGIN, MARGIN);
        let on_a_slide = |&columns: &usize| {
            (columns as f64 * cell.0).max(SLIDE * count.div_ceil(columns) as f64 * cell.1) as u64
        };
        let columns = (1..=count).min_by_key(on_a_slide).unwrap_or(1);
        let grid = Point(columns as f64 * cell.0, count.div_ceil(columns) as f64 * cell.1);

        let width = (grid.0 + MARGIN).max(NARROWEST);
        let mut page =
            Page { elements: String::new(), width, unit: (width / PLAIN_WIDTH).max(1.0), top: MARGIN };
        page.paragraph(&self.title, 22.0, r#"font-weight="bold""#);
        page.paragraph(&self.subtitle, 16.0, &format!(r#"fill="{GREY}""#));
        page.paragraph(&map.formula, 16.0, "");
        let corner = Point((width - grid.0 + MARGIN) / 2.0, page.top + 6.0 * page.unit);
        for (place, panel) in self.panels.iter().enumerate() {
            let Point(x, y) =
                corner + Point((place % columns) as f64 * cell.0, (place / columns) as f64 * cell.1);
            page.elements += &format!("<g transform=\"translate({x:.1} {y:.1})\">\n");
            if captioned {
                let Point(width, height) = frame;
                page.elements += &format!(
                    "<rect width=\"{width:.1}\" height=\"{height:.1}\" rx=\"8\" fill=\"#f5f7fa\"/>\n"
                );
                page.elements += &text(Point(MARGIN, 1.5 * caption_size), caption_size, "", &panel.caption);
            }
            let (left, marked) = ((frame.0 - map.size.0) / 2.0, map.marked(panel));
            page.elements += &format!(
                "<g transform=\"translate({left:.1} {header:.1})\">\n<use xlink:href=\"#edges\"/>\n{marked}</g></g>\n"
            );
        }
        page.top = corner.1 + grid.1 - MARGIN / 2.0;
        page.legend(self.keys.iter().chain(&map.keys()));

        let (height, title) = (page.top + MARGIN / 2.0, xml_text(&self.title));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" \
             font-family=\"{FONTS}\" fill=\"{INK}\">\n<title>{title}</title>\n\
             <defs><g id=\"edges\">\n{}</g></defs>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            map.lines(),
            page.elements
        )
    }
}

impl Page {
    fn paragraph(&mut self, words: &str, size: f64, attributes: &str) {
        let size = size * self.unit;
        let mut lines: Vec<String> = Vec::new();
        for word in words.split_whitespace() {
            match lines.last_mut() {
                Some(line)
                    if 1.04 * size * (text_width(line) + text_width(word)) < self.width - 2.0 * MARGIN =>
                {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        for line in lines {
            self.elements += &text(Point(MARGIN, self.top + size), size, attributes, &line);
            self.top += 1.4 * size;
        }
    }

    fn legend<'k>(&mut self, keys: impl Iterator<Item = &'k Key>) {
        let (unit, mut left) = (self.unit, f64::INFINITY);
        for Key { sample, meaning } in keys {
            let width = (60.0 + 17.0 * text_width(meaning)) * unit;
            if left + width > self.width {
                (left, self.top) = (MARGIN / 2.0, self.top + 34.0 * unit);
            }
            let (top, meaning) = (self.top - 33.0 * unit, text(Point(48.0, 21.0), 15.0, "", meaning));
            self.elements += &format!(
                "<g transform=\"translate({left:.1} {top:.1}) scale({unit:.3})\">{sample}{meaning}</g>\n"
            );
            left += width;
        }
    }
}
