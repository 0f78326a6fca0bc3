//! The seekers' strategy in a certificate, played one turn at a time.

use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, ErrorKind, Result, bail};
use crate::game::{Game, Observation, Position, Round, Seeker, Start, Step, Team};
use crate::graphs::Vertex;
use crate::limits::{Halt, Limits, unless_failed};
use crate::proof::certificate::{Reply, StrategyNode};
use crate::proof::strategy::{by_observation, step_to, steps};
use crate::proof::{Certificate, Lists, Rejection, moves};
use crate::solve::{Goal, Options, Solver};

/// A winning strategy of the seekers, to step through: tell it what they see, and it makes their move.
/// Clone it to try another turn of the hider. It follows the certificate and refuses an illegal move,
/// but only [`check`](crate::check) shows that it wins. Where the certificate leaves the rest of the game to
/// a table, the first answer computes that table, which takes about as long as the solve did.
///
/// ```
/// let game = sy::families::fork(3, 5)?;
/// let outcome = sy::solve(&game, &sy::Options::new().certificate(true), &sy::Limits::new())?;
/// let certificate = outcome.certificate.unwrap();
/// let mut strategy = sy::play::Strategy::new(&game, &certificate)?;
/// while let Some((seen, _)) = game.observations(strategy.position()).pop() {
///     let steps = strategy.answer(&seen)?;
///     println!("{}: go to {}", seen.describe(game.board()), game.board().name(steps[0].to));
/// }
/// assert!(strategy.position().belief().is_empty() && strategy.position().round() <= 5);
/// # Ok::<(), sy::Error>(())
/// ```
#[derive(Clone)]
pub struct Strategy<'a> {
    game: &'a Game,
    position: Position,
    script: Script<'a>,
}

#[derive(Clone)]
enum Script<'a> {
    /// Where they stand after each round, in the order of their slots.
    Moves(Arc<[Vec<Vertex>]>),
    Graph {
        lists: Arc<Lists<'a>>,
        nodes: &'a [StrategyNode],
        replies: &'a [Reply],
        table: Option<Table>,
    },
}

/// The moves that a certificate leaves to a table, which captures by round `through`.
#[derive(Clone)]
struct Table {
    through: Round,
    /// The clones of a strategy share its tables.
    solver: Arc<Mutex<Option<Solver>>>,
}

impl Table {
    fn steps(&self, game: &Game, position: &Position) -> Result<Option<Vec<Step>>> {
        let (mut solver, budget) =
            (self.solver.lock().unwrap_or_else(PoisonError::into_inner), Limits::new().start());
        let mut next_team = || {
            let ready = solver.take().map_or_else(|| Solver::new(game, &Options::new(), &budget), Ok)?;
            let solver = solver.insert(ready);
            solver.aim(position);
            solver.run(&Goal::Rounds(self.through..self.through.saturating_add(1)), &budget)?;
            let wins = solver.proved().latest <= self.through;
            wins.then(|| solver.certifier().seekers_move(position, 0, &budget)).transpose()
        };
        let next: std::result::Result<_, Halt> = next_team();
        let next =
            unless_failed(next)?.map_err(|stop| Error::new(format!("the table was not computed: {stop}")))?;
        Ok(next.and_then(|next| game.steps_between(&position.team, &next)))
    }
}

fn wrong(rejection: Rejection) -> Error {
    Error::new(format!("the certificate does not fit the game: {rejection}"))
}

/// For each seeker of `listed`, the slot of an equal one in `team`, if the two are the same team.
fn slots(listed: &[Seeker], team: &[Seeker]) -> Option<Vec<usize>> {
    let mut waiting: Vec<usize> = (0..team.len()).collect();
    let slot =
        |seeker: &Seeker| Some(waiting.remove(waiting.iter().position(|&slot| team[slot] == *seeker)?));
    listed.iter().map(slot).collect()
}

impl<'a> Strategy<'a> {
    /// The strategy before round 1, with the seekers in their places.
    ///
    /// # Errors
    /// If the certificate is one for the hider, or its start is not one of this game.
    pub fn new(game: &'a Game, certificate: &'a Certificate) -> Result<Self> {
        let in_order = |team: Team| if let Start::Fixed(fixed) = game.start() { fixed.clone() } else { team };
        let (team, script) = match (&certificate.0.moves, &certificate.0.strategy) {
            (Some(list), _) => {
                let list = moves::vertices(game, list).map_err(wrong)?;
                let listed = moves::legal_teams(game, &list).map_err(wrong)?.swap_remove(0);
                let team = in_order(listed.clone());
                let columns =
                    slots(&team, &listed).ok_or_else(|| Error::fault("a legal start is another team"))?;
                let row = |row: Vec<Vertex>| columns.iter().map(|&column| row[column]).collect();
                (team, Script::Moves(list.into_iter().map(row).collect()))
            }
            (_, Some(graph)) => {
                let lists = Arc::new(Lists::new(game, &certificate.0));
                let start = game.team_starting_on(&lists.vertices(&graph.start).map_err(wrong)?);
                let team = in_order(start.map_err(Rejection::Wrong).map_err(wrong)?);
                let table = graph
                    .table
                    .as_ref()
                    .map(|table| Table { through: table.through, solver: Arc::default() });
                (team, Script::Graph { lists, nodes: &graph.nodes, replies: &graph.replies, table })
            }
            _ => bail!(Unsupported: "the certificate holds no strategy of the seekers"),
        };
        Ok(Self { game, position: game.opening(team), script })
    }

    /// The position after the seekers' latest move, with the team in the instance's order.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Answers what the seekers have `seen` of the hider's turn, and returns their steps in an order
    /// that works.
    ///
    /// # Errors
    /// An [`IllegalMove`](ErrorKind::IllegalMove) if that is not one of the position's
    /// [observations](Game::observations), and another error if the certificate has no legal answer.
    /// Nothing changes then.
    pub fn answer(&mut self, seen: &Observation) -> Result<Vec<Step>> {
        let game = self.game;
        let Some((_, after)) = game.observations(&self.position).into_iter().find(|(other, _)| other == seen)
        else {
            bail!(IllegalMove: "no turn of the hider looks like that now");
        };
        let unanswered = || wrong(Rejection::Wrong(format!("it has no answer in round {}", after.round)));
        let mut script = self.script.clone();
        let steps: Vec<Step> = match &mut script {
            Script::Moves(list) => {
                let row = list.get(after.round as usize).ok_or_else(unanswered)?;
                row.iter().enumerate().map(|(slot, &to)| step_to(game, &after.team, slot, to)).collect()
            }
            Script::Graph { replies: [], table: Some(table), .. } => {
                table.steps(game, &after)?.ok_or_else(unanswered)?
            }
            Script::Graph { lists, nodes, replies, .. } => {
                let leads = by_observation(game, lists, replies).map_err(wrong)?;
                let node =
                    leads.iter().find(|(other, _)| other == seen).and_then(|&(_, node)| nodes.get(node));
                let node = node.ok_or_else(unanswered)?;
                let (listed, steps, _) = steps(game, lists, node).map_err(wrong)?;
                let slots = slots(&listed, &after.team).ok_or_else(unanswered)?;
                *replies = &node.replies;
                steps.into_iter().map(|step| Step { seeker: slots[step.seeker], ..step }).collect()
            }
        };
        let position =
            game.play_seekers(&after, &steps).map_err(|error| error.of_kind(ErrorKind::Invalid))?;
        (self.position, self.script) = (position, script);
        Ok(steps)
    }
}
