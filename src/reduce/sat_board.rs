//! From CNF to a board on which the seekers win exactly when the formula is satisfiable, after
//! section 5 of Sevenster's "The complexity of Scotland Yard".
//!
//! Seeker i walks the lane of variable i, one layer in two rounds, on the `+` side or the `-` side.
//! The hider can enter every lane in every layer, and gets away if its seeker ever changes sides.
//! Clause j has a door, `wj`, that only a seeker on one of its literals can hold.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Cnf, Literal};
use crate::error::{Result, bail};
use crate::game::{Game, HiderStart, MAX_ROUNDS, MAX_SEEKERS, Position, Rules, Schedule, SeekerStart, Setup};
use crate::graphs::{Board, BoardBuilder, MAX_VERTICES};

/// The board of a formula of m clauses, with a seeker for each variable and 2m + 2 hidden rounds. The
/// seekers win exactly when the formula is satisfiable.
///
/// ```
/// use sy::reduce::{Cnf, assignment, sat_board};
///
/// let game = sat_board(&Cnf::new([vec![1, 2], vec![-1]])?)?;
/// let outcome = sy::solve(&game, &sy::Options::new().line(true), &sy::Limits::new())?;
/// assert_eq!(assignment(&game, &outcome.line[1].position), [-1, 2]);
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
/// If the board would pass a limit.
pub fn sat_board(cnf: &Cnf) -> Result<Game> {
    let (n, m) = (cnf.variables, cnf.clauses.len());
    if n > MAX_SEEKERS {
        bail!(TooLarge: "{n} variables need as many seekers, and the limit is {MAX_SEEKERS}");
    } else if 2 * m + 2 > MAX_ROUNDS {
        bail!(TooLarge: "{m} clauses need {} rounds, and the limit is {MAX_ROUNDS}", 2 * m + 2);
    }
    let vertices = n * (8 * m + 4) + 7 * m + 1;
    if vertices > MAX_VERTICES {
        bail!(TooLarge: "{n} variables and {m} clauses need {vertices} vertices, and the limit is {MAX_VERTICES}");
    }
    let mut gadgets = Gadgets { board: BoardBuilder::default(), clauses: m };
    gadgets.board.vertex("v0")?;
    cnf.clauses.iter().zip(1..).try_for_each(|(clause, j)| gadgets.clause(clause, j))?;
    (1..=n as Literal).try_for_each(|i| gadgets.lane(i))?;
    Game::new(Setup {
        name: None,
        board: Arc::new(gadgets.board.build(true)),
        hider: HiderStart::Among(vec!["v0".into()]),
        seekers: SeekerStart::at((1..=n).map(|i| format!("x{i}"))),
        schedule: Schedule::with_shows(2 * m as u64 + 2, &[])?,
        rules: Rules::default(),
    })
}

/// The assignment that the seekers of a [`sat_board`] spell in a position after their move in round 1:
/// a literal for each variable, in their order. It satisfies the formula if that move wins.
pub fn assignment(game: &Game, position: &Position) -> Vec<Literal> {
    let taken: BTreeSet<&str> = position.team.iter().map(|seeker| game.board().name(seeker.at())).collect();
    let value = |i: Literal| if taken.contains(literal_vertex(i, 1).as_str()) { i } else { -i };
    (1..=game.seeker_count() as Literal).map(value).collect()
}

/// The formula of which this is the [`sat_board`], if it is one.
pub(crate) fn cnf_of(board: &Board) -> Option<Cnf> {
    let variables = (1..).map_while(|i| board.find(&format!("x{i}"))).count();
    let literal = |vertex| board.name(vertex).split_once('_')?.0.parse().ok();
    let cnf = Cnf::at_the_doors(board, literal).filter(|cnf| cnf.variables <= variables)?;
    let cnf = Cnf { variables, ..cnf };
    sat_board(&cnf).ok()?.board().has_the_arcs_of(board).then_some(cnf)
}

/// The clauses, counted from 1, that hold none of the `assignment`'s literals. Each is a door that
/// the seekers leave open.
pub(crate) fn open_doors(cnf: &Cnf, assignment: &[Literal]) -> Vec<usize> {
    let true_literals: BTreeSet<_> = assignment.iter().collect();
    let is_open = |clause: &[Literal]| !clause.iter().any(|literal| true_literals.contains(literal));
    cnf.clauses.iter().zip(1..).filter(|(clause, _)| is_open(clause)).map(|(_, j)| j).collect()
}

/// The name of a literal's vertex in the layer of clause `j`.
pub(crate) fn literal_vertex(literal: Literal, j: usize) -> String {
    format!("{literal:+}_{j}")
}

struct Gadgets {
    board: BoardBuilder,
    clauses: usize,
}

impl Gadgets {
    /// A literal's vertex. After the last clause, both sides of a lane meet.
    fn side(&self, literal: Literal, j: usize) -> String {
        if j > self.clauses { format!("q{}", literal.abs()) } else { literal_vertex(literal, j) }
    }

    fn path(&mut self, names: &[&str]) -> Result<()> {
        names.windows(2).try_for_each(|arc| self.board.join(arc[0], arc[1]))
    }

    fn clause(&mut self, clause: &[Literal], j: usize) -> Result<()> {
        let (fork, door) = (format!("u{j}"), format!("w{j}"));
        self.path(&[&format!("v{}", j - 1), &fork, &format!("v{j}")])?;
        self.path(&[&fork, &door])?;
        let hideout = [1, 2, 3, 4].map(|room| format!("h{j}_{room}"));
        for room in &hideout {
            self.path(&[&door, room])?;
            hideout.iter().filter(|&other| other != room).try_for_each(|other| self.path(&[room, other]))?;
        }
        let (entries, exits): (BTreeSet<_>, BTreeSet<_>) =
            clause.iter().map(|&literal| (self.side(literal, j), self.side(literal, j + 1))).unzip();
        entries.iter().try_for_each(|entry| self.path(&[entry, &door]))?;
        exits.iter().try_for_each(|exit| self.path(&[&door, exit]))
    }

    fn lane(&mut self, i: Literal) -> Result<()> {
        let m = self.clauses;
        for (literal, [through, aside, rail, rail_end, end]) in
            [(i, ['e', 'f', 'b', 'r', 't']), (-i, ['d', 'c', 'a', 'p', 's'])]
        {
            let (rail_end, end) = (format!("{rail_end}{i}"), format!("{end}{i}"));
            let rail = |j| if j > m { rail_end.clone() } else { format!("{rail}{i}_{j}") };
            if m > 0 {
                self.path(&[&format!("x{i}"), &self.side(literal, 1)])?;
                self.path(&[&rail_end, &end])?;
            }
            for j in 1..=m {
                let (here, aside) = (self.side(literal, j), format!("{aside}{i}_{j}"));
                self.path(&[
                    &format!("v{}", j - 1),
                    &here,
                    &format!("{through}{i}_{j}"),
                    &self.side(literal, j + 1),
                ])?;
                self.path(&[&here, &aside, &rail(j + 1)])?;
                if j > 1 {
                    self.path(&[&rail(j), &aside])?;
                }
            }
            self.path(&[&format!("q{i}"), &end, &end])?;
        }
        if m == 0 {
            self.path(&[&format!("x{i}"), &format!("q{i}")])?;
        }
        self.path(&[&format!("v{m}"), &format!("q{i}")])
    }
}
