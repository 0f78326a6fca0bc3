//! The native half of the Python package, on the public API of `sy` alone.
//!
//! Games come in as the JSON of an instance. Answers go out as JSON in which a vertex is its place in the board,
//! and the Python half puts the caller's own objects there.

mod answers;
mod games;
mod limits;

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

fn raised(error: sy::Error) -> PyErr {
    // JSON that Python wrote has no lines that its caller knows.
    let message = match (error.file(), error.line(), error.field()) {
        (None, Some(_), Some(field)) => format!("{field}: {}", error.cause()),
        (None, Some(_), None) => error.cause().into(),
        _ => error.to_string(),
    };
    match error.kind() {
        sy::ErrorKind::Io => PyOSError::new_err(message),
        sy::ErrorKind::Internal => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::answers::{Certificate, Play, chance, check, compare, explain, min_seekers, satisfy, solve};
    #[pymodule_export]
    use crate::games::Game;
    #[pymodule_export]
    use crate::limits::Limits;
}
