//! The embedded CaDiCaL, under a budget, and its proof trimmed to the lemmas that it needs.

use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};

use crate::limits::{Budget, Halt, Stop, Work};
use crate::proof::refutation::Clauses;
use crate::reduce::Literal;

/// What CaDiCaL allocates, roughly, once its preprocessing has begun.
const BYTES_PER_VARIABLE: u64 = 400;
const BYTES_PER_CLAUSE: u64 = 160;

/// The work of one of CaDiCaL's *ticks*, its own count of the cache lines that it reads, and that of
/// writing, reading and first simplifying a clause.
const TICK_WORK: Work = 25;
const CLAUSE_WORK: Work = 1_500;

/// How often the caller checks the budget.
const WATCH: Duration = Duration::from_millis(5);

/// How long the caller waits for a stopped solver, so that the next engine finds its memory free.
const WIND_DOWN: Duration = Duration::from_millis(150);

/// CaDiCaL builds some chains of hints by recursion.
const STACK_BYTES: usize = 64 << 20;

pub(super) enum Solution {
    /// Each variable's value, from an unused variable 0 on.
    Model(Vec<bool>),
    /// With the LRAT proof, if it was asked for.
    Unsatisfiable(Option<String>),
}

/// A search that can be put down. It has a thread of its own, which sleeps between slices: on a large
/// formula CaDiCaL can go for seconds without asking whether to stop, so the caller watches the
/// budget, and leaves a stopped solver to wind down.
pub(super) struct Cadical {
    /// Takes the ticks of each slice.
    slices: Sender<i32>,
    /// Gives the ticks that a slice took, and the solution if it found one.
    reports: Receiver<(i64, Option<Solution>)>,
    watchdog: Watchdog,
}

impl Cadical {
    pub fn new(cnf: Clauses, want_proof: bool, budget: &Budget) -> Result<Self, Stop> {
        budget.reserve(cnf.variables() as u64 * BYTES_PER_VARIABLE + cnf.len() as u64 * BYTES_PER_CLAUSE)?;
        budget.count(CLAUSE_WORK * cnf.len() as Work);
        let ((slices, orders), (answers, reports), watchdog) =
            (mpsc::channel(), mpsc::channel(), Watchdog::default());
        let own = watchdog.clone();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || serve(cnf, want_proof, own, &orders, &answers)).map_err(|_| Stop::Memory)?;
        Ok(Self { slices, reports, watchdog })
    }

    /// Searches for the work that the budget has left. After an error it cannot go on.
    pub fn advance(&mut self, budget: &Budget) -> Result<Option<Solution>, Halt> {
        let ticks = (budget.work_left() / TICK_WORK).clamp(1, i32::MAX as Work) as i32;
        // A solver that has gone shows in its reports.
        let _ = self.slices.send(ticks);
        let stop = loop {
            match (self.reports.recv_timeout(WATCH), budget.check()) {
                (Ok((ticks, solution)), _) => {
                    budget.count(TICK_WORK * ticks as Work);
                    return Ok(solution);
                }
                (Err(RecvTimeoutError::Disconnected), _) => {
                    return Err(Halt::fault("CaDiCaL gave no answer"));
                }
                (_, Err(stop)) => break stop,
                (Err(RecvTimeoutError::Timeout), Ok(())) => {}
            }
        };
        self.watchdog.0.store(true, Relaxed);
        let _ = self.reports.recv_timeout(WIND_DOWN);
        Err(stop.into())
    }
}

impl Drop for Cadical {
    fn drop(&mut self) {
        self.watchdog.0.store(true, Relaxed);
    }
}

/// Solves a slice for each order, until there is a solution or nobody waits for one.
fn serve(
    cnf: Clauses,
    want_proof: bool,
    watchdog: Watchdog,
    orders: &Receiver<i32>,
    answers: &Sender<(i64, Option<Solution>)>,
) -> Option<()> {
    let mut solver = CaDiCal::new();
    // Factoring adds variables, whose definitions do not follow by unit propagation.
    solver.set("factor", 0);
    let trace =
        want_proof.then(|| Rc::new(RefCell::new(Trace { watchdog: watchdog.clone(), ..Trace::default() })));
    if let Some(trace) = &trace {
        solver.connect_proof_tracer1(trace.clone(), true, false);
    }
    solver.connect_terminator(watchdog.clone());
    let variables = cnf.variables();
    solver.declare_more_variables(variables);
    for clause in cnf.iter() {
        watchdog.is_wanted()?;
        solver.clause6(clause);
    }
    drop(cnf);
    // The search would come to equivalences and elimination only after thousands of conflicts.
    solver.limit("preprocessing", 1);
    loop {
        let before = solver.get_statistic_value("ticks");
        solver.limit("ticks", orders.recv().ok()?);
        let status = solver.solve();
        // After a stop, the trace has gaps.
        watchdog.is_wanted()?;
        let solution = match (status, &trace) {
            (Status::SATISFIABLE, _) => Some(Solution::Model(
                (0..=variables).map(|variable| variable > 0 && solver.val(variable) > 0).collect(),
            )),
            (Status::UNSATISFIABLE, None) => Some(Solution::Unsatisfiable(None)),
            (Status::UNSATISFIABLE, Some(trace)) => Some(Solution::Unsatisfiable(Some(trace.take().lrat()?))),
            (Status::UNKNOWN, _) => None,
        };
        let goes_on = solution.is_none();
        answers.send((solver.get_statistic_value("ticks") - before, solution)).ok().filter(|()| goes_on)?;
    }
}

/// Set once nobody waits for the answer.
#[derive(Clone, Default)]
struct Watchdog(Arc<AtomicBool>);

impl Watchdog {
    fn is_wanted(&self) -> Option<()> {
        (!self.0.load(Relaxed)).then_some(())
    }
}

impl Terminator for Watchdog {
    fn terminated(&mut self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The clauses by CaDiCaL's identifiers. It simplifies while it reads, so lemmas and the clauses of
/// the CNF are mixed among them.
#[derive(Default)]
struct Trace {
    /// Each clause's number in the proof; 0 for a lemma that has none yet.
    numbers: Vec<usize>,
    originals: usize,
    /// In the order of their derivation, up to the empty clause.
    lemmas: Vec<Lemma>,
    watchdog: Watchdog,
}

struct Lemma {
    id: usize,
    literals: Box<[Literal]>,
    hints: Box<[u32]>,
}

impl Trace {
    fn register(&mut self, id: i64, number: usize) {
        self.numbers.resize(self.numbers.len().max(id as usize + 1), 0);
        self.numbers[id as usize] = number;
    }

    /// `None` once nobody waits for it.
    fn lrat(mut self) -> Option<String> {
        // Hints are kept in 32 bits, and more lemmas than that would not fit in memory.
        u32::try_from(self.numbers.len()).ok()?;
        let mut needed = vec![false; self.numbers.len()];
        for lemma in self.lemmas.iter().rev() {
            self.watchdog.is_wanted()?;
            if lemma.literals.is_empty() || needed[lemma.id] {
                needed[lemma.id] = true;
                lemma.hints.iter().for_each(|&hint| needed[hint as usize] = true);
            }
        }
        let mut text = String::new();
        for (lemma, number) in
            self.lemmas.into_iter().filter(|lemma| needed[lemma.id]).zip(self.originals + 1..)
        {
            self.watchdog.is_wanted()?;
            self.numbers[lemma.id] = number;
            let literals = lemma.literals.iter().map(|&literal| i64::from(literal));
            let hints = lemma.hints.iter().map(|&hint| self.numbers[hint as usize] as i64);
            for word in [number as i64].into_iter().chain(literals).chain([0]).chain(hints) {
                write!(text, "{word} ").expect("a string takes any text");
            }
            text.push_str("0\n");
        }
        Some(text)
    }
}

impl ProofTracer for Trace {
    fn add_original_clause(&mut self, id: i64, _redundant: bool, _clause: &[i32], restored: bool) {
        if !restored {
            self.originals += 1;
            self.register(id, self.originals);
        }
    }

    fn add_derived_clause(
        &mut self,
        id: i64,
        _redundant: bool,
        _witness: i32,
        clause: &[i32],
        hints: &[i64],
    ) {
        if !self.watchdog.terminated() && self.lemmas.last().is_none_or(|last| !last.literals.is_empty()) {
            self.register(id, 0);
            let hints = hints.iter().map(|&hint| hint as u32).collect();
            self.lemmas.push(Lemma { id: id as usize, literals: clause.into(), hints });
        }
    }

    fn delete_clause(&mut self, _: i64, _: bool, _: &[i32]) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
