//! The one error type, with its kind, its place and its cause.

use std::fmt;
use std::path::{Path, PathBuf};

/// Bad input, a failed read or write, or a fault of the solver's own. Running out of time or memory
/// in a search is not an error: see [`Stop`](crate::Stop).
///
/// ```
/// let error = sy::Game::from_json("{\"edges\": [],\n \"seekers\": true}").unwrap_err();
/// assert_eq!(error.kind(), sy::ErrorKind::Invalid);
/// assert_eq!((error.line(), error.field()), (Some(2), Some("seekers")));
/// assert!(error.cause().starts_with("expected a list of vertices"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    line: Option<usize>,
    field: Option<String>,
    /// Every place in words, outermost first, each followed by a colon.
    places: String,
    cause: String,
}

/// What sort of [`Error`] it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or its parts do not fit together.
    Invalid,
    /// The rules do not allow this move.
    IllegalMove,
    /// The input passes a stated limit, such as the number of vertices.
    TooLarge,
    /// The input is legal, but this engine, this build or this release does not take it.
    Unsupported,
    /// A file could not be read or written.
    Io,
    /// The solver caught itself in a contradiction, and gives no answer. Unless a checkpoint or the
    /// result of a part was altered, that is a bug.
    Internal,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that is at fault. Where an instance names a board with a mistake, it is the board's.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line of that file or text, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The innermost field of an instance that is at fault.
    pub fn field(&self) -> Option<&str> {
        self.0.field.as_deref()
    }

    /// What is wrong, without the place. The error's `Display` gives both.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// An error of the kind [`ErrorKind::Invalid`].
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        let (kind, cause) = (ErrorKind::Invalid, cause.into());
        Self(Box::new(Details { kind, file: None, line: None, field: None, places: String::new(), cause }))
    }

    /// An error of the kind [`ErrorKind::Internal`], which says so.
    pub(crate) fn fault(cause: impl fmt::Display) -> Self {
        Self::new(format!("internal fault: {cause}")).of_kind(ErrorKind::Internal)
    }

    /// Adds a sentence to the cause.
    pub(crate) fn and(mut self, more: impl fmt::Display) -> Self {
        let stop = if self.0.cause.ends_with('?') { "" } else { "." };
        self.0.cause += &format!("{stop} {more}");
        self
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Puts a place that has no accessor, such as a flag, in front of the message.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.places.insert_str(0, &format!("{place}: "));
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.file.get_or_insert_with(|| path.to_owned());
        self.at(label(path))
    }

    /// Names `path` unless it names a file already.
    pub(crate) fn or_in_file(self, path: &Path) -> Self {
        if self.file().is_some() { self } else { self.in_file(path) }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        self.placed(Some(line), None).at(format_args!("line {line}"))
    }

    pub(crate) fn in_field(self, field: &str) -> Self {
        self.placed(None, Some(field)).at(field)
    }

    /// Sets the place and leaves the message alone. A place in another file, met earlier, stands.
    pub(crate) fn placed(mut self, line: Option<usize>, field: Option<&str>) -> Self {
        if self.0.file.is_none() {
            self.0.line = self.0.line.or(line);
            self.0.field = self.0.field.take().or_else(|| field.map(String::from));
        }
        self
    }
}

/// What messages call a file.
pub(crate) fn label(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.places, self.0.cause)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted cause. Its kind may come first, as in `TooLarge: "…"`.
macro_rules! bail {
    ($kind:ident: $($cause:tt)*) => {
        return Err($crate::error::Error::new(format!($($cause)*)).of_kind($crate::error::ErrorKind::$kind).into())
    };
    ($($cause:tt)*) => {
        return Err($crate::error::Error::new(format!($($cause)*)).into())
    };
}
pub(crate) use bail;
