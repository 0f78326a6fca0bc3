//! Checks the hider's invariant.
//!
//! A position with the hider to move is *safe for d rounds* if its belief is not empty and d is 0,
//! or a bound shows it, or one of his turns leads to a position that a fact covers. Each start must
//! be safe, and so must the outcome of every turn of the seekers from every fact. By induction on
//! the rounds played, the belief then never runs empty in time.

use std::ops::ControlFlow;

use ahash::AHashMap;
use smallvec::SmallVec;

use super::certificate::{Escape, Fact};
use super::lists::{Lists, listed_team};
use super::regions::Regions;
use super::strays::Strays;
use super::tables::{Tables, haunts};
use super::traps::Traps;
use super::walks::Walks;
use super::{Checked, pace, refutation, reject};
use crate::game::{
    FOREVER, Game, Position, Reserve, Round, Seeker, Side, Team, Ticket, rounds_after, sorted,
};
use crate::graphs::Vertex;
use crate::limits::Budget;

/// A fact in the game's own terms.
struct ReadFact {
    survives: Round,
    reserve: Reserve,
    /// Sorted, and not empty.
    belief: SmallVec<[Vertex; 4]>,
    /// [`signature`] of the belief.
    signature: u64,
}

/// Bit `v % 64` for each vertex. A subset's bits are a subset, so it rules most claims out at once.
fn signature(vertices: impl IntoIterator<Item = Vertex>) -> u64 {
    vertices.into_iter().fold(0, |bits, vertex| bits | 1 << (vertex % 64))
}

struct Invariant<'g> {
    game: &'g Game,
    /// By the phase of their round, and the [telling part](Game::telling_part) of the sorted team.
    claims: AHashMap<(Round, Team), Vec<ReadFact>>,
    /// For each vertex, the hider's moves into it: the ticket and where he comes from.
    ways_in: Vec<Vec<(Ticket, Vertex)>>,
    /// For each vertex, the [`signature`] of where he can go.
    ways_out: Vec<u64>,
    tables: Option<Tables<'g>>,
    traps: Option<Traps<'g>>,
    regions: Regions<'g>,
    walks: Walks<'g>,
    strays: Strays<'g>,
}

/// It gives back any tables that it has computed.
pub(super) fn check<'g>(
    game: &'g Game,
    lists: &Lists,
    escape: &Escape,
    through: Round,
    budget: &Budget,
) -> Checked<Option<Tables<'g>>> {
    let singly = game.rounds_to_survive(0, game.before_the_start().reserve, through);
    if let Some(proof) = &escape.refutation {
        return refutation::check(game, through, proof, budget).map(|()| None);
    } else if let Some(proof) = &escape.pace {
        return pace::check(game, lists, proof, &escape.symmetries, through, budget).map(|_| None);
    } else if !escape.haunts.is_empty() {
        return haunts::check(game, lists, &escape.haunts, singly, budget).map(|()| None);
    }
    let invariant = Invariant::new(game, lists, escape, through, budget)?;
    let untrapped = |traps: &Traps| traps.is_every_start_safe(singly, budget);
    let all_at_once = singly == 0 && game.hider_start().len() > game.seeker_count()
        || invariant.tables.as_ref().is_some_and(|tables| tables.is_every_start_safe(singly))
        || game.starting_teams().nth(1).is_some() && invariant.traps.as_ref().map_or(Ok(false), untrapped)?;
    budget.try_for_each(game.starting_teams().take_while(|_| !all_at_once), |team| {
        if !invariant.is_safe(&game.opening(team.clone()), through, budget)? {
            let places = listed_team(game.board(), &team);
            reject!("the start: round 0: nothing shows an escape when the seekers start on {places}");
        }
        Ok(())
    })?;
    budget.try_for_each(escape.facts.iter().enumerate(), |(index, fact)| {
        if index % 4096 == 0 {
            budget.report(|| format!("checking fact {index} of {}", escape.facts.len()));
        }
        invariant
            .holds(lists, fact, budget)
            .map_err(|wrong| wrong.at(format!("fact {index}: round {}", fact.round)))
    })?;
    Ok(invariant.tables)
}

/// The position that a fact speaks of, if the hider's turn can end in such a one.
fn read(game: &Game, lists: &Lists, fact: &Fact) -> Checked<(Position, Round)> {
    let (round, survives) = (fact.round, fact.survives.unwrap_or(FOREVER));
    // Only a double move can tell the schedule from its pattern repeated for ever.
    let too_late = game.rules().double_moves > 0 && !game.reaches(round.saturating_add(survives));
    if round == 0 || round > FOREVER - 3 || too_late {
        reject!("the fact speaks of rounds that the schedule does not have");
    }
    let team = sorted(&lists.team(game, &fact.at, &fact.tickets)?);
    let mut belief = lists.vertices(&fact.belief)?;
    belief.sort_unstable();
    belief.dedup();
    if belief.is_empty() {
        reject!("the belief is empty, so the hider is caught");
    }
    if game.schedule().shows(round) && belief.len() > 1 {
        reject!("the round is shown, so the belief must be one vertex");
    }
    if game.rules().seekers_block && team.iter().any(|seeker| belief.contains(&seeker.at())) {
        reject!("the belief holds a seeker's vertex, but seekers block");
    }
    let reserve = Reserve { black: fact.black, doubles: fact.doubles };
    Ok((Position { round, to_move: Side::Seekers, team, reserve, belief }, survives))
}

impl<'g> Invariant<'g> {
    fn new(game: &'g Game, lists: &Lists, escape: &Escape, through: Round, budget: &Budget) -> Checked<Self> {
        let mut claims = AHashMap::<_, Vec<_>>::new();
        for (index, fact) in escape.facts.iter().enumerate() {
            budget.check()?;
            let (Position { round, team, reserve, belief, .. }, survives) = read(game, lists, fact)
                .map_err(|wrong| wrong.at(format!("fact {index}: round {}", fact.round)))?;
            let signature = signature(belief.iter().copied());
            let claim = ReadFact { survives, reserve, belief: belief.into(), signature };
            claims.entry((game.phase(round), game.telling_part(&team))).or_default().push(claim);
        }
        let mut ways_in = vec![Vec::new(); game.board().len()];
        let mut ways_out = vec![0; game.board().len()];
        for from in game.board().vertices() {
            game.hider_rides(from, game.rules().black_tickets > 0, |ticket, to| {
                ways_in[to as usize].push((ticket, from));
                ways_out[from as usize] |= signature([to]);
            });
        }
        let (tables, traps) =
            (Tables::new(game, lists, escape, through, budget)?, Traps::new(game, escape, budget)?);
        let regions = Regions::new(game, lists, &escape.regions, budget)?;
        Ok(Self {
            game,
            claims,
            ways_in,
            ways_out,
            tables,
            traps,
            regions,
            walks: Walks::new(game),
            strays: Strays::new(game),
        })
    }

    /// Whether every turn of the seekers from the fact's position leaves the hider safe.
    fn holds(&self, lists: &Lists, fact: &Fact, budget: &Budget) -> Checked<()> {
        let (position, survives) = read(self.game, lists, fact)?;
        if survives == 0 && position.belief.len() > position.team.len() {
            return Ok(());
        }
        let mut after = Position { to_move: Side::Hider, ..position.clone() };
        let mut turns = 0_u32;
        let mut try_turn = |team: &[Seeker]| {
            turns = turns.wrapping_add(1);
            if turns.is_multiple_of(256) {
                budget.check()?;
            }
            after.team = sorted(team);
            after.belief.clear();
            after
                .belief
                .extend(position.belief.iter().filter(|&&vertex| team.iter().all(|one| one.at() != vertex)));
            if !self.strays.has_one(&position, team) && !self.is_safe(&after, survives, budget)? {
                let places = listed_team(self.game.board(), team);
                reject!("nothing shows an escape when the seekers move to {places}");
            }
            Ok(())
        };
        if self.game.has_hunters() {
            return self.game.volleys(position.belief.iter().copied()).try_for_each(|team| try_turn(&team));
        }
        let walked = self.game.seeker_turns(&position.team, |team, _| {
            try_turn(team).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        walked.break_value().map_or(Ok(()), Err)
    }

    /// Whether the hider, to move, is safe for `left` more rounds.
    fn is_safe(&self, position: &Position, left: Round, budget: &Budget) -> Checked<bool> {
        let singly = self.game.rounds_to_survive(position.round, position.reserve, left);
        Ok(!position.belief.is_empty()
            && (singly == 0
                || self.moves_into_a_fact(position, left)
                || self.tables.as_ref().is_some_and(|tables| tables.is_safe(position, singly))
                || self.traps.as_ref().is_some_and(|traps| traps.is_safe(position, singly))
                || self.regions.is_safe(position, singly)
                || self.turns_into_a_fact(position, left)
                || self.walks.is_safe(position, singly, budget)?))
    }

    /// The claims for this team in `round` that last `left` rounds after it.
    fn claims_for(&self, round: Round, team: &Team, left: Round) -> impl Iterator<Item = &ReadFact> {
        let claims = self.claims.get(&(self.game.phase(round), self.game.telling_part(team)));
        claims.into_iter().flatten().filter(move |claim| claim.survives >= left)
    }

    /// Whether, on one ticket, he can reach all of some claim's belief. [`read`] has made sure that
    /// no show splits that belief, and that no seeker blocks a vertex of it. Sight may split any
    /// belief of more than one vertex.
    fn moves_into_a_fact(&self, position: &Position, left: Round) -> bool {
        let reachable = position.belief.iter().fold(0, |bits, &from| bits | self.ways_out[from as usize]);
        let tickets_into = |to: Vertex| {
            let ways = self.ways_in[to as usize].iter();
            ways.filter(|(_, from)| position.belief.binary_search(from).is_ok()).map(|&(ticket, _)| ticket)
        };
        let reaches = |claim: &ReadFact, ticket: Ticket| {
            let black = position.reserve.black.checked_sub(u32::from(ticket == Ticket::Black));
            black.is_some_and(|black| Reserve { black, ..position.reserve }.covers(claim.reserve))
                && claim.belief[1..].iter().all(|&to| tickets_into(to).any(|other| other == ticket))
        };
        self.claims_for(position.round + 1, &position.team, rounds_after(left, 1).unwrap_or(0))
            .filter(|claim| claim.signature & !reachable == 0)
            .filter(|claim| claim.belief.len() == 1 || self.game.rules().sight.is_none())
            .any(|claim| tickets_into(claim.belief[0]).any(|ticket| reaches(claim, ticket)))
    }

    /// Whether a double move, or any turn under `sight`, leads into a claim or past the rounds that he has to survive.
    fn turns_into_a_fact(&self, position: &Position, left: Round) -> bool {
        let covered = |after: &Position, left| {
            self.claims_for(after.round, &after.team, left).any(|claim| {
                after.reserve.covers(claim.reserve)
                    && claim.belief.iter().all(|vertex| after.belief.binary_search(vertex).is_ok())
            })
        };
        (position.reserve.doubles > 0 || self.game.rules().sight.is_some())
            && self.game.hider_turns(position).any(|(_, after)| {
                rounds_after(left, after.round - position.round).is_none_or(|left| covered(&after, left))
            })
    }
}
