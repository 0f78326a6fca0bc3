//! A point or a vector on a page, where y grows downwards.

use std::fmt::{self, Display};
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(super) struct Point(pub f64, pub f64);

impl Point {
    /// The point at distance 1 and this angle, clockwise from the right.
    pub fn towards(angle: f64) -> Self {
        Self(angle.cos(), angle.sin())
    }

    pub fn length(self) -> f64 {
        self.0.hypot(self.1)
    }

    pub fn unit(self) -> Self {
        self * self.length().max(f64::MIN_POSITIVE).recip()
    }

    pub fn left(self) -> Self {
        Self(self.1, -self.0)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1},{:.1}", self.0, self.1)
    }
}
