//! The names of the files of a split game.

use std::path::{Path, PathBuf};

pub(crate) const MANIFEST: &str = "split.json";
pub(crate) const INSTANCE: &str = "instance.json";

pub(crate) fn job_path(folder: &Path, part: usize) -> PathBuf {
    folder.join(format!("part-{part}.json"))
}

pub(crate) fn result_path(folder: &Path, part: usize) -> PathBuf {
    result_of(&job_path(folder, part))
}

pub(crate) fn result_of(job: &Path) -> PathBuf {
    job.with_extension("result")
}

pub(crate) fn plan_path(folder: &Path, wave: usize) -> PathBuf {
    folder.join(format!("wave-{wave}.plan"))
}

/// Whether a name is like that of a job, a result or a plan.
pub(crate) fn is_of_a_part(name: &std::ffi::OsStr) -> bool {
    let forms = [("part-", ".json"), ("part-", ".result"), ("wave-", ".plan")];
    let number = |(start, end)| name.to_str()?.strip_prefix(start)?.strip_suffix(end)?.parse::<usize>().ok();
    forms.into_iter().any(|form: (&str, &str)| number(form).is_some())
}
