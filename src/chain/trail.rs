//! From how often each arc is used to a chain of real words.

use super::{Letter, Word, WordList};

/// An Euler trail from `start`, by Hierholzer's method, that takes each step as often as `uses`
/// says. Such a trail must exist.
pub(super) fn trail(list: &WordList, uses: &[u32], start: Letter) -> Vec<Word> {
    let network = list.network();
    let mut untried: Vec<_> = list.letters().map(|letter| network.places(letter)).collect();
    let mut taken = vec![0; uses.len()];
    let (mut open, mut chain) = (Vec::new(), Vec::new());
    loop {
        let at = open.last().map_or(start, |&word| list.step(word).to);
        let places = &mut untried[at as usize];
        if let Some(place) = places.find(|&place| taken[place] < uses[place]) {
            places.start = place;
            open.push(list.words_of(network.steps()[place])[taken[place] as usize]);
            taken[place] += 1;
        } else if let Some(word) = open.pop() {
            chain.push(word);
        } else {
            assert_eq!(taken, uses, "the arcs are connected");
            chain.reverse();
            return chain;
        }
    }
}
