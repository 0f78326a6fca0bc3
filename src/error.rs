//! The one error type: bad input, with its place and its cause.

use std::fmt;

/// Bad input or a failed read or write. Running out of time or memory is not an error: see
/// [`Stop`](crate::Stop).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { message: cause.into() }
    }

    /// Puts a place (a file, a line, a field) in front of the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with a formatted cause.
macro_rules! bail {
    ($($cause:tt)*) => {
        return Err($crate::error::Error::new(format!($($cause)*)))
    };
}
pub(crate) use bail;
