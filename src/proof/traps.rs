//! The traps of the all-show game, computed here from the rules.
//!
//! A *squad* is a multiset of vertices, and a team *holds* it if some of its seekers stand so. A *trap* of
//! a vertex is a squad with which a team catches a hider who is to move from there, and a *threat* is one
//! with which it does when he has just moved there. A team wins from a vertex if it holds a threat of each
//! of his moves. The other seekers always have a step, so they need no thought.

use ahash::{AHashMap, AHashSet};
use smallvec::SmallVec;

use super::Checked;
use super::Rejection::Wrong;
use super::certificate::Escape;
use crate::game::{Game, Position, Round};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};

/// Sorted.
type Squad = SmallVec<[Vertex; 4]>;

/// Squads, each with the rounds in which it wins.
#[derive(Clone, Default)]
struct Squads {
    rounds: AHashMap<Squad, Round>,
    /// Those that the last step added.
    fresh: Vec<Squad>,
}

impl Squads {
    /// Whether one that wins in `rounds` is `part` together with some of `rest`.
    fn has(&self, part: &mut Squad, rest: &[Vertex], rounds: Round) -> bool {
        let Some((&first, rest)) = rest.split_first() else {
            return self.rounds.get(part).is_some_and(|&needed| needed <= rounds);
        };
        part.push(first);
        let found = self.has(part, rest, rounds);
        part.pop();
        found || self.has(part, rest, rounds)
    }

    fn are_held_by(&self, team: &[Vertex]) -> bool {
        self.has(&mut Squad::new(), team, Round::MAX)
    }

    fn add_all(&mut self, squads: AHashSet<Squad>, rounds: Round) {
        let mut squads = Vec::from_iter(squads);
        squads.sort_unstable_by_key(Squad::len);
        squads
            .retain(|squad| !self.are_held_by(squad) && self.rounds.insert(squad.clone(), rounds).is_none());
        self.fresh = squads;
    }
}

/// The least squad that holds both.
fn union(ours: &Squad, theirs: &Squad) -> Squad {
    let mut union = ours.clone();
    for alike in theirs.chunk_by(|a, b| a == b) {
        let held = ours.iter().filter(|&&vertex| vertex == alike[0]).count();
        union.extend_from_slice(alike.get(held..).unwrap_or_default());
    }
    union.sort_unstable();
    union
}

pub(super) struct Traps<'g> {
    game: &'g Game,
    traps: Vec<Squads>,
    /// The rounds that they answer for.
    rounds: Round,
}

impl<'g> Traps<'g> {
    /// The traps that `escape` leans on, if it leans on any.
    pub fn new(game: &'g Game, escape: &Escape, budget: &Budget) -> Checked<Option<Self>> {
        if escape.traps == 0 {
            return Ok(None);
        }
        Escape::allows_traps(game).map_err(Wrong)?;
        let (vertices, none) = (game.board().vertices(), vec![Squads::default(); game.board().len()]);
        let (mut this, mut threats) = (Self { game, traps: none.clone(), rounds: 0 }, none);
        let mut comes_from = vec![Vec::new(); game.board().len()];
        for vertex in vertices.clone() {
            game.seeker_reach(vertex).into_iter().for_each(|to| comes_from[to as usize].push(vertex));
            this.traps[vertex as usize].add_all([Squad::from_slice(&[vertex])].into(), 0);
        }
        while this.rounds < escape.traps {
            budget.report(|| format!("computing the traps of round {}", this.rounds + 1));
            budget.try_for_each(vertices.clone().zip(&mut threats), |(vertex, threats)| {
                let mut found = AHashSet::new();
                if game.rules().seekers_block {
                    found.insert(Squad::from_slice(&[vertex]));
                }
                for trap in &this.traps[vertex as usize].fresh {
                    add_origins(&comes_from, trap, &mut Squad::new(), &mut found, budget)?;
                }
                threats.add_all(found, 0);
                Ok::<_, Stop>(())
            })?;
            this.rounds += 1;
            budget.try_for_each(vertices.clone().zip(&mut this.traps), |(vertex, traps)| {
                let mut needs = Vec::new();
                game.hider_rides(vertex, false, |_, to| needs.push(&threats[to as usize]));
                // A team that did not win before holds a fresh threat, unless he has no move at all.
                let fresh = needs.iter().flat_map(|need| need.fresh.iter().cloned());
                let squads = fresh.chain(needs.is_empty().then(Squad::new)).collect();
                completions(game, squads, &needs, budget).map(|found| traps.add_all(found, this.rounds))
            })?;
            if this.traps.iter().all(|traps| traps.fresh.is_empty()) {
                this.rounds = Round::MAX;
            }
        }
        Ok(Some(this))
    }

    pub fn is_safe(&self, position: &Position, left: Round) -> bool {
        let mut team: Squad = position.team.iter().map(|seeker| seeker.at()).collect();
        team.sort_unstable();
        let is_trapped = |&vertex: &Vertex| self.traps[vertex as usize].has(&mut Squad::new(), &team, left);
        left <= self.rounds && !position.belief.iter().all(is_trapped)
    }

    /// Whether he survives `through` wherever the seekers start.
    pub fn is_every_start_safe(&self, through: Round, budget: &Budget) -> Result<bool, Stop> {
        let start = self.game.before_the_start().belief;
        let needs = Vec::from_iter(start.iter().map(|&vertex| &self.traps[vertex as usize]));
        Ok(through <= self.rounds
            && completions(self.game, [Squad::new()].into(), &needs, budget)?.is_empty())
    }
}

/// Adds each squad that can step onto `trap`, together with the seekers on `chosen`.
fn add_origins(
    comes_from: &[Vec<Vertex>],
    trap: &[Vertex],
    chosen: &mut Squad,
    found: &mut AHashSet<Squad>,
    budget: &Budget,
) -> Result<(), Stop> {
    let Some((&to, rest)) = trap.split_first() else {
        return if found.insert(chosen.clone()) { budget.poll(found.len()) } else { Ok(()) };
    };
    for &from in &comes_from[to as usize] {
        let slot = chosen.partition_point(|&other| other < from);
        chosen.insert(slot, from);
        add_origins(comes_from, rest, chosen, found, budget)?;
        chosen.remove(slot);
    }
    Ok(())
}

/// Squads of which a team holds one, exactly if it holds one of `squads` and one of each of `needs`.
fn completions(
    game: &Game,
    mut squads: AHashSet<Squad>,
    needs: &[&Squads],
    budget: &Budget,
) -> Result<AHashSet<Squad>, Stop> {
    for need in needs {
        for (index, squad) in std::mem::take(&mut squads).into_iter().enumerate() {
            if need.are_held_by(&squad) {
                squads.insert(squad);
            } else if squad.len() < game.seeker_count() {
                let unions = need.rounds.keys().map(|more| union(&squad, more));
                squads.extend(unions.filter(|union| union.len() <= game.seeker_count()));
                budget.poll(64 * index)?;
            }
        }
    }
    Ok(squads)
}
