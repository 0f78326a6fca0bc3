//! The seekers' tickets and legal moves.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{Game, Position, SeekerStart, Setup, Side, Tickets};
use crate::error::{Result, bail};
use crate::graphs::{Board, Transport, Vertex};

// A seeker's vertex and tickets in one word, so that teams sort by vertex.
//
// ```text
// 63         41 40                                0
// [  vertex   ][ … | underground |  bus  |  taxi  ]
// ```
//
// Each limited transport has a field just wide enough for its largest supply plus one; a field
// of all ones is a free ride. With 11, 8 and 4 tickets the fields take 4, 4 and 3 bits, and a
// fresh seeker on vertex 2 is `2 << 41 | 0b100_1000_1011`.
/// A seeker: its vertex, and the tickets that [`Game::tickets_left`] reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seeker(u64);

const PURSE_BITS: u32 = 41;
const _: () = assert!(crate::graphs::MAX_VERTICES <= 1 << (64 - PURSE_BITS));

/// The seekers. Their order does not matter to the game.
pub(crate) type Team = SmallVec<[Seeker; 8]>;

impl Seeker {
    /// A seeker with an empty purse: any seeker of a game with no tickets.
    #[inline]
    pub(crate) fn on(vertex: Vertex) -> Self {
        Self(u64::from(vertex) << PURSE_BITS)
    }

    /// The seeker of which [`Seeker::at`] and [`Seeker::purse`] gave these parts.
    #[inline]
    pub(crate) fn with_purse(vertex: Vertex, purse: u64) -> Self {
        Self(Self::on(vertex).0 | purse)
    }

    /// The seeker's vertex.
    #[inline]
    pub fn at(self) -> Vertex {
        (self.0 >> PURSE_BITS) as Vertex
    }

    /// The ticket fields, which take [`Game::purse_bits`] bits.
    #[inline]
    pub(crate) fn purse(self) -> u64 {
        self.0 & ((1 << PURSE_BITS) - 1)
    }

    /// The same tickets on another vertex.
    #[inline]
    pub(crate) fn moved(self, to: Vertex) -> Self {
        Self::with_purse(to, self.purse())
    }
}

/// One seeker's part in a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// The seeker's place in the team.
    pub seeker: usize,
    /// Where it ends.
    pub to: Vertex,
    /// `None` if it stays without riding, or flies.
    pub by: Option<Transport>,
}

/// What each transport costs a seeker.
#[derive(Debug, Clone)]
pub(super) struct Fares {
    by_transport: Vec<Fare>,
    /// The transports that some edge has, and that are open to the seekers.
    ridden: Vec<Transport>,
}

#[derive(Debug, Clone, Copy)]
struct Fare {
    black_only: bool,
    /// The transport's field in a [`Seeker`]; 0 if it is free to all.
    field: u64,
}

fn supply(board: &Board, tickets: &Tickets, transport: Transport) -> Option<u32> {
    let listed = tickets.iter().find(|(name, _)| board.find_transport(name) == Some(transport));
    listed.and_then(|(_, &count)| count).filter(|_| transport != Transport::NONE)
}

impl Fares {
    pub fn new(setup: &Setup) -> Result<Self> {
        let (board, rules) = (&*setup.board, &setup.rules);
        let mut supplies = vec![&rules.tickets];
        if let SeekerStart::At(seekers) = &setup.seekers {
            supplies.extend(seekers.iter().filter_map(|seeker| seeker.tickets.as_ref()));
        }
        let mut used = 0;
        let mut fare = |transport| {
            let most = supplies.iter().filter_map(|tickets| supply(board, tickets, transport)).max();
            let width = most.map_or(0, |most| (u64::from(most) + 1).ilog2() + 1);
            if used + width > PURSE_BITS {
                bail!(TooLarge:
                    "tickets: the supplies take more than {PURSE_BITS} bits for each seeker, which is the limit"
                );
            }
            let field = ((1 << width) - 1) << used;
            used += width;
            let black_only =
                rules.black_only.iter().any(|name| board.find_transport(name) == Some(transport));
            Ok(Fare { black_only, field })
        };
        let by_transport: Vec<Fare> = board.transports().map(&mut fare).collect::<Result<_>>()?;
        let mut has_an_edge = vec![false; by_transport.len()];
        board.edges().iter().for_each(|edge| has_an_edge[usize::from(edge.transport.0)] = true);
        let is_ridden =
            |by: &Transport| has_an_edge[usize::from(by.0)] && !by_transport[usize::from(by.0)].black_only;
        Ok(Self { ridden: board.transports().filter(is_ridden).collect(), by_transport })
    }

    /// A seeker on vertex 0 with this supply.
    pub fn seeker(&self, board: &Board, tickets: &Tickets) -> Seeker {
        let limited = board.transports().zip(&self.by_transport).filter(|(_, fare)| fare.field != 0);
        let fields = limited.map(|(transport, fare)| match supply(board, tickets, transport) {
            Some(count) => u64::from(count) << fare.field.trailing_zeros(),
            None => fare.field,
        });
        Seeker(fields.sum())
    }

    pub fn any_limited(&self) -> bool {
        self.by_transport.iter().any(|fare| fare.field != 0)
    }

    #[inline]
    pub fn is_black_only(&self, transport: Transport) -> bool {
        self.by_transport[usize::from(transport.0)].black_only
    }
}

/// The team in the one order by which teams are compared.
#[inline]
pub(crate) fn sorted(team: &[Seeker]) -> Team {
    let mut team = Team::from_slice(team);
    team.sort_unstable();
    team
}

/// How many seekers differ, slot by slot, between two teams.
#[inline]
pub(crate) fn movers(before: &[Seeker], after: &[Seeker]) -> usize {
    before.iter().zip(after).filter(|(before, after)| before != after).count()
}

/// How many of the steps `seekers_moving` counts.
pub(super) fn rides(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.by.is_some()).count()
}

impl Position {
    /// The position after the seekers have moved to `team`: their vertices leave the belief.
    pub(crate) fn after_seekers(&self, team: Team) -> Self {
        let mut taken: SmallVec<[Vertex; 8]> = team.iter().map(|seeker| seeker.at()).collect();
        taken.sort_unstable();
        let belief =
            self.belief.iter().copied().filter(|vertex| taken.binary_search(vertex).is_err()).collect();
        Self { to_move: Side::Hider, team, belief, ..*self }
    }
}

impl Game {
    /// How many bits of [`Seeker::purse`] are in use.
    pub(crate) fn purse_bits(&self) -> u32 {
        self.fares.by_transport.iter().map(|fare| fare.field.count_ones()).sum()
    }

    /// The transports that some seeker pays for.
    pub(crate) fn limited_transports(&self) -> impl Iterator<Item = Transport> {
        self.board().transports().filter(|&by| self.tickets_left(Seeker::on(0), by).is_some())
    }

    /// The seeker's tickets for a transport; `None` if it rides free.
    #[inline]
    pub fn tickets_left(&self, seeker: Seeker, transport: Transport) -> Option<u32> {
        let field = self.fares.by_transport[usize::from(transport.0)].field;
        (seeker.0 & field != field).then(|| ((seeker.0 & field) >> field.trailing_zeros()) as u32)
    }

    /// The seeker on `at` with these tickets (`None` is a free ride), if this game has room for them.
    pub(crate) fn seeker_holding(
        &self,
        at: Vertex,
        tickets: impl Fn(Transport) -> Option<u32>,
    ) -> Option<Seeker> {
        let mut seeker = Seeker::on(at);
        for (transport, fare) in self.board().transports().zip(&self.fares.by_transport) {
            seeker.0 |= match tickets(transport).map(u64::from) {
                None => fare.field,
                Some(count) if count + 1 < 1 << fare.field.count_ones() => {
                    count << fare.field.trailing_zeros()
                }
                Some(_) => return None,
            };
        }
        Some(seeker)
    }

    /// The seeker after a ride, unless the transport is closed to it or it has no ticket.
    #[inline]
    pub(super) fn ride(&self, seeker: Seeker, to: Vertex, by: Transport) -> Option<Seeker> {
        let fare = self.fares.by_transport[usize::from(by.0)];
        match self.tickets_left(seeker, by) {
            _ if fare.black_only => None,
            None => Some(seeker.moved(to)),
            Some(0) => None,
            Some(_) => Some(Seeker(seeker.moved(to).0 - (1 << fare.field.trailing_zeros()))),
        }
    }

    /// Calls `visit` with each legal step of `team[slot]`, when the others stand as in `team`: the
    /// transport (`None` for a stay) and the seeker afterwards. There is always at least one.
    #[inline]
    pub(crate) fn seeker_steps(
        &self,
        team: &[Seeker],
        slot: usize,
        mut visit: impl FnMut(Option<Transport>, Seeker),
    ) {
        let seeker = team[slot];
        if self.rules().seekers_fly {
            return self.board().vertices().for_each(|to| visit(None, seeker.moved(to)));
        } else if self.rules().seekers_moving == Some(0) {
            return visit(None, seeker);
        }
        let open =
            |to| self.rules().seekers_share || to == seeker.at() || team.iter().all(|other| other.at() != to);
        let mut stuck = true;
        for &(to, by) in self.board().arcs(seeker.at()) {
            if let Some(after) = self.ride(seeker, to, by).filter(|_| open(to)) {
                stuck = false;
                visit(Some(by), after);
            }
        }
        if stuck || self.rules().seekers_may_pass {
            visit(None, seeker);
        }
    }

    /// The vertices on which any seeker that stands on `from` can be a round later, sorted. If
    /// tickets or team-mates can leave it stuck, that includes `from`.
    pub(crate) fn seeker_reach(&self, from: Vertex) -> Vec<Vertex> {
        if self.rules().seekers_fly {
            return self.board().vertices().collect();
        } else if self.rules().seekers_moving == Some(0) {
            return vec![from];
        }
        let open = self.board().arcs(from).iter().filter(|&&(_, by)| !self.fares.is_black_only(by));
        let mut ends: Vec<Vertex> = open.map(|&(to, _)| to).collect();
        if ends.is_empty() || self.rules().seekers_may_pass || !self.seekers_are_simple() {
            ends.push(from);
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// The transports for which the seeker has no ticket left.
    #[inline]
    pub(crate) fn spent_transports(&self, seeker: Seeker) -> impl Iterator<Item = Transport> {
        self.board().transports().filter(move |&by| self.tickets_left(seeker, by) == Some(0))
    }

    /// The most steps that the seeker can still take, unless it rides something free.
    #[inline]
    pub(crate) fn steps_left(&self, seeker: Seeker) -> Option<u32> {
        let mut open = self.fares.ridden.iter().map(|&by| self.tickets_left(seeker, by));
        open.try_fold(0_u32, |steps, tickets| Some(steps.saturating_add(tickets?)))
    }

    /// The ends of the edges from `from` that are open to a seeker who has no ticket for the `spent` transports.
    pub(crate) fn seeker_rides(&self, from: Vertex, spent: &[Transport]) -> impl Iterator<Item = Vertex> {
        let is_open = |by: &Transport| !self.fares.is_black_only(*by) && !spent.contains(by);
        self.board().arcs(from).iter().filter(move |(_, by)| is_open(by)).map(|&(to, _)| to)
    }

    /// How many seekers may move in a turn, if that is some of them but not all.
    #[inline]
    pub(crate) fn most_movers(&self) -> Option<usize> {
        let most = self.rules().seekers_moving? as usize;
        (1..self.seeker_count()).contains(&most).then_some(most)
    }

    /// The team after `steps`, taken in their order, or the rule that they break.
    pub(crate) fn play_steps(&self, team: &[Seeker], steps: &[Step]) -> std::result::Result<Team, String> {
        if steps.len() != team.len() {
            return Err(format!("{} seekers move, but there are {}", steps.len(), team.len()));
        }
        if let Some(most) = self.rules().seekers_moving.filter(|&most| rides(steps) > most as usize) {
            return Err(format!("`seekers_moving` is {most}, but the turn moves {}", rides(steps)));
        }
        let mut team = Team::from_slice(team);
        let mut moved = vec![false; team.len()];
        for step in steps {
            if moved.get(step.seeker).is_none_or(|&moved| moved) {
                return Err(format!("seeker {} does not exist, or moves twice", step.seeker));
            }
            let mut found = None;
            self.seeker_steps(&team, step.seeker, |by, after| {
                if by == step.by && after.at() == step.to {
                    found = Some(after);
                }
            });
            team[step.seeker] = found.ok_or_else(|| self.why_illegal(team[step.seeker], step))?;
            moved[step.seeker] = true;
        }
        Ok(team)
    }

    /// Calls `visit` with every legal turn of the team: the seekers afterwards, each in its old
    /// slot, and the steps in an order that works. The same team may come more than once, but
    /// seekers who fly land in the order of their vertices.
    pub(crate) fn seeker_turns<B>(
        &self,
        team: &[Seeker],
        mut visit: impl FnMut(&[Seeker], &[Step]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.finish_turn(&mut Team::from_slice(team), &mut Vec::new(), &mut visit)
    }

    /// The sorted team `reached`, slot by slot of `team`, if a turn leads there.
    pub(crate) fn in_slots(&self, team: &[Seeker], reached: &Team) -> Option<Team> {
        let found = self.seeker_turns(team, |next, _| match sorted(next) == *reached {
            true => ControlFlow::Break(Team::from_slice(next)),
            false => ControlFlow::Continue(()),
        });
        found.break_value()
    }

    fn finish_turn<B>(
        &self,
        team: &mut Team,
        steps: &mut Vec<Step>,
        visit: &mut impl FnMut(&[Seeker], &[Step]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if steps.len() == team.len() {
            return visit(team, steps);
        }
        for slot in self.next_movers(team, steps) {
            let before = team[slot];
            let mut options = SmallVec::<[_; 16]>::new();
            match self.most_movers() {
                Some(most) if rides(steps) == most => options.push((None, before)),
                _ => self.seeker_steps(team, slot, |by, after| options.push((by, after))),
            }
            if let Some(last) = steps.last().filter(|_| self.rules().seekers_fly) {
                options.retain(|(_, after)| after.at() >= last.to);
            } else if self.most_movers().is_some() {
                // Of a loop and a stay, which come to the same, only the stay leaves the move to another seeker.
                options.retain(|&mut (by, after)| by.is_none() || after != before);
            }
            options.dedup_by_key(|&mut (_, after)| after);
            for (by, after) in options {
                team[slot] = after;
                steps.push(Step { seeker: slot, to: after.at(), by });
                stacker::maybe_grow(64 << 10, 1 << 20, || self.finish_turn(team, steps, visit))?;
                steps.pop();
            }
            team[slot] = before;
        }
        ControlFlow::Continue(())
    }

    /// The seekers that have yet to move, in a team of `size`. Those who may share move in their order.
    pub(super) fn waiting(&self, size: usize, steps: &[Step]) -> impl Iterator<Item = usize> {
        let (moved, steps) = if self.rules().seekers_share { (steps.len(), &[][..]) } else { (0, steps) };
        (moved..size).filter(|&slot| steps.iter().all(|step| step.seeker != slot))
    }

    /// The seekers of which one must be tried next, for no outcome to be missed.
    ///
    /// The order of two seekers matters only if they may not share and both can touch one vertex.
    /// If no waiting seeker is that close to the first in line, its step commutes with all of
    /// theirs, so it may as well go now.
    pub(super) fn next_movers(&self, team: &[Seeker], steps: &[Step]) -> SmallVec<[usize; 8]> {
        if self.rules().seekers_share {
            return SmallVec::from_slice(&[steps.len()]);
        }
        let touched = |slot: usize| {
            let at = team[slot].at();
            self.board().arcs(at).iter().map(|&(to, _)| to).chain([at])
        };
        let mut waiting: SmallVec<[usize; 8]> = self.waiting(team.len(), steps).collect();
        let close =
            |&other: &usize| touched(waiting[0]).any(|vertex| touched(other).any(|theirs| theirs == vertex));
        if !waiting[1..].iter().any(close) {
            waiting.truncate(1);
        }
        waiting
    }
}
