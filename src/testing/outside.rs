//! What tests take from outside the repository. A test skips when it is missing, and says so.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A path in the data beside the repository, if it is there.
pub(crate) fn shared(path: &str) -> Option<PathBuf> {
    let found = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    if !found.exists() {
        // The test harness would swallow `eprintln!`.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let _ = writeln!(std::io::stderr(), "skipped: {test} needs ../shared/{path}");
    }
    found.exists().then_some(found)
}
