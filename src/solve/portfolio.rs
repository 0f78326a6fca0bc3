//! Which engine runs next, and for how long.
//!
//! Each stage runs on all threads for a slice of time. The next stage is the one that would then
//! have had least for its share, so the total stays within a small factor of the best stage alone.
//! Most stages lose nothing when a slice ends, since what they prove is in the shared tables.

use std::time::Duration;

use super::engines::Engines;
use super::{Engine, Options, Technique, sat};
use crate::game::{Game, Round};
use crate::proof::certificate::Cut;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// A little exact search on one thread, so that small games always get the same proof.
    Opening,
    Beam,
    /// Exact search for the latest round that is still open.
    Latest,
    /// Exact search for the earliest round that is still open.
    Earliest,
    /// Exact search against the stronger but far fewer teams of [`Game::relaxed`].
    Relaxed,
    Table,
    /// A segment table for the last round, and one for the earliest that is still open.
    LatestSegments,
    EarliestSegments,
    Counting,
    Sat,
    Fixpoint,
}

impl Stage {
    pub fn engine(self) -> Engine {
        match self {
            Self::Opening | Self::Latest | Self::Earliest | Self::Relaxed | Self::Counting => Engine::Search,
            Self::Beam => Engine::Beam,
            Self::Table | Self::LatestSegments | Self::EarliestSegments => Engine::Table,
            Self::Sat => Engine::Sat,
            Self::Fixpoint => Engine::Fixpoint,
        }
    }

    /// Whether the stage goes on where it was stopped, though it has proved nothing yet.
    pub fn resumes(self) -> bool {
        matches!(self, Self::Fixpoint | Self::LatestSegments | Self::EarliestSegments)
    }

    fn technique(self) -> Option<Technique> {
        match self {
            Self::Beam => Some(Technique::Beam),
            Self::Relaxed => Some(Technique::Relaxation),
            Self::Table => Some(Technique::Table),
            Self::LatestSegments | Self::EarliestSegments => Some(Technique::Segments),
            Self::Counting => Some(Technique::Counting),
            Self::Sat => Some(Technique::Sat),
            Self::Opening | Self::Latest | Self::Earliest | Self::Fixpoint => None,
        }
    }
}

struct Account {
    stage: Stage,
    /// In seconds.
    spent: f64,
    slice: f64,
}

pub(super) struct Portfolio {
    accounts: Vec<Account>,
    /// Whether the SAT engine's own test says that it should lead; asked when first needed.
    sat_leads: Option<bool>,
}

/// What the shares depend on.
pub(super) struct Situation<'a> {
    pub game: &'a Game,
    pub engines: &'a dyn Engines,
    /// Whether a capture is proved, so that only its round is open.
    pub captured: bool,
    /// The first and the last round that are still open.
    pub earliest: Round,
    pub latest: Round,
    /// Whether the least capture round is wanted.
    pub least: bool,
}

const FIRST_SLICE: f64 = 0.001;
/// A stage that keeps its work gets no longer slice than this, so checkpoints come often enough.
const LONGEST_SLICE: f64 = 10.0;

impl Portfolio {
    /// The stages that `options` allow, for the start of the game or for a later position.
    pub fn new(
        game: &Game,
        options: &Options,
        engines: &dyn Engines,
        from_start: bool,
        threads: usize,
    ) -> Self {
        use Stage::*;
        let (endless, seekers) = (game.schedule().last().is_none(), game.seeker_count());
        // What the hider survives for ever he survives to the last round, and that proof is no longer
        // for having many rounds. It is worth looking for if the pattern comes round often.
        let period = game.schedule().pattern().len();
        let repeats = game.rules().double_moves == 0 && game.schedule().reaches(4 * period as u32);
        let stages: &[Stage] = match options.engine {
            Engine::Auto => &[
                Opening,
                Beam,
                Counting,
                Latest,
                Fixpoint,
                Table,
                LatestSegments,
                EarliestSegments,
                Relaxed,
                Earliest,
                Sat,
            ],
            Engine::Table if seekers > 0 => &[Table, LatestSegments],
            Engine::Beam => &[Beam],
            Engine::Sat => &[Sat],
            Engine::Fixpoint => &[Fixpoint, Counting, Latest, Earliest],
            _ => &[Opening, Counting, Table, Latest, Fixpoint, Relaxed, Earliest],
        };
        let applies = |stage: &&Stage| match stage {
            _ if stage.technique().is_some_and(|technique| options.without.contains(&technique)) => false,
            Opening => seekers <= if game.board().len() <= 512 { 16 } else { 2 },
            Counting => game.is_blind(),
            LatestSegments | EarliestSegments => {
                let whole = game.schedule().last().map(|through| Cut { through, stretch: 1 });
                !game.schedule().always_shows() && whole.is_some_and(|cut| cut.flaw(game).is_none())
            }
            Fixpoint => endless || repeats,
            Relaxed => !game.seekers_are_simple(),
            Sat => from_start && !endless && game.is_blind() && game.seekers_are_simple(),
            Beam | Latest | Earliest | Table => true,
        };
        let account = |&stage: &Stage| {
            let slice = match stage {
                Opening => 1.0,
                Table | LatestSegments | EarliestSegments => {
                    FIRST_SLICE + 3.0 * engines.table_cost().min(1e6) / threads as f64
                }
                Sat => 0.05,
                _ => FIRST_SLICE,
            };
            Account { stage, spent: 0.0, slice }
        };
        Self { accounts: stages.iter().filter(applies).map(account).collect(), sat_leads: None }
    }

    /// The stage to run now, and its slice; `None` for a slice that has no end.
    pub fn next(&mut self, situation: &Situation) -> Option<(Stage, Option<Duration>)> {
        if let Some(opening) = self.accounts.first().filter(|account| account.stage == Stage::Opening) {
            return Some((Stage::Opening, Some(Duration::from_secs_f64(opening.slice))));
        }
        if let Some(account) = self.accounts.iter_mut().find(|account| account.stage == Stage::Sat)
            && self.sat_leads.is_none()
            && *self.sat_leads.insert(situation.game.seeker_count() > 2 && sat::suits(situation.game))
        {
            account.slice = 30.0;
        }
        let due = |account: &Account| (account.spent + account.slice) / self.share(account.stage, situation);
        let account = self
            .accounts
            .iter()
            .filter(|account| due(account).is_finite())
            .min_by(|a, b| due(a).total_cmp(&due(b)))?;
        let alone = self.accounts.len() == 1 && account.stage == Stage::Sat;
        Some((account.stage, (!alone).then(|| Duration::from_secs_f64(account.slice))))
    }

    fn share(&self, stage: Stage, situation: &Situation) -> f64 {
        use Stage::*;
        let Situation { game, engines, captured, least, earliest, latest } = *situation;
        let endless = game.schedule().last().is_none();
        let (wide, branching) = (game.board().len() > 512, engines.branching());
        // To try every turn of a large team seldom ends.
        let exhaustive = if branching > 1000.0 { 0.05 } else { 0.3 };
        match stage {
            Relaxed | Fixpoint | LatestSegments if captured => 0.0,
            EarliestSegments if !captured => 0.0,
            Latest if endless && !captured => 0.0,
            Latest if engines.segments_are_exact(latest) => 20.0,
            Earliest if engines.segments_are_exact(earliest) => 20.0,
            Table if engines.table_is_exact() && least => 100.0,
            Table if engines.table_is_exact() => 4.0,
            Table | LatestSegments | EarliestSegments if game.is_blind() || wide => 0.2,
            Table | LatestSegments | EarliestSegments => 3.0,
            Sat if self.sat_leads == Some(true) => 1e5,
            Sat => 0.05,
            Latest if branching < 8.0 => 5.0,
            Beam if captured => 0.5,
            Beam | Counting | Opening => 1.0,
            Latest | Earliest if captured => 1.0,
            Fixpoint if endless => 1.0,
            Earliest => 0.05,
            Latest | Relaxed | Fixpoint => exhaustive,
        }
    }

    /// Books the time that a stage took.
    pub fn ran(&mut self, stage: Stage, time: Duration) {
        self.accounts
            .iter_mut()
            .filter(|account| account.stage == stage)
            .for_each(|account| account.spent += time.as_secs_f64());
    }

    /// Lengthens the slice of a stage that used it up. `kept` says whether it left work behind.
    pub fn ran_out(&mut self, stage: Stage, kept: bool) {
        for account in self.accounts.iter_mut().filter(|account| account.stage == stage) {
            account.slice = match kept {
                true => (account.slice * 1.5).min(LONGEST_SLICE.max(account.slice)),
                false => (account.slice * 3.0).min(1e7),
            };
        }
    }

    /// Drops a stage that has nothing more to give.
    pub fn retire(&mut self, stage: Stage) {
        self.accounts.retain(|account| account.stage != stage);
    }
}
