//! A list of words as a graph of its own, with an arc from each word to those that may follow it.

use ahash::HashMap;

use super::picture::{Map, Plan, ensure_readable, panels};
use crate::chain::{Word, WordList};
use crate::error::Result;
use crate::graphs::{Board, BoardBuilder, Transport, Vertex};

/// The graph, in which a word's number is its vertex, unless it is too large for a picture.
pub(crate) fn board(list: &WordList) -> Result<Board> {
    let mut starting = HashMap::<_, Vec<Word>>::default();
    (0..list.len()).for_each(|word| starting.entry(list.step(word).from).or_default().push(word));
    let followers = |word| starting.get(&list.step(word).to).map_or(&[][..], Vec::as_slice);
    let count = |word| followers(word).len() - usize::from(list.step(word).from == list.step(word).to);
    ensure_readable(list.len(), (0..list.len()).map(count).sum())?;
    let mut board = BoardBuilder::default();
    (0..list.len()).try_for_each(|word| board.vertex(list.name(word)).map(drop))?;
    for word in 0..list.len() {
        let mut others = followers(word).iter().filter(|&&next| next != word);
        others.try_for_each(|&next| board.edge(word as Vertex, next as Vertex, Transport::NONE))?;
    }
    Ok(board.build(true))
}

pub(crate) fn svg(board: &Board, title: String, winning: &[Word], played: &[Word]) -> Result<String> {
    let [winning, played] =
        [winning, played].map(|words| Vec::from_iter(words.iter().map(|&word| word as Vertex)));
    Ok(panels::words(title, &winning, &played).svg(&Map::new(board, Plan::default(), &mut Vec::new())?))
}
