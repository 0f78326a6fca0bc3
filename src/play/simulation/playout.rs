//! One simulated game. The side that is advised chooses by its [`Tree`], and the other by its model.

use std::sync::LazyLock;

use rand::RngExt;

use super::pursuit::Pursuit;
use super::tree::{Choice, Tree, draw};
use super::{Dice, Route, Tally};
use crate::game::{Game, Observation, Position, Side, Sighting, Team, Ticket};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};
use crate::play::habits::{Odds, Ride, Scene, Scratch, TEMPERAMENTS, Temperament, may_go_on};
use crate::play::likely::Estimate;
use crate::play::threat::{ADJACENT, Threat};

/// The most turns of a simulated game.
const HORIZON: usize = 24;
/// What a capture is worth, against one that comes a turn sooner.
const DISCOUNT: f64 = 0.95;
/// The same for the hider. Good seekers soon stray from the model, so he trusts its far future less.
const HIDERS_DISCOUNT: f64 = 0.88;
/// What the hider pays for a black ticket and for a double move, where a capture now costs him 1.
/// Past the tree he spends them carelessly, so the games alone would rate them too low.
const BLACK_PRICE: f64 = 0.01;
const DOUBLE_PRICE: f64 = 0.02;
/// A game in which he is less likely than this to be still free is not played on.
const NEGLIGIBLE: f64 = 0.01;
/// The hider does not know what the seekers take him for, so he draws one of these temperaments.
const TAKEN_FOR: [usize; 4] = [0, 0, 1, 2];
/// The share of his games in which they take him for nothing, and steer for every possible vertex alike.
const UNREAD: f64 = 0.5;
const OWN_CAUTION: f64 = 16.0;

/// How the hider who is advised plays on past the tree.
static OWN: LazyLock<Temperament> = LazyLock::new(|| Temperament::new(OWN_CAUTION, 0.0));

pub(super) struct Playout<'a> {
    game: &'a Game,
    /// The side that is advised.
    side: Side,
    root: &'a Position,
    estimate: &'a Estimate,
    tree: Tree,
    dice: Dice,
    meter: Meter<'a>,
    pursuit: Pursuit<'a>,
    /// It has no belief.
    position: Position,
    threats: Vec<Threat>,
    /// What the seekers have in sight during his turn.
    view: Vec<Vertex>,
    /// What the seekers take him for, and where they so think he is.
    temperament: &'static Temperament,
    odds: Odds,
    scratch: Scratch,
    rides: Vec<Ride>,
    choices: Vec<Choice<Ride>>,
}

fn key(ticket: Ticket, vertex: Option<Vertex>) -> u64 {
    let ticket = match ticket {
        Ticket::Unseen => 0,
        Ticket::Pass => 1,
        Ticket::Black => 2,
        Ticket::Ride(by) => 3 + u64::from(by.0),
    };
    ticket << 32 | u64::from(vertex.unwrap_or(Vertex::MAX))
}

impl<'a> Playout<'a> {
    pub fn new(
        game: &'a Game,
        root: &'a Position,
        estimate: &'a Estimate,
        dice: Dice,
        meter: Meter<'a>,
    ) -> Self {
        Self {
            game,
            side: root.to_move,
            root,
            estimate,
            tree: Tree::new(),
            dice,
            meter,
            pursuit: Pursuit::new(game),
            position: Position { belief: Vec::new(), team: Team::new(), ..*root },
            threats: vec![0; game.board().len()],
            view: Vec::new(),
            temperament: &TEMPERAMENTS[0],
            odds: Odds::default(),
            scratch: Scratch::new(game),
            rides: Vec::new(),
            choices: Vec::new(),
        }
    }

    fn begin(&mut self, temperament: usize) -> Result<(), Stop> {
        self.position = Position { belief: Vec::new(), team: self.root.team.clone(), ..*self.root };
        self.temperament = &TEMPERAMENTS[temperament];
        self.odds.0.clone_from(&self.estimate.0[temperament].1.0);
        self.tree.begin_a_game();
        self.meter.spend(1500 + self.odds.0.len())
    }

    /// A game for the seekers, and their first turn in it. The hider has no one vertex here: each turn
    /// catches its share of him, and what they see next is drawn from the rest.
    pub fn for_the_seekers(&mut self) -> Result<(Team, Tally), Stop> {
        let temperaments: [usize; 4] = std::array::from_fn(|index| index);
        let drawn = draw(&temperaments, |&index| self.estimate.0[index].0, &mut self.dice);
        self.begin(drawn.copied().unwrap_or(0))?;
        let (mut first, mut free, mut worth, mut discount) = (None, 1.0, 0.0, 1.0);
        for _ in 0..HORIZON {
            let missed = self.seekers_turn()?;
            first.get_or_insert_with(|| self.position.team.clone());
            (worth, free) = (worth + discount * free * (1.0 - missed), free * missed);
            discount *= DISCOUNT;
            let Some(&(at, _)) = draw(&self.odds.0, |odds| odds.1, &mut self.dice) else { break };
            if free < NEGLIGIBLE || !self.game.goes_on(&self.position) {
                break;
            }
            self.pursuit.threats(&self.position.team, &mut self.threats, &mut self.meter)?;
            let Some(Route { seen, .. }) = self.hider_turn(at)? else {
                (worth, free) = (worth + discount * free, 0.0);
                break;
            };
            let [first, second] =
                [Some(seen.first), seen.second].map(|seen| seen.map_or(0, |seen| key(seen.ticket, seen.at)));
            let glimpse = seen.glimpse.map_or(0, |at| u64::from(at) + 1);
            self.tree.observe(first ^ second.rotate_left(20) ^ glimpse.rotate_left(40));
        }
        self.tree.end_the_game(worth);
        Ok((first.unwrap_or_default(), Tally { games: 1, wins: 1.0 - free, worth }))
    }

    /// A game for a hider who may choose which of `whereabouts` he is on, and his first turn in it, if he has one.
    pub fn for_the_hider(&mut self, whereabouts: &[Vertex]) -> Result<Option<(Route, Tally)>, Stop> {
        let taken_for = TAKEN_FOR[self.dice.random_range(0..TAKEN_FOR.len())];
        self.begin(taken_for)?;
        self.pursuit.ignores_the_odds = self.dice.random_bool(UNREAD);
        self.pursuit.threats(&self.position.team, &mut self.threats, &mut self.meter)?;
        let start = |&what: &Vertex| Choice {
            what,
            key: what.into(),
            liking: TEMPERAMENTS[1].liking(self.threats[what as usize]),
        };
        let mut starts = whereabouts.iter().map(start).collect();
        self.meter.count(10 * whereabouts.len());
        let Some(mut at) = self.tree.choose(&mut starts, &mut self.dice) else { return Ok(None) };
        let (mut first, mut is_caught, mut worth, mut discount) = (None, false, 1.0, 1.0);
        for _ in 0..HORIZON {
            let before = self.position.reserve;
            let route = self.hider_turn(at)?;
            first = first.or(route);
            worth -= discount * BLACK_PRICE * f64::from(before.black - self.position.reserve.black);
            worth -= discount * DOUBLE_PRICE * f64::from(before.doubles - self.position.reserve.doubles);
            if let Some(route) = route {
                at = route.end;
                self.seekers_turn()?;
            }
            is_caught = route.is_none() || self.position.team.iter().any(|seeker| seeker.at() == at);
            if is_caught || !self.game.goes_on(&self.position) {
                break;
            }
            discount *= HIDERS_DISCOUNT;
            self.pursuit.threats(&self.position.team, &mut self.threats, &mut self.meter)?;
        }
        worth -= if is_caught { discount } else { 0.0 };
        self.tree.end_the_game(worth);
        Ok(first.map(|route| (route, Tally { games: 1, wins: f64::from(!is_caught), worth })))
    }

    /// Returns the chance that they miss him, by their odds.
    fn seekers_turn(&mut self) -> Result<f64, Stop> {
        let Self { pursuit, position, odds, dice, meter, tree, side, .. } = self;
        pursuit.turn(&mut position.team, odds, (dice, meter), |choices, dice| match side {
            Side::Seekers => tree.choose(choices, dice),
            Side::Hider => draw(choices, |choice| choice.liking, dice).map(|choice| choice.what),
        })?;
        position.to_move = Side::Hider;
        meter.count(odds.0.len() * (4 + position.team.len()));
        Ok(odds.after_a_miss(&position.team))
    }

    /// `None` if he has no move.
    fn hider_turn(&mut self, from: Vertex) -> Result<Option<Route>, Stop> {
        if self.game.rules().sight.is_some() {
            self.view = self.game.in_view(&self.position.team);
            self.meter.count(60 * self.view.len());
        }
        let glimpse = self.view.binary_search(&from).is_ok().then_some(from);
        self.odds.after_a_look(&self.view, glimpse);
        let Some((first, mut end)) = self.hider_move(from)? else { return Ok(None) };
        let mut second = None;
        if may_go_on(self.game, &self.position) {
            let goes_on = self.doubles_from(end);
            self.odds.after_his_choice(self.temperament, &self.threats, goes_on);
            if goes_on && let Some((seen, to)) = self.hider_move(end)? {
                (second, end) = (Some(seen), to);
                self.position.reserve.doubles -= 1;
            }
        }
        Ok(Some(Route { from, seen: Observation { glimpse, first, second }, end }))
    }

    fn doubles_from(&mut self, at: Vertex) -> bool {
        let threat = self.threats[at as usize];
        if self.side == Side::Seekers {
            return self.dice.random_bool(self.temperament.doubling(threat));
        }
        let chance = OWN.doubling(threat);
        let choices = [(false, 1.0 - chance), (true, chance)];
        let choices = choices.map(|(what, liking)| Choice { what, key: what.into(), liking });
        self.tree.choose(&mut choices.to_vec(), &mut self.dice) == Some(true)
    }

    fn hider_move(&mut self, from: Vertex) -> Result<Option<(Sighting, Vertex)>, Stop> {
        let scene = Scene { game: self.game, position: &self.position, threats: &self.threats };
        let ride = if self.side == Side::Seekers {
            self.temperament.rides(scene, from, &mut self.rides);
            draw(&self.rides, |ride| ride.chance, &mut self.dice).copied()
        } else {
            OWN.rides(scene, from, &mut self.rides);
            // The tree does not branch on the seekers' moves, so it keeps apart those that make a vertex dangerous.
            let danger = |ride: Ride| u64::from(self.threats[ride.to as usize] >= ADJACENT) << 63;
            self.choices.clear();
            self.choices.extend(self.rides.iter().map(|&what| Choice {
                what,
                key: key(what.ticket, Some(what.to)) | danger(what),
                liking: what.chance,
            }));
            self.tree.choose(&mut self.choices, &mut self.dice)
        };
        let Some(Ride { ticket, to, .. }) = ride else { return Ok(None) };
        let round = self.position.round + 1;
        let is_seen = self.game.schedule().shows(round) || self.view.binary_search(&to).is_ok();
        let seen = Sighting { ticket, at: is_seen.then_some(to) };
        self.meter.spend(100 + self.odds.0.len() * (15 + 4 * self.rides.len()))?;
        self.odds.after_a_move(self.temperament, scene, seen, &mut self.scratch);
        self.odds.after_a_look(&self.view, seen.at);
        (self.position.round, self.position.to_move) = (round, Side::Seekers);
        self.position.reserve = self.position.reserve.after(seen);
        Ok(Some((seen, to)))
    }
}
