//! The table of rules, and its presets.

use std::collections::BTreeMap;

/// A supply of tickets by transport name. `None` makes a transport free.
pub type Tickets = BTreeMap<String, Option<u32>>;

/// The rules of a game. The default is those of Sevenster's paper. Start from a preset, and set fields:
///
/// ```
/// let mut rules = sy::Rules::board_game();
/// rules.double_moves = 0;
/// rules.tickets.insert("taxi".into(), Some(10));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Whether the hider may stay where he is.
    pub hider_may_pass: bool,
    /// Whether each seeker may stay where it is.
    pub seekers_may_pass: bool,
    /// Whether the hider may not move onto a seeker's vertex.
    pub seekers_block: bool,
    /// If false, seekers start apart and move one at a time, never onto each other.
    pub seekers_share: bool,
    /// Whether the seekers learn the ticket of each of the hider's moves.
    pub transport_visible: bool,
    /// Each seeker's supply. A transport that is not listed is free.
    pub tickets: Tickets,
    /// On so many rides the hider may show a black ticket in place of the transport.
    pub black_tickets: u32,
    /// Transports closed to the seekers, and open to the hider only for a black ticket.
    pub black_only: Vec<String>,
    /// So many times the hider may move twice before the seekers move once.
    pub double_moves: u32,
    /// The game also ends once the seekers have moved so many times. It needs a last round.
    pub turns: Option<u32>,
    /// The seekers see the hider whenever at most so many edges lead to him from one of them.
    pub sight: Option<u32>,
    /// At most so many seekers move in a turn. It needs `seekers_may_pass` and `seekers_share`.
    pub seekers_moving: Option<u32>,
    /// Whether each seeker moves to any vertex. It needs `seekers_share`, and no `tickets` or `seekers_moving`.
    pub seekers_fly: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            hider_may_pass: false,
            seekers_may_pass: false,
            seekers_block: false,
            seekers_share: true,
            transport_visible: false,
            tickets: Tickets::new(),
            black_tickets: 0,
            black_only: Vec::new(),
            double_moves: 0,
            turns: None,
            sight: None,
            seekers_moving: None,
            seekers_fly: false,
        }
    }
}

impl Rules {
    pub(crate) const PRESETS: [&str; 5] = ["paper", "cops", "board-game", "printed", "hunters"];

    /// Cops and Robbers.
    pub fn cops() -> Self {
        Self { hider_may_pass: true, seekers_may_pass: true, seekers_block: true, ..Self::default() }
    }

    /// The board game, for as long as its schedule lasts.
    pub fn board_game() -> Self {
        let tickets = [("taxi", 11), ("bus", 8), ("underground", 4)];
        Self {
            seekers_block: true,
            seekers_share: false,
            transport_visible: true,
            tickets: tickets.map(|(name, count)| (name.to_owned(), Some(count))).into(),
            black_tickets: 5,
            black_only: vec!["ferry".into()],
            double_moves: 2,
            ..Self::default()
        }
    }

    /// The board game with the 22 turns of the 2013 rulebook.
    pub fn printed() -> Self {
        Self { turns: Some(22), ..Self::board_game() }
    }

    /// Hunters and Rabbit.
    pub fn hunters() -> Self {
        Self { seekers_fly: true, ..Self::default() }
    }

    /// The rule that needs what another forbids, if there is one. `pays` says whether some seeker has tickets.
    pub(crate) fn conflict(&self, pays: bool) -> Option<&'static str> {
        if self.seekers_moving.is_some() && !(self.seekers_may_pass && self.seekers_share) {
            Some("`seekers_moving` needs `seekers_may_pass` and `seekers_share`")
        } else if self.seekers_fly && (!self.seekers_share || pays || self.seekers_moving.is_some()) {
            Some("`seekers_fly` needs `seekers_share`, and no `tickets` or `seekers_moving`")
        } else {
            None
        }
    }

    pub(crate) fn preset(name: &str) -> Option<Self> {
        match name {
            "paper" => Some(Self::default()),
            "cops" => Some(Self::cops()),
            "board-game" => Some(Self::board_game()),
            "printed" => Some(Self::printed()),
            "hunters" => Some(Self::hunters()),
            _ => None,
        }
    }
}
