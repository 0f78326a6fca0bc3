//! The five parts of Sevenster's paper, from code. Run it with `cargo run --example tour`.

use std::error::Error;

use sy::reduce::{Cnf, assignment, sat_board};
use sy::subset::Counterpart;
use sy::{Limits, Options, Schedule, families};

fn main() -> Result<(), Box<dyn Error>> {
    let limits = Limits::new();

    // The fork, and the game of perfect information that the subset construction makes of it.
    let fork = families::fork(3, 5)?;
    let counterpart = Counterpart::new(&fork, &limits)?;
    println!("The counterpart of the fork has {} positions. One play:", counterpart.positions().len());
    let mut next = Some(0);
    while let Some(index) = next {
        let position = counterpart.position(index);
        let belief: Vec<_> = position.belief().iter().map(|&vertex| fork.board().name(vertex)).collect();
        println!("  round {}, {:?} to move: he may be at {belief:?}", position.round(), position.to_move());
        next = counterpart.successors(index).last();
    }

    // A guess at the seeker's moves, for a hider who is never shown. It sweeps one blade only.
    let unseen = fork.to_builder().schedule(Schedule::showing(5, &[])?).build()?;
    let sweep = ["-2", "-1", "0", "1", "2a", "3a"].map(|name| Vec::from_iter(fork.board().find(name)));
    let rejection = sy::check_moves(&unseen, &sweep, &limits).expect_err("the other blade is open");
    println!("One sweep fails: {rejection}");

    // A formula as a board. The seekers win, and their first move spells an assignment.
    let formula = Cnf::new([vec![1, 2, 3], vec![-1, 2], vec![-2, -3], vec![1, -2]])?;
    let game = sat_board(&formula)?;
    let line = sy::solve(&game, &Options::new().line(true), &limits)?.line;
    let values = assignment(&game, &line[1].position);
    assert!(formula.clauses().iter().all(|clause| clause.iter().any(|literal| values.contains(literal))));
    println!("The board of the formula has {} vertices, and gives {values:?}", game.board().vertices().len());

    // Their whole line is a guess that verifies.
    let places = |played: &sy::PlayedRound| played.position.seekers().iter().map(|one| one.at()).collect();
    let moves: Vec<_> = line.iter().map(places).collect();
    println!("Those moves catch him in round {}", sy::check_moves(&game, &moves, &limits)?);
    Ok(())
}
