//! The questions, each answered with the fields of the command's JSON.

use std::path::PathBuf;

use pyo3::exceptions::{PyTimeoutError, PyValueError};
use pyo3::prelude::*;
use serde_json::{Value, json};
use sy::chance::{Against, Bounds, MixedRound};
use sy::compare::Scheduled;
use sy::{Engine, Options, Outcome, PlayedRound, Rejection, Schedule, Seeker, Side, Stop};

use crate::games::Game;
use crate::limits::Limits;
use crate::raised;

#[pyclass(frozen, module = "sy._native")]
pub struct Certificate(sy::Certificate);

#[pymethods]
impl Certificate {
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| sy::Certificate::from_json(text)).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| sy::Certificate::load(path)).map(Self).map_err(raised)
    }

    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raised)
    }
}

enum Line {
    Best(Outcome),
    Mixed(sy::chance::Chance),
}

/// A line of play, kept until someone wants its picture.
#[pyclass(frozen, module = "sy._native")]
pub struct Play(Line);

#[pymethods]
impl Play {
    fn svg(&self, py: Python<'_>, game: &Game) -> PyResult<String> {
        let draw = || match &self.0 {
            Line::Best(outcome) => sy::pictures::best_play(game, outcome),
            Line::Mixed(chance) => sy::pictures::mixed_play(game, chance),
        };
        py.detach(draw).map_err(raised)
    }
}

type Answer = (String, Option<Certificate>, Play);

fn words(stop: Option<Stop>) -> Option<String> {
    stop.map(|stop| stop.to_string())
}

fn winner(side: Option<Side>) -> &'static str {
    side.map_or("unknown", |side| if side == Side::Seekers { "seekers" } else { "hider" })
}

fn places(team: &[Seeker]) -> Value {
    team.iter().map(|seeker| seeker.at()).collect()
}

fn result(outcome: &Outcome) -> Value {
    json!({
        "winner": winner(outcome.winner),
        "capture_round": outcome.capture_round,
        "capture_by": outcome.capture_by,
        "safe_through": outcome.safe_through,
        "engine": outcome.engine.to_string(),
        "seconds": outcome.seconds,
        "stopped": words(outcome.stopped),
    })
}

fn bounds(bounds: &Bounds) -> Value {
    let exact = bounds.exact.map(|exact| exact.to_string());
    json!({"at_least": bounds.at_least, "at_most": bounds.at_most, "exact": exact, "against": bounds.against})
}

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    game: &Game,
    engine: &str,
    decide: bool,
    certificate: bool,
    whole_line: bool,
    limits: &Limits,
) -> PyResult<Answer> {
    use Engine::{Auto, Beam, Fixpoint, Plain, Sat, Search, Table};
    let engines = [Auto, Plain, Search, Table, Beam, Sat, Fixpoint];
    let Some(engine) = engines.into_iter().find(|known| known.to_string() == engine) else {
        let known = engines.map(|known| known.to_string()).join(", ");
        return Err(PyValueError::new_err(format!("unknown engine {engine:?}; there are {known}")));
    };
    let options = Options::new().engine(engine).decide(decide).certificate(certificate);
    let options = if whole_line { options.line(true) } else { options.brief_line() };
    let mut outcome = limits.run(py, |limits| sy::solve(game, &options, limits))?.map_err(raised)?;
    let round = |PlayedRound { seen, position, .. }: &PlayedRound| {
        let seen = seen.map(|seen| seen.describe(game.board()));
        json!([position.round(), seen, places(position.seekers()), position.belief()])
    };
    let mut fields = result(&outcome);
    fields["line"] = outcome.line.iter().map(round).collect();
    Ok((fields.to_string(), outcome.certificate.take().map(Certificate), Play(Line::Best(outcome))))
}

#[pyfunction]
pub fn satisfy(py: Python<'_>, game: &Game, limits: &Limits) -> PyResult<String> {
    let options = Options::new().decide(true).line(true);
    let outcome = limits.run(py, |limits| sy::solve(game, &options, limits))?.map_err(raised)?;
    let first_move = outcome.line.get(1).filter(|_| outcome.winner == Some(Side::Seekers));
    let fields = json!({
        "satisfiable": outcome.winner.map(|winner| winner == Side::Seekers),
        "assignment": first_move.map(|played| sy::reduce::assignment(game, &played.position)),
    });
    Ok(fields.to_string())
}

#[pyfunction]
pub fn check(py: Python<'_>, game: &Game, proof: &Certificate, limits: &Limits) -> PyResult<String> {
    let winner_of = |proved: sy::Established| {
        json!({
            "winner": proved.winner,
            "capture_round": proved.capture_round(),
            "capture_by": proved.capture_by,
            "safe_through": proved.safe_through,
        })
    };
    let judged = limits.run(py, |limits| match proof.0.bounds_a_chance() {
        true => sy::chance::check(game, &proof.0, limits).map(|proved| bounds(&proved)),
        false => sy::check(game, &proof.0, limits).map(winner_of),
    })?;
    let valid = (!matches!(judged, Err(Rejection::Stopped(_)))).then_some(judged.is_ok());
    let mut fields = judged.unwrap_or_else(|rejection| json!({"reason": rejection.to_string()}));
    fields["valid"] = json!(valid);
    Ok(fields.to_string())
}

#[pyfunction]
pub fn explain(py: Python<'_>, game: &Game, proof: &Certificate, limits: &Limits) -> PyResult<String> {
    limits.run(py, |limits| sy::explain(game, &proof.0, limits))?.map_err(|rejection| match rejection {
        Rejection::Stopped(stop) => PyTimeoutError::new_err(stop.to_string()),
        wrong => PyValueError::new_err(wrong.to_string()),
    })
}

#[pyfunction]
pub fn min_seekers(py: Python<'_>, game: &Game, decide: bool, limits: &Limits) -> PyResult<String> {
    let work = |limits: &_| sy::census::Census::new(game, decide).least_team(game.board(), limits);
    let least = limits.run(py, work)?.map_err(raised)?;
    let side = least.seekers().map(|_| Side::Seekers).or(least.stopped.is_none().then_some(Side::Hider));
    let fields = json!({
        "seekers": least.seekers(),
        "capture_round": least.capture_round(),
        "winner": winner(side),
        "at_least": (side != Some(Side::Hider)).then_some(least.at_least),
        "at_most": least.at_most(),
        "capture_by": least.capture_by(),
        "safe_through": least.safe_through(),
        "stopped": words(least.stopped),
    });
    Ok(fields.to_string())
}

#[pyfunction]
pub fn chance(
    py: Python<'_>,
    game: &Game,
    against: &str,
    gap: f64,
    certificate: bool,
    limits: &Limits,
) -> PyResult<Answer> {
    let against: Against = serde_json::from_value(against.into())
        .map_err(|_| PyValueError::new_err("against: expected \"best\" or \"random\""))?;
    if !(0.0..=1.0).contains(&gap) {
        return Err(PyValueError::new_err("gap: expected a number from 0 to 1"));
    }
    let options = sy::chance::Options::new().against(against).gap(gap).certificate(certificate).line(true);
    let mut found = limits.run(py, |limits| sy::chance::solve(game, &options, limits))?.map_err(raised)?;
    let round = |MixedRound { round, seen, turns, hider, .. }: &MixedRound| {
        let turns = Value::from_iter(turns.iter().map(|(team, odds)| json!([places(team), odds])));
        json!([round, seen.map(|seen| seen.describe(game.board())), turns, hider])
    };
    let mut fields = bounds(&found.bounds);
    (fields["seconds"], fields["stopped"]) = (json!(found.seconds), json!(words(found.stopped)));
    fields["line"] = found.line.iter().map(round).collect();
    Ok((fields.to_string(), found.certificate.take().map(Certificate), Play(Line::Mixed(found))))
}

/// Letters that repeat, or a list of rounds.
#[derive(FromPyObject)]
pub enum Shows {
    Letters(String),
    Rounds(Vec<u32>),
}

#[pyfunction]
pub fn compare(py: Python<'_>, game: &Game, others: Vec<Shows>, limits: &Limits) -> PyResult<String> {
    let schedule = |shows: &Shows| match shows {
        Shows::Letters(letters) => Schedule::repeat(letters, None),
        Shows::Rounds(rounds) => Schedule::showing(game.schedule().last().unwrap_or(100_000), rounds),
    };
    let others = others.iter().map(schedule).collect::<Result<Vec<_>, _>>().map_err(raised)?;
    let found = limits.run(py, |limits| sy::compare::compare(game, &others, limits))?.map_err(raised)?;
    let row = |row: &Scheduled| {
        let mut fields = result(&row.outcome);
        fields["shows"] = json!(row.shows);
        fields
    };
    let fields = json!({
        "rounds": game.schedule().last(),
        "hide_only": row(&found.hide_only),
        "given": row(&found.given),
        "all_show": row(&found.all_show),
        "schedules": Value::from_iter(found.others.iter().map(row)),
        "single_shows": found.single_shows(),
        "fewest_shows": found.fewest_shows(),
        "complete": found.stopped.is_none(),
    });
    Ok(fields.to_string())
}
