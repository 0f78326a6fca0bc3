//! The runs of a benchmark, and what follows from them.

use serde::{Deserialize, Serialize};

use super::claim::Claim;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Grade {
    /// All that was asked, within the limits.
    Solved,
    /// The seekers win, but the capture round was asked for too.
    WinnerOnly,
    /// The solver gave up before the time limit.
    Unknown,
    Timeout,
    Memout,
    /// The solver failed, or refused the instance.
    Error,
    /// The instance has no export that the solver takes.
    Skipped,
}

/// One solver on one instance.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Run {
    pub instance: String,
    pub solver: String,
    pub outcome: Grade,
    #[serde(flatten)]
    pub answer: Claim,
    /// Wall-clock time, from the start of the process to its end.
    pub seconds: f64,
    pub peak_bytes: Option<u64>,
    /// The cause of an error or a skip.
    pub detail: Option<String>,
}

#[derive(Debug, Clone)]
pub(super) struct Scoreboard {
    pub solvers: Vec<String>,
    /// Whether each is one of our engines.
    pub are_ours: Vec<bool>,
    /// Instance by instance, each in the order of `solvers`.
    pub runs: Vec<Run>,
    /// Known answers by instance, against which the runs are checked too.
    pub expected: Vec<(String, Claim)>,
    pub time_limit: f64,
    /// How many of the runs came from the journal.
    pub resumed: usize,
    /// False after an interruption.
    pub complete: bool,
}

/// Two answers for one instance that cannot both be true, each with its source.
pub(super) struct Disagreement<'a> {
    pub instance: &'a str,
    pub claims: [(&'a str, &'a Claim); 2],
}

#[derive(Debug, Serialize)]
pub(super) struct Summary<'a> {
    pub solver: &'a str,
    pub solved: usize,
    /// The instances whose winner it found.
    pub decided: usize,
    /// Whether it is a peer that names winners and no capture rounds, so that a winner is all it solves.
    pub winner_only: bool,
    /// The instances on which it was not run.
    pub skipped: usize,
    /// The mean time over the others, in which an unsolved instance counts as twice the limit.
    pub par2: Option<f64>,
    /// The geometric mean of its time over the first solver's, where both solved.
    pub relative_time: Option<f64>,
}

impl Scoreboard {
    /// The runs of each instance.
    pub fn rows(&self) -> impl Iterator<Item = &[Run]> {
        self.runs.chunks(self.solvers.len())
    }

    pub fn disagreements(&self) -> Vec<Disagreement<'_>> {
        let mut found = Vec::new();
        for row in self.rows() {
            let instance = row[0].instance.as_str();
            let expected = self.expected.iter().filter(|(name, _)| name == instance);
            let answers = row.iter().map(|run| (run.solver.as_str(), &run.answer));
            let claims: Vec<_> = answers.chain(expected.map(|(_, answer)| ("expected", answer))).collect();
            for (index, &first) in claims.iter().enumerate() {
                let rivals = claims[index..].iter().filter(|second| first.1.contradicts(second.1));
                found.extend(rivals.map(|&second| Disagreement { instance, claims: [first, second] }));
            }
        }
        found
    }

    fn runs_of(&self, solver: usize) -> impl Iterator<Item = &Run> + Clone {
        self.runs.iter().skip(solver).step_by(self.solvers.len())
    }

    fn is_winner_only(&self, solver: usize) -> bool {
        let mut runs = self.runs_of(solver);
        !self.are_ours[solver]
            && runs.clone().any(|run| run.outcome == Grade::WinnerOnly)
            && runs.all(|run| run.answer.capture_round.is_none())
    }

    /// A solver's time on each instance, if it solved it.
    fn times(&self, solver: usize) -> impl Iterator<Item = Option<f64>> {
        let winner_is_enough = self.is_winner_only(solver);
        let is_solved = move |run: &Run| {
            run.outcome == Grade::Solved || winner_is_enough && run.outcome == Grade::WinnerOnly
        };
        self.runs_of(solver).map(move |run| is_solved(run).then_some(run.seconds))
    }

    /// The times of the instances that a solver solved, from the shortest.
    pub fn solved_times(&self, solver: usize) -> Vec<f64> {
        let mut times: Vec<f64> = self.times(solver).flatten().collect();
        times.sort_by(f64::total_cmp);
        times
    }

    pub fn summaries(&self) -> Vec<Summary<'_>> {
        (0..self.solvers.len()).map(|solver| self.summary(solver)).collect()
    }

    fn summary(&self, solver: usize) -> Summary<'_> {
        let count = |grade| self.runs_of(solver).filter(|run| run.outcome == grade).count();
        let (times, skipped) = (self.solved_times(solver), count(Grade::Skipped));
        let tried = self.runs_of(solver).count() - skipped;
        let penalty = (tried - times.len()) as f64 * 2.0 * self.time_limit;
        let ratios: Vec<f64> = self
            .times(solver)
            .zip(self.times(0))
            .filter_map(|(own, first)| Some((own? / first?).ln()))
            .collect();
        Summary {
            solver: &self.solvers[solver],
            solved: times.len(),
            decided: count(Grade::Solved) + count(Grade::WinnerOnly),
            winner_only: self.is_winner_only(solver),
            skipped,
            par2: (tried > 0).then(|| (times.iter().sum::<f64>() + penalty) / tried as f64),
            relative_time: (!ratios.is_empty())
                .then(|| (ratios.iter().sum::<f64>() / ratios.len() as f64).exp()),
        }
    }
}
