//! The finished runs, a JSON line each, appended as they end. A run is reused only under the same
//! key, and a line that a crash cut short is passed over.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::report::Run;

#[derive(Serialize, Deserialize)]
struct JournalLine {
    key: String,
    run: Run,
}

/// The default journal keeps nothing.
#[derive(Default)]
pub(super) struct Journal {
    file: Option<File>,
    runs: HashMap<String, Run>,
}

impl Journal {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        if bytes.last().is_some_and(|&last| last != b'\n') {
            writeln!(file)?;
        }
        let entries = bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        Ok(Self { file: Some(file), runs: entries.map(|JournalLine { key, run }| (key, run)).collect() })
    }

    pub(super) fn find(&self, key: &str) -> Option<&Run> {
        self.runs.get(key)
    }

    pub(super) fn record(&mut self, key: String, run: &Run) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let line = serde_json::to_string(&JournalLine { key, run: run.clone() })? + "\n";
        file.write_all(line.as_bytes())?;
        file.sync_data()
    }
}
