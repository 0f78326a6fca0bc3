//! A log on disk: reading one, and keeping a typed game in one.

use std::path::{Path, PathBuf};

use super::console;
use super::outputs::{Claims, Lock};
use super::strict::Strictness;
use crate::error::{Result, bail};
use crate::files;
use crate::game::Game;
use crate::play::{Event, Tracker, log};

/// The lines of a log that say something, each with its number.
pub(super) type Lines = Vec<(usize, String)>;

pub(super) fn title_note(number: usize) -> String {
    format!("line {number} is no event, so it was taken for a title; `#` in front of it says so")
}

/// Numbers the lines, and leaves out those that say nothing.
pub(super) fn numbered_lines<'t>(lines: impl Iterator<Item = &'t str>, game: &Game) -> Lines {
    let kept = (1..).zip(lines).filter(|(_, line)| log::read_line(line, game, None) != Ok(None));
    kept.map(|(number, line)| (number, line.to_owned())).collect()
}

/// Removes the first line if it is a title, and returns its number.
pub(super) fn remove_title(lines: &mut Lines, game: &Game) -> Option<usize> {
    (lines.len() > 1 && log::is_title(&lines[0].1, game)).then(|| lines.remove(0).0)
}

/// The text of a log, and its lines less a title.
pub(super) fn read_log(path: &Path, game: &Game, strictness: Strictness) -> Result<(String, Lines)> {
    let parse = |text: &str, notes: &mut Vec<String>| {
        let mut lines = numbered_lines(text.lines(), game);
        notes.extend(remove_title(&mut lines, game).map(title_note));
        Ok((text.to_owned(), lines))
    };
    strictness.read(|notes| files::with_text(path, notes, parse))
}

/// Keeps a typed game in a file, once it has one. The file only grows, so comments in it stay, and a move
/// that is taken back becomes an `undo`.
#[derive(Default)]
pub(super) struct Keeper {
    file: Option<(PathBuf, Option<Lock>)>,
    text: String,
    /// What the text comes to.
    events: Vec<Event>,
    /// What a new file begins with.
    pub opening: String,
}

fn claim(path: &Path, inputs: Claims) -> Result<(PathBuf, Option<Lock>)> {
    if files::is_stream(path) {
        bail!("{}: a game can be saved only in a file", path.display());
    }
    inputs.writing([path], "saved game")?;
    Ok((path.to_owned(), Lock::on(path)?))
}

impl Keeper {
    /// Takes the file of `--save`, and returns the lines that it holds. Play them, and call [`Keeper::resumed`].
    pub fn open(path: &Path, game: &Game, inputs: Claims, strictness: Strictness) -> Result<(Self, Lines)> {
        let file = Some(claim(path, inputs)?);
        let (text, lines) =
            if path.exists() { read_log(path, game, strictness)? } else { Default::default() };
        let news = if lines.is_empty() { "a new game is kept in" } else { "resuming the game in" };
        console::notes([format!("{news} {}", path.display())]);
        Ok((Self { file, text, ..Self::default() }, lines))
    }

    pub fn resumed(&mut self, tracker: &Tracker<'_>) {
        self.events = tracker.events().cloned().collect();
    }

    /// Goes on in a new file.
    pub fn save_as(&mut self, path: &Path, tracker: &Tracker<'_>) -> Result<()> {
        if self.file.as_ref().is_none_or(|(own, _)| own != path) {
            if path.exists() {
                bail!("{} exists; name another file, or resume its game with --save", path.display());
            }
            self.file = Some(claim(path, Claims::default())?);
        }
        self.write(tracker)?;
        console::notes([format!("the game is kept in {}; --save with that file resumes it", path.display())]);
        Ok(())
    }

    /// A failure is reported, and the game goes on: the next event tries again.
    pub fn keep(&mut self, tracker: &Tracker<'_>) {
        if let Err(error) = self.write(tracker) {
            console::say("error", format_args!("the game is not saved: {error}"));
        }
    }

    fn write(&mut self, tracker: &Tracker<'_>) -> Result<()> {
        let Some((path, _)) = &self.file else { return Ok(()) };
        if !(self.text.is_empty() || self.text.ends_with('\n')) {
            self.text.push('\n');
        }
        self.text += &std::mem::take(&mut self.opening);
        let same = tracker.events().zip(&self.events).take_while(|(now, saved)| now == saved).count();
        self.text += &"undo\n".repeat(self.events.len() - same);
        self.events.truncate(same);
        for event in tracker.events().skip(same) {
            self.text += &(log::write_event(event, tracker.game().board()) + "\n");
            self.events.push(event.clone());
        }
        files::write_whole(path, |out| out.write_all(self.text.as_bytes()))
    }
}
