//! One game's workspace and scheduler, aimed at one position at a time.
//!
//! A [`Bracket`] closes in on the position's capture round. Only a proof moves either end, so running
//! out of time never decides anything.

use std::ops::Range;

use super::bounds::Eviction;
use super::certify::{Certifier, Lookup};
use super::engines::{Evidence, Report, Task, Workspace};
#[cfg(feature = "cli")]
use super::errands::{Attacks, Judgement, Passes};
use super::records::{self, Record};
use super::scheduler::Scheduler;
use super::{Engine, Options, Technique};
use crate::game::{Bracket, FOREVER, Game, Position, Round, Side, sorted};
use crate::limits::{Budget, Halt, Stop};
use crate::subset::{Bits, Set, Wide};

/// What is asked about a position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Goal {
    Winner,
    /// For each of these rounds, whether the seekers can be sure of a capture by then.
    Rounds(Range<Round>),
}

impl Goal {
    /// The winner, and the least capture round if there is one.
    pub const LEAST: Self = Self::Rounds(0..FOREVER);

    pub fn new(least: bool) -> Self {
        if least { Self::LEAST } else { Self::Winner }
    }
}

pub(crate) struct Solver {
    game: Game,
    options: Options,
    machine: Box<dyn AnyWidth>,
    /// The seekers are to move. In round 0 they have yet to start.
    root: Position,
    proved: Bracket,
    /// For the earlier end of `proved`.
    evidence: Evidence,
    answered_by: Engine,
    eviction: Eviction,
}

impl Solver {
    /// A solver aimed at the start of the game, with the narrowest sets that hold the board.
    pub fn new(game: &Game, options: &Options, budget: &Budget) -> Result<Self, Stop> {
        let machine = match game.board().len() {
            ..=64 => Machine::<Bits<1>>::boxed(game, options, budget)?,
            65..=128 => Machine::<Bits<2>>::boxed(game, options, budget)?,
            129..=256 => Machine::<Bits<4>>::boxed(game, options, budget)?,
            257..=512 => Machine::<Bits<8>>::boxed(game, options, budget)?,
            513..=1024 => Machine::<Bits<16>>::boxed(game, options, budget)?,
            _ => Machine::<Wide>::boxed(game, options, budget)?,
        };
        Ok(Self::with(machine, game, options))
    }

    pub(super) fn with(machine: Box<dyn AnyWidth>, game: &Game, options: &Options) -> Self {
        Self {
            game: game.clone(),
            options: options.clone(),
            machine,
            root: game.before_the_start(),
            proved: Bracket::OPEN,
            evidence: Evidence::default(),
            answered_by: options.engine,
            eviction: Eviction::Never,
        }
    }

    /// A solver that is asked only what is proved. Its [`Certifier`] may know no move for the seekers.
    pub fn for_the_verdict(self) -> Self {
        Self { eviction: Eviction::Always, ..self }
    }

    /// The same, but it knows their moves if that takes little memory.
    pub(super) fn for_a_brief_line(self) -> Self {
        Self { eviction: Eviction::WhenLarge, ..self }
    }

    /// A solver that stays at the start. If memory runs short, its [`Certifier`] may know the seekers'
    /// moves only up to the first show.
    pub(super) fn for_one_solve(self) -> Self {
        let hands_over = !self.options.without.contains(&Technique::Handover);
        Self { eviction: if hands_over { Eviction::WhenMemoryIsShort } else { Eviction::Never }, ..self }
    }

    /// Turns to another position with the seekers to move. The workspace keeps all that is proved.
    pub fn aim(&mut self, position: &Position) {
        debug_assert!(position.to_move == Side::Seekers && !position.belief.is_empty());
        self.root = Position { team: sorted(&position.team), ..position.clone() };
        self.machine.restart(&self.options);
        (self.proved, self.evidence) = (Bracket::not_before(position.round), Evidence::default());
        self.answered_by = self.options.engine;
    }

    /// What is proved about the position at which the solver is aimed.
    pub fn proved(&self) -> Bracket {
        self.proved
    }

    /// The engine that settled who wins, or else the one that was asked for.
    pub fn answered_by(&self) -> Engine {
        self.answered_by
    }

    /// The rounds that `goal` leaves in question.
    fn open(&self, goal: &Goal) -> Range<Round> {
        match goal {
            Goal::Winner if self.proved.winner().is_some() => 0..0,
            Goal::Winner => self.proved.earliest..FOREVER,
            Goal::Rounds(rounds) => self.proved.open(rounds),
        }
    }

    pub fn has_reached(&self, goal: &Goal) -> bool {
        self.open(goal).is_empty()
    }

    pub fn run(&mut self, goal: &Goal, budget: &Budget) -> Result<(), Halt> {
        while !self.has_reached(goal) {
            self.step(goal, budget)?;
        }
        Ok(())
    }

    /// Gives one engine one slice of work towards a goal that is not reached.
    pub fn step(&mut self, goal: &Goal, budget: &Budget) -> Result<(), Halt> {
        let (open, game) = (self.open(goal), &self.game);
        let hurried = open.end != FOREVER && game.reaches(open.end);
        let task = Task {
            root: &self.root,
            earliest: open.start,
            latest: if hurried { open.end - 1 } else { game.last_round().unwrap_or(FOREVER) },
            hurried,
            least: *goal != Goal::Winner,
            eviction: self.eviction,
            threads: budget.threads(),
            options: &self.options,
        };
        let (engine, Report::Proved(found, evidence)) = self.machine.step(&task, budget)? else {
            return Ok(());
        };
        let proved = self.proved.and(found.within(game));
        if proved.earliest > proved.latest {
            let round = proved.latest;
            return Err(Halt::fault(format_args!("a capture by round {round} is both proved and ruled out")));
        }
        // The table's word is the shortest proof, and outlasts the layers that a search has leant on.
        let is_shorter =
            matches!(evidence, Evidence::AllShow) && found.within(game).earliest == proved.earliest;
        if proved.earliest > self.proved.earliest || is_shorter {
            self.evidence = evidence;
        }
        if proved.winner() != self.proved.winner() {
            self.answered_by = engine;
        }
        self.proved = proved;
        Ok(())
    }

    pub fn certifier(&self) -> Certifier<'_> {
        Certifier::new(&self.game, &self.root, self.proved, &self.evidence, self.machine.lookup())
    }

    /// Hands out all that the workspace holds. The flag marks a record of the relaxed game.
    pub fn export(&self, visit: &mut dyn FnMut(bool, Record) -> std::io::Result<()>) -> std::io::Result<()> {
        self.machine.export(visit)
    }

    /// Takes back a record of [`Solver::export`] for the same game, and says whether it fits. It is
    /// believed, so only a certificate that checks can vouch for what follows from it.
    pub fn import(&mut self, relaxed: bool, record: Record, budget: &Budget) -> Result<bool, Stop> {
        self.machine.import(relaxed, record, budget)
    }
}

/// For the jobs of a split game, which use no engine and stay at the start.
#[cfg(feature = "cli")]
impl Solver {
    pub fn attacks(&self) -> &dyn Attacks {
        self.machine.attacks()
    }

    pub fn passes(&mut self) -> &mut dyn Passes {
        self.machine.passes()
    }

    /// Takes what an errand has proved about the start, for the [`Certifier`].
    pub fn accept(&mut self, Judgement { proved, evidence }: Judgement) {
        (self.proved, self.evidence) = (proved.within(&self.game), evidence);
    }
}

/// The part of a solver that is compiled for each width of set.
pub(super) struct Machine<S: Set> {
    pub workspace: Workspace<S>,
    pub scheduler: Scheduler<S>,
}

impl<S: Set> Machine<S> {
    fn boxed(game: &Game, options: &Options, budget: &Budget) -> Result<Box<dyn AnyWidth>, Stop> {
        let workspace = Workspace::new(game, &options.without, budget)?;
        Ok(Box::new(Self { workspace, scheduler: Scheduler::new(game, options) }))
    }
}

/// A [`Machine`] of any width.
pub(super) trait AnyWidth: Send {
    fn step(&mut self, task: &Task, budget: &Budget) -> Result<(Engine, Report), Halt>;
    /// Puts fresh engines in place, for a new root.
    fn restart(&mut self, options: &Options);
    fn lookup(&self) -> &dyn Lookup;
    #[cfg(feature = "cli")]
    fn attacks(&self) -> &dyn Attacks;
    #[cfg(feature = "cli")]
    fn passes(&mut self) -> &mut dyn Passes;
    fn export(&self, visit: &mut dyn FnMut(bool, Record) -> std::io::Result<()>) -> std::io::Result<()>;
    fn import(&mut self, relaxed: bool, record: Record, budget: &Budget) -> Result<bool, Stop>;
}

impl<S: Set> AnyWidth for Machine<S> {
    fn step(&mut self, task: &Task, budget: &Budget) -> Result<(Engine, Report), Halt> {
        self.scheduler.step(task, &mut self.workspace, budget)
    }

    fn restart(&mut self, options: &Options) {
        self.scheduler = Scheduler::new(self.workspace.game(), options);
        self.workspace.experience.restart();
    }

    fn lookup(&self) -> &dyn Lookup {
        &self.workspace
    }

    #[cfg(feature = "cli")]
    fn attacks(&self) -> &dyn Attacks {
        &self.workspace
    }

    #[cfg(feature = "cli")]
    fn passes(&mut self) -> &mut dyn Passes {
        &mut self.workspace
    }

    fn export(&self, visit: &mut dyn FnMut(bool, Record) -> std::io::Result<()>) -> std::io::Result<()> {
        records::export(&self.workspace, &mut |record| visit(false, record))?;
        self.workspace
            .relaxed
            .iter()
            .try_for_each(|relaxed| records::export(relaxed, &mut |record| visit(true, record)))
    }

    fn import(&mut self, relaxed: bool, record: Record, budget: &Budget) -> Result<bool, Stop> {
        let workspace = if relaxed { self.workspace.begin_relaxed(budget)? } else { &mut self.workspace };
        records::import(workspace, record, budget)
    }
}
