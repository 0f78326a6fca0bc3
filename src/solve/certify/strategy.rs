//! The seekers' half of a certificate: a list of moves, or a graph of the wins that play can reach.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::lookup::Win;
use super::{Certifier, hole};
use crate::game::{Position, Round, Seeker, Ticket, sorted};
use crate::limits::{Budget, Halt, Work, drop_in_background};
use crate::proof::certificate::{Handover, Name, Reply, StrategyGraph, StrategyNode};
use crate::proof::numbering::Numbering;

/// The positions of a strategy, each with the next team and the rounds that the capture needs.
type Wins = IndexMap<Position, (Box<[Seeker]>, Round), ahash::RandomState>;

const REPLY_WORK: Work = 1000;
/// So many take longer to free than a thread takes to start.
const MANY_NODES: usize = 20_000;

impl Certifier<'_> {
    pub(super) fn moves(&self, budget: &Budget) -> Result<Vec<Vec<Name>>, Halt> {
        let mut line = Vec::new();
        self.play_out(&mut line, budget)?;
        if let [_, .., last] = &mut line[..]
            && last.seen.is_none()
            && self.game.most_movers().is_none()
        {
            // The hider had no move, so any step will do; but the list gives a legal one.
            let team = &mut last.position.team;
            team.iter_mut().for_each(|seeker| *seeker = seeker.moved(self.game.seeker_reach(seeker.at())[0]));
        }
        let name = |seeker: &Seeker| Name(self.game.board().name(seeker.at()).into());
        Ok(line.iter().map(|played| played.position.team.iter().map(name).collect()).collect())
    }

    /// With a `table`, it goes only as far as the first show.
    pub(super) fn strategy(
        &self,
        table: Option<Handover>,
        lists: &mut Numbering,
        budget: &Budget,
    ) -> Result<StrategyGraph, Halt> {
        let find = |position: &Position| match table {
            Some(_) => self.win(position, budget),
            None => self.lookup.win(position, budget)?.ok_or_else(|| hole(position, "no move")),
        };
        let first = find(self.root)?;
        let mut wins = Wins::default();
        let replies_to = |win: &Win, wins: &mut Wins, lists: &mut Numbering| {
            let is_handed_over = table.is_some() && self.game.schedule().shows(win.position.round + 1);
            if is_handed_over { Ok(Vec::new()) } else { self.replies(win, &find, wins, lists, budget) }
        };
        let mut replies = replies_to(&first, &mut wins, lists)?;
        let mut nodes = Vec::new();
        while let Some((position, (next, needs))) = wins.get_index(nodes.len()) {
            let win = Win { position: position.clone(), next: Into::into(&next[..]), needs: *needs };
            let team = &win.position.team;
            let steps = self
                .game
                .steps_between(team, &win.next)
                .ok_or_else(|| hole(&win.position, "an illegal move"))?;
            let paid = if lists.limited.is_empty() { &[][..] } else { &steps };
            let node = StrategyNode {
                from: lists.vertices(steps.iter().map(|step| team[step.seeker].at())),
                tickets: lists.purses(steps.iter().map(|step| team[step.seeker])),
                to: lists.vertices(steps.iter().map(|step| step.to)),
                by: paid.iter().map(|step| step.by.and_then(|by| lists.ticket(Ticket::Ride(by)))).collect(),
                replies: replies_to(&win, &mut wins, lists)?.into(),
            };
            nodes.push((Reverse(win.needs), nodes.len(), node));
            if nodes.len().is_multiple_of(4096) {
                budget.report(|| format!("writing the strategy: {} nodes", nodes.len()));
            }
        }
        drop_in_background((wins.len() > MANY_NODES).then_some(wins));
        // A reply always needs fewer rounds, so in this order every reply leads forward.
        nodes.sort_unstable_by_key(|&(needs, found, _)| (needs, found));
        let mut place = vec![0; nodes.len()];
        nodes.iter().zip(0..).for_each(|(&(_, found, _), index)| place[found] = index);
        let mut nodes: Vec<StrategyNode> = nodes.into_iter().map(|(.., node)| node).collect();
        for reply in replies.iter_mut().chain(nodes.iter_mut().flat_map(|node| &mut node.replies)) {
            reply.0 = place[reply.0 as usize];
        }
        Ok(StrategyGraph {
            start: lists.vertices(first.next.iter().map(|seeker| seeker.at())),
            replies,
            nodes,
            table,
        })
    }

    /// The replies to each turn of the hider after `win`, which adds the wins that they lead to.
    fn replies(
        &self,
        win: &Win,
        find: &dyn Fn(&Position) -> Result<Win, Halt>,
        wins: &mut Wins,
        lists: &mut Numbering,
        budget: &Budget,
    ) -> Result<Vec<Reply>, Halt> {
        let mut replies = Vec::new();
        for (seen, mut after) in self.game.hider_turns(&win.position.after_seekers(sorted(&win.next))) {
            budget.spend(REPLY_WORK)?;
            let quicker = |needs: Round| needs < win.needs;
            let round = after.round;
            after.round = self.game.phase(round);
            let known = wins.get_full(&after);
            after.round = round;
            let node = match known.filter(|(.., (_, needs))| quicker(*needs)) {
                Some((node, ..)) => node,
                None => {
                    let next = Some(find(&after)?).filter(|next| quicker(next.needs));
                    let Win { position, next, needs } =
                        next.ok_or_else(|| hole(&after, "no quicker move"))?;
                    wins.insert_full(position, (next.into_vec().into(), needs)).0
                }
            };
            replies.push(Reply(
                node as u32,
                lists.seen(seen.first),
                seen.second.map(|second| lists.seen(second)),
                seen.glimpse.map(|at| lists.vertex(at)),
            ));
        }
        Ok(replies)
    }
}
