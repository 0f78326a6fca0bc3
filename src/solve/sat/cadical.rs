//! The embedded CaDiCaL, under a budget, and its proof trimmed to the lemmas that it needs.

use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cadical_sys::{CaDiCal, ProofTracer, Status, Terminator};

use crate::limits::{Budget, Stop};
use crate::proof::refutation::{Clauses, poll};
use crate::reduce::Literal;

/// What CaDiCaL allocates, roughly, once its preprocessing has begun.
const BYTES_PER_VARIABLE: u64 = 400;
const BYTES_PER_CLAUSE: u64 = 160;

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

/// Solves on a thread of its own. On a large formula CaDiCaL can go for seconds without asking
/// whether to stop, so the caller watches the budget, and leaves a stopped solver to wind down.
pub(super) fn solve(cnf: Clauses, want_proof: bool, budget: &Budget) -> Result<Solution, Stop> {
    budget.reserve(cnf.variables() as u64 * BYTES_PER_VARIABLE + cnf.len() as u64 * BYTES_PER_CLAUSE)?;
    let (own_budget, abandoned) = budget.cancellable();
    let (sender, receiver) = mpsc::channel();
    let watchdog = Watchdog(abandoned.clone());
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut solver = CaDiCal::new();
        let _ = sender.send(run(&mut solver, &cnf, want_proof, watchdog, &own_budget));
    });
    let worker = worker.map_err(|_| Stop::Memory)?;
    let stop = loop {
        match (receiver.recv_timeout(WATCH), budget.check()) {
            (Ok(Ok(solution)), _) => return Ok(solution),
            (Err(RecvTimeoutError::Disconnected), _) => {
                std::panic::resume_unwind(worker.join().expect_err("only a panic ends the worker in silence"))
            }
            (Ok(Err(stop)), _) | (_, Err(stop)) => break stop,
            (Err(RecvTimeoutError::Timeout), Ok(())) => {}
        }
    };
    abandoned.store(true, Relaxed);
    while receiver.recv_timeout(WIND_DOWN).is_ok() {}
    Err(stop)
}

fn run(
    solver: &mut CaDiCal,
    cnf: &Clauses,
    want_proof: bool,
    watchdog: Watchdog,
    budget: &Budget,
) -> Result<Solution, Stop> {
    // Factoring adds variables, whose definitions do not follow by unit propagation.
    solver.set("factor", 0);
    let trace =
        want_proof.then(|| Rc::new(RefCell::new(Trace { watchdog: watchdog.clone(), ..Trace::default() })));
    if let Some(trace) = &trace {
        solver.connect_proof_tracer1(trace.clone(), true, false);
    }
    solver.connect_terminator(watchdog);
    solver.declare_more_variables(cnf.variables());
    for (index, clause) in cnf.iter().enumerate() {
        poll(budget, index)?;
        solver.clause6(clause);
    }
    // The search would come to equivalences and elimination only after thousands of conflicts.
    solver.limit("preprocessing", 1);
    let status = solver.solve();
    // After a stop, the trace has gaps.
    budget.check()?;
    match status {
        Status::SATISFIABLE => Ok(Solution::Model(
            (0..=cnf.variables()).map(|variable| variable > 0 && solver.val(variable) > 0).collect(),
        )),
        Status::UNSATISFIABLE => {
            trace.map(|trace| trace.take().lrat(budget)).transpose().map(Solution::Unsatisfiable)
        }
        Status::UNKNOWN => Err(Stop::Exhausted),
    }
}

/// Set once nobody waits for the answer.
#[derive(Clone, Default)]
struct Watchdog(Arc<AtomicBool>);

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

    fn lrat(mut self, budget: &Budget) -> Result<String, Stop> {
        // Hints are kept in 32 bits, and more lemmas than that would not fit in memory.
        u32::try_from(self.numbers.len()).map_err(|_| Stop::Memory)?;
        let mut needed = vec![false; self.numbers.len()];
        for lemma in self.lemmas.iter().rev() {
            poll(budget, lemma.id)?;
            if lemma.literals.is_empty() || needed[lemma.id] {
                needed[lemma.id] = true;
                lemma.hints.iter().for_each(|&hint| needed[hint as usize] = true);
            }
        }
        let mut text = String::new();
        for (lemma, number) in
            self.lemmas.into_iter().filter(|lemma| needed[lemma.id]).zip(self.originals + 1..)
        {
            poll(budget, number)?;
            self.numbers[lemma.id] = number;
            let literals = lemma.literals.iter().map(|&literal| i64::from(literal));
            let hints = lemma.hints.iter().map(|&hint| self.numbers[hint as usize] as i64);
            for word in [number as i64].into_iter().chain(literals).chain([0]).chain(hints) {
                write!(text, "{word} ").expect("a string takes any text");
            }
            text.push_str("0\n");
        }
        Ok(text)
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
