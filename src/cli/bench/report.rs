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
    /// The mean time, in which an unsolved instance counts as twice the limit.
    pub par2: f64,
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

    /// The times of the instances that a solver solved, from the shortest.
    pub fn solved_times(&self, solver: usize) -> Vec<f64> {
        let mut times: Vec<f64> = self.rows().filter_map(|row| solved_time(row, solver)).collect();
        times.sort_by(f64::total_cmp);
        times
    }

    pub fn summaries(&self) -> Vec<Summary<'_>> {
        (0..self.solvers.len()).map(|solver| self.summary(solver)).collect()
    }

    fn summary(&self, solver: usize) -> Summary<'_> {
        let runs: Vec<&Run> = self.rows().filter_map(|row| row.get(solver)).collect();
        let times = self.solved_times(solver);
        let penalty = (runs.len() - times.len()) as f64 * 2.0 * self.time_limit;
        let ratio = |row| Some((solved_time(row, solver)? / solved_time(row, 0)?).ln());
        let ratios: Vec<f64> = self.rows().filter_map(ratio).collect();
        Summary {
            solver: &self.solvers[solver],
            solved: times.len(),
            decided: times.len() + runs.iter().filter(|run| run.outcome == Grade::WinnerOnly).count(),
            par2: (times.iter().sum::<f64>() + penalty) / runs.len().max(1) as f64,
            relative_time: (!ratios.is_empty())
                .then(|| (ratios.iter().sum::<f64>() / ratios.len() as f64).exp()),
        }
    }
}

fn solved_time(row: &[Run], solver: usize) -> Option<f64> {
    row.get(solver).filter(|run| run.outcome == Grade::Solved).map(|run| run.seconds)
}
