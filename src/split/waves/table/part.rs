//! A part that computes some sheets of a layer, or asks a table about the start.
//!
//! After its findings, a result has the words of each sheet, or the JSON of the certificate.

use std::io;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::{Source, Step};
use crate::error::{Error, Result, bail};
use crate::game::Bracket;
use crate::limits::{Halt, Work};
use crate::proof::Certificate;
use crate::solve::errands::{Layout, Share, Sheets};
use crate::solve::record_file::hex;
use crate::solve::{Options, Solver};
use crate::split::folder;
use crate::split::waves::frames::{Reader, Writer};
use crate::split::waves::run::Run;
use crate::split::waves::{Digest, Halting, Progress, digest};

#[derive(Serialize, Deserialize)]
pub(in crate::split::waves) struct Task {
    pub(super) step: Step,
    pub share: Share,
    /// `None` is the layer of the free vertices.
    pub(super) inputs: Vec<Option<Source>>,
    pub numbering: Digest,
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::split::waves) struct Findings {
    /// In the order of the file.
    pub(super) sheets: Vec<Sheet>,
    /// The work of its last run on the inputs, and that of all its runs on the sheets.
    pub reading: Work,
    pub computing: Work,
    /// The answer to a question.
    pub proved: Option<Bracket>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sheet {
    number: usize,
    bytes: usize,
    digest: Digest,
}

pub(super) fn layer_digest<'s>(sheets: impl Iterator<Item = &'s Sheet>) -> Digest {
    let mut sheets = Vec::from_iter(sheets);
    sheets.sort_by_key(|sheet| sheet.number);
    let add = |hasher: Sha256, sheet: &Sheet| {
        hasher.chain_update((sheet.number as u64).to_le_bytes()).chain_update(&sheet.digest)
    };
    hex(&sheets.into_iter().fold(Sha256::new(), add).finalize())
}

struct Desk<'a, 'r> {
    task: &'a Task,
    run: &'a mut Run<'r>,
    findings: Findings,
    /// The bytes of each sheet of the findings.
    kept: Vec<Vec<u8>>,
}

fn write_all(kept: &[Vec<u8>]) -> impl FnOnce(&mut Writer) -> io::Result<()> {
    move |out| kept.iter().try_for_each(|bytes| out.bytes(bytes))
}

impl Desk<'_, '_> {
    /// Fills the sheets that one part has, and returns its list of them.
    fn read_part(&self, part: usize, sheets: &mut [&mut [u64]]) -> Halting<Vec<Sheet>> {
        let mut reader = self.run.split.any_result(self.run.folder, part)?;
        let progress: Progress<Findings> = reader.value()?;
        for sheet in &progress.findings.sheets {
            self.run.budget.check()?;
            let Some(words) = sheets.get_mut(sheet.number).filter(|words| 8 * words.len() == sheet.bytes)
            else {
                bail!("this result is of another layer");
            };
            reader.words(words)?;
        }
        Ok(progress.findings.sheets)
    }
}

impl Sheets for Desk<'_, '_> {
    fn inputs(&self) -> Vec<Option<Layout>> {
        self.task.inputs.iter().map(|source| source.as_ref().map(|source| source.layout)).collect()
    }

    fn read(&mut self, input: usize, sheets: &mut [&mut [u64]]) -> Halting<()> {
        const ADVICE: &str = "`sy merge` lists the parts to run first";
        let (Some(Source { parts, digest, .. }), mut found) = (&self.task.inputs[input], Vec::new()) else {
            return Ok(());
        };
        for part in parts.clone() {
            let named = |error: Error| error.and(ADVICE).in_file(&folder::result_path(self.run.folder, part));
            found.extend(self.read_part(part, sheets).map_err(|halt| halt.map_error(named))?);
        }
        if found.len() != sheets.len() || layer_digest(found.iter()) != *digest {
            let (first, last) = (parts.start, parts.end.saturating_sub(1));
            bail!(
                "the results of parts {first} to {last} are not the whole layer that this job needs; {ADVICE}"
            );
        }
        Ok(())
    }

    fn has(&self, number: usize) -> bool {
        self.findings.sheets.iter().any(|sheet| sheet.number == number)
    }

    fn keep(&mut self, number: usize, runs: &mut dyn Iterator<Item = &[u64]>) {
        let mut words = Vec::new();
        runs.for_each(|run| words.extend(run.iter().map(|word| word.to_le_bytes())));
        let bytes = words.into_flattened();
        self.findings.sheets.push(Sheet { number, bytes: bytes.len(), digest: digest(&bytes) });
        self.kept.push(bytes);
        self.run.save_if_due(&self.findings, write_all(&self.kept));
    }
}

pub(super) fn work(task: &Task, saved: Option<(Findings, Reader)>, run: &mut Run) -> Halting<()> {
    let (mut solver, budget) = (Solver::new(&run.split.game, &Options::new(), run.budget)?, run.budget);
    if hex(&solver.passes().tables(budget)?.numbering) != task.numbering {
        bail!(
            "this sy numbers the placings in another way than the one that wrote the job; use one release throughout"
        );
    }
    let mut desk = Desk { task, run, findings: Findings::default(), kept: Vec::new() };
    if let Some((findings, mut reader)) = saved {
        desk.kept = findings.sheets.iter().map(|sheet| reader.run_of(sheet.bytes)).collect::<Result<_>>()?;
        desk.findings = findings;
    }
    let ending = match &task.step {
        &Step::Pass(pass) => {
            let counted = budget.allowing(Work::MAX);
            let ending = solver.passes().run(pass, task.share, &mut desk, &counted);
            desk.findings.reading = ending.as_ref().map_or(0, |&reading| reading);
            desk.findings.computing =
                desk.findings.computing.saturating_add(counted.spent() - desk.findings.reading);
            ending.map(drop)
        }
        Step::Question(question) => {
            let judgement = solver.passes().judge(question, &mut desk, budget)?;
            solver.accept(judgement);
            if solver.proved().winner().is_some() {
                let (certificate, cut_short) = solver.certifier().certificate_within(0, budget)?;
                cut_short.map_or(Ok(()), Err)?;
                desk.kept = vec![certificate.to_json().into_bytes()];
            }
            desk.findings.proved = Some(solver.proved());
            Ok(())
        }
    };
    if !matches!(ending, Err(Halt::Failed(_))) {
        desk.run.save(ending.is_ok(), &desk.findings, write_all(&desk.kept))?;
    }
    ending
}

/// The certificate in the result of a question.
pub(super) fn certificate(mut reader: Reader) -> Result<Certificate> {
    let mut bytes = Vec::new();
    while let Some(frame) = reader.frame()? {
        bytes.extend(frame);
    }
    Certificate::from_json(str::from_utf8(&bytes).map_err(|_| reader.damaged())?)
}
