//! Certificates, and the checker that judges them by the rules alone.
//!
//! This folder is all the code that a verdict of the checker rests on, besides the rules in `game`
//! and the reader of the instance. It uses nothing of the search, and `tests/layers.rs` keeps it so.
//! The SAT engine does use `refutation`, so a refutation is checked against the very encoding that
//! it was found with. `docs/certificates.md` says why each check is sound.

pub(crate) mod certificate;
#[cfg(feature = "chance")]
pub(crate) mod chance;
mod escape;
pub(crate) mod file;
mod images;
mod lists;
pub(crate) mod moves;
pub(crate) mod numbering;
pub(crate) mod odds;
pub(crate) mod pace;
pub(crate) mod refutation;
pub(crate) mod regions;
pub(crate) mod scopes;
pub(crate) mod strategy;
mod strays;
mod symmetry;
mod tables;
mod traps;
pub(crate) mod walks;

pub use certificate::Certificate;

pub(crate) use lists::Lists;

use crate::game::{FOREVER, Game, Round, Side, Verdict};
use crate::graphs::Vertex;
use crate::limits::{Budget, Limits, Stop};

/// What a valid certificate proves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Established {
    /// What the other fields come to. It is never [`Verdict::Unknown`].
    pub verdict: Verdict,
    /// Who wins the game.
    pub winner: Side,
    /// A round by which the seekers capture for certain.
    pub capture_by: Option<u32>,
    /// A round by which no capture can be forced. It is `None` also when the hider wins a game
    /// with no last round.
    pub safe_through: Option<u32>,
}

impl Established {
    /// The least capture round, if both bounds meet.
    pub fn capture_round(&self) -> Option<u32> {
        self.capture_by.filter(|&round| round.checked_sub(1) == self.safe_through)
    }
}

/// Why a certificate was not accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// The proof is wrong. The text lists the place and the broken rule.
    #[error("{0}")]
    Wrong(String),
    /// A limit ended the check, which says nothing about the proof.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

pub(crate) type Checked<T> = Result<T, Rejection>;

impl Rejection {
    fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Wrong(cause) => Self::Wrong(format!("{place}: {cause}")),
            stopped => stopped,
        }
    }
}

/// Returns a [`Rejection::Wrong`] with a formatted cause.
macro_rules! reject {
    ($($cause:tt)*) => {
        return Err($crate::proof::Rejection::Wrong(format!($($cause)*)))
    };
}
use reject;

/// Verifies a certificate of either side against a game.
///
/// ```
/// let game = sy::Game::load("instances/fork.json")?;
/// let (options, limits) = (sy::Options::new().certificate(true), sy::Limits::new());
/// let certificate = sy::solve(&game, &options, &limits)?.certificate.unwrap();
/// assert_eq!(sy::check(&game, &certificate, &limits)?.capture_round(), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// A [`Rejection`] if the proof is wrong, or if a limit ends the check.
pub fn check(game: &Game, certificate: &Certificate, limits: &Limits) -> Result<Established, Rejection> {
    check_within(game, certificate, &limits.start())
}

/// Verifies a guess: that the seekers, if they stand on `moves[0]` at the start and on `moves[r]` after
/// round r, catch the hider whatever he does. It returns the round of the capture, and takes time
/// linear in the board for each round, which puts the hide-only game in NP.
///
/// ```
/// let schedule = sy::Schedule::showing(2, &[])?;
/// let game = sy::Game::builder(sy::families::path(3)?, schedule).rules(sy::Rules::cops()).build()?;
/// let limits = sy::Limits::new();
/// assert_eq!(sy::check_moves(&game, &[vec![0], vec![1], vec![2]], &limits), Ok(2));
/// assert!(sy::check_moves(&game, &[vec![0], vec![2]], &limits).unwrap_err().to_string().contains("illegal"));
/// # Ok::<(), sy::Error>(())
/// ```
///
/// # Errors
///
/// A [`Rejection`] if a step is illegal or the hider may escape, or if the game has tickets, double
/// moves or seekers who may not share.
pub fn check_moves(game: &Game, moves: &[Vec<Vertex>], limits: &Limits) -> Result<Round, Rejection> {
    moves::check(game, moves, &limits.start())
}

pub(crate) fn check_within(game: &Game, certificate: &Certificate, budget: &Budget) -> Checked<Established> {
    check_winner(game, &certificate.0, budget)
}

fn check_winner(game: &Game, document: &certificate::Document, budget: &Budget) -> Checked<Established> {
    let Some(winner) = document.winner else { reject!("the certificate names no winner") };
    scopes::CERTIFICATE.require(game, "a certificate").map_err(Rejection::Wrong)?;
    let lists = Lists::new(game, document);
    let mut handed = Vec::new();
    let capture_by = match (winner, &document.moves, &document.strategy) {
        (Side::Seekers, Some(list), None) => Some(moves::check(game, &moves::vertices(game, list)?, budget)?),
        (Side::Seekers, None, Some(graph)) => {
            Some(strategy::check(game, &lists, graph, &mut handed, budget)?)
        }
        (Side::Seekers, ..) => reject!("a win for the seekers needs either `moves` or `strategy`"),
        (Side::Hider, None, None) => None,
        (Side::Hider, ..) => {
            reject!("the certificate claims a win for the hider, but holds the seekers' moves")
        }
    };
    match (document.capture_by, capture_by) {
        (Some(claimed), Some(proved)) if claimed < proved => {
            reject!(
                "round {proved}: the hider may be free until now, but a capture by round {claimed} is claimed"
            )
        }
        (Some(_), None) => reject!("the certificate claims both a capture and a win for the hider"),
        _ => {}
    }
    let last = game.last_round().unwrap_or(FOREVER);
    let through = document.escape.as_ref().map(|escape| escape.through.unwrap_or(FOREVER).min(last));
    match (winner, through) {
        (Side::Hider, None) => reject!("a win for the hider needs an `escape`"),
        (Side::Hider, Some(through)) if through < last => {
            reject!("the escape lasts through round {through}, and the game goes on after it")
        }
        _ => {}
    }
    let mut tables = None;
    match document.escape.as_ref().zip(through) {
        Some((escape, through)) if escape.relaxed => {
            scopes::RELAXED.require(game, "`relaxed`").map_err(Rejection::Wrong)?;
            escape::check(&game.relaxed(), &lists, escape, through, budget)?;
        }
        Some((escape, through)) => tables = escape::check(game, &lists, escape, through, budget)?,
        None => {}
    }
    if let Some(handover) = document.strategy.as_ref().and_then(|strategy| strategy.table.as_ref()) {
        tables::check_handover(game, &lists, (handover, &handed), tables, budget)?;
    }
    let safe_through = if capture_by.is_some() { through } else { game.schedule().last() };
    let seekers_win =
        |by: Round| Verdict::SeekersWin { capture_by: by, least: by.checked_sub(1) == safe_through };
    let verdict = capture_by.map_or(Verdict::HiderWins, seekers_win);
    Ok(Established { verdict, winner, capture_by, safe_through })
}
