//! Checks that, however the seekers start, the hider survives by keeping to one of some *haunts*.
//!
//! A haunt's table is the all-show table for a hider who never leaves it. With t rounds left, it has a place
//! for each vertex that is within t steps of the haunt, and that a seeker can have reached. A seeker that is
//! further from the haunt can do nothing there in time, and has place 0, from which it never moves.

use super::placings::{Placing, advance, zeroed};
use super::steps::{Steps, step_back};
use crate::game::{Game, Round, Start};
use crate::graphs::Vertex;
use crate::limits::{Budget, Stop};
use crate::proof::Rejection::Wrong;
use crate::proof::certificate::{Escape, Index};
use crate::proof::images::Images;
use crate::proof::lists::{Lists, listed};
use crate::proof::walks::breadth_first;
use crate::proof::{Checked, reject};

/// The first layer of a haunt's table.
struct Haunt {
    /// The seekers in the table. It says nothing of a start with more near it.
    crowd: usize,
    /// The vertices that have a place of their own, and each vertex's place.
    near: Vec<Vertex>,
    place: Vec<u32>,
    steps: Steps,
    /// For each placing, whether it holds a start of the hider.
    saves: Vec<bool>,
}

pub(crate) fn check(
    game: &Game,
    lists: &Lists,
    listed: &[(Vec<Index>, usize)],
    through: Round,
    budget: &Budget,
) -> Checked<()> {
    Escape::allows_haunts(game, through).map_err(Wrong)?;
    let (starts, mut placed): (Vec<Vertex>, _) = match game.start() {
        Start::Fixed(team) => [(); 2].map(|()| team.iter().map(|seeker| seeker.at()).collect()).into(),
        Start::Chosen { places, .. } => (places.iter().map(|seeker| seeker.at()).collect(), Vec::new()),
    };
    let mut haunts = Vec::new();
    for (index, (vertices, crowd)) in listed.iter().enumerate() {
        budget.report(|| format!("computing the table of haunt {index}"));
        if vertices.len() > Escape::LARGEST_HAUNT {
            reject!("haunt {index}: it has more than {} vertices", Escape::LARGEST_HAUNT);
        }
        if !(1..=game.seeker_count()).contains(crowd) {
            reject!("haunt {index}: its crowd is {crowd}, and must be from 1 to {}", game.seeker_count());
        }
        haunts.push(Haunt::new(game, &lists.vertices(vertices)?, *crowd, &starts, through, budget)?);
    }
    haunts.sort_by_key(|haunt| haunt.near.len());
    check_starts(game, &haunts, &mut placed, &mut vec![false; game.board().len()], budget)
}

/// Checks each start that has seekers on `placed`, and none of the others on a vertex that is `done`.
fn check_starts(
    game: &Game,
    haunts: &[Haunt],
    placed: &mut Vec<Vertex>,
    done: &mut [bool],
    budget: &Budget,
) -> Checked<()> {
    let saves = |haunt: &&Haunt| {
        let near = || placed.iter().map(|&at| haunt.place[at as usize]).filter(|&place| place > 0);
        near().count() <= haunt.crowd && {
            let mut placing = Placing::from_elem(0, haunt.crowd);
            placing.iter_mut().zip(near()).for_each(|(place, own)| *place = own);
            haunt.saves[haunt.steps.rank(&mut placing)]
        }
    };
    let Some(haunt) = haunts.iter().find(saves) else {
        reject!(
            "the start: round 0: no haunt saves him when seekers start on {}",
            listed(game.board(), placed.iter().copied())
        );
    };
    if placed.len() == game.seeker_count() {
        return Ok(());
    }
    budget.check()?;
    // This haunt answers every start in which none of the others is near it.
    let open = Vec::from_iter(haunt.near.iter().copied().filter(|&at| !done[at as usize]));
    for &at in &open {
        placed.push(at);
        check_starts(game, haunts, placed, done, budget)?;
        placed.pop();
        done[at as usize] = true;
    }
    open.iter().for_each(|&at| done[at as usize] = false);
    Ok(())
}

impl Haunt {
    fn new(
        game: &Game,
        vertices: &[Vertex],
        seekers: usize,
        starts: &[Vertex],
        through: Round,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let board = game.board();
        let reach = Vec::from_iter(board.vertices().map(|from| game.seeker_reach(from)));
        let (mut comes_from, mut moves, mut bits) =
            (vec![Vec::new(); board.len()], Vec::new(), vec![0_u64; board.len()]);
        vertices.iter().enumerate().for_each(|(bit, &vertex)| bits[vertex as usize] = 1 << bit);
        for from in board.vertices() {
            reach[from as usize].iter().for_each(|&to| comes_from[to as usize].push(from));
            game.hider_rides(from, false, |_, to| moves.push([to, from].map(|end| bits[end as usize])));
        }
        let inside =
            moves.iter().filter(|ends| !ends.contains(&0)).map(|ends| ends.map(u64::trailing_zeros).into());
        let (sources, all) = (Images::new(1, inside, budget)?, bits.iter().fold(0, |all, bit| all | bit));
        let early = breadth_first(&reach, starts.iter().copied());
        let late = breadth_first(&comes_from, vertices.iter().copied());
        let (mut place, mut layer, mut left) = (vec![0; board.len()], vec![all], 0);
        loop {
            let is_near = |&at: &Vertex| late[at as usize] <= left && early[at as usize] <= through - left;
            let mut near = Vec::from_iter(board.vertices().filter(is_near));
            near.sort_by_key(|&at| late[at as usize]);
            if (1..=seekers).map(|m| (near.len() + m) as f64 / m as f64).product::<f64>()
                > f64::from(u32::MAX)
            {
                return Err(Stop::Memory);
            }
            let ends =
                near.iter().map(|&from| reach[from as usize].iter().map(|&to| place[to as usize]).collect());
            let steps = Steps::new([vec![0]].into_iter().chain(ends).collect(), seekers, 1);
            let own = Vec::from_iter([0].into_iter().chain(near.iter().map(|&at| bits[at as usize])));
            let clear = |cells: &mut [u64], top: usize| {
                let mut placing = Placing::from_elem(0, seekers - 1);
                for cell in cells {
                    *cell &= !placing.iter().fold(own[top], |taken, &place| taken | own[place as usize]);
                    advance(&mut placing);
                }
            };
            let mut earlier = zeroed(steps.counts[seekers][own.len()], budget)?;
            let mut rest = &mut earlier[..];
            let blocks =
                steps.counts[seekers - 1][1..].iter().map_while(|&cells| rest.split_off_mut(..cells));
            budget.try_for_each(blocks.enumerate(), |(top, block)| {
                step_back(&steps, &layer, top..top + 1, &mut steps.scratch(seekers), block);
                if left > 0 && game.rules().seekers_block {
                    clear(block, top);
                }
                if left > 0 {
                    sources.apply(block);
                }
                clear(block, top);
                Ok::<_, Stop>(())
            })?;
            (layer, place) = (earlier, vec![0; board.len()]);
            near.iter().zip(1..).for_each(|(&at, number)| place[at as usize] = number);
            if left == through {
                let starts =
                    game.hider_start().iter().fold(0, |starts, &start| starts | bits[start as usize]);
                return Ok(Self {
                    crowd: seekers,
                    near,
                    place,
                    steps,
                    saves: layer.iter().map(|safe| safe & starts != 0).collect(),
                });
            }
            left += 1;
        }
    }
}
