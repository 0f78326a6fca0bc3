//! The engines' memory as records, for checkpoints and for the parts of a split game.

use super::Solver;
use super::arena::Node;
use crate::game::{FOREVER, Reserve, Round, Seeker, Team};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::solve::engines::{Engines, Memory, Packed};
use crate::subset::Set;

fn pack_team(team: &[Seeker]) -> Vec<(Vertex, u64)> {
    team.iter().map(|seeker| (seeker.at(), seeker.purse())).collect()
}

fn pack<S: Set>(round: Round, team: &[Seeker], reserve: Reserve, set: &S) -> Packed {
    Packed(round, pack_team(team), reserve.black, reserve.doubles, set.iter().collect())
}

impl<S: Set> Solver<S> {
    pub(super) fn export_to(
        &self,
        visit: &mut dyn FnMut(Memory) -> std::io::Result<()>,
    ) -> std::io::Result<()> {
        visit(Memory::Effort(self.level))?;
        if self.table.is_some() {
            visit(Memory::Table(self.table_rounds()))?;
        }
        self.segments.cuts().try_for_each(|cut| visit(Memory::Segments(cut)))?;
        (0..self.counting.len())
            .try_for_each(|region| visit(Memory::Region(self.counting.order(region).to_vec())))?;
        self.knowledge.try_for_each(|team, chains| {
            for won in &chains.won {
                visit(Memory::Won(
                    pack(won.round, team, won.reserve, &won.set),
                    won.needs,
                    pack_team(&won.next),
                ))?;
            }
            let mut lost = chains.lost.iter();
            lost.try_for_each(|lost| {
                visit(Memory::Lost(pack(lost.round, team, lost.reserve, &lost.set), lost.survives))
            })
        })
    }

    pub(super) fn import_one(&mut self, memory: Memory, budget: &Budget) -> Result<bool, Stop> {
        let game = &self.arena.game;
        match memory {
            Memory::Won(position, needs, next) => {
                let next = self.unpack_team(&next, game.seeker_count()).filter(|_| needs != FOREVER);
                let Some((node, next)) = self.unpack(&position, needs).zip(next) else { return Ok(false) };
                self.knowledge.add_won(game, &node, needs, &next);
            }
            Memory::Lost(position, survives) => {
                let Some(node) = self.unpack(&position, survives) else { return Ok(false) };
                self.knowledge.add_lost(game, &node, node.set.clone(), survives);
            }
            Memory::Table(rounds) => {
                while self.table_rounds() < rounds
                    && !self.table.as_ref().is_some_and(|table| table.is_settled())
                {
                    self.deepen_table(budget)?;
                }
            }
            Memory::Segments(cut) => {
                if cut.flaw(game).is_some() {
                    return Ok(false);
                }
                self.segments.add(&self.arena, cut, budget)?;
            }
            Memory::Region(order) => {
                let on_board = order.iter().all(|&vertex| (vertex as usize) < self.arena.vertices);
                if !on_board || order.len() > 128 || !game.is_blind() {
                    return Ok(false);
                }
                self.counting.add(&self.arena, order, budget)?;
            }
            Memory::Effort(level) => self.level = level,
        }
        Ok(true)
    }

    fn unpack_team(&self, team: &[(Vertex, u64)], size: usize) -> Option<Team> {
        let seeker = |&(at, purse): &(Vertex, u64)| {
            let fits = (at as usize) < self.arena.vertices && purse >> self.arena.game.purse_bits() == 0;
            fits.then(|| Seeker::with_purse(at, purse))
        };
        team.iter().map(seeker).collect::<Option<Team>>().filter(|team| team.len() == size)
    }

    /// The node, if it is one of this game from which the schedule goes on for `rounds`.
    fn unpack(&self, Packed(round, team, black, doubles, belief): &Packed, rounds: Round) -> Option<Node<S>> {
        let game = &self.arena.game;
        let team = self.unpack_team(team, if *round == 0 { 0 } else { game.seeker_count() })?;
        let fits = *round < FOREVER / 2
            && (rounds == FOREVER
                || game.schedule().reaches(round.saturating_add(rounds))
                || game.rules().double_moves == 0)
            && !belief.is_empty()
            && belief.iter().all(|&vertex| (vertex as usize) < self.arena.vertices);
        let reserve = Reserve { black: *black, doubles: *doubles };
        fits.then(|| Node {
            round: *round,
            team,
            reserve,
            set: S::of(self.arena.vertices, belief.iter().copied()),
        })
    }
}
