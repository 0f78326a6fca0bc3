//! The shapes of a picture: a label's box, and a curve.

use unicode_width::UnicodeWidthChar;

use crate::view::point::Point;

pub(super) const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";
pub(super) const LABEL_SIZE: f64 = 15.0;
pub(super) const HALF_HEIGHT: f64 = 13.0;

/// The width of `text` in [`FONTS`], in units of the font's size. It errs on the wide side.
pub(super) fn text_width(text: &str) -> f64 {
    let letter = |letter: char| match letter {
        ' ' | '.' | ',' | ':' | ';' | '\'' | 'i' | 'j' | 'l' | 'f' | 't' | 'I' | '/' => 0.3,
        '₀'..='₉' => 0.5,
        '¬' | '∨' | '∧' | '∃' | '∀' => 0.85,
        'r' | '(' | ')' | '-' | '"' => 0.37,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.0,
        'A'..='Z' | '&' => 0.76,
        _ if letter.is_ascii() => 0.58,
        _ => [0.0, 1.0, 1.3][letter.width().unwrap_or(1).min(2)],
    };
    text.chars().map(letter).sum()
}

/// The least and the greatest corner of the rectangle around some points.
pub(super) fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let nothing = (Point(f64::MAX, f64::MAX), Point(f64::MIN, f64::MIN));
    points.into_iter().fold(nothing, |(low, high), Point(x, y)| {
        (Point(low.0.min(x), low.1.min(y)), Point(high.0.max(x), high.1.max(y)))
    })
}

/// A box with round ends.
#[derive(Clone, Copy)]
pub(super) struct Pill {
    pub centre: Point,
    /// Half its width and half its height.
    pub half: Point,
}

impl Pill {
    pub fn around(label: &str) -> Self {
        let half_width = (text_width(label) * LABEL_SIZE / 2.0 + 4.5).max(HALF_HEIGHT);
        Self { centre: Point(0.0, 0.0), half: Point(half_width, HALF_HEIGHT) }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + Point(by, by), ..self }
    }

    pub fn holds(self, point: Point) -> bool {
        let Point(x, y) = point - self.centre;
        (x.abs() - (self.half.0 - self.half.1)).max(0.0).hypot(y) < self.half.1
    }

    /// The middle of its right end for 1, and of its left end for -1.
    pub fn port(self, side: f64) -> Point {
        self.centre + Point(side * self.half.0, 0.0)
    }
}

/// A cubic Bézier curve.
#[derive(Clone, Copy)]
pub(super) struct Curve(pub [Point; 4]);

impl Curve {
    /// From one point to another, with its two inner control points moved to the left.
    pub fn bent(from: Point, to: Point, bends: (f64, f64)) -> Self {
        let (third, left) = ((to - from) * (1.0 / 3.0), (to - from).unit().left());
        Self([from, from + third + left * bends.0, to - third + left * bends.1, to])
    }

    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The part from `t` on, by de Casteljau's construction.
    fn after(self, t: f64) -> Self {
        let [a, b, c, d] = self.0;
        let mix = |from: Point, to: Point| from + (to - from) * t;
        let (ab, bc, cd) = (mix(a, b), mix(b, c), mix(c, d));
        Self([mix(mix(ab, bc), mix(bc, cd)), mix(bc, cd), cd, d])
    }

    pub fn middle(self) -> Point {
        self.after(0.5).0[0]
    }

    /// Points along the curve, a few units apart unless it is very long.
    pub fn samples(self) -> impl Iterator<Item = Point> {
        let length: f64 = self.0.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum();
        let steps = (length / 4.0).clamp(8.0, 400.0) as u32;
        (0..=steps).map(move |step| self.after(f64::from(step) / f64::from(steps)).0[0])
    }

    /// The part after the curve has left `pill`, and at least its second half.
    pub fn leaving(self, pill: Pill) -> Self {
        let (mut inside, mut outside) = (0.0, 0.5);
        for _ in 0..14 {
            let middle = (inside + outside) / 2.0;
            *(if pill.holds(self.after(middle).0[0]) { &mut inside } else { &mut outside }) = middle;
        }
        self.after(outside)
    }
}
