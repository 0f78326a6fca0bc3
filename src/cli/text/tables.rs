//! Least teams as a table for a paper, with a row for each graph and a column for each schedule.

use crate::census::LeastTeam;
use crate::files::escape::{latex_text, markdown_text};
use crate::game::Side;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup {
    Markdown,
    Latex,
}

/// The heading of a schedule as it was typed.
pub(crate) fn heading(schedule: &str) -> String {
    let letters = schedule.to_lowercase();
    match letters.trim_start_matches('h') {
        "none" | "" => "no show".into(),
        "all" | "s" if !letters.starts_with('h') => "every round shown".into(),
        "s" => format!("1 round in {} shown", letters.len()),
        _ if letters.starts_with(|letter: char| letter.is_ascii_digit()) => format!("shows in {schedule}"),
        _ => letters,
    }
}

impl Markup {
    fn text(self, text: &str) -> String {
        if self == Self::Latex { latex_text(text) } else { markdown_text(text) }
    }

    fn line(self, cells: impl IntoIterator<Item = String>) -> String {
        let cells = Vec::from_iter(cells);
        if self == Self::Latex {
            cells.join(" & ") + " \\\\\n"
        } else {
            format!("| {} |\n", cells.join(" | "))
        }
    }

    pub fn head(self, headings: &[String]) -> String {
        let titles = self.line(
            ["graph"].into_iter().chain(headings.iter().map(String::as_str)).map(|text| self.text(text)),
        );
        match self {
            Self::Markdown => format!("{titles}|---|{}\n", "---:|".repeat(headings.len())),
            Self::Latex => {
                format!("\\begin{{tabular}}{{l{}}}\n\\hline\n{titles}\\hline\n", "r".repeat(headings.len()))
            }
        }
    }

    pub fn foot(self) -> &'static str {
        if self == Self::Latex { "\\hline\n\\end{tabular}\n" } else { "" }
    }

    pub fn row(self, name: &str, answers: &[LeastTeam], with_rounds: bool) -> String {
        self.line(
            [self.text(name)].into_iter().chain(answers.iter().map(|answer| self.cell(answer, with_rounds))),
        )
    }

    /// A number, or the bounds on it.
    fn range(self, least: usize, most: usize) -> String {
        let dash = if self == Self::Latex { "--" } else { "–" };
        if least == most { least.to_string() } else { format!("{least}{dash}{most}") }
    }

    fn cell(self, answer: &LeastTeam, with_rounds: bool) -> String {
        let LeastTeam { at_least, team, rounds, one_team, .. } = *answer;
        let round = || self.range(rounds.earliest as usize, rounds.latest as usize);
        match (rounds.winner(), one_team) {
            (Some(Side::Seekers), true) if with_rounds => round(),
            (Some(Side::Seekers), true) => "caught".into(),
            (Some(Side::Hider), true) => "escapes".into(),
            (None, true) => "unknown".into(),
            (Some(Side::Seekers), false) if with_rounds && at_least == team => {
                format!("{team} ({})", round())
            }
            (Some(Side::Seekers), false) => self.range(at_least, team),
            (Some(Side::Hider), false) => "none".into(),
            (None, false) => format!("{at_least} or more"),
        }
    }
}
