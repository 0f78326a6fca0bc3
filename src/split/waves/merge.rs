//! Takes a folder from wave to wave: it reads the results, plans the next wave, and writes the jobs that must run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::frames::{self, Reader};
use super::{Digest, Halting, Job, Method, Progress, Split, digest};
use crate::error::{Error, Result};
use crate::files;
use crate::game::Bracket;
use crate::limits::{Budget, Halt, Stop};
use crate::proof::Certificate;
use crate::solve::record_file::Header;
use crate::split::folder;

#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted {
    /// An answer from the results at hand, if they are enough.
    pub partial: bool,
    pub certificate: bool,
}

/// How the waves have gone.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Course {
    pub waves: usize,
    pub parts: usize,
    /// The time that all the parts have worked, and that of the slowest of each wave, added up.
    pub part_seconds: f64,
    pub chain_seconds: f64,
    /// What has come of the last wave that is whole.
    pub news: Vec<String>,
}

/// What a merge has found, also if a limit ends it.
pub(crate) struct Standing {
    pub proved: Bracket,
    pub certificate: Option<Certificate>,
    /// The parts to run, each with the cause.
    pub again: Vec<(usize, Error)>,
    pub course: Course,
}

impl Default for Standing {
    fn default() -> Self {
        Self { proved: Bracket::OPEN, certificate: None, again: Vec::new(), course: Course::default() }
    }
}

/// What the merge keeps of a part.
#[derive(Clone, Serialize, Deserialize)]
struct Receipt {
    wave: usize,
    task: Digest,
    /// Once they are absorbed.
    claims: Option<Digest>,
}

#[derive(Serialize, Deserialize)]
struct Plan<M> {
    course: Course,
    /// For every part so far. The last are those of this wave.
    receipts: Vec<Receipt>,
    /// Those of this wave, as JSON.
    tasks: Vec<String>,
    method: M,
}

impl<M> Plan<M> {
    fn first(&self) -> usize {
        self.receipts.len() + 1 - self.tasks.len()
    }
}

struct Merge<'a> {
    split: &'a Split,
    folder: &'a Path,
    budget: &'a Budget,
    plans: Header,
    /// For each wave that was asked about, its first part and its tasks.
    tasks: BTreeMap<usize, (usize, Vec<String>)>,
    /// The parts that were read, each with the cause if it must run.
    faults: BTreeMap<usize, Option<Error>>,
}

fn claims_of<M: Method>(findings: &M::Findings) -> Digest {
    digest(&postcard::to_extend(&M::claims(findings), Vec::new()).expect("claims are plain data"))
}

pub(super) fn advance<M: Method>(
    split: &Split,
    folder: &Path,
    wanted: Wanted,
    standing: &mut Standing,
    budget: &Budget,
) -> Halting<()> {
    let (game, plans) = (&split.game, Header::in_waves("plan", &split.game));
    let mut merge = Merge { split, folder, budget, plans, tasks: BTreeMap::new(), faults: BTreeMap::new() };
    let (mut plan, mut is_new) = (merge.latest::<M>()?, false);
    loop {
        standing.course = plan.course.clone();
        merge.tasks.insert(plan.course.waves, (plan.first(), plan.tasks.clone()));
        let (mut done, mut open, mut slowest) = (Vec::new(), Vec::new(), 0.0_f64);
        for part in plan.first()..=plan.receipts.len() {
            let Some(progress) = merge.finished::<M>(part, &plan.receipts)? else {
                open.push(part);
                continue;
            };
            plan.course.part_seconds += progress.seconds;
            slowest = slowest.max(progress.seconds);
            plan.receipts[part - 1].claims = Some(claims_of::<M>(&progress.findings));
            done.push((part, progress.findings));
        }
        plan.course.chain_seconds += slowest;
        if open.is_empty() || wanted.partial {
            plan.course.news = plan.method.absorb(game, done);
            let lost = merge.hear_witnesses(&mut plan)?;
            if plan.method.proved().winner().is_some() && lost.is_empty() {
                (standing.proved, standing.course) = (plan.method.proved(), plan.course.clone());
                if wanted.certificate {
                    let open = |part| merge.past_the_head::<M>(part, &plan.receipts);
                    let (proved, certificate) = plan.method.certify(game, &open, budget)?;
                    (standing.proved, standing.certificate) = (proved, Some(certificate));
                }
                return Ok(());
            }
            open.extend(lost);
        }
        if !open.is_empty() {
            return merge.list::<M>(open, &plan.receipts, is_new, &mut standing.again);
        }
        let tasks = plan.method.deal(game, split.parts, plan.receipts.len() + 1);
        if tasks.is_empty() {
            standing.course = plan.course;
            return Err(Stop::Exhausted.into());
        }
        merge.add_a_wave(&mut plan, tasks)?;
        is_new = true;
    }
}

impl Merge<'_> {
    fn header(&self, wave: usize) -> Header {
        self.plans.of_part(format!("{wave} {} {}", self.split.shared.name(), self.split.parts))
    }

    fn plan<M: Method>(&self, wave: usize) -> Result<Plan<M>> {
        let header = self.header(wave);
        let mut reader =
            Reader::open(&folder::plan_path(self.folder, wave), "plan", |line| header.accept(line))?;
        let fits = |plan: &Plan<M>| plan.course.waves == wave && plan.tasks.len() <= plan.receipts.len();
        Some(reader.value()?).filter(fits).ok_or_else(|| reader.damaged())
    }

    /// The last plan that can be read and has all before it, or else one from which the first is made.
    fn latest<M: Method>(&self) -> Halting<Plan<M>> {
        let waves = (1..).take_while(|&wave| folder::plan_path(self.folder, wave).exists()).count();
        if let Some(plan) = (1..=waves).rev().find_map(|wave| self.plan(wave).ok()) {
            return Ok(plan);
        }
        let method = M::begin(&self.split.game, self.budget)?;
        Ok(Plan { course: Course::default(), receipts: Vec::new(), tasks: Vec::new(), method })
    }

    fn add_a_wave<M: Method>(&self, plan: &mut Plan<M>, tasks: Vec<M::Task>) -> Result<()> {
        let wave = plan.course.waves + 1;
        let jobs = Vec::from_iter(
            (plan.receipts.len() + 1..).zip(&tasks).map(|(part, task)| Job::new(part, wave, task)),
        );
        plan.receipts.extend(jobs.iter().map(|job| Receipt { wave, task: job.digest(), claims: None }));
        plan.tasks = jobs.into_iter().map(|job| job.task).collect();
        (plan.course.waves, plan.course.parts) = (wave, plan.receipts.len());
        // Later plans came from one that is lost, and this one may differ from that.
        let stale =
            (wave + 1..).map(|later| folder::plan_path(self.folder, later)).take_while(|path| path.exists());
        for path in Vec::from_iter(stale).iter().rev() {
            std::fs::remove_file(path).map_err(|error| files::io_error(path, &error))?;
        }
        let header = self.header(wave);
        frames::write(&folder::plan_path(self.folder, wave), &header, |out| out.value(plan))
    }

    fn open<M: Method>(&self, part: usize, receipts: &[Receipt]) -> Result<(Progress<M::Findings>, Reader)> {
        let receipt =
            receipts.get(part.wrapping_sub(1)).ok_or_else(|| Error::new("the plan has no such part"))?;
        let header = self.split.header(part, &receipt.task);
        let mut reader =
            Reader::open(&folder::result_path(self.folder, part), "result", |line| header.accept(line))?;
        Ok((reader.value()?, reader))
    }

    fn past_the_head<M: Method>(&self, part: usize, receipts: &[Receipt]) -> Result<Reader> {
        self.budget.report(|| format!("reading the proofs of part {part}"));
        let opened = self.open::<M>(part, receipts).map(|(_, reader)| reader);
        opened.map_err(|error| error.in_file(&folder::result_path(self.folder, part)))
    }

    /// The progress of a part, if it is finished and all of its result is whole. Otherwise the cause is noted.
    fn finished<M: Method>(
        &mut self,
        part: usize,
        receipts: &[Receipt],
    ) -> Halting<Option<Progress<M::Findings>>> {
        self.budget.report(|| format!("reading part {part} of {}", receipts.len()));
        let verified = self.open::<M>(part, receipts).map_err(Halt::from);
        let found =
            match verified.and_then(|(progress, reader)| reader.verify(self.budget).map(|()| progress)) {
                Ok(progress) if progress.finished => Ok(progress),
                Ok(_) => Err(Error::new("it is not finished")),
                Err(Halt::Failed(_)) if !folder::result_path(self.folder, part).exists() => {
                    Err(Error::new("it has no result"))
                }
                Err(Halt::Failed(error)) => Err(error),
                Err(stopped) => return Err(stopped),
            };
        self.faults.insert(part, found.as_ref().err().cloned());
        Ok(found.ok())
    }

    /// Once the winner is known, reads the earlier results that hold the proof. It returns those that must run again.
    fn hear_witnesses<M: Method>(&mut self, plan: &mut Plan<M>) -> Halting<Vec<usize>> {
        let (first, mut lost) = (plan.first(), Vec::new());
        let witnesses = plan.method.proved().winner().map_or(Vec::new(), |_| plan.method.witnesses());
        for part in witnesses.into_iter().filter(|&part| part < first) {
            match self.finished::<M>(part, &plan.receipts)? {
                None => lost.push(part),
                Some(progress)
                    if plan.receipts[part - 1].claims == Some(claims_of::<M>(&progress.findings)) => {}
                Some(_) => {
                    plan.method.forget(&self.split.game, part);
                    plan.course.news.push(format!("Part {part} has found something else on its second run, so its positions are open again."));
                }
            }
        }
        Ok(lost)
    }

    fn job<M: Method>(&mut self, part: usize, receipts: &[Receipt]) -> Result<Job> {
        let wave = receipts.get(part.wrapping_sub(1)).map_or(0, |receipt| receipt.wave);
        let path = folder::plan_path(self.folder, wave);
        let advise = |error: Error| error.and("remove it, and `sy merge` will make it again").in_file(&path);
        if !self.tasks.contains_key(&wave) {
            let plan = self.plan::<M>(wave).map_err(advise)?;
            self.tasks.insert(wave, (plan.first(), plan.tasks));
        }
        let (first, tasks) = &self.tasks[&wave];
        let job = tasks.get(part.wrapping_sub(*first)).map(|task| Job { part, wave, task: task.clone() });
        let job = job.filter(|job| job.digest() == receipts[part - 1].task);
        job.ok_or_else(|| advise(Error::new("this plan does not fit the later ones")))
    }

    /// Writes the jobs of the `open` parts, and lists them. A part that reads a result which is not whole waits, and
    /// the writer of that runs first. A wave that `is_new` was just planned, so its inputs are not read again.
    fn list<M: Method>(
        &mut self,
        mut open: Vec<usize>,
        receipts: &[Receipt],
        is_new: bool,
        again: &mut Vec<(usize, Error)>,
    ) -> Halting<()> {
        while let Some(part) = open.pop() {
            let (job, mut text) = (self.job::<M>(part, receipts)?, Vec::new());
            let inputs = if is_new { Vec::new() } else { M::reads(&job.task::<M>()?) };
            for &input in &inputs {
                if !self.faults.contains_key(&input) && self.finished::<M>(input, receipts)?.is_none() {
                    open.push(input);
                }
            }
            if inputs.iter().all(|input| self.faults[input].is_none()) {
                self.split.write(Some(&job), &mut text).expect("memory takes any write");
                let path = folder::job_path(self.folder, part);
                if std::fs::read(&path).ok().as_ref() != Some(&text) {
                    files::write_whole(&path, |out| out.write_all(&text))?;
                }
                again.extend(self.faults[&part].clone().map(|cause| (part, cause)));
            }
        }
        again.sort_by_key(|&(part, _)| part);
        Ok(())
    }
}
