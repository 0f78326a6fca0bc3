//! A map as SVG elements. Styles are attributes, which every viewer and slide program understands.

use super::gadgets::{CAPTION_SIZE, Frame};
use super::panels::Panel;
use super::routes::Connection;
use super::shapes::{Curve, FONTS, LABEL_SIZE, Pill, text_width};
use super::{Map, transports};
use crate::files::escape::xml_text;
use crate::files::wording::excerpt;
use crate::graphs::{Transport, Vertex};
use crate::view::point::Point;

pub(super) const INK: &str = "#1f2933";
const SEEKER: &str = "#1c3f94";
const BELIEF: &str = "#ffc933";
const GLOW: &str = "#ff9f1a";
pub(super) const FAINT: Pen = ("#bcc4cd", 1.1, "none");

/// The colour, the width and the dashes of a line. No two differ in colour alone.
pub(super) type Pen = (&'static str, f64, &'static str);

/// The moves of a line of play: the seekers', and those of the two players of Geography.
pub(super) const SEEKERS_TRAIL: Pen = (SEEKER, 3.6, "none");
pub(super) const PLAYERS_TRAILS: [Pen; 2] = [("#d9480f", 4.4, "none"), (SEEKER, 4.4, "7 7")];

const PENS: [(&str, Pen); 8] = [
    ("taxi", ("#6b7683", 1.4, "none")),
    ("bus", ("#12a08a", 3.4, "none")),
    ("underground", ("#e03150", 4.4, "11 8")),
    ("ferry", ("#1c7ed6", 4.4, "0.1 8")),
    ("", ("#7048e8", 2.4, "12 5 1 5")),
    ("", ("#8d5524", 1.8, "5 5")),
    ("", ("#5c940d", 2.4, "14 5 1 5 1 5")),
    ("", ("#c2255c", 1.8, "0.1 4")),
];

/// What a vertex stands for in a panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Plain,
    Possible,
    Seeker,
    /// A seeker, on a vertex where the hider may have been.
    Searched,
    /// The hider is here with this percentage of the odds of his likeliest vertex.
    Likely(u8),
}

/// One entry of a legend.
#[derive(Clone)]
pub(crate) struct Key {
    /// SVG elements, in a box of 44 by 32.
    pub sample: String,
    pub meaning: String,
}

impl Key {
    pub(super) fn line(pen: Pen, meaning: &str) -> Self {
        Self { sample: format!(r#"<path d="M4,16H40" {}/>"#, stroke(pen)), meaning: meaning.into() }
    }

    pub(super) fn look(look: Look, meaning: &str) -> Self {
        let pill = Pill { centre: Point(26.0, 16.0), half: Point(9.0, 9.0) };
        Self { sample: glow(pill, look) + &body(pill, look), meaning: meaning.into() }
    }
}

fn stroke((colour, width, dashes): Pen) -> String {
    format!(
        r#"fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}" stroke-linecap="round""#
    )
}

fn rectangle(Pill { centre, half }: Pill, attributes: &str) -> String {
    let (Point(x, y), Point(width, height)) = (centre - half, half * 2.0);
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{:.1}" {attributes}/>"#,
        half.1
    )
}

fn halo(pill: Pill) -> String {
    rectangle(pill.grown(7.0), &format!(r#"class="glow" fill="{GLOW}" fill-opacity="0.55""#))
}

fn glow(pill: Pill, look: Look) -> String {
    match look {
        Look::Possible | Look::Searched => halo(pill),
        Look::Likely(share) => {
            let share = f64::from(share) / 100.0;
            rectangle(
                pill.grown(3.0 + 6.0 * share),
                &format!(r#"fill="{GLOW}" fill-opacity="{:.2}""#, 0.15 + 0.7 * share),
            )
        }
        Look::Plain | Look::Seeker => String::new(),
    }
}

fn body(pill: Pill, look: Look) -> String {
    let (fill, outline) = match look {
        Look::Plain => ("#fff".into(), "#52606d"),
        Look::Possible => (BELIEF.into(), "#8a4b00"),
        Look::Likely(share) => (
            format!("#ff{:02x}{:02x}", 246 - u32::from(share) * 45 / 100, 221 - u32::from(share) * 170 / 100),
            "#8a4b00",
        ),
        Look::Seeker | Look::Searched => (String::from(SEEKER), SEEKER),
    };
    rectangle(pill, &format!(r#"class="body" fill="{fill}" stroke="{outline}" stroke-width="1.3""#))
}

fn centred(Point(x, y): Point, size: f64, colour: &str, text: &str) -> String {
    let (y, text) = (y + 0.35 * size, xml_text(text));
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{colour}" text-anchor="middle">{text}</text>"#
    )
}

fn tinted_box(Frame { corners: (low, high), colour, caption }: &Frame) -> String {
    let (Point(x, y), Point(width, height), caption) = (*low, *high - *low, xml_text(caption));
    format!(
        "<rect class=\"gadget\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"9\" fill=\"{colour}\"/>\
         <text x=\"{:.1}\" y=\"{:.1}\" font-size=\"{CAPTION_SIZE}\" fill=\"{INK}\">{caption}</text>\n",
        x + 6.0,
        y + 1.2 * CAPTION_SIZE
    )
}

/// A line from one box to another, with a head at its end, at its start too, or at neither.
fn line(lead: &[Point], curve: Curve, [from, to]: [Pill; 2], heads: [bool; 2], pen: Pen) -> String {
    let size = 6.0 + 1.2 * pen.1;
    let clear = |pill: Pill, head: bool| pill.grown(if head { size } else { 0.0 });
    let curve = curve.leaving(clear(from, heads[0])).reversed().leaving(clear(to, heads[1])).reversed();
    let [a, b, c, d] = curve.0;
    let head = |(base, behind): (Point, Point)| {
        let way = (base - behind).unit() * size;
        let wing = way.left() * 0.45;
        format!(
            r#"<path d="M{}L{}L{}z" fill="{}" stroke="none"/>"#,
            base + way,
            base + wing,
            base - wing,
            pen.0
        )
    };
    let heads: String =
        [(a, b), (d, c)].into_iter().zip(heads).filter(|end| end.1).map(|end| head(end.0)).collect();
    let lead: String = lead.iter().map(|corner| format!("{corner}L")).collect();
    format!(r#"<path d="M{lead}{a}C{b} {c} {d}"/>{heads}"#)
}

impl Map<'_> {
    /// Each transport with its pen. London's have their own, and any others take what is left.
    fn pens(&self) -> Vec<(Transport, Pen)> {
        let used = transports(self.board);
        let own = |transport| PENS.iter().find(|(name, _)| *name == self.board.transport_name(transport));
        let mut spare =
            PENS.iter().filter(|pen| used.iter().all(|&transport| own(transport) != Some(pen))).cycle();
        used.iter()
            .filter_map(|&transport| Some((transport, own(transport).or_else(|| spare.next())?.1)))
            .collect()
    }

    /// The legend of the transports, if any edge names one.
    pub fn keys(&self) -> Vec<Key> {
        let mut pens = self.pens();
        if pens.iter().all(|&(transport, _)| transport == Transport::NONE) {
            pens.clear();
        }
        let key = |&(by, pen): &(Transport, Pen)| Key::line(pen, &excerpt(self.board.transport_name(by)));
        pens.iter().take(2 * PENS.len()).map(key).chain(self.own_keys.iter().cloned()).collect()
    }

    /// All that lies under the vertices. The thinner lines of a transport come first.
    pub(super) fn lines(&self) -> String {
        let mut elements: String = self.frames.iter().map(tinted_box).collect();
        for (transport, usual) in self.pens() {
            let links = || self.links.iter().filter(|link| link.edge.transport == transport);
            let mut pens: Vec<Pen> = links().map(|link| link.pen.unwrap_or(usual)).collect();
            pens.sort_by(|a, b| a.1.total_cmp(&b.1).then((a.0, a.2).cmp(&(b.0, b.2))));
            pens.dedup();
            for pen in pens {
                let draw = |link: &Connection| {
                    let heads = [link.two_way, true].map(|head| head && self.board.is_directed());
                    line(
                        &link.lead,
                        link.curve,
                        [self.pill(link.edge.from), self.pill(link.edge.to)],
                        heads,
                        pen,
                    ) + "\n"
                };
                let lines: String =
                    links().filter(|link| link.pen.unwrap_or(usual) == pen).map(draw).collect();
                elements += &format!("<g {}>\n{lines}</g>\n", stroke(pen));
            }
        }
        elements
    }

    /// A bold arrow along the edge between two vertices, if there is one.
    fn trail(&self, (from, to, pen): (Vertex, Vertex, Pen)) -> Option<String> {
        let find = |ends| self.links.iter().find(|link| (link.edge.from, link.edge.to) == ends);
        let along = find((from, to)).map(|link| (&link.lead[..], link.curve));
        let (lead, curve) = along.or_else(|| Some((&[][..], find((to, from))?.curve.reversed())))?;
        let arrow = line(lead, curve, [self.pill(from), self.pill(to)], [false, true], pen);
        Some(format!("<g {}>{arrow}</g>\n", stroke(pen)))
    }

    fn vertex(&self, vertex: Vertex, look: Look) -> String {
        let (pill, name, label) = (self.pill(vertex), self.board.name(vertex), &self.labels[vertex as usize]);
        let ink = if matches!(look, Look::Seeker | Look::Searched) { "#fff" } else { INK };
        let drawn = body(pill, look) + &centred(pill.centre, LABEL_SIZE, ink, label);
        if name == label { drawn } else { format!("<g><title>{}</title>{drawn}</g>", xml_text(name)) }
    }

    /// A small tag in the gap that the boxes keep, on the upper corner where it hides the least of any line.
    fn badge(&self, vertex: Vertex, text: &str) -> String {
        let (pill, half) = (self.pill(vertex), Point((5.0 * text_width(text) + 2.5).max(7.0), 7.0));
        let corner = |side: f64| pill.centre + Point(side * (pill.half.0 + 6.0 - half.0), -pill.half.1 - 2.0);
        let hidden = |centre: Point| {
            let own = self.links.iter().filter(|link| link.edge.from == vertex || link.edge.to == vertex);
            own.flat_map(|link| link.curve.samples())
                .filter(|&point| (point - centre).length() < 10.0)
                .count()
        };
        let centre = if hidden(corner(-1.0)) < hidden(corner(1.0)) { corner(-1.0) } else { corner(1.0) };
        let tag = rectangle(Pill { centre, half }, &format!(r##"fill="#fff" stroke="{INK}""##));
        format!(r#"<g class="badge">{tag}{}</g>"#, centred(centre, 10.0, INK, text))
    }

    /// All of a panel that lies over [`Map::lines`].
    pub(super) fn marked(&self, panel: &Panel) -> String {
        let mut looks = vec![Look::Plain; self.board.len()];
        panel.looks.iter().for_each(|&(vertex, look)| looks[vertex as usize] = look);
        let vertices = || self.board.vertices().zip(looks.iter().copied());
        let glows = vertices().map(|(vertex, look)| glow(self.pill(vertex), look));
        let trails = panel.trails.iter().filter_map(|&trail| self.trail(trail));
        let bodies = vertices().map(|(vertex, look)| self.vertex(vertex, look) + "\n");
        let badges = panel.badges.iter().map(|(vertex, text)| self.badge(*vertex, text));
        glows.chain(trails).chain(bodies).chain(badges).collect()
    }

    /// The map for a page, whose script finds vertex `i` as the `i`th group of the class `vertex`.
    pub fn live(&self) -> String {
        let vertex = |vertex: Vertex| {
            let (pill, drawn) = (self.pill(vertex), self.vertex(vertex, Look::Plain));
            let ring = rectangle(pill.grown(5.0), r#"class="ring""#);
            format!("<g class=\"vertex\">{}{ring}{drawn}{}</g>\n", halo(pill), self.badge(vertex, "0"))
        };
        let (Point(width, height), lines) = (self.size, self.lines());
        let vertices: String = self.board.vertices().map(vertex).collect();
        format!(
            "<svg id=\"map\" viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"{FONTS}\">\n{lines}<g id=\"arrows\"></g>\n{vertices}</svg>"
        )
    }
}
