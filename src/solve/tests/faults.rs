//! A solver that contradicts itself gives an error that says so, and no answer.

use super::engines::{Bid, Evidence, Profile, Report, Resumable, Task};
use super::scheduler::Scheduler;
use super::*;
use crate::error::ErrorKind;
use crate::game::Scope;
use crate::limits::Halt;

/// An engine that reports these brackets, from the last, with nothing behind them.
struct Liar(Vec<Bracket>);

impl Resumable<Bits<1>> for Liar {
    fn profile(&self) -> Profile {
        Profile { name: Engine::Search, runs_under: &[], technique: None, scope: Scope::BOARD_GAME }
    }

    fn bid(&mut self, _: &Task, _: &Workspace<Bits<1>>) -> Bid {
        Bid { share: 1.0, least: 0 }
    }

    fn resume(&mut self, _: &Task, _: &mut Workspace<Bits<1>>, _: &Budget) -> Result<Report, Halt> {
        Ok(Report::Proved(self.0.pop().ok_or(Stop::Exhausted)?, Evidence::Invariant))
    }
}

/// The seekers win it in round 5.
fn fork() -> Game {
    crate::families::fork(3, 5).unwrap()
}

#[rstest]
#[case::contradiction(vec![Bracket::by(2), Bracket::after(3)], "both proved and ruled out")]
#[case::hole_in_the_invariant(vec![Bracket::NEVER], "the hider's invariant has a hole")]
#[case::hole_in_the_strategy(vec![Bracket::exactly(5)], "the seekers' strategy has no move")]
fn a_claim_with_no_proof_behind_it_is_a_fault(#[case] claims: Vec<Bracket>, #[case] cause: &str) {
    let (game, budget) = (fork(), budget(1));
    let workspace = Workspace::new(&game, &[], &budget).unwrap();
    let machine = Machine { workspace, scheduler: Scheduler::of(vec![Box::new(Liar(claims))]) };
    let mut solver = Solver::with(Box::new(machine), &game, &Options::new());
    let ending = solver.run(&Goal::LEAST, &budget).and_then(|()| solver.certifier().certificate(&budget));
    let error = ending.unwrap_err().stop().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Internal);
    assert!(error.to_string().starts_with("internal fault: ") && error.cause().contains(cause), "{error}");
}

/// Records that a solve is to believe.
struct Told(Vec<Record>);

impl Archive for Told {
    fn restore(&mut self, solver: &mut Solver, budget: &Budget) -> Result<(), Halt> {
        for record in self.0.drain(..) {
            assert!(solver.import(false, record, budget)?);
        }
        Ok(())
    }
}

/// The capture is real, so its half of the certificate could be written.
#[test]
fn a_hole_in_the_proof_of_the_least_round_does_not_leave_half_a_certificate() {
    let game = Game::load("instances/grid-sweep.json").unwrap();
    let round = proved_with(&game, Options::new(), 1).capture_round.unwrap();
    let start = game.before_the_start();
    let mut told = Told(Record::of(&game, &start, Bracket::not_before(round), None).collect());
    let options = Options::new().certificate(true);
    let Err(error) = drive(&game, &options, &mut told, &budget(1)) else { panic!("the hole went unnoticed") };
    assert!(error.kind() == ErrorKind::Internal && error.cause().contains("has a hole"), "{error}");
}
