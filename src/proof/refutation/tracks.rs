//! The seekers' half of the encoding: its models are exactly their legal plays that keep to a
//! [`Narrowing`].
//!
//! A *track* holds one seeker, and has a variable for each cell that it can reach. In a pinned round
//! each landmark holds exactly one seeker, so the tracks start afresh, one from each landmark.
//! Forgetting who came from where keeps a track narrow when seekers can change places.

use std::collections::BTreeMap;

use ahash::{AHashMap, AHashSet};

use super::Literal;
use super::cells::{Cell, Unrolled, Way};
use super::clauses::{Clauses, FALSE};
use crate::game::{Round, Start};
use crate::limits::Stop;

/// What holds in every play that catches the hider by the horizon.
pub(crate) struct Narrowing {
    /// For each of the seekers' cells, whether nobody stands there.
    pub empty: Vec<bool>,
    /// For each pinned round, disjoint sets of its cells that hold one seeker each, and all in all.
    pub pins: BTreeMap<Round, Vec<Vec<Cell>>>,
}

impl Narrowing {
    pub fn nothing(unrolled: &Unrolled) -> Self {
        Self { empty: vec![false; unrolled.seekers.len()], pins: BTreeMap::new() }
    }

    fn live(&self, cells: impl IntoIterator<Item = Cell>) -> impl Iterator<Item = Cell> {
        cells.into_iter().filter(|&cell| !self.empty[cell as usize])
    }
}

/// Where one seeker may stand in one round, each cell with the literal that says that it does.
type Choice = Vec<(Cell, Literal)>;

pub(crate) struct Tracks {
    /// For each round, each track's choice.
    pub choices: Vec<Vec<Choice>>,
    /// For each round, its last variable.
    pub last_variable: Vec<Literal>,
    /// For each seeker in the instance's order, the track on which it starts.
    pub first_track: Vec<usize>,
    /// For each of the seekers' cells, the literal that says that someone stands there.
    occupied: Vec<Literal>,
}

impl Tracks {
    pub fn encode(unrolled: &Unrolled, known: &Narrowing, clauses: &mut Clauses) -> Result<Self, Stop> {
        let (mut team, first_track) = start(unrolled, known, clauses)?;
        let occupied = vec![FALSE; unrolled.seekers.len()];
        let mut tracks = Self { choices: Vec::new(), last_variable: Vec::new(), first_track, occupied };
        for round in 0..=unrolled.horizon {
            if round > 0 {
                let next: Vec<Choice> =
                    team.iter().map(|from| step(unrolled, known, from, clauses)).collect::<Result<_, _>>()?;
                limit_movers(unrolled, &team, &next, clauses)?;
                team = next;
            }
            tracks.occupy(&team, clauses)?;
            tracks.choices.push(team.clone());
            if let Some(landmarks) = known.pins.get(&round) {
                team = tracks.regroup(&team, landmarks, known, clauses)?;
            }
            tracks.last_variable.push(clauses.variables());
        }
        Ok(tracks)
    }

    /// Defines `occupied` for one round's cells.
    fn occupy(&mut self, team: &[Choice], clauses: &mut Clauses) -> Result<(), Stop> {
        let mut all = team.concat();
        all.sort_unstable();
        for sharing in all.chunk_by(|one, other| one.0 == other.0) {
            let (cell, mut someone) = sharing[0];
            if sharing.len() > 1 {
                someone = clauses.fresh();
                clauses.add([-someone].into_iter().chain(literals(sharing)))?;
                sharing.iter().try_for_each(|&(_, stands)| clauses.add([-stands, someone]))?;
            }
            self.occupied[cell as usize] = someone;
        }
        Ok(())
    }

    /// A track for each landmark of a pinned round.
    fn regroup(
        &self,
        team: &[Choice],
        landmarks: &[Vec<Cell>],
        known: &Narrowing,
        clauses: &mut Clauses,
    ) -> Result<Vec<Choice>, Stop> {
        let old: AHashSet<&Choice> = team.iter().collect();
        let mut track = |landmark: &Vec<Cell>| {
            let mut choice: Choice = known
                .live(landmark.iter().copied())
                .map(|cell| (cell, self.occupied[cell as usize]))
                .collect();
            choice.sort_unstable();
            if !old.contains(&choice) {
                clauses.exactly_one(&literals(&choice))?;
            }
            Ok(choice)
        };
        landmarks.iter().map(&mut track).collect()
    }

    /// The literal that says that someone stands on one of the seekers' cells.
    pub fn occupied(&self, cell: Cell) -> Literal {
        self.occupied[cell as usize]
    }

    /// The literals of which any one stops a hider who moves to his `cell`.
    pub fn guards(&self, unrolled: &Unrolled, cell: Cell) -> impl Iterator<Item = Literal> {
        unrolled.guards(cell).map(|guard| self.occupied[guard as usize])
    }
}

fn literals(choice: &[(Cell, Literal)]) -> Vec<Literal> {
    choice.iter().map(|&(_, stands)| stands).collect()
}

/// Fresh variables for `cells`, of which exactly one is true.
fn choose(cells: impl Iterator<Item = Cell>, clauses: &mut Clauses) -> Result<Choice, Stop> {
    let choice: Choice = cells.map(|cell| (cell, clauses.fresh())).collect();
    clauses.exactly_one(&literals(&choice))?;
    Ok(choice)
}

/// The tracks in round 0, in the order of their vertices' names, and each seeker's track.
fn start(
    unrolled: &Unrolled,
    known: &Narrowing,
    clauses: &mut Clauses,
) -> Result<(Vec<Choice>, Vec<usize>), Stop> {
    let mut team: Vec<Choice> = Vec::new();
    let mut first_track: Vec<usize> = (0..unrolled.game.seeker_count()).collect();
    match unrolled.game.start() {
        Start::Fixed(seekers) => {
            let cells =
                seekers.iter().map(|seeker| unrolled.find(0, unrolled.game.board().name(seeker.at())));
            let mut starts: Vec<_> = cells.zip(0..).collect();
            starts.sort_unstable();
            for (cell, seeker) in starts {
                first_track[seeker] = team.len();
                team.push(choose(known.live(cell), clauses)?);
            }
        }
        Start::Chosen { count, distinct, .. } => {
            for _ in 0..*count {
                let choice = choose(known.live(unrolled.seekers.round(0)), clauses)?;
                if let Some(previous) = team.last() {
                    order(previous, &choice, *distinct, clauses)?;
                }
                team.push(choice);
            }
        }
    }
    Ok((team, first_track))
}

/// Makes `later` start on no earlier cell than `earlier`, nor on the same one if `distinct`. Seekers
/// who choose their start are alike, so any start can be sorted in this way.
fn order(earlier: &Choice, later: &Choice, distinct: bool, clauses: &mut Clauses) -> Result<(), Stop> {
    let mut before = FALSE;
    for (&(_, earlier), &(_, later)) in earlier.iter().zip(later) {
        let by_now = clauses.fresh();
        clauses.add([-by_now, before, earlier])?;
        clauses.add([-later, if distinct { before } else { by_now }])?;
        before = by_now;
    }
    Ok(())
}

/// A track's choice one round after `from`.
fn step(
    unrolled: &Unrolled,
    known: &Narrowing,
    from: &Choice,
    clauses: &mut Clauses,
) -> Result<Choice, Stop> {
    let onward = |cell| known.live(unrolled.seekers.next(Way::Forward, cell).iter().copied());
    let mut ways_in: Choice =
        from.iter().flat_map(|&(cell, stood)| onward(cell).map(move |to| (to, stood))).collect();
    ways_in.sort_unstable();
    let ends = ways_in.chunk_by(|one, other| one.0 == other.0);
    // If the move is forced and merges nothing, each end stands for the same choice as its source.
    if ends.clone().count() == from.len() && from.iter().all(|&(cell, _)| onward(cell).count() == 1) {
        return Ok(ways_in);
    }
    let choice = choose(ends.clone().map(|ways| ways[0].0), clauses)?;
    for (&(_, stands), ways) in choice.iter().zip(ends) {
        clauses.add([-stands].into_iter().chain(ways.iter().map(|&(_, stood)| stood)))?;
    }
    Ok(choice)
}

/// Under `seekers_moving`, lets only so many tracks change their vertex from one round to the `next`.
fn limit_movers(
    unrolled: &Unrolled,
    team: &[Choice],
    next: &[Choice],
    clauses: &mut Clauses,
) -> Result<(), Stop> {
    let Some(most) = unrolled.game.most_movers() else { return Ok(()) };
    let (vertex, mut movers) = (|cell| unrolled.seekers.vertex(cell), Vec::new());
    for (from, to) in team.iter().zip(next) {
        let (moves, ends) =
            (clauses.fresh(), AHashMap::from_iter(to.iter().map(|&(cell, at)| (vertex(cell), at))));
        for &(cell, stood) in from {
            match ends.get(&vertex(cell)).copied().unwrap_or(FALSE) {
                stays if stays == stood => {}
                stays => clauses.add([-stood, stays, moves])?,
            }
        }
        movers.push(moves);
    }
    clauses.at_most(most, &movers)
}
