//! The instance file, which `docs/instances.md` defines. Reading checks each field's form; whether
//! the fields fit together is left to [`Game::new`].

mod rules;
mod schedule;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;
use std::sync::Arc;

pub(crate) use rules::{by_its_usual_name, preset, set_rule_from_text};
pub(crate) use schedule::pattern;
pub(crate) use write::{write_instance, write_on_one_line};

use super::{Game, HiderStart, MAX_SEEKERS, Rules, Schedule, SeekerSetup, SeekerStart, Setup};
use crate::error::{Error, Result};
use crate::files::Loaded;
use crate::files::json::{Json, Kind, Object};
use crate::graphs::{self, Board, Format, MAX_VERTICES, ReadOptions, Source};

/// The JSON Schema of an instance.
pub(crate) const SCHEMA: &str = include_str!("schema.json");

const FIELDS: [&str; 10] =
    ["format", "name", "directed", "vertices", "edges", "board", "hider", "seekers", "schedule", "rules"];
const REQUIRED: [&str; 3] = ["hider", "seekers", "schedule"];

/// What a file that was given as an instance holds.
pub(crate) enum Contents {
    Instance(Instance),
    Graph(Board),
}

impl Contents {
    pub fn board(&self) -> &Board {
        match self {
            Self::Instance(instance) => &instance.setup.board,
            Self::Graph(board) => board,
        }
    }
}

/// An instance file, in which the command line may still fill gaps.
pub(crate) struct Instance {
    pub setup: Setup,
    /// The required fields that the file lacks. `setup` has those of [`bare_setup`] in their place.
    pub missing: Vec<&'static str>,
    /// The schedule's `repeat`, without its last round.
    pub repeat: Option<Schedule>,
}

impl Instance {
    pub fn complete(self) -> Result<Setup> {
        match self.missing.first() {
            Some(field) => {
                Err(Error::new(format!("the field `{field}` is missing")).placed(None, Some(field)))
            }
            None => Ok(self.setup),
        }
    }
}

/// The game that a bare graph stands for: Cops and Robbers, with one seeker.
pub(crate) fn bare_setup(board: impl Into<Arc<Board>>) -> Setup {
    Setup {
        name: None,
        board: board.into(),
        hider: HiderStart::Any,
        seekers: SeekerStart::Anywhere(1),
        schedule: Schedule::repeating(&[true], None).expect("the pattern has a round"),
        rules: Rules::cops(),
    }
}

/// Reads an instance or a bare graph. Errors and notes name the file.
pub(crate) fn read_instance(path: &Path, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Contents> {
    read_with_start(path, options, notes).map(|(contents, _)| contents)
}

/// [`read_instance`], with the `start` of a graph that is a game of Geography.
pub(crate) fn read_with_start(
    path: &Path,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<(Contents, Option<String>)> {
    let (mut contents, start) = crate::files::with_text(path, notes, |text, notes| {
        parse_with_start(text, Source::file(path, options), notes)
    })?;
    let board = match &mut contents {
        Contents::Instance(instance) => Arc::make_mut(&mut instance.setup.board),
        Contents::Graph(board) => board,
    };
    graphs::add_positions(board, options, notes)?;
    Ok((contents, start))
}

type WithStart = (Contents, Option<String>);

pub(crate) fn parse_with_start(text: &str, source: Source<'_>, notes: &mut Vec<String>) -> Result<WithStart> {
    graphs::only(parse_all(text, source.format(text, notes)?, source, notes)?)
}

/// Each instance or graph of a text in this format, with its first line.
pub(crate) fn parse_all(
    text: &str,
    format: Format,
    source: Source<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<(usize, WithStart)>> {
    let bare =
        |(line, graph): (usize, graphs::GraphFile)| (line, (Contents::Graph(graph.board), graph.start));
    if !format.is_json() {
        return Ok(graphs::parse_graphs(text, format, source, notes)?.into_iter().map(bare).collect());
    }
    let mut read = |line, object: Object<'_>| {
        Ok(if REQUIRED.iter().chain(&["rules"]).any(|field| object.get(field).is_some()) {
            (line, (Contents::Instance(instance(&object, source, notes)?), None))
        } else {
            bare((line, graphs::json::read(&object, source, notes)?))
        })
    };
    match graphs::json::document(text) {
        Ok(object) => Ok(vec![read(1, object)?]),
        Err(error) => {
            let values = Json::parse_several(text).unwrap_or(Err(error))?;
            values.into_iter().map(|(line, value)| read(line, value.object()?)).collect()
        }
    }
}

pub(crate) fn instance(object: &Object<'_>, source: Source<'_>, notes: &mut Vec<String>) -> Result<Instance> {
    graphs::json::check_version(object)?;
    object.allow_only("field", &FIELDS)?;
    // The small fields come first, so that a mistake in them does not wait for a large board.
    let name = object.get("name").map(Json::text).transpose()?;
    let hider = object.get("hider").map(hider).transpose()?;
    let seekers = object.get("seekers").map(seekers).transpose()?;
    let (schedule, repeat) = object.get("schedule").map(schedule::read).transpose()?.unzip();
    let rules = object.get("rules").map(rules::read).transpose()?;
    let bare = bare_setup(graphs::json::board(object, source, notes)?);
    let setup = Setup {
        name: name.map(String::from),
        board: bare.board,
        hider: hider.unwrap_or(bare.hider),
        seekers: seekers.unwrap_or(bare.seekers),
        schedule: schedule.unwrap_or(bare.schedule),
        rules: rules.unwrap_or_default(),
    };
    let missing = REQUIRED.into_iter().filter(|field| object.get(field).is_none()).collect();
    Ok(Instance { setup, missing, repeat: repeat.flatten() })
}

fn names(list: Json<'_>) -> Result<Vec<String>> {
    list.list(MAX_VERTICES, "vertices", |item| Ok(item.id()?.into()))
}

fn hider(value: Json<'_>) -> Result<HiderStart> {
    match value.kind() {
        Kind::List => names(value).map(HiderStart::Among),
        Kind::Text if value.text()? == "any" => Ok(HiderStart::Any),
        Kind::Text | Kind::Number => Ok(HiderStart::Among(vec![value.id()?.into()])),
        _ => Err(value.expected("a vertex, a list of vertices or \"any\"")),
    }
}

fn seekers(value: Json<'_>) -> Result<SeekerStart> {
    let count = |value: Json<'_>| value.count(MAX_SEEKERS as u64).map(|count| count as usize);
    match value.kind() {
        Kind::List => value.list(MAX_SEEKERS, "seekers", seeker).map(SeekerStart::At),
        Kind::Number => count(value).map(SeekerStart::Anywhere),
        Kind::Object => {
            let choice = value.object()?;
            choice.allow_only("field", &["count", "among"])?;
            let count = count(choice.require("count")?)?;
            Ok(SeekerStart::Among { count, among: names(choice.require("among")?)? })
        }
        _ => Err(value.expected("a list of vertices, a number of seekers or {\"count\", \"among\"}")),
    }
}

fn seeker(value: Json<'_>) -> Result<SeekerSetup> {
    if value.kind() != Kind::Object {
        return Ok(SeekerSetup { at: value.id()?.into(), tickets: None });
    }
    let seeker = value.object()?;
    seeker.allow_only("field", &["at", "tickets"])?;
    let tickets = seeker.get("tickets").map(rules::tickets).transpose()?;
    Ok(SeekerSetup { at: seeker.require("at")?.id()?.into(), tickets })
}

impl Game {
    /// Reads an instance from JSON text. A `board` in it is relative to the working directory.
    /// [`Game::notes`] has what was assumed.
    ///
    /// ```
    /// let path = r#"{"edges": [[1, 2], [2, 3]], "hider": 3, "seekers": [1], "schedule": "hs"}"#;
    /// assert!(sy::Game::from_json(path).is_ok());
    ///
    /// let error = sy::Game::from_json(&path.replace("hider", "hidder")).unwrap_err();
    /// assert_eq!(error.to_string(), "line 1: unknown field `hidder`; did you mean `hider`?");
    /// ```
    ///
    /// # Errors
    /// If the text is not a legal instance; the message gives the place and the cause.
    pub fn from_json(text: &str) -> std::result::Result<Self, Error> {
        let object = Json::parse(text.trim_start_matches('\u{feff}'))?.object()?;
        let options = ReadOptions::default();
        let read =
            |notes: &mut _| instance(&object, Source::file(Path::new("-"), &options), notes)?.complete();
        let Loaded { value, notes } = Loaded::by(read)?;
        Ok(Self::new(value)?.noting(notes))
    }

    /// Reads an instance file, which may be compressed. A `board` in it is relative to the file.
    /// [`Game::notes`] has what was assumed.
    ///
    /// ```
    /// let game = sy::Game::load("instances/fork.json")?;
    /// # Ok::<(), sy::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read or is not a legal instance. A bare graph is not one.
    pub fn load(path: impl AsRef<Path>) -> std::result::Result<Self, Error> {
        Ok(Self::read(path, &ReadOptions::new())?.value)
    }

    /// [`Game::load`] with options for the board, and with its notes beside the game.
    ///
    /// # Errors
    /// As for [`Game::load`].
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> std::result::Result<Loaded<Self>, Error> {
        let path = path.as_ref();
        Loaded::by(|notes| {
            let game = match read_instance(path, options, notes)? {
                Contents::Instance(instance) => instance.complete().and_then(Self::new),
                Contents::Graph(_) => {
                    Err(Error::new("this is a graph, with no `hider`, `seekers` or `schedule`"))
                }
            };
            let game = game.map_err(|error| error.in_file(path))?.noting(std::mem::take(notes));
            notes.extend_from_slice(game.notes());
            Ok(game)
        })
    }

    /// The game as an instance that [`Game::from_json`] and the command read back.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        write_instance(self.setup(), &mut json).expect("memory takes any write");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}
