//! Why a turn is advised, in words.

use super::captions::{percent, standing};
use super::odds::how_often;
use crate::files::wording::{counted, vertices};
use crate::game::{Side, Verdict};
use crate::play::{Advice, Effect, Mix};

/// What is proved about the game.
pub(crate) fn outlook(advice: &Advice) -> String {
    let Some(Mix { at_least, at_most, from_round, .. }) = advice.mix else { return standing(advice.verdict) };
    let since = if from_round == 0 { "the start".into() } else { format!("round {from_round}") };
    let [least, most] = [(1e3 * at_least).floor() / 10.0, (1e3 * at_most).ceil() / 10.0];
    format!("Proved: with best play from {since}, the chance of a capture is {least:.1}% to {most:.1}%.")
}

/// What the turn does at once, and how often its strategy takes it or how it fared in simulation.
pub(crate) fn reason(advice: &Advice) -> String {
    let effect = match advice.effect {
        Effect::Hider { lead, possible } => {
            let lead = match lead {
                None => "No seeker is near him".into(),
                Some(0) => "He stands on a seeker's vertex".into(),
                Some(1) => "A seeker is 1 step from him".into(),
                Some(steps) => format!("The nearest seeker is {steps} steps from him"),
            };
            let doubt = match possible {
                1 => "they know where he is".into(),
                _ => format!("they must consider {possible} vertices"),
            };
            format!("{lead}, and {doubt}.")
        }
        Effect::Seekers { possible, searched, .. } if searched == possible => {
            return "They land on every vertex where he can be.".into();
        }
        Effect::Seekers { possible, searched, chance, exits } => {
            let search = match searched {
                0 => "They do not land where he can be".into(),
                _ => format!(
                    "They land on {searched} of the {possible} vertices where he can be ({})",
                    percent(chance)
                ),
            };
            search
                + &exits
                    .map_or(".".into(), |exits| format!(", and leave him {} to move to.", vertices(exits)))
        }
    };
    if let Some(mix) = advice.mix {
        return format!("{effect} The strategy takes this turn {}.", how_often(mix.odds));
    }
    let won = if advice.side == Side::Hider { "He got away" } else { "They caught him" };
    let games = counted(advice.tally.games, "simulated game");
    let share = advice.tally.share().filter(|_| !is_certain(advice));
    effect + &share.map_or(String::new(), |share| format!(" {won} in {} of {games}.", percent(share)))
}

/// How a runner-up fared, in a few words.
pub(crate) fn record(advice: &Advice) -> String {
    if let Some(mix) = advice.mix {
        return how_often(mix.odds);
    }
    let simulated = advice
        .tally
        .share()
        .map_or("not simulated".into(), |share| format!("won {} in simulation", percent(share)));
    match (advice.side, advice.verdict) {
        (Side::Hider, Verdict::SeekersWin { capture_by, .. }) => {
            format!("{simulated}; a capture by round {capture_by} is proved")
        }
        (Side::Hider, Verdict::HiderWins) => format!("{simulated}; proved"),
        _ => simulated,
    }
}

/// Simulated seekers stray from a proved strategy, so their record says nothing about it.
fn is_certain(advice: &Advice) -> bool {
    advice.is_proved() && advice.verdict != Verdict::HiderWins
}
