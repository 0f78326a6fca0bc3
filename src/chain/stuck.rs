//! Chains after which no unused word fits.
//!
//! A chain that is stuck on a letter has used every word that begins with it. If there are any, it
//! may as well start on that letter, and it must come back after each exit. The cheapest ways back
//! are a minimum-cost flow, which has no cycle and so hangs together with the exits.

use super::flow::Flow;
use super::trail::trail;
use super::{Letter, Word, WordList};
use crate::limits::{Budget, Meter, Stop};

pub(super) fn shortest(list: &WordList, budget: &Budget) -> Result<Vec<Word>, Stop> {
    let (network, meter) = (list.network(), &mut Meter::new(budget));
    if let Some(word) = (0..list.len()).find(|&word| network.exits(list.step(word).to).is_empty()) {
        return Ok(vec![word]);
    }
    let mut letters: Vec<(u32, Letter)> = list
        .letter_counts()
        .iter()
        .zip(0..)
        .map(|(counts, letter)| (counts.loops + 2 * counts.exits, letter))
        .collect();
    letters.sort_unstable();
    let mut best: Option<Vec<Word>> = None;
    for (at_least, letter) in letters {
        let to_beat = best.as_ref().map_or(u32::MAX, |chain| chain.len() as u32);
        if at_least < to_beat
            && let Some(uses) = round_trips(list, letter, meter)?
            && uses.iter().sum::<u32>() < to_beat
        {
            best = Some(trail(list, &uses, letter));
        }
    }
    Ok(best.expect("every game ends"))
}

/// The letters on which a game can end.
pub(super) fn endings(list: &WordList, budget: &Budget) -> Result<Vec<Letter>, Stop> {
    let meter = &mut Meter::new(budget);
    let mut endings = Vec::new();
    for (counts, letter) in list.letter_counts().iter().zip(0..) {
        let enough_ways_in = counts.ends - counts.loops >= counts.exits;
        if counts.exits == 0 || (enough_ways_in && round_trips(list, letter, meter)?.is_some()) {
            endings.push(letter);
        }
    }
    Ok(endings)
}

/// How often each step is taken by a shortest chain from `letter` to itself that uses all its words.
fn round_trips(list: &WordList, letter: Letter, meter: &mut Meter) -> Result<Option<Vec<u32>>, Stop> {
    let network = list.network();
    // The flow runs backwards, so that one tree of paths reaches the ends of all exits.
    let mut flow = Flow::new(network.len());
    for &step in network.steps() {
        flow.arc(step.to, step.from, if step.from == letter { 0 } else { network.left(step) }, 1);
    }
    network.moves(letter).for_each(|step| flow.require(letter, step.to, network.left(step)));
    Ok(flow.solve(meter)?.map(|mut uses| {
        let exits = network.places(letter);
        uses[exits.clone()].copy_from_slice(&network.supply()[exits]);
        uses
    }))
}
