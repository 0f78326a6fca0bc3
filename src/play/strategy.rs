//! The seekers' strategy in a certificate, played one turn at a time.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result, bail};
use crate::game::{Game, Observation, Position, Seeker, Start, Step, Team};
use crate::graphs::Vertex;
use crate::proof::certificate::{Reply, StrategyNode};
use crate::proof::strategy::{by_observation, step_to, steps};
use crate::proof::{Certificate, Lists, Rejection, moves};

/// A winning strategy of the seekers, to step through: tell it what they see, and it makes their move.
/// Clone it to try another turn of the hider. It follows the certificate and refuses an illegal move,
/// but only [`check`](crate::check) shows that it wins.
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
    },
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
                (team, Script::Graph { lists, nodes: &graph.nodes, replies: &graph.replies })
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
            Script::Graph { lists, nodes, replies } => {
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
