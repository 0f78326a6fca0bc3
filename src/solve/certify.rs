//! Writes what a session has proved as a certificate.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use super::engines::{Invariant, Plan};
use super::session::{Evidence, Session};
use crate::game::{FOREVER, Game, Position, Round, Seeker, Side, Sighting, Ticket, sorted};
use crate::graphs::{Transport, Vertex};
use crate::limits::{Budget, Stop};
use crate::proof::Certificate;
use crate::proof::certificate::{Document, Escape, Fact, Index, Name, Node, Purse, Reply, Seen, Strategy};

/// The certificate's own lists of vertices and tickets, filled as they are used.
struct Lists<'g> {
    game: &'g Game,
    vertices: IndexSet<Vertex, ahash::RandomState>,
    /// The transports that some seeker pays for come first, so that purses are short.
    tickets: IndexSet<Ticket>,
    limited: Vec<Transport>,
}

impl<'g> Lists<'g> {
    fn new(game: &'g Game) -> Self {
        let limited: Vec<_> = game.limited_transports().collect();
        Self {
            game,
            vertices: IndexSet::default(),
            tickets: limited.iter().map(|&by| Ticket::Ride(by)).collect(),
            limited,
        }
    }

    fn vertex(&mut self, vertex: Vertex) -> Index {
        self.vertices.insert_full(vertex).0 as Index
    }

    fn vertices<T: FromIterator<Index>>(&mut self, vertices: impl IntoIterator<Item = Vertex>) -> T {
        vertices.into_iter().map(|vertex| self.vertex(vertex)).collect()
    }

    fn ticket(&mut self, ticket: Ticket) -> Option<Index> {
        (ticket != Ticket::Unseen).then(|| self.tickets.insert_full(ticket).0 as Index)
    }

    fn seen(&mut self, sighting: Sighting) -> Seen {
        (self.ticket(sighting.ticket), sighting.at.map(|at| self.vertex(at)))
    }

    fn purses(&self, team: impl Iterator<Item = Seeker>) -> Box<[Purse]> {
        let purse = |seeker| self.limited.iter().map(|&by| self.game.tickets_left(seeker, by)).collect();
        team.take_while(|_| !self.limited.is_empty()).map(purse).collect()
    }

    fn finish(self, document: Document) -> Certificate {
        let board = self.game.board();
        let vertices = self.vertices.iter().map(|&vertex| Name(board.name(vertex).into())).collect();
        let tickets = self.tickets.iter().filter_map(|ticket| ticket.name(board)).map(String::from).collect();
        Certificate(Document { vertices, tickets, ..document })
    }
}

impl Session {
    /// The proof of who wins from the start, and of the least capture round if that is known and
    /// there is time to write it.
    pub fn certificate(&self, budget: &Budget) -> Result<Certificate, Stop> {
        let winner = self.winner().ok_or(Stop::Exhausted)?;
        let (mut document, mut lists) = (Document::new(winner), Lists::new(&self.game));
        if winner == Side::Hider {
            document.escape = self.escape(&mut lists, budget)?;
            return Ok(lists.finish(document));
        }
        if self.game.is_blind() && self.game.seekers_are_simple() {
            document.moves = Some(self.moves(budget)?);
        } else {
            document.strategy = Some(self.strategy(&mut lists, budget)?);
        }
        document.capture_by = self.capture_by;
        if self.capture_round().is_some() {
            document.escape = self.escape(&mut lists, budget).unwrap_or(None);
        }
        Ok(lists.finish(document))
    }

    fn moves(&self, budget: &Budget) -> Result<Vec<Vec<Name>>, Stop> {
        let mut line = Vec::new();
        self.play_out(&mut line, budget)?;
        if let [_, .., last] = &mut line[..]
            && last.seen.is_none()
        {
            // The hider had no move, so any step will do; but the list gives a legal one.
            let team = &mut last.position.team;
            team.iter_mut().for_each(|seeker| *seeker = seeker.moved(self.game.seeker_reach(seeker.at())[0]));
        }
        let name = |seeker: &Seeker| Name(self.game.board().name(seeker.at()).into());
        Ok(line.iter().map(|beat| beat.position.team.iter().map(name).collect()).collect())
    }

    fn strategy(&self, lists: &mut Lists, budget: &Budget) -> Result<Strategy, Stop> {
        let first = self.engines.plan(&self.root, budget)?.ok_or(Stop::Exhausted)?;
        let mut plans = Plans::default();
        let mut replies = self.replies(&first, &mut plans, lists, budget)?;
        let mut nodes = Vec::new();
        while let Some((position, (next, needs))) = plans.get_index(nodes.len()) {
            let plan = Plan { position: position.clone(), next: Into::into(&next[..]), needs: *needs };
            let team = &plan.position.team;
            let steps = self.game.steps_between(team, &plan.next).ok_or(Stop::Exhausted)?;
            let paid = if lists.limited.is_empty() { &[][..] } else { &steps };
            let node = Node {
                from: lists.vertices(steps.iter().map(|step| team[step.seeker].at())),
                tickets: lists.purses(steps.iter().map(|step| team[step.seeker])),
                to: lists.vertices(steps.iter().map(|step| step.to)),
                by: paid.iter().map(|step| step.by.and_then(|by| lists.ticket(Ticket::Ride(by)))).collect(),
                replies: self.replies(&plan, &mut plans, lists, budget)?.into(),
            };
            nodes.push((Reverse(plan.needs), nodes.len(), node));
            if nodes.len().is_multiple_of(4096) {
                budget.report(|| format!("writing the strategy: {} nodes", nodes.len()));
            }
        }
        // A reply always needs fewer rounds, so in this order every reply leads forward.
        nodes.sort_unstable_by_key(|&(needs, found, _)| (needs, found));
        let mut place = vec![0; nodes.len()];
        nodes.iter().zip(0..).for_each(|(&(_, found, _), index)| place[found] = index);
        let mut nodes: Vec<Node> = nodes.into_iter().map(|(.., node)| node).collect();
        for reply in replies.iter_mut().chain(nodes.iter_mut().flat_map(|node| &mut node.replies)) {
            reply.0 = place[reply.0 as usize];
        }
        Ok(Strategy { start: lists.vertices(first.next.iter().map(|seeker| seeker.at())), replies, nodes })
    }

    /// The replies to each turn of the hider after `plan`, which adds the plans that they lead to.
    fn replies(
        &self,
        plan: &Plan,
        plans: &mut Plans,
        lists: &mut Lists,
        budget: &Budget,
    ) -> Result<Vec<Reply>, Stop> {
        let mut replies = Vec::new();
        for (seen, after) in self.game.hider_turns(&plan.position.after_seekers(sorted(&plan.next))) {
            budget.check()?;
            let quicker = |needs: Round| needs < plan.needs;
            let known = plans.get_full(&Position { round: self.game.phase(after.round), ..after.clone() });
            let node = match known.filter(|(.., (_, needs))| quicker(*needs)) {
                Some((node, ..)) => node,
                None => {
                    let next = self.engines.plan(&after, budget)?.filter(|next| quicker(next.needs));
                    let Plan { position, next, needs } = next.ok_or(Stop::Exhausted)?;
                    plans.insert_full(position, (next.into_vec().into(), needs)).0
                }
            };
            replies.push(Reply(
                node as u32,
                lists.seen(seen.first),
                seen.second.map(|second| lists.seen(second)),
            ));
        }
        Ok(replies)
    }

    fn escape(&self, lists: &mut Lists, budget: &Budget) -> Result<Option<Escape>, Stop> {
        let Some((through, evidence)) = &self.safe else { return Ok(None) };
        let finite = |rounds: Round| (rounds != FOREVER).then_some(rounds);
        let escape = Escape {
            through: finite(*through),
            relaxed: matches!(evidence, Evidence::Relaxed),
            ..Escape::default()
        };
        let Invariant { facts, all_show, segments, regions } = match (evidence, &self.relaxed) {
            (Evidence::Refutation(proof), _) => {
                return Ok(Some(Escape {
                    refutation: Some(proof.clone().ok_or(Stop::Exhausted)?),
                    ..escape
                }));
            }
            (Evidence::AllShow, _) => {
                Invariant { all_show: self.engines.table_rounds().max(1), ..Invariant::default() }
            }
            (Evidence::Relaxed, Some(engines)) => {
                engines.invariant(&self.relaxed_root(), *through, budget)?
            }
            _ => self.engines.invariant(&self.root, *through, budget)?,
        };
        let regions = regions.into_iter().map(|region| lists.vertices(region)).collect();
        let fact = |(position, survives): (Position, Round)| Fact {
            round: position.round,
            survives: finite(survives),
            at: lists.vertices(position.team.iter().map(|seeker| seeker.at())),
            tickets: lists.purses(position.team.iter().copied().filter(|_| !escape.relaxed)),
            black: position.reserve.black,
            doubles: position.reserve.doubles,
            belief: lists.vertices(position.belief),
        };
        let facts = facts.into_iter().map(fact).collect();
        Ok(Some(Escape { all_show: all_show.min((*through).max(1)), segments, regions, facts, ..escape }))
    }
}

/// The positions of a strategy, each with the next team and the rounds that the capture needs.
type Plans = IndexMap<Position, (Box<[Seeker]>, Round), ahash::RandomState>;
