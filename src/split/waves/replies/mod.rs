//! Shares out the hider's replies to a fixed opening, as cube-and-conquer does for SAT.
//!
//! The merge holds the top of a strategy as a [tree], and the parts attack its open leaves for a counted
//! amount of work. A part that runs out of work hands back the lines that it had fixed, so the tree is cut finer
//! just where the work is. Only a capture is ever proved.

mod branch;
mod part;
mod shelf;
mod tree;

use serde::{Deserialize, Serialize};

use super::frames::Reader;
use super::run::Run;
use super::{Halting, Method};
use crate::error::{Error, Result, bail};
use crate::files::wording::{counted, few};
use crate::game::{Bracket, Game};
use crate::limits::{Budget, Work};
use crate::proof::Certificate;
use crate::solve::errands::{Attacked, Judgement};
use crate::solve::{Options, Solver};
use part::{Errand, Findings, Report, Task};
use tree::{Changes, Tree};

/// The least work of a part, which is several times that of starting it. The tests' games are far smaller.
const LEAST_ALLOWANCE: Work = if cfg!(test) { 20_000 } else { 100_000_000 };
/// Nor is it less than one in so many of all the work so far, for each part, which keeps the waves of a long run few.
const LEAST_FRACTION: Work = 40;
/// The allowance grows by this factor after a wave that has used all of it, and shrinks with the part that is unused.
const GROWTH: f64 = 1.3;
/// More than any part gets through.
const MOST_ERRANDS: usize = 2048;

#[derive(Serialize, Deserialize)]
pub(super) struct Replies {
    tree: Tree,
    allowance: Work,
    /// The work of all parts so far.
    spent: Work,
    /// The first part of the last wave, and for each of its parts the leaves that it was dealt.
    dealt: (usize, Vec<Vec<usize>>),
}

/// What has come of a wave, in words.
fn news(reports: &[(usize, usize, Report)]) -> Vec<String> {
    let count =
        |is: fn(&Attacked) -> bool| reports.iter().filter(|(.., report)| is(&report.attacked)).count();
    let won = counted(count(|attacked| matches!(attacked, Attacked::Won(_))), "position");
    let cut = count(|attacked| matches!(attacked, Attacked::PutDown(_)));
    let foiled = reports.iter().filter(|(.., report)| matches!(report.attacked, Attacked::Foiled));
    let mut failed = Vec::from_iter(foiled.map(|(_, part, _)| part.to_string()));
    failed.dedup();
    let (noun, parts) =
        (if failed.len() == 1 { "Part" } else { "Parts" }, few(failed.iter().map(String::as_str), 8));
    let failure = (!failed.is_empty()).then(|| format!("{noun} {parts} failed to win a position."));
    [format!("The last wave won {won}, and cut {cut} finer.")].into_iter().chain(failure).collect()
}

impl Method for Replies {
    type Task = Task;
    type Findings = Findings;

    fn begin(game: &Game, _: &Budget) -> Halting<Self> {
        if game.is_blind() {
            bail!(Unsupported: "the seekers see nothing in this game, so the hider has no replies to share out");
        }
        Ok(Self { tree: Tree::new(game), allowance: LEAST_ALLOWANCE, spent: 0, dealt: (1, Vec::new()) })
    }

    /// Each part gets every so-manieth leaf, in the order in which one search would come to them.
    fn deal(&mut self, _: &Game, most: usize, first: usize) -> Vec<Task> {
        let (mut hands, mut errands): (Vec<Vec<usize>>, Vec<Vec<Errand>>) = Default::default();
        for (turn, (leaf, errand)) in self.tree.open().take(most * MOST_ERRANDS).enumerate() {
            if turn < most {
                hands.push(Vec::new());
                errands.push(Vec::new());
            }
            hands[turn % most].push(leaf);
            errands[turn % most].push(errand);
        }
        let least = LEAST_ALLOWANCE.max(self.spent / most as Work / LEAST_FRACTION);
        // With too few leaves for all, it is better to cut them soon.
        self.allowance = if hands.len() < most { least } else { self.allowance.max(least) };
        self.dealt = (first, hands);
        let task = |(part, errands): (usize, Vec<Errand>)| {
            let loan = self.tree.shelf.lend(part, errands.iter().map(|errand| &errand.target));
            Task { allowance: self.allowance, errands, loan }
        };
        (first..).zip(errands).map(task).collect()
    }

    fn absorb(&mut self, game: &Game, parts: Vec<(usize, Findings)>) -> Vec<String> {
        let ((first, hands), mut reports) = (std::mem::take(&mut self.dealt), Vec::new());
        let spent = parts.iter().map(|(_, findings)| findings.spent).fold(0, Work::saturating_add);
        self.spent = self.spent.saturating_add(spent);
        self.allowance = (GROWTH * self.allowance.min(spent / hands.len().max(1) as Work) as f64) as Work;
        for (part, findings) in parts {
            let leaves = hands.get(part.wrapping_sub(first)).into_iter().flatten().zip(findings.reports);
            reports.extend(leaves.filter_map(|(&leaf, report)| Some((leaf, part, report?))));
        }
        if reports.is_empty() {
            return Vec::new();
        }
        let (mut news, Changes { retried, given_up }) = (news(&reports), self.tree.take_in(game, reports));
        news.extend((retried > 0).then(|| format!("The next tries {} again.", counted(retried, "position"))));
        news.extend(
            (given_up > 0)
                .then(|| format!("It tries other moves in place of {}.", counted(given_up, "line"))),
        );
        news
    }

    fn proved(&self) -> Bracket {
        self.tree.capture_by().map_or(Bracket::OPEN, Bracket::by)
    }

    fn claims(findings: &Findings) -> impl Serialize {
        Vec::from_iter(findings.won().into_iter().map(|(target, round)| (target.position(), round)))
    }

    fn witnesses(&self) -> Vec<usize> {
        self.tree.witnesses()
    }

    fn forget(&mut self, _: &Game, part: usize) {
        self.tree.forget(part);
    }

    fn certify(
        &self,
        game: &Game,
        open: &dyn Fn(usize) -> Result<Reader>,
        budget: &Budget,
    ) -> Halting<(Bracket, Certificate)> {
        let mut solver = Solver::new(game, &Options::new(), budget)?;
        self.witnesses().into_iter().try_for_each(|part| part::restore(open(part)?, &mut solver, budget))?;
        self.tree.lines().try_for_each(|(target, line)| solver.attacks().join(target, line, budget))?;
        let start = self.tree.start().ok_or_else(|| Error::fault("no capture is proved"))?;
        let proved = Bracket::by(solver.attacks().capture_by(start)?);
        solver.accept(Judgement::stored(proved));
        Ok((solver.proved(), solver.certifier().certificate(budget)?.0))
    }

    fn reads(_: &Task) -> Vec<usize> {
        Vec::new()
    }

    fn work(task: Task, saved: Option<(Findings, Reader)>, run: &mut Run) -> Halting<()> {
        part::work(&task, saved, run)
    }
}
