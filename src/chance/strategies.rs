//! The pieces of both sides' strategies. Each carries what it guarantees, which is worked out from its
//! own weights and rounded against its side, so it holds whatever found those weights.
//!
//! All values are the hider's chance to *escape*. That is concave in his distribution, so the seekers' plans
//! bound it from above as tangents, and sums of his spreads bound it from below.

use std::sync::Arc;

use crate::game::Spot;
use crate::graphs::Vertex;

/// Vertices in rising order, each with a positive mass.
pub(super) type Masses = [(Vertex, f64)];

/// More than the relative error of a sum of so many products.
pub(super) fn rounding(terms: usize) -> f64 {
    4.0 * f64::EPSILON * (terms + 4) as f64
}

/// At least the chance of which `computed` is a sum of so many products. It is 0 or far from underflow.
pub(super) fn rounded_up(computed: f64, terms: usize) -> f64 {
    if computed == 0.0 { 0.0 } else { (computed * (1.0 + rounding(terms))).clamp(1e-100, 1.0) }
}

pub(super) fn mass_of(masses: &Masses) -> f64 {
    masses.iter().map(|&(_, mass)| mass).sum()
}

/// Scales to a mass of 1, and returns the mass before.
pub(super) fn normalise(masses: &mut Masses) -> f64 {
    let all = mass_of(masses);
    masses.iter_mut().for_each(|(_, mass)| *mass /= all);
    all
}

/// How the seekers go on from a spot with the hider to move.
pub(super) struct Plan {
    pub spot: Arc<Spot>,
    /// For each vertex, at least the chance to escape of a hider who stands there.
    pub escape: Box<[f64]>,
    /// In the order of the spot's branches. On a branch with none they give up.
    pub replies: Box<[Reply]>,
}

pub(super) struct Reply {
    pub branch: u32,
    /// The weights of one branch add up to about 1.
    pub weight: f64,
    pub plan: Arc<Plan>,
}

impl Plan {
    #[inline]
    pub fn escaping(&self, masses: &Masses) -> f64 {
        masses.iter().map(|&(vertex, mass)| self.escape[vertex as usize] * mass).sum()
    }
}

/// A distribution of the hider, of mass 1, of which at least `escape` gets away if he plays `play`.
pub(super) struct Guarantee<P> {
    pub spot: Arc<Spot>,
    pub masses: Box<Masses>,
    pub escape: f64,
    /// It is kept only for a certificate.
    pub play: Option<P>,
}

/// So much mass that plays a flight or a spread.
pub(super) type Part<P> = (Arc<Guarantee<P>>, f64);

/// A guarantee with the hider's turn to come.
pub(super) type Flight = Guarantee<Turn>;

pub(super) struct Turn {
    /// Routes of the spot, each with its mass.
    pub routes: Box<[(u32, f64)]>,
    /// The spreads that follow, each with its branch.
    pub parts: Box<[(u32, Part<Answers>)]>,
}

/// A guarantee with the seekers' turn to come.
pub(super) type Spread = Guarantee<Answers>;

/// For each of their turns, the flight that answers it, unless every hider goes on alone.
pub(super) struct Answers(pub Box<[Option<Part<Turn>>]>);

impl<P> Guarantee<P> {
    /// The most of this distribution that fits into `masses`, leaving aside the vertices that those lack, and
    /// at most what then escapes from them all. What is left over counts as `alone` says for its place in the list.
    pub fn cover(&self, masses: &Masses, alone: &[f64]) -> (f64, f64) {
        let (mut amount, mut gain, mut place) = (f64::INFINITY, self.escape, 0);
        for &(vertex, share) in &self.masses {
            place += masses[place..].iter().take_while(|&&(other, _)| other < vertex).count();
            match masses.get(place) {
                Some(&(other, mass)) if other == vertex => {
                    amount = amount.min(mass / share);
                    gain -= share * alone[place];
                }
                _ => gain -= share,
            }
        }
        let amount = if gain > 0.0 { amount.min(2.0) } else { 0.0 };
        (amount, escaping_alone(masses, alone) + amount * gain - 3.0 * rounding(self.masses.len()))
    }
}

/// At most what escapes if each vertex's mass does as well as `alone` says for its place in the list.
pub(super) fn escaping_alone(masses: &Masses, alone: &[f64]) -> f64 {
    let sum: f64 = masses.iter().zip(alone).map(|(&(_, mass), alone)| mass * alone).sum();
    sum * (1.0 - rounding(masses.len()))
}

/// The part that lets the most of `masses` escape, if it beats hiders who go on alone, and at most that mass.
pub(super) fn best_cover<'a, P: 'a>(
    known: impl IntoIterator<Item = &'a Arc<Guarantee<P>>>,
    masses: &Masses,
    alone: &[f64],
) -> (Option<Part<P>>, f64) {
    let mut best = (None, escaping_alone(masses, alone));
    for guarantee in known {
        let (amount, escaping) = guarantee.cover(masses, alone);
        if escaping > best.1 {
            best = (Some((guarantee, amount)), escaping);
        }
    }
    (best.0.map(|(guarantee, amount)| (guarantee.clone(), amount)), best.1)
}
