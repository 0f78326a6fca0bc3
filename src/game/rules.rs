//! The table of rules, and its presets.

use std::collections::BTreeMap;

/// A supply of tickets by transport name. `None` makes a transport free.
pub(crate) type Tickets = BTreeMap<String, Option<u32>>;

/// The rules of a game. The default is the `paper` preset; `docs/rules.md` defines each field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Rules {
    pub hider_may_pass: bool,
    pub seekers_may_pass: bool,
    pub seekers_block: bool,
    pub seekers_share: bool,
    pub transport_visible: bool,
    pub tickets: Tickets,
    pub black_tickets: u32,
    pub black_only: Vec<String>,
    pub double_moves: u32,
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
        }
    }
}

impl Rules {
    pub const PRESETS: [&str; 3] = ["paper", "cops", "board-game"];

    /// Cops and Robbers.
    pub fn cops() -> Self {
        Self { hider_may_pass: true, seekers_may_pass: true, seekers_block: true, ..Self::default() }
    }

    /// The game as it is sold.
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

    pub fn preset(name: &str) -> Option<Self> {
        match name {
            "paper" => Some(Self::default()),
            "cops" => Some(Self::cops()),
            "board-game" => Some(Self::board_game()),
            _ => None,
        }
    }
}
