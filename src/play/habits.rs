//! The model of the hider's play that `docs/tracking.md` states, and where it puts him. It is a guess,
//! and nothing that is called proved rests on it.

use std::sync::LazyLock;

use super::threat::{ADJACENT, BLOCKED, Threat};
use crate::game::{Game, Position, Seeker, Sighting, Ticket};
use crate::graphs::Vertex;

/// From a hider who does not look at the seekers to one who all but always takes the safest move.
const CAUTIONS: [f64; 4] = [0.0, 4.0, 16.0, 64.0];
/// The share of his moves in which he does not look at them.
const WHIM: f64 = 0.02;
/// How much he likes a move on a black ticket, against the same on its own: in a hidden round and in a shown one.
const BLACK: [f64; 2] = [0.1, 0.01];
/// The chance that he makes a move a double one: as a rule, and if he is cautious and it has left him in danger.
const DOUBLING: [f64; 2] = [0.01, 0.9];
/// No possible vertex becomes less likely than this, so that rounding never rules one out.
const FAINTEST: f64 = 1e-100;

pub(super) static TEMPERAMENTS: LazyLock<[Temperament; CAUTIONS.len()]> =
    LazyLock::new(|| CAUTIONS.map(|caution| Temperament::new(caution, WHIM)));

/// One way in which a hider may play.
pub(super) struct Temperament {
    /// How much he likes a vertex under each threat.
    liking: [f64; 256],
    whim: f64,
    is_cautious: bool,
}

/// What the hider has before him. The position's belief is not read.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub game: &'a Game,
    pub position: &'a Position,
    pub threats: &'a [Threat],
}

/// A legal move, and the chance that he makes it.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    pub ticket: Ticket,
    pub to: Vertex,
    pub chance: f64,
}

impl Temperament {
    pub fn new(caution: f64, whim: f64) -> Self {
        let liking = std::array::from_fn(|threat| (-caution * threat as f64 / f64::from(ADJACENT)).exp());
        Self { liking, whim, is_cautious: caution > 0.0 }
    }

    pub fn liking(&self, threat: Threat) -> f64 {
        self.liking[usize::from(threat)]
    }

    /// Fills `rides` with his moves from `from`, one for each edge and ticket.
    #[inline]
    pub fn rides(&self, Scene { game, position, threats }: Scene<'_>, from: Vertex, rides: &mut Vec<Ride>) {
        let black =
            BLACK[usize::from(position.reserve.black > 0 && game.schedule().shows(position.round + 1))];
        let (mut all, mut liked) = (0.0, 0.0);
        rides.clear();
        game.hider_rides(from, position.reserve.black > 0, |ticket, to| {
            let (threat, chance) = (threats[to as usize], if ticket == Ticket::Black { black } else { 1.0 });
            if threat != BLOCKED {
                (all, liked) = (all + chance, liked + chance * self.liking(threat));
                rides.push(Ride { ticket, to, chance });
            }
        });
        let (by_whim, by_liking) = (self.whim / all, (1.0 - self.whim) / liked);
        for ride in rides {
            ride.chance *= by_whim + by_liking * self.liking(threats[ride.to as usize]);
        }
    }

    /// The chance that he goes on, if he may, from a vertex under this threat.
    pub fn doubling(&self, threat: Threat) -> f64 {
        DOUBLING[usize::from(self.is_cautious && threat >= ADJACENT)]
    }
}

/// Whether the hider, having just made a single move, may make it a double one.
pub(super) fn may_go_on(game: &Game, position: &Position) -> bool {
    position.reserve.doubles > 0 && game.goes_on(position)
}

/// Every possible vertex with its chance, for a hider of one temperament. Each change returns the chance
/// of what it was told, and leaves chances that add up to 1.
#[derive(Debug, Clone, Default)]
pub(super) struct Odds(pub Vec<(Vertex, f64)>);

/// What [`Odds::after_a_move`] works in.
pub(super) struct Scratch {
    /// All zero between two moves.
    arrived: Vec<f64>,
    ends: Vec<Vertex>,
    rides: Vec<Ride>,
}

impl Scratch {
    pub fn new(game: &Game) -> Self {
        Self { arrived: vec![0.0; game.board().len()], ends: Vec::new(), rides: Vec::new() }
    }
}

impl Odds {
    pub fn even(vertices: &[Vertex]) -> Self {
        Self(vertices.iter().map(|&vertex| (vertex, 1.0 / vertices.len() as f64)).collect())
    }

    fn rescale(&mut self) -> f64 {
        let total: f64 = self.0.iter().map(|&(_, chance)| chance).sum();
        let factor = total.recip();
        self.0.iter_mut().for_each(|(_, chance)| *chance = (*chance * factor).max(FAINTEST));
        total
    }

    pub fn after_a_move(
        &mut self,
        of: &Temperament,
        scene: Scene<'_>,
        seen: Sighting,
        scratch: &mut Scratch,
    ) -> f64 {
        let Scratch { arrived, ends, rides } = scratch;
        for &(from, chance) in &self.0 {
            of.rides(scene, from, rides);
            for ride in rides
                .iter()
                .filter(|ride| ride.ticket == seen.ticket && seen.at.is_none_or(|at| at == ride.to))
            {
                if arrived[ride.to as usize] == 0.0 {
                    ends.push(ride.to);
                }
                arrived[ride.to as usize] += chance * ride.chance;
            }
        }
        self.0.clear();
        self.0.extend(ends.drain(..).map(|to| (to, std::mem::take(&mut arrived[to as usize]))));
        self.rescale()
    }

    /// He could have made his latest move a double one, and `goes_on` says whether he does.
    pub fn after_his_choice(&mut self, of: &Temperament, threats: &[Threat], goes_on: bool) -> f64 {
        for (vertex, chance) in &mut self.0 {
            let doubling = of.doubling(threats[*vertex as usize]);
            *chance *= if goes_on { doubling } else { 1.0 - doubling };
        }
        self.rescale()
    }

    /// The seekers look over the sorted `view`, and see him `at` a vertex of it, or not at all.
    pub fn after_a_look(&mut self, view: &[Vertex], at: Option<Vertex>) -> f64 {
        if view.is_empty() {
            return 1.0;
        }
        self.0
            .retain(|(vertex, _)| at.map_or_else(|| view.binary_search(vertex).is_err(), |at| at == *vertex));
        self.rescale()
    }

    /// The seekers have moved to `team`, and have not found him.
    pub fn after_a_miss(&mut self, team: &[Seeker]) -> f64 {
        self.0.retain(|&(vertex, _)| team.iter().all(|seeker| seeker.at() != vertex));
        self.rescale()
    }
}
