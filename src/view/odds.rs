//! Chances and mixed turns in words.

use super::captions::percent;
use crate::chance::{Against, Bounds, MixedRound};
use crate::files::wording::few;
use crate::game::Seeker;
use crate::graphs::Board;

/// The most turns of a mixture that a sentence names.
const MOST_TURNS: usize = 6;
/// Odds that are this close get the same words.
const ALIKE: f64 = 0.004;

/// The fraction, or the bounds, rounded outwards to a digit more than tells them apart.
pub(crate) fn range(bounds: &Bounds) -> String {
    if let Some(exact) = bounds.exact {
        return exact.to_string();
    }
    let decimals = (1.0 - (bounds.at_most - bounds.at_least).log10()).ceil().clamp(3.0, 9.0);
    let unit = 10_f64.powf(decimals);
    // A bound that is already a whole number of units stays one, although its product may be a hair off.
    let (least, most) = ((bounds.at_least * unit).round() / unit, (bounds.at_most * unit).round() / unit);
    let least = if least <= bounds.at_least { least } else { least - 1.0 / unit };
    let most = if most >= bounds.at_most { most } else { most + 1.0 / unit };
    format!("{:.2$} to {:.2$}", least.max(0.0), most.min(1.0), decimals as usize)
}

/// A sentence, less its first word and its full stop.
pub(crate) fn chance(bounds: &Bounds) -> String {
    let hider = if bounds.against == Against::Best { "the best hider" } else { "a random hider" };
    let value = match bounds.exact {
        Some(exact) if exact.denominator == 1 => format!("exactly {exact}"),
        Some(exact) => format!("exactly {exact}, or {}", percent(bounds.at_least)),
        None => format!("from {}", range(bounds)),
    };
    format!("chance of a capture against {hider} is {value}")
}

/// How often something with these odds is done.
pub(crate) fn how_often(odds: f64) -> String {
    let names = ["all", "half", "a third", "a quarter", "a fifth", "a sixth"];
    let named = (1..).zip(names).find(|&(parts, _)| (odds - 1.0 / f64::from(parts)).abs() < ALIKE);
    format!("{} of the time", named.map_or_else(|| percent(odds), |(_, name)| name.into()))
}

pub(crate) fn team(board: &Board, team: &[Seeker]) -> String {
    few(team.iter().map(|seeker| board.name(seeker.at())), 12)
}

/// Words such as `to 2a or 2b, each half of the time`.
fn mixture(board: &Board, turns: &[(Vec<Seeker>, f64)]) -> String {
    let name = |seekers: &[Seeker]| {
        if seekers.len() == 1 { team(board, seekers) } else { format!("({})", team(board, seekers)) }
    };
    let named = if turns.len() > MOST_TURNS { MOST_TURNS - 1 } else { turns.len() };
    let others = (named < turns.len()).then(|| format!("one of {} others", turns.len() - named));
    let is_even = turns.iter().all(|(_, odds)| (odds - turns[0].1).abs() < 2.0 * ALIKE);
    let word = |(seekers, odds): &(Vec<Seeker>, f64)| match is_even {
        true => name(seekers),
        false => format!("{} to {}", how_often(*odds), name(seekers)),
    };
    let rest = others.map(|others| if is_even { others } else { format!("otherwise to {others}") });
    let mut words: Vec<String> = turns[..named].iter().map(word).chain(rest).collect();
    let last = words.pop().unwrap_or_default();
    match is_even {
        true => format!("to {} or {last}, each {}", words.join(", "), how_often(turns[0].1)),
        false => format!("{}, and {last}", words.join(", ")),
    }
}

/// The first turn of a line in which the seekers toss a coin.
pub(crate) fn first_mixed_turn(board: &Board, line: &[MixedRound]) -> Option<String> {
    let mixed = line.iter().find(|played| played.turns[0].1 < 1.0 - ALIKE)?;
    Some(format!(
        "The seekers' first mixed move is in round {}: {}.",
        mixed.round,
        mixture(board, &mixed.turns)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_rounded_outwards() {
        let text = |least, most| range(&Bounds::between(Against::Best, least, most));
        assert_eq!(text(0.237_141, 0.246_595), "0.2371 to 0.2466");
        assert_eq!(text(0.299_982, 0.300_066), "0.299982 to 0.300066");
        assert_eq!(text(0.000_9, 0.999_1), "0.000 to 1.000");
    }

    #[test]
    fn a_mixture_names_its_turns_and_their_odds() {
        let board = crate::families::path(9).unwrap();
        let words = |odds: &[f64]| {
            let turns: Vec<_> = (0..).zip(odds).map(|(at, &odds)| (vec![Seeker::on(at)], odds)).collect();
            mixture(&board, &turns)
        };
        assert_eq!(words(&[0.5, 0.5]), "to 0 or 1, each half of the time");
        assert_eq!(words(&[0.75, 0.25]), "75% of the time to 0, and a quarter of the time to 1");
        assert_eq!(words(&[0.125; 8]), "to 0, 1, 2, 3, 4 or one of 3 others, each 13% of the time");
    }
}
