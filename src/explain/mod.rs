//! Why the hider escapes, in a few sentences.

mod haven;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::files::wording::{counted, few, vertices};
use crate::game::{FOREVER, Game, Round, Seeker, Side};
use crate::graphs::Vertex;
use crate::limits::{Budget, Limits};
use crate::proof::certificate::{Escape, Index};
use crate::proof::regions::Regions;
use crate::proof::walks::Walks;
use crate::proof::{Certificate, Checked, Lists, Rejection, pace};

/// The most names in one list.
const MOST_NAMES: usize = 30;
/// A walk is given as the reason only if the seekers have at most so many starts, and he has one against each.
const MOST_STARTS: usize = 2_000;

/// Says why the hider wins, or why the seekers cannot win sooner: the set that he keeps to, the count that they
/// cannot beat, or the walk that outruns them. It takes the certificate's word, which only [`check`](crate::check) tests.
///
/// ```
/// let game = sy::Game::builder(sy::families::cycle(4)?, sy::Schedule::repeat("s", None)?).rules(sy::Rules::cops()).build()?;
/// let proof = sy::solve(&game, &sy::Options::new().certificate(true), &sy::Limits::new())?.certificate.unwrap();
/// assert!(sy::explain(&game, &proof, &sy::Limits::new())?.contains("1 seeker cannot guard all of his moves"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// A [`Rejection`] if the certificate names no winner or does not fit the game, or if a limit ends the work.
pub fn explain(game: &Game, certificate: &Certificate, limits: &Limits) -> Result<String, Rejection> {
    explain_within(game, certificate, &limits.start())
}

pub(crate) fn explain_within(game: &Game, certificate: &Certificate, budget: &Budget) -> Checked<String> {
    let (document, last) = (&certificate.0, game.last_round().unwrap_or(FOREVER));
    let Some(winner) = document.winner else {
        return Err(Rejection::Wrong("the certificate names no winner".into()));
    };
    let Some(escape) = &document.escape else {
        return Ok("The proof gives the seekers' strategy, and no escape from a quicker one.".into());
    };
    let (lists, through) = (Lists::new(game, document), escape.through.unwrap_or(FOREVER).min(last));
    let opening = (winner == Side::Seekers).then(|| format!("He can outlast round {through}."));
    let reasons = Reasons { game, lists, escape, through, budget }.all()?;
    Ok(Vec::from_iter(opening.into_iter().chain(reasons)).join(" "))
}

struct Reasons<'a> {
    game: &'a Game,
    lists: Lists<'a>,
    escape: &'a Escape,
    through: Round,
    budget: &'a Budget,
}

impl Reasons<'_> {
    fn names(&self, vertices: &[Vertex]) -> String {
        few(vertices.iter().map(|&vertex| self.game.board().name(vertex)), MOST_NAMES)
    }

    fn listed(&self, indices: &[Index]) -> Checked<String> {
        Ok(self.names(&self.lists.vertices(indices)?))
    }

    fn places(&self, team: &[Seeker]) -> String {
        self.names(&Vec::from_iter(team.iter().map(|seeker| seeker.at())))
    }

    fn team(&self) -> String {
        counted(self.game.seeker_count(), "seeker")
    }

    fn all(&self) -> Checked<Vec<String>> {
        let (escape, board) = (self.escape, self.game.board());
        if self.game.seeker_count() == 0 {
            return Ok(vec!["There is no seeker, and he does not run out of moves.".into()]);
        } else if self.through == 0 {
            return Ok(vec!["However the seekers start, one of his starts is free.".into()]);
        } else if let Some(walk) = self.walk()? {
            return Ok(vec![walk]);
        } else if let Some(haven) = haven::find(self.game, self.budget)? {
            let (set, moves) = match haven.len() == board.len() {
                true => ("He has the run of the board.".into(), "moves"),
                false => (format!("He keeps to {}.", self.names(&haven)), "moves within that set"),
            };
            let team = self.team();
            return Ok(vec![format!(
                "{set} Wherever he is, {team} cannot guard all of his {moves}, so he always has a safe one, \
                 even if he is seen."
            )]);
        } else if let Some(proof) = &escape.refutation {
            return Ok(vec![format!(
                "The seekers see nothing, so a plan of theirs is a list of moves. Every list lets some walk of his \
                 through, as a refutation with {} and {} shows.",
                counted(proof.steps.len(), "deduction"),
                counted(proof.lrat.lines().count(), "line")
            )]);
        } else if let Some(proof) = &escape.pace {
            let closed =
                pace::check(self.game, &self.lists, proof, &escape.symmetries, self.through, self.budget)?;
            let when = if self.through == FOREVER {
                "never".into()
            } else {
                format!("not by round {}", self.through)
            };
            return Ok(vec![format!(
                "The seekers see nothing, so they must sweep the board until he can move to none of its {}. \
                 {} can {when} close more than {closed} of them to him at once.",
                vertices(board.len()),
                self.team()
            )]);
        } else if let Some((haunt, _)) = escape.haunts.first() {
            return Ok(vec![format!(
                "Wherever the seekers start, too few are near one of {}, such as {}. He keeps to it, and is safe \
                 there even if he is seen.",
                counted(escape.haunts.len(), "corner") + " of the board",
                self.listed(haunt)?
            )]);
        }
        let bounds = Vec::from_iter(self.count()?.into_iter().chain(self.table()));
        let facts = self.facts(!bounds.is_empty())?;
        let reasons = Vec::from_iter(facts.into_iter().chain(bounds));
        Ok(if reasons.is_empty() {
            vec!["Wherever the seekers start, he has a walk that outruns them.".into()]
        } else {
            reasons
        })
    }

    fn walk(&self) -> Checked<Option<String>> {
        let (game, walks) = (self.game, Walks::new(self.game));
        let starts = Vec::from_iter(game.starting_teams().take(MOST_STARTS + 1));
        let left = game.rounds_to_survive(0, game.before_the_start().reserve, self.through);
        let is_safe = |team: &_| walks.is_safe(&game.opening(Clone::clone(team)), left, self.budget);
        if starts.len() > MOST_STARTS
            || !starts.iter().try_fold(true, |all, team| if all { is_safe(team) } else { Ok(false) })?
        {
            return Ok(None);
        }
        let against = match starts.len() {
            1 => "He outruns them: he".into(),
            _ => format!("He outruns them wherever they start. Against {} he", self.places(&starts[0])),
        };
        Ok(walks.find(&game.opening(starts[0].clone()), left, self.budget)?.map(|walk| {
            format!(
                "{against} walks {}, and no seeker can get to any of those vertices in time.",
                self.names(&walk)
            )
        }))
    }

    fn facts(&self, has_bounds: bool) -> Checked<Option<String>> {
        let facts = &self.escape.facts;
        let Some(smallest) = facts.iter().min_by_key(|fact| fact.belief.len()) else { return Ok(None) };
        let kept = BTreeSet::from_iter(facts.iter().flat_map(|fact| fact.belief.iter().copied()));
        let mut kept = self.lists.vertices(&Vec::from_iter(kept))?;
        kept.sort_unstable();
        let until = match self.through {
            _ if has_bounds => ", until the reason below takes over",
            FOREVER => "",
            _ => ", until he can outrun them or the rounds are over",
        };
        let positions = match facts.len() {
            1 => "the one position".into(),
            count => format!("one of the {count} positions"),
        };
        let mut text = format!("Whatever the seekers do, he can move into {positions} of the proof{until}.");
        if kept.len() < self.game.board().len() {
            text += &format!(" There he keeps to {}.", self.names(&kept));
        }
        let (seekers, belief) = (self.listed(&smallest.at)?, self.listed(&smallest.belief)?);
        let seekers =
            if self.game.rules().seekers_fly { String::new() } else { format!("with them on {seekers}, ") };
        Ok(Some(match smallest.belief.len() {
            1 => text + &format!(" For example, {seekers}he goes to {belief}."),
            least => {
                text + &format!(
                    " They must reckon with at least {least} vertices in each: for example, {seekers}any of {belief}."
                )
            }
        }))
    }

    fn count(&self) -> Checked<Option<String>> {
        let measured = Regions::new(self.game, &self.lists, &self.escape.regions, self.budget)?;
        let (Some(order), Some(region)) = (self.escape.regions.first(), measured.regions.first()) else {
            return Ok(None);
        };
        let (size, cut, team) = (order.len(), region.cut, self.team());
        let whole = match size == self.game.board().len() {
            true => format!("the board's {}", vertices(size)),
            false => format!("the {} {}", vertices(size), self.listed(order)?),
        };
        let Some((rounds, &held)) = region.enough.iter().enumerate().rfind(|&(_, &held)| held <= size) else {
            return Ok(None);
        };
        let ending = match rounds + 1 == region.enough.len() {
            true => format!("so once he may be on {held}, he always may"),
            false => format!("and counting on in that way, he lasts {} from there", counted(rounds, "round")),
        };
        Ok(Some(format!(
            "The seekers see nothing, and {team} can rule out at most {} in a round. From any {held} of {whole} he can \
             move to at least {} of them, {ending}.",
            vertices(cut),
            region.spread[held]
        )))
    }

    fn table(&self) -> Option<String> {
        let Escape { all_show, traps, segments, reserve_tables, .. } = self.escape;
        let hider = if let Some(plan) = reserve_tables.last() {
            let (doubles, black) =
                (counted(plan.doubles as usize, "double move"), counted(plan.black.len(), "black ticket"));
            format!(
                "with {doubles} and {black}, even if he is also shown after every {}",
                counted(plan.stretch as usize, "hidden round")
            )
        } else if let Some(stretch) = segments.iter().map(|cut| cut.stretch).max() {
            format!("even if he is never hidden for more than {}", counted(stretch as usize, "round"))
        } else if all_show.max(traps) > &0 {
            "even if he is always shown".into()
        } else {
            return None;
        };
        Some(format!(
            "For every placing of {}, the proof works out the vertices from which he escapes {hider}. \
             He can always keep to those.",
            self.team()
        ))
    }
}
