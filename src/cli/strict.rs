//! What becomes of a reader's assumptions: notes, or under `--strict` an error.

use super::console;
use crate::error::Result;
use crate::files::Loaded;

#[derive(clap::Args, Debug, Clone, Copy)]
pub(super) struct Strictness {
    /// Refuse a file, in place of assuming anything about it
    #[arg(long)]
    strict: bool,
}

impl Strictness {
    /// Runs a reader. If it fails, its notes may be the reason, so they are still shown.
    pub fn read<T>(self, reader: impl FnOnce(&mut Vec<String>) -> Result<T>) -> Result<T> {
        let mut notes = Vec::new();
        match reader(&mut notes) {
            Ok(value) if self.strict => Loaded { value, notes }.strict(),
            read => {
                console::assumed(notes);
                read
            }
        }
    }

    pub fn admit(self, assumptions: &[String]) -> Result<()> {
        self.read(|notes| {
            notes.extend_from_slice(assumptions);
            Ok(())
        })
    }
}
