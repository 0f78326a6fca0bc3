//! The letter graph as an SVG slide: the letters on a ring, an arrow for each distinct arc, and the
//! sinks in colour. Every arrow bends to its own left, so opposite arcs do not overlap.

use std::f64::consts::TAU;
use std::fmt::Display;

use super::point::Point;
use crate::chain::{Letter, LetterCounts, WordList};
use crate::files::escape::xml_text;
use crate::files::wording::{counted, excerpt};
use crate::geography::Hop;

/// A larger alphabet is cut down to its busiest letters.
const MOST_LETTERS: usize = 48;
/// With more arcs than this, numbers on them would hide the picture.
const MOST_LABELLED_ARCS: usize = 24;
const CENTRE: Point = Point(400.0, 360.0);
const RING: f64 = 268.0;
const PANEL: f64 = 800.0;

const INK: &str = "#1f2933";
const GREY: &str = "#7b8794";
const INTO_SINK: &str = "#d9480f";
const OUT_OF_SINK: &str = "#1864ab";

pub(crate) fn svg(list: &WordList, title: &str) -> String {
    let drawing = Drawing::new(list);
    let title = xml_text(&excerpt(title));
    let mut arcs = drawing.arcs.clone();
    arcs.sort_by_key(|&step| (drawing.colour(step) != GREY, list.network().left(step)));
    let arcs: String = arcs.into_iter().map(|step| drawing.arc(step)).collect();
    let letters: String = drawing.shown.iter().map(|&letter| drawing.letter(letter)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 1280 720\" width=\"1280\" height=\"720\" \
         font-family=\"Helvetica, Arial, sans-serif\" fill=\"{INK}\">\n<title>{title}</title>\n\
         <rect width=\"1280\" height=\"720\" fill=\"white\"/>\n{arcs}{letters}{}</svg>\n",
        drawing.panel(&title)
    )
}

struct Drawing<'a> {
    list: &'a WordList,
    counts: Vec<LetterCounts>,
    /// In ascending order, clockwise from the top.
    shown: Vec<Letter>,
    arcs: Vec<Hop>,
    /// The most words on one arc.
    thickest: f64,
}

impl<'a> Drawing<'a> {
    fn new(list: &'a WordList) -> Self {
        let counts = list.letter_counts();
        let mut shown: Vec<Letter> = list.letters().collect();
        shown.sort_by_key(|&letter| {
            let counts = counts[letter as usize];
            std::cmp::Reverse((counts.is_sink, counts.ends + counts.exits))
        });
        shown.truncate(MOST_LETTERS);
        shown.sort_unstable();
        let arcs = shown.iter().flat_map(|&letter| list.network().moves(letter));
        let arcs: Vec<Hop> = arcs.filter(|step| shown.contains(&step.to)).collect();
        let thickest = arcs.iter().map(|&step| list.network().left(step)).max().unwrap_or(1).into();
        Self { list, counts, shown, arcs, thickest }
    }

    fn place(&self, letter: Letter) -> Point {
        let angle =
            TAU * self.shown.partition_point(|&other| other < letter) as f64 / self.shown.len() as f64;
        CENTRE + Point(angle.sin(), -angle.cos()) * RING
    }

    fn radius(&self, letter: Letter) -> f64 {
        let usual = (560.0 / self.shown.len() as f64).clamp(14.0, 28.0);
        if self.counts[letter as usize].is_sink { usual * 1.35 } else { usual }
    }

    fn colour(&self, step: Hop) -> &'static str {
        match [step.from, step.to].map(|letter| self.counts[letter as usize].is_sink) {
            [_, true] => INTO_SINK,
            [true, false] => OUT_OF_SINK,
            [false, false] => GREY,
        }
    }

    fn arc(&self, step: Hop) -> String {
        let words = self.list.network().left(step);
        let (colour, is_sparse) = (self.colour(step), self.arcs.len() <= MOST_LABELLED_ARCS);
        let crowding = (120.0 / self.arcs.len() as f64).sqrt().min(1.0);
        let thinnest = if is_sparse || colour == OUT_OF_SINK { 2.6 } else { 1.3 * crowding };
        let width = thinnest + 6.0 * f64::from(words - 1) / self.thickest.max(6.0);
        let head = 7.0 * crowding + 1.8 * width;
        let (from, to, reach) = (self.place(step.from), self.place(step.to), self.radius(step.to) + 2.0);
        // The curve ends at `neck`, where the arrowhead begins, and heads along `way` there.
        let (curve, neck, way, label) = if step.from == step.to {
            let out = (from - CENTRE).unit();
            let [leave, enter] = [0.55, -0.55].map(|side| (out + out.left() * side).unit());
            let (neck, far) = (from + enter * (reach + head), reach + 46.0);
            let curve = format!(
                "M{} C{} {} {neck}",
                from + leave * (reach - 2.0),
                from + leave * far,
                from + enter * far
            );
            (curve, neck, enter * -1.0, from + out * (reach + 18.0) + out.left() * 44.0)
        } else {
            let middle = (from + to) * 0.5;
            let bend = middle + (CENTRE - middle) * 0.22 + (to - from).left() * 0.09;
            let way = (to - bend).unit();
            let neck = to - way * (reach + head);
            let start = from + (bend - from).unit() * self.radius(step.from);
            (
                format!("M{start} Q{bend} {neck}"),
                neck,
                way,
                (middle + bend) * 0.5 + (to - from).left().unit() * 16.0,
            )
        };
        let opacity = if is_sparse || colour != GREY { 0.9 } else { 0.55 * crowding };
        let names = self.list.names(self.list.words_of(step));
        let more = if names.len() > 12 { format!(" and {} more", names.len() - 12) } else { String::new() };
        let tip = xml_text(&(names[..names.len().min(12)].join(", ") + &more));
        let number = if words > 1 && is_sparse {
            text(label + Point(0.0, 7.0), 20.0, "text-anchor=\"middle\"", words)
        } else {
            String::new()
        };
        format!(
            "<g fill=\"{colour}\" opacity=\"{opacity:.2}\"><title>{tip}</title>{}{number}</g>\n",
            arrow(&curve, colour, width, neck, way * head)
        )
    }

    fn letter(&self, letter: Letter) -> String {
        let (counts, at, radius) = (self.counts[letter as usize], self.place(letter), self.radius(letter));
        let kind = if counts.is_sink {
            LetterRole::Sink
        } else if counts.loops + counts.exits == 0 {
            LetterRole::DeadEnd
        } else {
            LetterRole::Plain
        };
        let style = format!(
            "text-anchor=\"middle\" font-weight=\"bold\" fill=\"{}\"",
            if counts.is_sink { "white" } else { INK }
        );
        disc(at, radius, kind)
            + &text(at + Point(0.0, 0.36 * radius), 1.15 * radius, &style, self.list.symbol(letter))
            + "\n"
    }

    /// The title, the sinks and the key.
    fn panel(&self, title: &str) -> String {
        let size = (760.0 / title.chars().count() as f64).clamp(18.0, 40.0);
        let mut panel = text(Point(PANEL, 110.0), size, "font-weight=\"bold\"", title);
        let letters = match self.list.letters().len() {
            all if all > MOST_LETTERS => format!("the {MOST_LETTERS} busiest of {all} letters"),
            all => counted(all, "letter"),
        };
        panel +=
            &text(Point(PANEL, 148.0), 21.0, "", format!("{}, {letters}", counted(self.list.len(), "word")));
        let sinks: Vec<Letter> =
            self.shown.iter().copied().filter(|&letter| self.counts[letter as usize].is_sink).collect();
        for (row, line) in self.facts(&sinks).iter().enumerate() {
            let style =
                format!("font-weight=\"bold\" fill=\"{}\"", if sinks.is_empty() { INK } else { INTO_SINK });
            let (size, style) = if row == 0 { (28.0, style.as_str()) } else { (21.0, "") };
            panel += &text(Point(PANEL, 232.0 + 36.0 * row as f64), size, style, line);
        }
        panel + &self.key(!sinks.is_empty())
    }

    fn facts(&self, sinks: &[Letter]) -> Vec<String> {
        let symbols: Vec<String> =
            sinks.iter().take(6).map(|&letter| self.list.symbol(letter).into()).collect();
        let noun = |count: u32, noun| counted(count as usize, noun);
        match *sinks {
            [] => vec!["No letter is a sink".into()],
            [sink] => {
                let (counts, symbol) = (self.counts[sink as usize], &symbols[0]);
                vec![
                    format!("The sink is {symbol}"),
                    format!("It ends {}; no letter ends more", noun(counts.ends, "word")),
                    format!("It is fed by {}", noun(counts.feeders, "other letter")),
                    format!("It has {} and {}", noun(counts.loops, "loop"), noun(counts.exits, "exit")),
                ]
            }
            _ => {
                let rows = sinks.iter().zip(&symbols).take(4).map(|(&sink, symbol)| {
                    let LetterCounts { loops, exits, feeders, .. } = self.counts[sink as usize];
                    format!(
                        "{symbol}: {}, {}, {}",
                        noun(feeders, "feeder"),
                        noun(loops, "loop"),
                        noun(exits, "exit")
                    )
                });
                let more = if sinks.len() > symbols.len() { ", …" } else { "" };
                [format!("The sinks are {}{more}", symbols.join(", "))].into_iter().chain(rows).collect()
            }
        }
    }

    fn key(&self, has_sinks: bool) -> String {
        let arrows = [
            (GREY, "words, from first letter to last"),
            (INTO_SINK, "into a sink"),
            (OUT_OF_SINK, "out of a sink"),
        ];
        let (mut key, mut at) = (String::new(), Point(PANEL, 470.0));
        let caption = |at: Point, words| text(at + Point(64.0, 7.0), 20.0, "", words);
        for (colour, words) in arrows.into_iter().take(if has_sinks { 3 } else { 1 }) {
            let neck = at + Point(34.0, 0.0);
            key += &(arrow(&format!("M{at} L{neck}"), colour, 3.0, neck, Point(14.0, 0.0))
                + &caption(at, words));
            at.1 += 38.0;
        }
        if self.shown.iter().any(|&letter| self.list.network().exits(letter).is_empty()) {
            key += &(disc(at + Point(24.0, 0.0), 13.0, LetterRole::DeadEnd)
                + &caption(at, "no word begins with it"));
            at.1 += 38.0;
        }
        key + &text(at + Point(0.0, 12.0), 18.0, "fill=\"#52606d\"", "A thicker arrow stands for more words.")
            + "\n"
    }
}

#[derive(Clone, Copy)]
enum LetterRole {
    Plain,
    Sink,
    DeadEnd,
}

fn disc(at: Point, radius: f64, kind: LetterRole) -> String {
    let style = match kind {
        LetterRole::Plain => format!("fill=\"#f0f4f8\" stroke=\"{INK}\""),
        LetterRole::Sink => format!("class=\"sink\" fill=\"{INTO_SINK}\" stroke=\"{INTO_SINK}\""),
        LetterRole::DeadEnd => format!("fill=\"white\" stroke=\"{INK}\" stroke-dasharray=\"4 4\""),
    };
    format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\" stroke-width=\"1.8\" {style}/>", at.0, at.1)
}

/// A curve, and an arrowhead that reaches from `neck` along `head`.
fn arrow(curve: &str, colour: &str, width: f64, neck: Point, head: Point) -> String {
    let (base, wing) = (neck - head * 0.05, head.left() * 0.42);
    format!(
        "<path d=\"{curve}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width:.1}\"/>\
         <polygon points=\"{} {} {}\" fill=\"{colour}\"/>",
        base + wing,
        neck + head,
        base - wing
    )
}

/// `content` must be escaped already. Letters and numbers need no escaping.
fn text(at: Point, size: f64, style: &str, content: impl Display) -> String {
    format!("<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"{size:.0}\" {style}>{content}</text>", at.0, at.1)
}
