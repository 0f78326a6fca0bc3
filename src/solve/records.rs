//! A workspace as records, for checkpoints and for the parts of a split game.

use serde::{Deserialize, Serialize};

use super::bounds::Eviction;
use super::engines::Workspace;
use super::moves::{Moves, Node};
use crate::game::{Bracket, FOREVER, Game, Position, Reserve, Round, Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::certificate::{Cut, Escape, ReservePlan};
use crate::proof::scopes;
use crate::subset::Set;

/// One piece of a workspace. Vertices and purses are in the game's own numbering, so a record means
/// something only for the very game that made it. Files number the variants, so a new one must come
/// last.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Record {
    /// The position, the rounds that the capture needs, and the next team.
    Won(Packed, Round, PackedTeam),
    /// The position, and the rounds that the hider survives.
    Lost(Packed, Round),
    /// The all-show table has this many rounds.
    AllShow(Round),
    Region(Vec<Vertex>),
    /// So many attempts of the beam have failed.
    Effort(u32),
    Segments(Cut),
    /// The traps are worked out for this many rounds.
    Traps(Round),
    ReserveTable(ReservePlan),
}

/// The round, the team, the black tickets, the double moves and the belief.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Packed(pub(super) Round, PackedTeam, u32, u32, Vec<Vertex>);

impl Packed {
    pub(super) fn belief(&self) -> &[Vertex] {
        &self.4
    }
}

/// Each seeker's vertex and purse.
pub(crate) type PackedTeam = Vec<(Vertex, u64)>;

impl Record {
    /// The records of what is `proved` about a position with a sorted team, which must follow from what
    /// a workspace holds. A capture has one only with `next`, the move that leads to it, slot by slot.
    pub fn of(
        game: &Game,
        position: &Position,
        proved: Bracket,
        next: Option<&Team>,
    ) -> impl Iterator<Item = Self> + use<> {
        let packed = || pack(position.round, &position.team, position.reserve, position.belief.clone());
        let survives = match proved.safe_through(game.last_round()) {
            None if proved == Bracket::NEVER => Some(FOREVER),
            through => through.and_then(|through| through.checked_sub(position.round)),
        };
        let won = next
            .zip(proved.capture_by())
            .map(|(next, round)| Self::Won(packed(), round - position.round, pack_team(next)));
        survives.map(|survives| Self::Lost(packed(), survives)).into_iter().chain(won)
    }
}

pub(super) fn pack_team(team: &[Seeker]) -> PackedTeam {
    team.iter().map(|seeker| (seeker.at(), seeker.purse())).collect()
}

pub(super) fn pack(round: Round, team: &[Seeker], reserve: Reserve, belief: Vec<Vertex>) -> Packed {
    Packed(round, pack_team(team), reserve.black, reserve.doubles, belief)
}

pub(super) fn export<S: Set>(
    workspace: &Workspace<S>,
    visit: &mut dyn FnMut(Record) -> std::io::Result<()>,
) -> std::io::Result<()> {
    let Workspace { store, bounds, experience, .. } = workspace;
    visit(Record::Effort(experience.failed))?;
    bounds.all_show.iter().try_for_each(|table| visit(Record::AllShow(table.rounds())))?;
    bounds.traps.iter().try_for_each(|traps| visit(Record::Traps(traps.rounds())))?;
    bounds.segments.cuts().try_for_each(|cut| visit(Record::Segments(cut)))?;
    bounds.reserve.plans().try_for_each(|plan| visit(Record::ReserveTable(plan.clone())))?;
    (0..bounds.counting.len())
        .try_for_each(|region| visit(Record::Region(bounds.counting.order(region).into())))?;
    store.try_for_each(|team, chains| {
        for won in &chains.won {
            let position = pack(won.round, team, won.reserve, won.set.iter().collect());
            visit(Record::Won(position, won.needs, pack_team(&won.next)))?;
        }
        chains.lost.iter().try_for_each(|lost| {
            visit(Record::Lost(
                pack(lost.round, team, lost.reserve, lost.set.iter().collect()),
                lost.survives,
            ))
        })
    })
}

/// Takes a record in, and says whether it fits the game. Tables are computed again.
pub(super) fn import<S: Set>(
    workspace: &mut Workspace<S>,
    record: Record,
    budget: &Budget,
) -> Result<bool, Stop> {
    let Workspace { moves, store, bounds, experience, .. } = workspace;
    let game = &moves.game;
    match record {
        Record::Won(position, needs, next) => {
            let next = unpack_team(game, &next, game.seeker_count()).filter(|_| needs != FOREVER);
            let Some((node, next)) = unpack(moves, &position, needs).zip(next) else { return Ok(false) };
            store.add_won(&node, needs, &next);
        }
        Record::Lost(position, survives) => {
            let Some(node) = unpack(moves, &position, survives) else { return Ok(false) };
            store.add_lost(&node, node.set.clone(), survives);
        }
        Record::AllShow(rounds) if scopes::ALL_SHOW.admits(game) && game.seeker_count() > 0 => {
            let table = bounds.begin_all_show(moves, budget)?;
            while table.rounds() < rounds && !table.is_settled() {
                table.deepen(Eviction::Never, budget)?;
            }
        }
        Record::Segments(cut) if cut.allowed(game).is_ok() => bounds.add_segments(moves, cut, budget)?,
        Record::ReserveTable(plan) => {
            return Ok(plan.allowed(game).is_ok() && bounds.add_reserve_table(moves, &plan, budget)?);
        }
        Record::Traps(rounds) if Escape::allows_traps(game).is_ok() => {
            let traps = bounds.begin_traps(moves, budget)?;
            while !traps.answer_for(rounds) {
                traps.deepen(moves, budget)?;
            }
        }
        Record::Region(order)
            if scopes::REGIONS.admits(game) && order.len() <= 128 && on_board(game, &order) =>
        {
            bounds.counting.add(moves, order, budget)?;
        }
        Record::Effort(failed) => experience.failed = failed,
        Record::AllShow(_) | Record::Segments(_) | Record::Traps(_) | Record::Region(_) => return Ok(false),
    }
    Ok(true)
}

pub(super) fn on_board(game: &Game, vertices: &[Vertex]) -> bool {
    vertices.iter().all(|&vertex| (vertex as usize) < game.board().len())
}

pub(super) fn unpack_team(game: &Game, team: &[(Vertex, u64)], size: usize) -> Option<Team> {
    let seeker = |&(at, purse): &(Vertex, u64)| {
        (on_board(game, &[at]) && purse >> game.purse_bits() == 0).then(|| Seeker::with_purse(at, purse))
    };
    team.iter().map(seeker).collect::<Option<Team>>().filter(|team| team.len() == size)
}

/// The node, if it is one of this game from which the schedule goes on for `rounds`.
pub(super) fn unpack<S: Set>(
    moves: &Moves<S>,
    Packed(round, team, black, doubles, belief): &Packed,
    rounds: Round,
) -> Option<Node<S>> {
    let game = &moves.game;
    let team = unpack_team(game, team, if *round == 0 { 0 } else { game.seeker_count() })?;
    let lasts =
        rounds == FOREVER || game.reaches(round.saturating_add(rounds)) || game.rules().double_moves == 0;
    let fits = *round < FOREVER / 2 && lasts && !belief.is_empty() && on_board(game, belief);
    let reserve = Reserve { black: *black, doubles: *doubles };
    fits.then(|| Node { round: *round, team, reserve, set: S::of(moves.vertices, belief.iter().copied()) })
}
