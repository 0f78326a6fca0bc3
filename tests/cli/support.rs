//! Running `sy` and reading what it printed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

/// How a run of `sy` ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Standard output, after asserting exit status 0.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self.stdout
    }

    /// Standard output as one JSON value, whatever the exit status.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Asserts exit status 2, no result, and one error that contains `cause`.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(2), ""), "{self:#?}");
        assert_eq!(self.stderr.lines().filter(|line| line.starts_with("error:")).count(), 1, "{self:#?}");
        assert!(self.stderr.contains(cause), "expected {cause:?} in {self:#?}");
    }
}

/// Runs `sy` in the repository's root, with nothing on standard input.
pub fn sy(arguments: &[&str]) -> Run {
    sy_with_input(arguments, "")
}

pub fn sy_with_input(arguments: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let output = assert_cmd::Command::new(env!("CARGO_BIN_EXE_sy"))
        .current_dir(root())
        .args(arguments)
        .write_stdin(input)
        .timeout(Duration::from_secs(120))
        .output()
        .expect("sy starts");
    Run::of(output)
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Says that the test goes without something, unless that is `present`.
pub fn needs(what: &str, present: bool) -> bool {
    if !present {
        // The test harness would swallow `eprintln!`.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let _ = writeln!(std::io::stderr(), "skipped: {test} needs {what}");
    }
    present
}

/// A path in the data beside the repository, or `None` if it is absent and the test should skip.
pub fn shared(path: &str) -> Option<String> {
    let path = format!("../shared/{path}");
    needs(&path, root().join(&path).exists()).then(|| root().join(path).display().to_string())
}

/// Every file under a folder, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path());
    let mut files: Vec<PathBuf> =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// Where an outside program is on the `PATH`, or `None` if the test should skip.
pub fn located(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found =
        std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file());
    needs(program, found.is_some());
    found
}

pub fn installed(program: &str) -> bool {
    located(program).is_some()
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    /// The path of `name` in the folder, as an argument for `sy`.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Writes a file, with any folders above it, and returns its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().expect("a folder")).expect("a writable folder");
        std::fs::write(&path, contents).expect("a writable file");
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).expect("the file was written")
    }
}
