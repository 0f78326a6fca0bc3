//! Shares out a table, pass by pass. Each part computes some sheets of one layer, and later parts read them.
//!
//! The programs in `solve::errands` say which passes are wanted. When a table is whole, one more part asks it about the
//! start and writes the certificate. If it decides nothing, the next stronger table is begun from the layers
//! that are there. Layers with one SHA-256 digest count as one, so a table that repeats is not computed again.

mod part;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::frames::Reader;
use super::run::Run;
use super::{Digest, Halting, Method};
use crate::error::{Error, Result, bail};
use crate::game::{Bracket, Game, Round};
use crate::limits::{Budget, Work};
use crate::proof::Certificate;
use crate::solve::errands::{Layout, Pass, Question, Share, Tables, Workshop};
use crate::solve::record_file::hex;
use crate::solve::{Options, Solver};
use part::{Findings, Task};

/// The work of starting a part.
const START_WORK: Work = 5_000_000;

/// Where a layer is.
#[derive(Clone, Serialize, Deserialize)]
struct Source {
    parts: Range<usize>,
    layout: Layout,
    digest: Digest,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Step {
    Pass(Pass),
    Question(Question),
}

/// A step, and the numbers of the layers that it reads. Layer 0 is that of the free vertices.
type Recipe = (Step, Vec<usize>);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Done {
    Layer(usize),
    Answer { proved: Bracket, part: usize },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Table {
    tables: Tables,
    /// From number 1 on.
    layers: Vec<Source>,
    done: Vec<(Recipe, Done)>,
    /// The steps of the last wave, with their parts.
    dealt: Vec<(Recipe, Range<usize>)>,
    /// For the passes over each number of hidden rounds, the parts that the last one was worth.
    worth: BTreeMap<Round, usize>,
}

fn hidden_rounds(pass: Pass) -> Option<Round> {
    match pass {
        Pass::Shown => Some(0),
        Pass::Hidden(span) => Some(span.rounds),
        Pass::Union { .. } => None,
    }
}

struct Shop<'a> {
    done: ahash::AHashMap<&'a Recipe, Done>,
    wanted: indexmap::IndexSet<Recipe>,
}

impl Shop<'_> {
    fn get(&mut self, recipe: Recipe) -> Option<Done> {
        let done = self.done.get(&recipe).copied();
        self.wanted.extend(done.is_none().then_some(recipe));
        done
    }
}

impl Workshop for Shop<'_> {
    fn layer(&mut self, pass: Pass, inputs: Vec<usize>) -> Option<usize> {
        if let Done::Layer(number) = self.get((Step::Pass(pass), inputs))? { Some(number) } else { None }
    }

    fn answer(&mut self, question: Question, inputs: Vec<usize>) -> Option<Bracket> {
        let done = self.get((Step::Question(question), inputs))?;
        if let Done::Answer { proved, .. } = done { Some(proved) } else { None }
    }
}

impl Table {
    /// The first program that is not at its end, and the steps that it can take now.
    fn wanted(&self, game: &Game) -> Option<(usize, Vec<Recipe>)> {
        let done = self.done.iter().map(|(recipe, done)| (recipe, *done)).collect();
        let mut shop = Shop { done, wanted: Default::default() };
        let program =
            self.tables.programs.iter().position(|program| program.run(game, &mut shop).is_none())?;
        Some((program, shop.wanted.into_iter().collect()))
    }

    /// The part that has named the winner, and what it has proved.
    fn verdict(&self) -> Option<(usize, Bracket)> {
        self.done.iter().find_map(|&(_, done)| match done {
            Done::Answer { proved, part } if proved.winner().is_some() => Some((part, proved)),
            _ => None,
        })
    }

    /// The most parts that a step is worth. Each reads all of the inputs, so a cheap pass is better left to few.
    fn most_parts(&self, step: &Step) -> usize {
        let Step::Pass(pass) = *step else { return 1 };
        let known = |rounds| self.worth.get(&rounds).copied().unwrap_or(usize::MAX);
        hidden_rounds(pass).map_or(1, known).min(self.tables.sheets).max(1)
    }

    fn add_a_layer(&mut self, pass: Pass, parts: Range<usize>, findings: &[&Findings]) -> usize {
        let sum =
            |of: fn(&Findings) -> Work| findings.iter().fold(0, |sum: Work, one| sum.saturating_add(of(one)));
        let each = sum(|one| one.reading) / findings.len().max(1) as Work + START_WORK;
        self.worth
            .extend(hidden_rounds(pass).map(|rounds| (rounds, (sum(|one| one.computing) / each) as usize)));
        let digest = part::layer_digest(findings.iter().flat_map(|one| &one.sheets));
        let known = self.layers.iter().position(|old| old.digest == digest && old.layout == pass.layout());
        self.layers.extend(known.is_none().then_some(Source { parts, layout: pass.layout(), digest }));
        known.map_or(self.layers.len(), |index| index + 1)
    }
}

impl Method for Table {
    type Task = Task;
    type Findings = Findings;

    fn begin(game: &Game, budget: &Budget) -> Halting<Self> {
        let tables = Solver::new(game, &Options::new(), budget)?.passes().tables(budget)?;
        if tables.programs.is_empty() {
            bail!(Unsupported: "this game has no table: one needs a seeker, and seekers who do not fly");
        } else if tables.cells > f64::from(u32::MAX) {
            bail!(TooLarge: "a layer of this game's table has {:.1e} placings, and the limit is {}", tables.cells, u32::MAX);
        }
        Ok(Self { tables, layers: Vec::new(), done: Vec::new(), dealt: Vec::new(), worth: BTreeMap::new() })
    }

    fn deal(&mut self, game: &Game, most: usize, first: usize) -> Vec<Task> {
        let mut wanted = self.wanted(game).map_or(Vec::new(), |(_, wanted)| wanted);
        wanted.truncate(most);
        // Each further part goes to the step that has least of what it is worth.
        let mut counts = Vec::from_iter(wanted.iter().map(|(step, _)| (1, self.most_parts(step))));
        for _ in wanted.len()..most {
            let needy = counts.iter_mut().filter(|(count, worth)| count < worth);
            needy.min_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))).into_iter().for_each(|(count, _)| *count += 1);
        }
        let mut tasks = Vec::new();
        self.dealt.clear();
        for ((step, numbers), (count, _)) in wanted.into_iter().zip(counts) {
            let source = |&number: &usize| self.layers.get(number.wrapping_sub(1)).cloned();
            let (inputs, start) = (Vec::from_iter(numbers.iter().map(source)), first + tasks.len());
            tasks.extend((0..count).map(|index| Task {
                step: step.clone(),
                share: Share { index, count },
                inputs: inputs.clone(),
                numbering: hex(&self.tables.numbering),
            }));
            self.dealt.push(((step, numbers), start..start + count));
        }
        tasks
    }

    fn absorb(&mut self, game: &Game, parts: Vec<(usize, Findings)>) -> Vec<String> {
        let before = self.wanted(game).map(|(program, _)| program);
        for (recipe, own) in std::mem::take(&mut self.dealt) {
            let findings = Vec::from_iter(
                parts.iter().filter(|(part, _)| own.contains(part)).map(|(_, findings)| findings),
            );
            let done = match (&recipe.0, &findings[..]) {
                _ if findings.len() < own.len() => continue,
                (Step::Pass(pass), _) => Done::Layer(self.add_a_layer(*pass, own, &findings)),
                (Step::Question(_), found) => Done::Answer {
                    proved: found.first().and_then(|one| one.proved).unwrap_or(Bracket::OPEN),
                    part: own.start,
                },
            };
            self.done.push((recipe, done));
        }
        let now = self.wanted(game).map(|(program, _)| program);
        let name = |program: usize| self.tables.programs[program].describe();
        let failed = before
            .filter(|_| before != now)
            .map(|program| format!("No winner follows from {}.", name(program)));
        let next = now.map(|program| format!("The jobs are for {}.", name(program)));
        failed.into_iter().chain(next).filter(|_| self.verdict().is_none()).collect()
    }

    fn proved(&self) -> Bracket {
        self.verdict().map_or(Bracket::OPEN, |(_, proved)| proved)
    }

    fn claims(findings: &Findings) -> impl Serialize {
        findings.proved
    }

    fn witnesses(&self) -> Vec<usize> {
        Vec::from_iter(self.verdict().map(|(part, _)| part))
    }

    fn forget(&mut self, _: &Game, forgotten: usize) {
        self.done.retain(|(_, done)| !matches!(*done, Done::Answer { part, .. } if part == forgotten));
    }

    fn certify(
        &self,
        _: &Game,
        open: &dyn Fn(usize) -> Result<Reader>,
        _: &Budget,
    ) -> Halting<(Bracket, Certificate)> {
        let (part, proved) = self.verdict().ok_or_else(|| Error::fault("no winner is known"))?;
        Ok((proved, part::certificate(open(part)?)?))
    }

    fn reads(task: &Task) -> Vec<usize> {
        task.inputs.iter().flatten().flat_map(|source| source.parts.clone()).collect()
    }

    fn work(task: Task, saved: Option<(Findings, Reader)>, run: &mut Run) -> Halting<()> {
        part::work(&task, saved, run)
    }
}
