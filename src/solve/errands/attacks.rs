//! The beam's chase, one position at a time.

use std::io;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::game::{FOREVER, Game, Round, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Halt, Limits, Meter, Stop, Work};
use crate::solve::engines::Workspace;
use crate::solve::engines::beam::stages::{self, Replies};
use crate::solve::engines::beam::{Attack, Effort, rounds_left};
use crate::solve::records::{
    self, Packed, PackedTeam, Record, on_board, pack, pack_team, unpack, unpack_team,
};
use crate::subset::Set;

/// An [`Attack`] on a board of any width.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Target {
    position: Packed,
    left: Round,
    effort: Effort,
    culprits: Vec<Option<Vec<Vertex>>>,
}

impl Target {
    /// The start of the game, when so many attempts have `failed`, unless that was the last.
    pub fn start(game: &Game, failed: u32) -> Option<Self> {
        let (start, effort) = (game.before_the_start(), Effort::of_a_chase(game, failed));
        Some(Self {
            position: pack(0, &start.team, start.reserve, start.belief),
            left: rounds_left(0, game.last_round().unwrap_or(FOREVER), effort.level).ok()?,
            effort,
            culprits: Vec::new(),
        })
    }

    pub fn position(&self) -> &Packed {
        &self.position
    }

    /// The round by which the capture must come.
    pub fn horizon(&self) -> Round {
        self.position.0.saturating_add(self.left)
    }

    /// The same position for another try, if that is [worth it](Effort::is_worth_another_try). The start always is.
    pub fn again(&self, game: &Game, spent: u64, invested: u64) -> Option<Self> {
        if self.position.0 == 0 {
            return Self::start(game, self.effort.failed.saturating_add(1));
        }
        let again = || Self { effort: self.effort.again(), culprits: Vec::new(), ..self.clone() };
        self.effort.is_worth_another_try(spent, invested).then(again)
    }

    /// Goes on to the next line, since `reply` has foiled this one, and says whether the effort allows another.
    pub fn pass_over(&mut self, reply: &Self) -> bool {
        self.culprits.push(Some(reply.position.belief().into()));
        self.culprits.len() < self.effort.tries()
    }

    fn of<S: Set>(Attack { node, left, effort, culprits }: &Attack<S>) -> Self {
        Self {
            position: pack(node.round, &node.team, node.reserve, node.set.iter().collect()),
            left: *left,
            effort: *effort,
            culprits: culprits.iter().map(|set| set.as_ref().map(|set| set.iter().collect())).collect(),
        }
    }

    fn unpack<S: Set>(&self, workspace: &Workspace<S>) -> Result<Attack<S>, Error> {
        let (moves, game) = (&workspace.moves, workspace.game());
        let fits = self.effort.suits(game)
            && self.horizon() <= game.last_round().unwrap_or(FOREVER / 2)
            && self.culprits.iter().flatten().all(|culprit| on_board(game, culprit));
        let node = unpack(moves, &self.position, self.left).filter(|node| fits && node.team.is_sorted());
        let set = |culprit: &Vec<Vertex>| S::of(moves.vertices, culprit.iter().copied());
        let culprits = self.culprits.iter().map(|culprit| culprit.as_ref().map(set)).collect();
        let node = node.ok_or_else(|| Error::new("a position to attack is not one of this game"))?;
        Ok(Attack { node, left: self.left, effort: self.effort, culprits })
    }
}

/// A position at which a chase was put down.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub target: Target,
    /// The moves that it had fixed there.
    pub line: Vec<PackedTeam>,
    /// The latest round of the captures that need no search.
    pub caught_by: Round,
    /// The hider's other replies, hardest first, each with the round of its capture if one was found.
    pub replies: Vec<(Target, Option<Round>)>,
    /// What those captures have cost.
    pub invested: u64,
}

/// What has come of an attack.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Attacked {
    /// With the round of the capture.
    Won(Round),
    /// No capture was found, which proves nothing.
    Foiled,
    /// Each stage is one of the replies of the one before. There are none if no line was found yet.
    PutDown(Vec<Stage>),
}

/// What other solvers have found.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Loan {
    /// Each with the round of its capture. They are taken on trust, and stored with no move.
    pub wins: Vec<(Packed, Round)>,
    /// Lines, each with what the captures under it have cost.
    pub lines: Vec<(Target, Vec<PackedTeam>, u64)>,
    pub foiled: Vec<Target>,
}

/// Costs are in widths of beams.
pub(crate) trait Attacks {
    fn borrow(&self, loan: &Loan, budget: &Budget) -> Result<(), Halt>;
    /// Attacks until it is settled, or no `work` or memory is left. It adds to `cost` as it goes.
    fn attack(&self, target: &Target, cost: &mut u64, work: Work, budget: &Budget) -> Result<Attacked, Halt>;
    /// Stores a line to which every reply is won.
    fn join(&self, target: &Target, line: &[PackedTeam], budget: &Budget) -> Result<(), Halt>;
    /// The round of the capture from a position that is won.
    fn capture_by(&self, target: &Target) -> Result<Round, Error>;
    /// Hands out every win but those that are borrowed.
    fn all_wins(&self, visit: &mut dyn FnMut(Record) -> io::Result<()>) -> io::Result<()>;
    /// The same, for just those that play can reach from `targets`.
    fn proofs(&self, targets: &[&Target], visit: &mut dyn FnMut(Record) -> io::Result<()>) -> io::Result<()>;
}

/// How long the stages of a chase may take to write out.
const WRITING_OUT: std::time::Duration = std::time::Duration::from_secs(1);

fn altered() -> Error {
    Error::new("the results lack a proof that they claim, so one was altered")
}

fn unpack_line(game: &Game, line: &[PackedTeam]) -> Result<Vec<Team>, Error> {
    let line: Option<Vec<Team>> =
        line.iter().map(|team| unpack_team(game, team, game.seeker_count())).collect();
    line.filter(|line| !line.is_empty()).ok_or_else(|| Error::new("a line is not one of this game"))
}

impl<S: Set> Attacks for Workspace<S> {
    fn borrow(&self, loan: &Loan, budget: &Budget) -> Result<(), Halt> {
        for (position, round) in &loan.wins {
            let needs = round.checked_sub(position.0).filter(|_| *round < FOREVER / 2);
            let win = needs.and_then(|needs| Some((unpack(&self.moves, position, needs)?, needs)));
            let (node, needs) =
                win.ok_or_else(|| Error::new("a capture that is lent is not one of this game"))?;
            self.store.add_won(&node, needs, &[]);
        }
        for (target, line, invested) in &loan.lines {
            stages::invest(self, &target.unpack(self)?, &unpack_line(self.game(), line)?, *invested, budget)?;
        }
        loan.foiled
            .iter()
            .try_for_each(|target| target.unpack(self).map(|attack| stages::give_up(self, &attack)))?;
        Ok(())
    }

    fn all_wins(&self, visit: &mut dyn FnMut(Record) -> io::Result<()>) -> io::Result<()> {
        records::export(self, &mut |record| match &record {
            Record::Won(.., next) if next.len() == self.game().seeker_count() => visit(record),
            _ => Ok(()),
        })
    }

    fn attack(&self, target: &Target, cost: &mut u64, work: Work, budget: &Budget) -> Result<Attacked, Halt> {
        let attack = target.unpack(self)?;
        let tried = stages::try_once(self, &attack, work, budget);
        *cost = cost.saturating_add(tried.cost);
        match tried.ending {
            Ok(needs) => Ok(needs.map_or(Attacked::Foiled, |needs| Attacked::Won(attack.node.round + needs))),
            Err(Stop::Memory) if tried.under_way.is_empty() => Err(Stop::Memory.into()),
            Err(Stop::Work | Stop::Memory) => {
                let (grace, mut written) = (budget.grace(WRITING_OUT), Vec::new());
                for (attack, line) in &tried.under_way {
                    let Some(replies) = Replies::to(self, attack, line, &grace)? else { break };
                    written.push(Stage {
                        target: Target::of(attack),
                        line: line.iter().map(|team| pack_team(team)).collect(),
                        caught_by: replies.caught_by(),
                        replies: replies
                            .attacks
                            .iter()
                            .map(|reply| (Target::of(reply), stages::won_by(self, reply)))
                            .collect(),
                        invested: replies.invested(self),
                    });
                }
                Ok(Attacked::PutDown(written))
            }
            Err(stop) => Err(stop.into()),
        }
    }

    fn join(&self, target: &Target, line: &[PackedTeam], budget: &Budget) -> Result<(), Halt> {
        let (attack, line) = (target.unpack(self)?, unpack_line(self.game(), line)?);
        let joined = Replies::to(self, &attack, &line, budget)?.and_then(|replies| replies.join(self, &line));
        Ok(joined.ok_or_else(altered)?)
    }

    fn capture_by(&self, target: &Target) -> Result<Round, Error> {
        stages::won_by(self, &target.unpack(self)?).ok_or_else(altered)
    }

    fn proofs(&self, targets: &[&Target], visit: &mut dyn FnMut(Record) -> io::Result<()>) -> io::Result<()> {
        // What is proved is written whatever limit has ended the search.
        let (budget, mut seen) = (Limits::new().threads(1).memory(u64::MAX).start(), ahash::AHashSet::new());
        let mut waiting =
            Vec::from_iter(targets.iter().flat_map(|target| target.unpack(self)).map(|attack| attack.node));
        let meter = &mut Meter::new(&budget);
        while let Some(mut node) = waiting.pop() {
            let Some(won) = self.store.best_win(&node) else { continue };
            (node.round, node.reserve, node.set) = (won.round, won.reserve, won.set);
            if won.next.len() < self.game().seeker_count() || !seen.insert(node.clone()) {
                continue;
            }
            let position = pack(node.round, &node.team, node.reserve, node.set.iter().collect());
            visit(Record::Won(position, won.needs, pack_team(&won.next)))?;
            if won.needs > 0 {
                let after = node.after_seekers(&won.next);
                for turn in &self.moves.turns(&after, meter).map_err(io::Error::other)? {
                    waiting.extend(
                        turn.choices().map(|choice| self.moves.after_hider(&after.team, turn, choice)),
                    );
                }
            }
        }
        Ok(())
    }
}
