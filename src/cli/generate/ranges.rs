//! A size or a seed that stands for several, as in `3..6` or `3,5,8`.

use std::str::FromStr;

use crate::error::{Result, bail};

/// The most games of one command.
const MOST: usize = 100_000;

/// Never empty.
#[derive(Debug, Clone)]
pub(super) struct Numbers<T>(pub Vec<T>);

pub(super) type Sizes = Numbers<u32>;

impl<T: TryFrom<u64>> FromStr for Numbers<T> {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let number = |text: &str| {
            text.trim()
                .parse::<u64>()
                .map_err(|_| "expected a number, a range such as 3..6, or a list such as 3,5,8")
        };
        let mut numbers = Vec::new();
        for item in text.split(',') {
            let (first, last) = item.split_once("..=").or(item.split_once("..")).unwrap_or((item, item));
            let (first, last) = (number(first)?, number(last)?);
            if first > last {
                return Err(format!("the range is empty: {first} is more than {last}"));
            } else if last - first >= (MOST - numbers.len()) as u64 {
                return Err(format!("more than {MOST} numbers, which is the limit"));
            }
            for number in first..=last {
                numbers.push(T::try_from(number).map_err(|_| format!("{number} is too large"))?);
            }
        }
        Ok(Self(numbers))
    }
}

/// Each of `first` with each of `second`.
pub(super) fn pairs<A: Clone, B: Clone>(first: &[A], second: &[B]) -> Result<Vec<(A, B)>> {
    if first.len().saturating_mul(second.len()) > MOST {
        bail!(TooLarge: "the ranges make more than {MOST} games, which is the limit");
    }
    Ok(first.iter().flat_map(|a| second.iter().map(|b| (a.clone(), b.clone()))).collect())
}
