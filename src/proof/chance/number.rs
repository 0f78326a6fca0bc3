//! The two arithmetics of the check: doubles that are rounded outwards, and exact fractions.

use std::ops::{Add, Div, Mul, Sub};

use num_bigint::BigInt;
use num_rational::Ratio;

use crate::proof::odds::{MOST_WEIGHT, Weight};
use crate::proof::{Checked, reject};

pub(super) type Exact = Ratio<BigInt>;

/// If `x` is the result of one operation, the true result lies from `x.down()` to `x.up()`.
pub(super) trait Number:
    Clone + PartialOrd + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Exactly this number, which is at most [`MOST_WEIGHT`].
    fn whole(number: Weight) -> Self;
    fn up(self) -> Self;
    fn down(self) -> Self;

    fn least(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    fn most(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

/// Nothing but 0 is nearer to 0 than this after rounding, so no product underflows and a result of 0 is exact.
const TINY: f64 = 1e-100;

impl Number for f64 {
    fn whole(number: Weight) -> Self {
        number as Self
    }

    #[inline]
    fn up(self) -> Self {
        if self.abs() > TINY {
            self.next_up()
        } else if self > 0.0 {
            2.0 * TINY
        } else {
            0.0
        }
    }

    #[inline]
    fn down(self) -> Self {
        0.0 - (-self).up()
    }
}

impl Number for Exact {
    fn whole(number: Weight) -> Self {
        Self::from_integer(number.into())
    }

    fn up(self) -> Self {
        self
    }

    fn down(self) -> Self {
        self
    }
}

/// The sum of some weights, each of which must be positive.
pub(super) fn total(weights: impl IntoIterator<Item = Weight>) -> Checked<Weight> {
    weights.into_iter().try_fold(0, |sum: Weight, weight| match sum.saturating_add(weight) {
        _ if weight == 0 => reject!("a weight is 0"),
        sum @ ..=MOST_WEIGHT => Ok(sum),
        _ => reject!("the weights of a list add up to more than 2^53"),
    })
}
