//! One attempt at a strategy: a beam proposes a few lines up to the next thing that the seekers see,
//! and every turn of the hider there must be answered in the same way.

use super::LOOKAHEAD;
use super::effort::Effort;
use super::experience::request;
use super::lines::{Beam, Proposal};
use crate::game::{Game, Round, Team};
use crate::limits::{Budget, Meter, Stop};
use crate::solve::engines::Workspace;
use crate::solve::engines::busy::Busy;
use crate::solve::hashing::HASHER;
use crate::solve::moves::{Choice, Node, Turn, Turns};
use crate::solve::store::{Known, Sifted};
use crate::subset::Set;

/// How a line of the seekers fared.
enum Fate<S> {
    /// They capture within this many rounds.
    Won(Round),
    /// No win was found, because of this next belief if one is to blame.
    Foiled(Option<S>),
}

/// A position with the seekers to move, and how far the chase has come with it.
#[derive(Clone)]
pub(in crate::solve) struct Attack<S> {
    pub node: Node<S>,
    pub left: Round,
    pub effort: Effort,
    /// For each line that was foiled, the next belief that is to blame, if one is.
    pub culprits: Vec<Option<S>>,
}

/// The turns of the hider that need a search, hardest first, each with its share of the room. Then those
/// that end in a capture at once, each with that move.
type Ranking<'t, S> = (Vec<(f32, &'t Turn<S>, Choice)>, Vec<(&'t Turn<S>, Choice, Team)>);

pub(super) struct Chaser<'a, S: Set> {
    workspace: &'a Workspace<S>,
    beam: Beam<'a, S>,
    meter: Meter<'a>,
    busy: &'a Busy,
    /// The positions on the way here, which it would be idle to come back to.
    path: Vec<u64>,
    /// The widths of all beams so far, added up.
    pub widths: u64,
    /// After a stop: each attack that was under way, the deepest first, with the line that it followed.
    pub put_down: Vec<(Attack<S>, Vec<Team>)>,
}

/// The weight, in ranking the other lines, of a belief that has foiled one.
const BLAME: f32 = 2.7;
/// How many times harder such a belief is taken to be when the next line is followed.
const SUSPICION: f32 = 3.0;
/// The most lines that are ranked so.
const PROPOSALS: usize = 64;
/// What a beam of this width proposes is kept until its position is settled.
pub(super) const WIDE: usize = 16;
/// How far the beam looks for a cordon, since the hider can upset any line with a double move.
const SHORT_LOOKAHEAD: Round = 2;
/// His tickets are heeded once the effort was raised this many times more than he has black ones.
const HEED_LATE: u32 = 3;
/// Less work than this, in widths of beams, is known only to the thread that did it, until its slice ends.
const WORTH_BOOKING: u64 = 200;

/// The rounds after this one within which the seekers capture, if a win in `left` is found.
pub(super) fn attempt<S: Set>(
    workspace: &Workspace<S>,
    root: &Node<S>,
    left: Round,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Round>, Stop> {
    let busy = Busy::new(budget.threads());
    budget.race(|budget| Chaser::new(workspace, &busy, budget).attack(root, left, effort, Vec::new()))
}

/// Whether the seekers choose again after each ticket that they see, or only after a show. While the
/// hider can hide his tickets, looking at them multiplies the work and seldom helps. Sight is always heeded.
fn heeds_hidden_rounds<S>(game: &Game, node: &Node<S>, effort: Effort) -> bool {
    game.rules().sight.is_some()
        || node.reserve.doubles == 0
            && (node.reserve.black == 0 || effort.raised > node.reserve.black.saturating_add(HEED_LATE))
}

/// A hash of a position with the seekers to move, which is the same in every period of the schedule.
pub(super) fn id_of<S: Set>(game: &Game, node: &Node<S>) -> u64 {
    HASHER.hash_one((game.phase(node.round), &node.team, node.reserve, &node.set))
}

/// The culprits that are small enough to single out a turn of the hider.
pub(super) fn suspects<S: Set>(nobody: S, culprits: &[Option<S>]) -> S {
    culprits.iter().flatten().filter(|culprit| culprit.len() <= 6).fold(nobody, S::or)
}

impl<'a, S: Set> Chaser<'a, S> {
    pub fn new(workspace: &'a Workspace<S>, busy: &'a Busy, budget: &'a Budget) -> Self {
        let (beam, meter) = (Beam::new(workspace), Meter::new(budget));
        Self { workspace, beam, meter, busy, path: Vec::new(), widths: 0, put_down: Vec::new() }
    }

    /// Follows the best line, and others as long as the way here has `detours` to spare. As many lines as
    /// there are `culprits` are known to be foiled.
    pub fn attack(
        &mut self,
        node: &Node<S>,
        left: Round,
        effort: Effort,
        mut culprits: Vec<Option<S>>,
    ) -> Result<Option<Round>, Stop> {
        let Workspace { moves, store, experience, .. } = self.workspace;
        self.meter.spend(200)?;
        match store.probe_node(node, left, &mut self.meter) {
            Known::Lost(_) => return Ok(None),
            Known::Open { open, needs } if open.is_empty() => return Ok(Some(needs)),
            Known::Open { .. } => {}
        }
        let id = id_of(&moves.game, node);
        if self.path.contains(&id) || experience.has_failed(id, left, effort) {
            return Ok(None);
        }
        self.path.push(id);
        self.widths += effort.width() as u64;
        let tries = effort.tries();
        let is_wide = effort.width() >= WIDE;
        let mut proposals = if is_wide {
            self.kept_proposals(node, left, effort)?
        } else {
            self.proposals(node, left, effort)?
        };
        let mut needs = None;
        for tried in 0..tries.min(proposals.len()) {
            let best = (0..proposals.len()).min_by_key(|&index| proposals[index].room.to_bits()).unwrap_or(0);
            let line = proposals.swap_remove(best).line;
            if tried == culprits.len() {
                let (onward, suspects) = (effort.after(tried), suspects(moves.empty(), &culprits));
                let follow = || self.follow(node, &line, left, onward, &suspects);
                match stacker::maybe_grow(128 << 10, 8 << 20, follow) {
                    Ok(Fate::Won(rounds)) => {
                        needs = Some(rounds);
                        break;
                    }
                    Ok(Fate::Foiled(_)) if tried + 1 == tries => break,
                    Ok(Fate::Foiled(culprit)) => culprits.push(culprit),
                    Err(stop) => {
                        self.put_down.push((Attack { node: node.clone(), left, effort, culprits }, line));
                        return Err(stop);
                    }
                }
            }
            // The next best line is much like this one, so prefer one that does better there.
            if let Some(culprit) = &culprits[tried] {
                self.beam.judge.aim(effort, node.reserve);
                for Proposal { line, room, next } in &mut proposals {
                    let team = line.last().map_or(&node.team, |team| team);
                    let (there, work) = self.beam.judge.room(team, &culprit.clone().and(next));
                    *room += BLAME * there;
                    self.meter.spend(work)?;
                }
            }
        }
        self.path.pop();
        if is_wide {
            experience.pending.lock().remove(&request(node, left, effort));
        }
        if needs.is_none() {
            experience.give_up(id, left, effort);
        }
        Ok(needs)
    }

    /// [`Chaser::attack`], again and again while that costs less than the `invested` work
    /// that a failure would waste.
    fn insist(
        &mut self,
        node: &Node<S>,
        left: Round,
        mut effort: Effort,
        invested: impl Fn() -> u64,
    ) -> Result<Option<Round>, Stop> {
        let start = self.widths;
        loop {
            let needs = self.attack(node, left, effort, Vec::new())?;
            if needs.is_some() || !effort.is_worth_another_try(self.widths - start, invested()) {
                return Ok(needs);
            }
            effort = effort.again();
        }
    }

    /// [`Chaser::proposals`], which are kept until an attack has settled the position.
    pub fn kept_proposals(
        &mut self,
        node: &Node<S>,
        left: Round,
        effort: Effort,
    ) -> Result<Vec<Proposal<S>>, Stop> {
        let (pending, request) = (&self.workspace.experience.pending, request(node, left, effort));
        if let Some(proposals) = pending.lock().get(&request) {
            return Ok(proposals.clone());
        }
        let proposals = self.proposals(node, left, effort)?;
        pending.lock().insert(request, proposals.clone());
        Ok(proposals)
    }

    /// Lines that hold whatever the hider does along them.
    fn proposals(&mut self, node: &Node<S>, left: Round, effort: Effort) -> Result<Vec<Proposal<S>>, Stop> {
        let moves = &self.workspace.moves;
        let wanted = if effort.tries() == 1 { 1 } else { effort.width().clamp(4, PROPOSALS) };
        // A line assumes single moves, so it cannot be played blindly against a double move.
        let doubles = node.reserve.doubles > 0;
        // Under `sight` every other level plans as far ahead as if nothing were seen.
        let plans_ahead = moves.game.rules().sight.is_some() && effort.level.is_multiple_of(2);
        if !(doubles
            || !plans_ahead
                && heeds_hidden_rounds(&moves.game, node, effort)
                && moves.hidden_rounds_tell(node.reserve))
        {
            return self.beam.lines(node, effort, (left + 1, wanted), &mut self.meter);
        }
        let left = moves.game.rounds_to_survive(node.round, node.reserve, left);
        let lookahead = if effort.cordons(node.reserve) { SHORT_LOOKAHEAD } else { LOOKAHEAD };
        let mut proposals =
            self.beam.lines(node, effort, (lookahead.min(left + 1), wanted), &mut self.meter)?;
        if !doubles && proposals.first().is_some_and(|best| best.next.is_empty()) {
            proposals.truncate(1);
            return Ok(proposals);
        }
        let mut firsts: Vec<Proposal<S>> = Vec::new();
        for Proposal { mut line, room, next } in proposals {
            let next = if line.len() == 1 { next } else { moves.all.clone() };
            line.truncate(1);
            if firsts.iter().all(|first| first.line != line) {
                firsts.push(Proposal { line, room, next });
            }
        }
        Ok(firsts)
    }

    /// Plays `line` against every move of the hider at once, and records it if its end is won.
    fn follow(
        &mut self,
        root: &Node<S>,
        line: &[Team],
        left: Round,
        effort: Effort,
        suspects: &S,
    ) -> Result<Fate<S>, Stop> {
        let (nodes, end) = self.workspace.moves.along(root, line, self.meter.budget())?;
        Ok(match self.answer(&end, left - (end.round - root.round), effort, suspects)? {
            Fate::Won(needs) => Fate::Won(self.workspace.add_line(&nodes, line, needs)),
            foiled => foiled,
        })
    }

    /// The turns of the hider from `node` that the seekers tell apart.
    pub fn turns(&mut self, node: &Node<S>, effort: Effort) -> Result<Turns<S>, Stop> {
        let moves = &self.workspace.moves;
        if heeds_hidden_rounds(&moves.game, node, effort) {
            moves.turns(node, &mut self.meter)
        } else {
            moves.merged_turns(node, &mut self.meter)
        }
    }

    #[inline(always)]
    pub fn rank<'t>(
        &mut self,
        node: &Node<S>,
        turns: &'t [Turn<S>],
        effort: Effort,
        suspects: &S,
    ) -> Result<Ranking<'t, S>, Stop> {
        let moves = &self.workspace.moves;
        let (mut choices, mut caught) = (Vec::new(), Vec::new());
        for (turn, choice) in turns.iter().flat_map(|turn| turn.choices().map(move |choice| (turn, choice))) {
            let set = moves.belief(turn, choice);
            moves.book_a_set(&mut self.meter)?;
            self.meter.count(60 + 10 * node.team.len());
            if let Some(next) = moves.capture(&node.team, &set) {
                caught.push((turn, choice, next));
                continue;
            }
            self.beam.judge.aim(effort, turn.reserve);
            let (room, work) = self.beam.judge.room(&node.team, &moves.spread(&set, turn.reserve));
            choices.push((
                1e-3 + if set.is_subset(suspects) { SUSPICION * room } else { room },
                turn,
                choice,
            ));
            self.meter.count(work);
        }
        let total: f32 = choices.iter().map(|choice| choice.0).sum();
        choices.sort_by_key(|(room, ..)| std::cmp::Reverse(room.to_bits()));
        choices.iter_mut().for_each(|(room, ..)| *room /= total);
        Ok((choices, caught))
    }

    /// Answers every turn of the hider from `node`, the hardest first.
    fn answer(&mut self, node: &Node<S>, left: Round, effort: Effort, suspects: &S) -> Result<Fate<S>, Stop> {
        let Workspace { moves, store, bounds, experience, .. } = self.workspace;
        if node.set.is_empty() {
            return Ok(Fate::Won(0));
        }
        if let Some((part, _)) = bounds.safe_part(moves, node, left, &mut self.meter) {
            return Ok(Fate::Foiled(Some(moves.spread(&part, node.reserve))));
        }
        let mut turns = self.turns(node, effort)?;
        let mut slowest =
            match store.sift(node, &mut turns, left, |turn| turn.set.clone(), &mut self.meter)? {
                Sifted::Outlasts(_) => return Ok(Fate::Foiled(None)),
                Sifted::Lost(_, core) => return Ok(Fate::Foiled(Some(core))),
                Sifted::Open { slowest } => slowest,
            };
        let (mut choices, caught) = self.rank(node, &turns, effort, suspects)?;
        let (first_pass, mut done, mut booked, id) = (choices.len(), 0, self.widths, HASHER.hash_one(node));
        while let Some(&(share, turn, choice)) = choices.get(done) {
            moves.book_a_set(&mut self.meter)?;
            let after = &moves.after_hider(&node.team, turn, choice);
            let (rounds, busy) = (after.round - node.round, self.busy);
            let unbooked = self.widths - booked;
            let invested = || experience.invested(id) + unbooked;
            let ending = busy.enter(after, done < first_pass, || {
                self.insist(after, left - rounds, effort.for_a_share(share), invested)
            });
            let answered = if matches!(ending, Some(Ok(Some(_)))) { self.widths - booked } else { unbooked };
            if answered >= WORTH_BOOKING {
                experience.invest(id, answered);
                booked = self.widths;
            }
            match ending.transpose()? {
                Some(Some(needs)) => slowest = slowest.max(rounds + needs),
                Some(None) => return Ok(Fate::Foiled(Some(after.set.clone()))),
                None => choices.push(choices[done]),
            }
            done += 1;
        }
        for (turn, choice, next) in caught {
            self.meter.spend(200)?;
            store.add_won(&moves.after_hider(&node.team, turn, choice), 0, &next);
        }
        Ok(Fate::Won(slowest))
    }
}
