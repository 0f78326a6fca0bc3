//! The merged results of a split game, in words and as JSON.

use serde_json::{Value, json};

use super::outcome::result;
use super::rounded_seconds;
use crate::error::Error;
use crate::files::wording::counted;
use crate::solve::Outcome;
use crate::split::waves::Course;
use crate::view::captions::verdict;

const MOST_CAUSES: usize = 10;

pub(crate) struct Merged {
    pub outcome: Outcome,
    pub parts: usize,
    /// The parts to run again, each with the cause.
    pub again: Vec<(usize, Error)>,
    /// The time that all the parts have searched.
    pub part_seconds: f64,
    /// For a split in waves.
    pub course: Option<Course>,
}

impl Merged {
    /// What has come of the last wave, unless that has settled the game.
    pub fn news(&self) -> impl Iterator<Item = &String> {
        self.course.iter().flat_map(|course| &course.news).filter(|_| self.outcome.winner.is_none())
    }

    pub fn json(&self) -> Value {
        let mut value = result(&self.outcome);
        value["parts"] = json!(self.parts);
        value["rerun"] = self.again.iter().map(|&(part, _)| part).collect();
        value["causes"] = self.again.iter().map(|(_, cause)| cause.to_string()).collect();
        value["part_seconds"] = json!(rounded_seconds(self.part_seconds));
        if let Some(course) = &self.course {
            value["waves"] = json!(course.waves);
            value["chain_seconds"] = json!(rounded_seconds(course.chain_seconds));
            value["news"] = self.news().cloned().collect();
        }
        value
    }

    pub fn report(&self) -> String {
        let Self { outcome, parts, again, part_seconds, course } = self;
        let mut text = match (outcome.winner, outcome.capture_round, outcome.capture_by) {
            _ if again.is_empty() || outcome.stopped.is_some() => verdict(outcome),
            (None, ..) => match course {
                Some(course) => {
                    format!("Unknown: in wave {}, {} must run.", course.waves, counted(again.len(), "part"))
                }
                None => format!("Unknown: {} of {} must run again.", again.len(), counted(*parts, "part")),
            },
            (_, None, Some(round)) => format!("The seekers win: they catch the hider by round {round}."),
            _ => verdict(outcome),
        };
        text += "\n\n";
        self.news().for_each(|news| text += &format!("{news}\n"));
        if again.is_empty() {
            text += &format!("{}, {part_seconds:.3} s of search in all.\n", counted(*parts, "part"));
            let chain = |Course { waves, chain_seconds, .. }: &Course| {
                format!("{}, whose slowest parts add up to {chain_seconds:.3} s.\n", counted(*waves, "wave"))
            };
            return text + &course.as_ref().map(chain).unwrap_or_default();
        }
        again.iter().take(MOST_CAUSES).for_each(|(part, cause)| text += &format!("part {part}: {cause}\n"));
        if again.len() > MOST_CAUSES {
            text += &format!("and {} more\n", again.len() - MOST_CAUSES);
        }
        let span = |run: &[(usize, Error)]| match run {
            [(first, _), .., (last, _)] => format!("{first}-{last}"),
            _ => run[0].0.to_string(),
        };
        let spans: Vec<String> = again.chunk_by(|a, b| a.0 + 1 == b.0).map(span).collect();
        text + &format!("Parts to run again: {}\n", spans.join(","))
    }
}
