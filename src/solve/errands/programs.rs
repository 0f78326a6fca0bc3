//! The passes of each table, and the question that it ends in, for a caller that has others compute them.
//!
//! A program is run again after every wave of jobs. It asks for all that can be computed from the layers that
//! exist, and is given those by number.

use serde::{Deserialize, Serialize};

use super::passes::Question;
use crate::game::{Bracket, FOREVER, Game, MAX_ROUNDS, Reserve, Round};
use crate::proof::certificate::{Cut, ReservePlan};
use crate::proof::scopes;
use crate::solve::bounds::{
    CHEAP_STRETCH, Pass, Span, can_be_exact, hidden_run, last_round_of_a_table, longest_stretch, spans_from,
};
use crate::solve::engines::{reserve, tables};
use crate::solve::moves::Moves;
use crate::subset::Set;

/// A layer. Equal layers should have one number, since that is how a table is seen to repeat.
type Number = usize;

/// The layer of the vertices on which no seeker stands.
const FREE: Number = 0;

/// Each method gives what is done, and otherwise notes that it is wanted.
pub(crate) trait Workshop {
    fn layer(&mut self, pass: Pass, inputs: Vec<Number>) -> Option<Number>;
    fn answer(&mut self, question: Question, inputs: Vec<Number>) -> Option<Bracket>;
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Program {
    AllShow,
    /// A stretch with which the game begins is left to the question if it has no more than `searched` rounds.
    Segments {
        cut: Cut,
        searched: Round,
    },
    Reserve(ReservePlan),
}

impl Program {
    /// Those that may decide the game, the weakest first.
    pub(super) fn all<S: Set>(moves: &Moves<S>, may_be_black: bool) -> Vec<Self> {
        let game = &moves.game;
        let plans = (1..).map_while(|stretch| reserve::plan(game, stretch, may_be_black));
        let reserves = Vec::from_iter(plans.map(Self::Reserve));
        match last_round_of_a_table(game, game.last_round_with(game.before_the_start().reserve)) {
            _ if !reserves.is_empty() => reserves,
            Some(through) if !game.schedule().always_shows() => {
                let (longest, ends) = (longest_stretch(game, through), game.last_round().is_some());
                let table = |stretch| {
                    let is_searched = ends && can_be_exact(game, through, stretch);
                    let searched = if is_searched { tables::searched_rounds(moves) } else { 0 };
                    Self::Segments { cut: Cut { through, stretch }, searched }
                };
                (CHEAP_STRETCH.min(longest)..=longest).map(table).collect()
            }
            _ => Vec::from_iter(
                (scopes::ALL_SHOW.admits(game) && game.seeker_count() > 0).then_some(Self::AllShow),
            ),
        }
    }

    /// What the table proves about the start, once all that it needs is done.
    pub fn run(&self, game: &Game, shop: &mut dyn Workshop) -> Option<Bracket> {
        match self {
            Self::AllShow => all_show(game, shop),
            &Self::Segments { cut, searched } => segments(game, cut, searched, shop),
            Self::Reserve(plan) => with_a_reserve(game, plan, shop),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::AllShow => "the all-show table".into(),
            Self::Segments { cut, .. } => format!("the segment table with stretches of {}", cut.stretch),
            Self::Reserve(plan) => format!("the reserve table with stretches of {}", plan.stretch),
        }
    }
}

/// The layer that lies `span` before `after`; with no hidden round, one shown round before it.
fn go_back(after: Number, span: Span, shop: &mut dyn Workshop) -> Option<Number> {
    let shorter = (1..span.rounds).filter(|_| span.rounds > CHEAP_STRETCH);
    let shorter = Vec::from_iter(shorter.map(|rounds| go_back(after, span.last(rounds), shop)));
    let inputs = std::iter::once(Some(after)).chain(shorter).collect::<Option<_>>()?;
    shop.layer(if span.rounds == 0 { Pass::Shown } else { Pass::Hidden(span) }, inputs)
}

fn all_show(game: &Game, shop: &mut dyn Workshop) -> Option<Bracket> {
    let last = game.last_round_with(game.before_the_start().reserve).min(MAX_ROUNDS as Round);
    let (mut round, mut layer, mut is_settled) = (0, FREE, false);
    loop {
        let question = Question::AllShow { round, is_settled };
        if is_settled || round == last {
            return shop.answer(question, vec![layer]);
        }
        // The next layer does not wait for the answer.
        let next = shop.layer(Pass::Shown, vec![layer]);
        if scopes::EXACT_ALL_SHOW.admits(game) {
            let proved = shop.answer(question, vec![layer])?;
            if proved.latest != FOREVER {
                return Some(proved);
            }
        }
        (round, layer, is_settled) = (round + 1, next?, next? == layer);
    }
}

fn segments(game: &Game, cut: Cut, searched: Round, shop: &mut dyn Workshop) -> Option<Bracket> {
    let (mut round, mut layer, mut joints) = (cut.through, FREE, Vec::new());
    while round > 0 {
        let hidden = hidden_run(game, round, cut.stretch);
        if hidden == round && hidden <= searched {
            break;
        }
        layer = go_back(layer, Span { rounds: hidden, black: 0 }, shop)?;
        round -= hidden.max(1);
        joints.push((round, layer));
    }
    // A search plays up to the first show, and a table that lasts for ever must be seen to repeat.
    let needed = match game.last_round() {
        Some(_) if can_be_exact(game, cut.through, cut.stretch) => cut.stretch,
        Some(_) => 0,
        None => 2 * game.schedule().pattern().len() as Round + cut.stretch,
    };
    let (rounds, inputs) = joints.into_iter().filter(|&(round, _)| round <= needed).unzip();
    shop.answer(Question::Segments { cut, rounds }, inputs)
}

/// Layers whose union is meant, or `None` while one of them is not done.
type Terms = Option<Vec<Number>>;

fn with_a_reserve(game: &Game, plan: &ReservePlan, shop: &mut dyn Workshop) -> Option<Bracket> {
    let rounds = game.last_round_with(Reserve::default()) as usize + 1;
    let empty = || -> Vec<Terms> { vec![Some(Vec::new()); rounds] };
    // By the round, for one number of double moves: its layer, if it has any vertex, and for one double move
    // fewer what he reaches if he begins with a single move.
    let (mut layers, mut second_halves) = (empty(), empty());
    for doubles in 0..=plan.doubles {
        let (end, mut singly) = (game.last_round_with(Reserve { black: 0, doubles }), empty());
        layers = empty();
        layers[end as usize] = Some(vec![FREE]);
        for round in (0..end as usize).rev() {
            let spans = spans_from(game, plan, round as Round, end).into_iter().zip(&layers[round + 1..]);
            let back = |(span, later): (Span, &Terms)| -> Terms {
                later.as_ref()?.iter().map(|&later| go_back(later, span, shop)).collect()
            };
            let each = Vec::from_iter(spans.map(back));
            singly[round] = each.into_iter().collect::<Option<Vec<_>>>().map(|each| each.concat());
            layers[round] = second_halves[round + 1].as_ref().zip(singly[round].as_ref()).and_then(
                |(doubled, singly)| {
                    if doubled.is_empty() && singly.len() <= 1 {
                        return Some(singly.clone());
                    }
                    let union =
                        shop.layer(Pass::Union { doubled: doubled.len() }, [&doubled[..], singly].concat());
                    union.map(|layer| vec![layer])
                },
            );
        }
        second_halves = singly;
    }
    let first = layers.into_iter().take(reserve::WAY_IN as usize + 1).collect::<Option<Vec<_>>>()?;
    let (rounds, inputs) =
        (0..).zip(first).filter_map(|(round, layer)| Some((round, *layer.first()?))).unzip();
    shop.answer(Question::Reserve { plan: plan.clone(), rounds }, inputs)
}
