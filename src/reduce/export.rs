//! A game as a formula for outside solvers.
//!
//! The formula is the textbook one: a variable for each seeker, round and vertex, and one for each
//! vertex that may be in the belief. In a show round, universal variables spell the place of one
//! vertex in the round's list, and only that vertex has to stay in the belief.
//!
//! Under `sight` they do so before and after each hidden move, and one more place keeps all that is out of
//! view. They may also pick a vertex that is out of view. That leaves a part of a true belief, so it changes nothing.

use ahash::AHashMap;

use super::{Cnf, Literal, Qbf, Quantifier};
use crate::error::{self, bail};
use crate::game::{Feature, Game, Round, Scope, Seeker};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::refutation::clauses::{Clauses, TRUE};
use crate::proof::refutation::{Narrowing, Tracks};
use crate::proof::refutation::{Unrolled, Way};
use crate::proof::scopes;

/// A formula that is true exactly when the seekers win.
pub(crate) struct Export {
    pub formula: Qbf,
    /// Whether the seekers can see the hider. If not, the prefix says nothing.
    pub quantified: bool,
    pub moves: Vec<MoveVariable>,
    pub shows: Vec<Show>,
}

/// A variable that says where a seeker stands after a round.
pub(crate) struct MoveVariable {
    pub variable: Literal,
    pub round: Round,
    /// Its place in the instance's order, from 0.
    pub seeker: usize,
    pub vertex: Vertex,
}

/// The universal variables of a look at the hider: the binary digits, lowest first, of a place in `vertices`.
pub(crate) struct Show {
    pub round: Round,
    /// Whether it comes before his move.
    pub is_glimpse: bool,
    pub digits: Vec<Literal>,
    /// `None` says that he is out of view.
    pub vertices: Vec<Option<Vertex>>,
}

impl Show {
    /// It has no digits where there is nothing to learn.
    fn new(unrolled: &Unrolled, round: Round, is_glimpse: bool, clauses: &mut Clauses) -> Self {
        let (game, mut show) =
            (unrolled.game, Self { round, is_glimpse, digits: Vec::new(), vertices: Vec::new() });
        let shown = round > 0 && game.schedule().shows(round);
        let watched = round > 0 && !shown && game.rules().sight.is_some();
        let cells = unrolled.hider.round(round.saturating_sub(is_glimpse.into()));
        if (watched || shown && !is_glimpse) && cells.len() > 1 {
            show.vertices
                .extend(cells.map(|cell| Some(unrolled.hider.vertex(cell))).chain(watched.then_some(None)));
            show.digits.extend((0..=(show.vertices.len() - 1).ilog2()).map(|_| clauses.fresh()));
        }
        show
    }

    /// For each way in which `vertices[place]` stays in the belief, the literals of which any one rules that way out.
    fn excuses(&self, place: usize, watchers: &Watchers) -> Vec<Vec<Literal>> {
        let elsewhere = |place| self.spelling(place).map(|literal| -literal);
        let unseen = self.vertices.last().filter(|last| last.is_none()).map(|_| {
            let watching =
                self.vertices[place].and_then(|vertex| watchers.get(&vertex)).into_iter().flatten();
            elsewhere(self.vertices.len() - 1).chain(watching.copied()).collect()
        });
        std::iter::once(elsewhere(place).collect()).chain(unseen).collect()
    }

    /// The literals that are true when the hider is seen on `vertices[place]`.
    pub fn spelling(&self, place: usize) -> impl Iterator<Item = Literal> {
        self.digits
            .iter()
            .enumerate()
            .map(move |(i, &digit)| if place >> i & 1 == 1 { digit } else { -digit })
    }
}

/// For each vertex, the literals of which any one says that a seeker has it in view.
type Watchers = AHashMap<Vertex, Vec<Literal>>;

/// Those of the seekers after `round`.
fn watchers(unrolled: &Unrolled, tracks: &Tracks, round: Round, budget: &Budget) -> Result<Watchers, Stop> {
    let mut watchers = Watchers::new();
    for cell in unrolled.seekers.round(round).filter(|_| unrolled.game.rules().sight.is_some()) {
        budget.check()?;
        for vertex in unrolled.game.in_view(&[Seeker::on(unrolled.seekers.vertex(cell))]) {
            watchers.entry(vertex).or_default().push(tracks.occupied(cell));
        }
    }
    Ok(watchers)
}

/// The seekers of the formula see no ticket, share, and have none of their own.
const SCOPE: Scope = scopes::REFUTATION.with(&[Feature::Shows, Feature::Sight]);

/// The last round of a game that can be exported, or what stands in the way.
pub(crate) fn exportable(game: &Game) -> error::Result<Round> {
    SCOPE.ensure(game, "the export")?;
    match game.last_round() {
        Some(last) => Ok(last),
        None => bail!("a game with no last round cannot be exported; give it one with --rounds N"),
    }
}

/// Encodes a game for which [`exportable`] gave `last`.
pub(crate) fn export(game: &Game, last: Round, budget: &Budget) -> Result<Export, Stop> {
    let unrolled = Unrolled::new(game, last, usize::MAX, budget)?;
    let mut clauses = Clauses::new(budget);
    let tracks = Tracks::encode(&unrolled, &Narrowing::nothing(&unrolled), &mut clauses)?;
    let (mut formula, mut shows) = (Qbf::default(), Vec::new());
    let mut believed: Vec<Literal> = Vec::with_capacity(unrolled.hider.len());
    let mut unbound = 1;
    for (&last_variable, round) in tracks.last_variable.iter().zip(0..) {
        let [glimpse, show] =
            [true, false].map(|is_glimpse| Show::new(&unrolled, round, is_glimpse, &mut clauses));
        glimpse.digits.iter().chain(&show.digits).for_each(|&digit| formula.bind(Quantifier::ForAll, digit));
        (unbound..=last_variable).for_each(|variable| formula.bind(Quantifier::Exists, variable));
        unbound = last_variable + 1;
        let before = round.saturating_sub(1);
        let watchers = watchers(&unrolled, &tracks, before, budget)?;
        for (place, cell) in unrolled.hider.round(before).enumerate().filter(|_| !glimpse.digits.is_empty()) {
            let kept = clauses.fresh();
            formula.bind(Quantifier::Exists, kept);
            let source = std::mem::replace(&mut believed[cell as usize], kept);
            for excuse in glimpse.excuses(place, &watchers) {
                clauses.add([-source].into_iter().chain(excuse).chain([kept]))?;
            }
        }
        for (place, cell) in unrolled.hider.round(round).enumerate() {
            let here = clauses.fresh();
            formula.bind(Quantifier::Exists, here);
            believed.push(here);
            for excuse in show.excuses(place, &watchers) {
                let outcomes: Vec<_> = tracks.guards(&unrolled, cell).chain(excuse).chain([here]).collect();
                let sources =
                    unrolled.hider.next(Way::Backward, cell).iter().map(|&before| believed[before as usize]);
                for source in sources.chain((round == 0).then_some(TRUE)) {
                    clauses.add([-source].into_iter().chain(outcomes.iter().copied()))?;
                }
            }
        }
        shows.extend([glimpse, show].into_iter().filter(|show| !show.digits.is_empty()));
    }
    unrolled.hider.round(last).try_for_each(|cell| clauses.add([-believed[cell as usize]]))?;
    budget.reserve(clauses.iter().map(|clause| 48 + 4 * clause.len() as u64).sum())?;
    formula.matrix =
        Cnf { variables: clauses.variables() as usize, clauses: clauses.iter().map(Vec::from).collect() };
    let quantified = !game.schedule().never_shows() || game.rules().sight.is_some();
    Ok(Export { formula, quantified, moves: move_variables(&unrolled, &tracks), shows })
}

fn move_variables(unrolled: &Unrolled, tracks: &Tracks) -> Vec<MoveVariable> {
    let mut moves = Vec::new();
    for (choices, round) in tracks.choices.iter().zip(0..) {
        for (seeker, &track) in tracks.first_track.iter().enumerate() {
            for &(cell, variable) in &choices[track] {
                moves.push(MoveVariable { variable, round, seeker, vertex: unrolled.seekers.vertex(cell) });
            }
        }
    }
    moves
}
