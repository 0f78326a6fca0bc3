//! The sentences that pictures and pages share with the commands.

use crate::game::Side;
use crate::game::Verdict;
use crate::play::Ending;
use crate::solve::Outcome;

/// The verdict, in one or two sentences.
pub(crate) fn verdict(outcome: &Outcome) -> String {
    let safe = outcome
        .safe_through
        .map_or(String::new(), |round| format!(" No capture can be forced by round {round}."));
    let cause = outcome.stopped.map(|stop| stop.to_string());
    match (outcome.winner, outcome.capture_round, outcome.capture_by) {
        (_, Some(0), _) => "The seekers win in round 0: the hider starts on a seeker's vertex.".into(),
        (_, Some(round), _) => format!(
            "The seekers win: they catch the hider by round {round}, and cannot be sure of it sooner."
        ),
        (_, None, Some(round)) => {
            let open = cause.map_or("was not asked for".into(), |cause| format!("is not proved: {cause}"));
            format!(
                "The seekers win: they catch the hider by round {round}.{safe}\nThe least capture round {open}."
            )
        }
        (Some(Side::Hider), ..) => {
            let when = outcome
                .safe_through
                .map_or("however long they play".into(), |round| format!("by round {round}"));
            format!(
                "The hider wins: no capture is certain {when}.\nThe seekers may catch him by luck, but no strategy is sure to."
            )
        }
        _ => format!("Unknown: {}.{safe}", cause.unwrap_or_else(|| "the game was not searched".into())),
    }
}

pub(crate) fn ending(ending: Ending) -> String {
    match ending {
        Ending::Caught(round) => format!("The hider is caught in round {round}."),
        Ending::Trapped(round) => format!("The hider has no move, so he is caught in round {round}."),
        Ending::Escaped => "The last round is over, and the hider has escaped.".into(),
    }
}

pub(crate) fn standing(standing: Verdict) -> String {
    match standing {
        Verdict::SeekersWin { capture_by: by, .. } => {
            format!("Proved: the seekers can catch the hider by round {by}.")
        }
        Verdict::HiderWins => "Proved: no capture is certain, though luck may bring one.".into(),
        Verdict::Unknown { .. } => "Undecided: nothing was proved in the time.".into(),
    }
}

/// What JSON calls the winner.
pub(crate) fn winner(first_player_wins: Option<bool>) -> &'static str {
    first_player_wins.map_or("unknown", |wins| if wins { "first" } else { "second" })
}

/// A chance as a whole percentage. Only what is out of the question is 0%, and only what is sure is 100%.
pub(crate) fn percent(chance: f64) -> String {
    match (100.0 * chance).round() {
        ..1.0 if chance > 0.0 => "under 1%".into(),
        100.0.. if chance < 1.0 - 1e-9 => "over 99%".into(),
        whole => format!("{}%", whole.abs()),
    }
}
