//! What a solver claims about a game, and whether two claims can both be true.

use serde::{Deserialize, Serialize};

use crate::game::{Round, Side};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::cli) struct Claim {
    pub winner: Option<Side>,
    pub capture_round: Option<Round>,
    pub capture_by: Option<Round>,
    pub safe_through: Option<Round>,
    /// The time that the solver itself reports, which may leave out its start-up.
    pub reported_seconds: Option<f64>,
}

/// A result as `sy solve --json` prints it.
#[derive(Deserialize)]
struct Printed {
    winner: Winner,
    capture_round: Option<Round>,
    capture_by: Option<Round>,
    safe_through: Option<Round>,
    seconds: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Winner {
    Seekers,
    Hider,
    Unknown,
}

impl Claim {
    /// The last result that begins a line of `output`.
    pub fn from_result(output: &str) -> Option<Self> {
        let starts = output.rmatch_indices('{').map(|(start, _)| start);
        let mut starts = starts.filter(|&start| start == 0 || output[..start].ends_with('\n'));
        let parse = |start| serde_json::Deserializer::from_str(&output[start..]).into_iter().next()?.ok();
        let Printed { winner, capture_round, capture_by, safe_through, seconds } = starts.find_map(parse)?;
        let winner = match winner {
            Winner::Seekers => Some(Side::Seekers),
            Winner::Hider => Some(Side::Hider),
            Winner::Unknown => None,
        };
        Some(Self { winner, capture_round, capture_by, safe_through, reported_seconds: seconds })
    }

    /// The verdict of a SAT or QBF solver on the export: its `s` line, or else exit status 10 or 20.
    pub fn from_formula(output: &str, status: Option<i32>) -> Option<Self> {
        let verdict = |line: &str| match line.split_whitespace().take(3).collect::<Vec<_>>()[..] {
            ["s", "SATISFIABLE"] | ["s", "cnf", "1"] | ["SAT" | "SATISFIABLE"] => Some(Some(Side::Seekers)),
            ["s", "UNSATISFIABLE"] | ["s", "cnf", "0"] | ["UNSAT" | "UNSATISFIABLE"] => {
                Some(Some(Side::Hider))
            }
            ["s", "UNKNOWN"] | ["s", "cnf", "-1"] | ["UNKNOWN"] => Some(None),
            _ => None,
        };
        let winner = output.lines().find_map(verdict).or(match status {
            Some(10) => Some(Some(Side::Seekers)),
            Some(20) => Some(Some(Side::Hider)),
            Some(0) => Some(None),
            _ => None,
        })?;
        Some(Self { winner, ..Self::default() })
    }

    pub fn contradicts(&self, other: &Self) -> bool {
        self.captures_sooner_than(other) || other.captures_sooner_than(self)
    }

    /// Whether this claims a capture at a time when `other` claims that none is certain.
    fn captures_sooner_than(&self, other: &Self) -> bool {
        let by = self.capture_round.into_iter().chain(self.capture_by).min();
        let safe = other.safe_through.max(other.capture_round.and_then(|round| round.checked_sub(1)));
        other.winner == Some(Side::Hider) && (self.winner == Some(Side::Seekers) || by.is_some())
            || by.zip(safe).is_some_and(|(by, safe)| by <= safe)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(r#""seekers""#, r#""hider""#, true)]
    #[case(r#""unknown""#, r#""hider""#, false)]
    #[case(r#""seekers", "capture_round": 4"#, r#""seekers", "capture_round": 5"#, true)]
    #[case(r#""seekers", "capture_round": 0"#, r#""seekers", "capture_round": 0"#, false)]
    #[case(r#""seekers", "capture_round": 4"#, r#""seekers", "capture_by": 5"#, false)]
    #[case(r#""seekers", "capture_round": 4"#, r#""seekers", "capture_by": 3"#, true)]
    #[case(r#""seekers", "capture_by": 4"#, r#""unknown", "safe_through": 4"#, true)]
    #[case(r#""seekers", "capture_by": 4"#, r#""unknown", "safe_through": 3"#, false)]
    fn bounds_are_checked_against_each_other(#[case] a: &str, #[case] b: &str, #[case] contradict: bool) {
        let [a, b] =
            [a, b].map(|rest| Claim::from_result(&format!("log\n{{\n\"winner\": {rest}}}\ndone")).unwrap());
        assert_eq!((a.contradicts(&b), b.contradicts(&a)), (contradict, contradict));
    }

    #[rstest]
    #[case("c x\ns UNSATISFIABLE\n", 0, Some(Some(Side::Hider)))]
    #[case("s cnf 1 5 9\n", 0, Some(Some(Side::Seekers)))]
    #[case("", 10, Some(Some(Side::Seekers)))]
    #[case("c gave up\n", 0, Some(None))]
    #[case("parse error\n", 1, None)]
    fn a_formula_solver_is_understood(
        #[case] output: &str,
        #[case] status: i32,
        #[case] winner: Option<Option<Side>>,
    ) {
        assert_eq!(Claim::from_formula(output, Some(status)).map(|answer| answer.winner), winner);
    }
}
