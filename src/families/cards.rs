//! The start cards of the printed game. The map that they belong to is not ours to ship.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::error::{Result, bail};
use crate::game::{HiderStart, Rules, Schedule, SeekerStart, Setup};
use crate::graphs::Board;

/// The stations on the printed map.
pub(crate) const STATIONS: usize = 199;
/// The detectives in the box.
pub(crate) const DETECTIVES: usize = 5;

const DETECTIVES_2013: [u8; 16] = [13, 26, 29, 34, 50, 53, 91, 94, 103, 112, 117, 123, 138, 141, 155, 174];
const MR_X_2013: [u8; 13] = [35, 45, 51, 71, 78, 104, 106, 127, 132, 146, 166, 170, 172];
const CLASSIC: [u8; 18] = [13, 26, 29, 34, 50, 53, 91, 94, 103, 112, 117, 132, 138, 141, 155, 174, 197, 198];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Edition {
    /// 16 cards for the detectives, 13 for Mr X, and 11 taxi tickets
    #[cfg_attr(feature = "cli", value(name = "2013"))]
    Of2013,
    /// 18 cards for both sides, and 10 taxi tickets
    Classic,
}

fn names(cards: &[u8]) -> Vec<String> {
    cards.iter().map(u8::to_string).collect()
}

impl Edition {
    pub fn seekers_cards(self) -> Vec<String> {
        names(if self == Self::Classic { &CLASSIC } else { &DETECTIVES_2013 })
    }

    pub fn hiders_cards(self) -> Vec<String> {
        names(if self == Self::Classic { &CLASSIC } else { &MR_X_2013 })
    }

    /// A card that names no station of `board`, if there is one.
    pub fn stray_card(self, board: &Board) -> Option<String> {
        self.seekers_cards().into_iter().chain(self.hiders_cards()).find(|card| board.find(card).is_none())
    }

    /// So many different cards of the seekers, in the order in which they are drawn.
    pub fn deal(self, count: usize, seed: u64) -> Result<Vec<String>> {
        let mut cards = self.seekers_cards();
        if count > cards.len() {
            bail!("{count} seekers need a card each, but the box has {}", cards.len());
        }
        cards.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        cards.truncate(count);
        Ok(cards)
    }

    /// The printed game, with the hider on any of his cards.
    pub fn setup(self, board: Arc<Board>, seekers: SeekerStart) -> Result<Setup> {
        if let Some(card) = self.stray_card(&board) {
            bail!("the start card {card} names no vertex, so this is not the map of the printed game");
        }
        let (mut rules, mut cards) = (Rules::printed(), self.hiders_cards());
        if self == Self::Classic {
            rules.tickets.insert("taxi".into(), Some(10));
            if let SeekerStart::At(team) = &seekers {
                cards.retain(|card| team.iter().all(|seeker| seeker.at != *card));
            }
            if cards.is_empty() {
                bail!("the seekers hold every card, so none is left for the hider");
            }
        }
        let (hider, schedule) = (HiderStart::Among(cards), Schedule::board_game());
        Ok(Setup { name: None, board, hider, seekers, schedule, rules })
    }
}
