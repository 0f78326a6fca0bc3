//! The textbook recursion: the mover wins if some move leaves a position that the other loses. It
//! remembers nothing, so it needs space only for one play, which it keeps on the heap.

use super::{Analysis, Hop, Network};
use crate::graphs::Vertex;
use crate::limits::{Meter, Stop};

pub(super) struct Trial {
    pub wins: bool,
    /// The move and the last play that was tried after it. A position is left only after a winning
    /// move or after its last move, so in this play the winner never errs.
    pub line: Vec<Hop>,
}

pub(super) fn analyse(
    network: &mut Network,
    start: Vertex,
    analysis: &mut Analysis,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let moves: Vec<Hop> = network.moves(start).collect();
    for (number, first) in moves.into_iter().enumerate() {
        super::prover::report(&analysis.wins, meter.budget());
        let Trial { wins, line } = decide(network, first, u64::MAX, meter)?.ok_or(Stop::Exhausted)?;
        let was_open = analysis.first_player_wins().is_none();
        analysis.wins[number] = Some(wins);
        if was_open && analysis.first_player_wins().is_some() {
            analysis.line.extend(line.iter().map(|step| step.to));
        }
    }
    Ok(())
}

/// Whether `first` wins, or `None` if that takes more than `effort`. Unless it is stopped, it
/// leaves the network as it found it.
pub(super) fn decide(
    network: &mut Network,
    first: Hop,
    effort: u64,
    meter: &mut Meter,
) -> Result<Option<Trial>, Stop> {
    let end = meter.spent().saturating_add(effort);
    // `line[..untried.len()]` is the play in hand, and `untried` has the steps left after each move.
    let mut line = vec![first];
    let mut untried = vec![network.places(first.to)];
    network.take(first);
    let mut found_a_win = false;
    while let Some(places) = untried.last_mut() {
        meter.spend(1)?;
        if meter.spent() >= end {
            line[..untried.len()].iter().for_each(|&step| network.put_back(step));
            return Ok(None);
        }
        if !found_a_win && let Some(place) = places.next() {
            let step = network.steps()[place];
            if network.left(step) > 0 {
                network.take(step);
                line.truncate(untried.len());
                line.push(step);
                untried.push(network.places(step.to));
            }
        } else {
            untried.pop();
            network.put_back(line[untried.len()]);
            found_a_win = !found_a_win;
        }
    }
    Ok(Some(Trial { wins: found_a_win, line }))
}
