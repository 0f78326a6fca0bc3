//! Where the board's transports meet those that the rules name.
//!
//! Rules that give out the board game's three kinds of ticket, as its preset does, are meant for its
//! transports however a map spells them. Under any others a name means only itself.

use std::collections::BTreeSet;

use super::{Game, Rules, SeekerStart, Setup, Ticket, Tickets};
use crate::error::Result;
use crate::files::wording::{counted, excerpt};
use crate::graphs::{JOINERS, Transport, usual_transport};

/// How many transports a note lists.
const MOST_LISTED: usize = 8;

impl Rules {
    fn has_the_usual_tickets(&self) -> bool {
        ["taxi", "bus", "underground"].into_iter().all(|name| self.tickets.contains_key(name))
    }
}

impl Setup {
    fn named_transports(&self) -> BTreeSet<&str> {
        let mut named: BTreeSet<&String> = self.rules.tickets.keys().chain(&self.rules.black_only).collect();
        if let SeekerStart::At(seekers) = &self.seekers {
            named.extend(seekers.iter().flat_map(|seeker| &seeker.tickets).flat_map(Tickets::keys));
        }
        named.into_iter().map(String::as_str).collect()
    }

    /// Gives the board's transports their usual names, if the rules are the board game's. Returns notes
    /// on that, and on each transport that only the board or only the rules have.
    pub(crate) fn match_transports(&mut self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        if self.rules.has_the_usual_tickets() {
            notes.extend(self.respell()?);
            notes.extend(self.free_rides());
        }
        let is_absent = |name: &&str| self.board.find_transport(name).is_none();
        let is_usual = |name: &str| ["taxi", "bus", "underground", "ferry"].contains(&name);
        for name in self.named_transports().into_iter().filter(|name| !is_usual(name)).filter(is_absent) {
            notes.push(format!("the rules name the transport `{}`, which no edge has", excerpt(name)));
        }
        Ok(notes)
    }

    fn respell(&mut self) -> Result<Option<String>> {
        let (board, named) = (&self.board, self.named_transports());
        let meaning = |by| meaning(board.transport_name(by), &named);
        let changes = board.transports().filter(|&by| meaning(by) != [board.transport_name(by)]);
        let change = |by| {
            format!("`{}` as {}", excerpt(board.transport_name(by)), excerpt(&meaning(by).join(" and ")))
        };
        let changes: Vec<String> = changes.map(change).collect();
        if changes.is_empty() {
            return Ok(None);
        }
        self.board = board.with_transports(meaning)?.into();
        Ok(Some(format!(
            "under these rules, read {}; --transport NAME=KNOWN settles a name",
            listed(&changes)
        )))
    }

    fn free_rides(&self) -> Vec<String> {
        let (board, named) = (&self.board, self.named_transports());
        let unnamed = board
            .transports()
            .skip(1)
            .map(|by| board.transport_name(by))
            .filter(|name| !named.contains(name));
        let unnamed: Vec<String> = unnamed.map(|name| format!("`{}`", excerpt(name))).collect();
        let bare = board.edges().iter().filter(|edge| edge.transport == Transport::NONE).count();
        let by_name = (!unnamed.is_empty()).then(|| {
            format!(
                "the rules do not name the transport {}, so everyone rides it free; --transport NAME=KNOWN renames one, \
                 and --rule tickets.NAME=null says that it is free",
                listed(&unnamed)
            )
        });
        let by_none = (bare > 0 && !named.contains("move")).then(|| {
            format!("everyone rides free on {} with no transport; --rule tickets.move=null says that this is meant", counted(bare, "edge"))
        });
        by_name.into_iter().chain(by_none).collect()
    }
}

fn listed(items: &[String]) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    items[..items.len() - more].join(", ")
        + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

/// The transports that a name stands for. One that the rules name stands for itself.
fn meaning(name: &str, named: &BTreeSet<&str>) -> Vec<String> {
    let known = |name: &str| named.get(name).copied().or_else(|| usual_transport(name)).map(String::from);
    let parts = |joiners: &'static [char]| name.split(joiners).map(str::trim).filter(|part| !part.is_empty());
    // A space may as well stand inside one name, as in `night bus`.
    let (marks, is_ticket) = (&JOINERS[..JOINERS.len() - 1], |part| matches!(part, "black" | "pass"));
    let mut names: Vec<String> = match known(name) {
        Some(known) => vec![known],
        None if parts(&JOINERS).next().is_some() && parts(&JOINERS).all(|part| known(part).is_some()) => {
            parts(&JOINERS).filter_map(known).collect()
        }
        None if parts(marks).any(|part| known(part).is_some()) && !parts(marks).any(is_ticket) => {
            parts(marks).map(|part| known(part).unwrap_or_else(|| part.into())).collect()
        }
        None => vec![name.into()],
    };
    names.dedup();
    names
}

impl Game {
    /// The ticket that a log means by `written`.
    pub(crate) fn ticket_called(&self, written: &str) -> Option<Ticket> {
        let board = self.board();
        let spelled = || match written.to_lowercase().as_str() {
            "secret" => Some(Ticket::Black),
            other => Ticket::named(usual_transport(other)?, board),
        };
        Ticket::named(written, board)
            .or_else(|| Ticket::named(board.renamed(written)?, board))
            .or_else(|| self.rules().has_the_usual_tickets().then(spelled)?)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::Game;

    #[rstest]
    #[case("T", r#""board-game""#, "taxi", "`t` as taxi")]
    #[case("U-Bahn", r#""board-game""#, "underground", "`u-bahn` as underground")]
    #[case("River", r#""board-game""#, "ferry", "`river` as ferry")]
    #[case("BUS|UNDERGROUND", r#""board-game""#, "bus underground", "as bus and underground")]
    #[case("taxi, Tube", r#""board-game""#, "taxi underground", "as taxi and underground")]
    #[case("B/tram", r#""board-game""#, "bus tram", "do not name the transport `tram`")]
    #[case("night bus", r#""board-game""#, "night bus", "rides it free")]
    #[case("", r#""board-game""#, "", "free on 1 edge with no transport")]
    #[case("Taxi", r#""board-game""#, "taxi", "")]
    #[case("ship", r#"{"preset": "board-game", "tickets": {"ship": 2}}"#, "ship", "")]
    #[case("T", r#"{"tickets": {"taxi": 2}}"#, "t", "")]
    fn the_board_game_knows_its_transports(
        #[case] written: &str,
        #[case] rules: &str,
        #[case] names: &str,
        #[case] note: &str,
    ) {
        let text = format!(
            r#"{{"edges": [[1, 2, "{written}"]], "hider": 1, "seekers": [2], "schedule": "h", "rules": {rules}}}"#
        );
        let game = Game::from_json(&text).unwrap();
        let board = game.board();
        assert_eq!(
            board.transports().skip(1).map(|by| board.transport_name(by)).collect::<Vec<_>>().join(" "),
            names
        );
        assert_eq!(board.arcs(0).len(), board.transports().skip(1).count().max(1));
        let notes = game.notes().concat();
        assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
        assert_eq!(Game::from_json(&game.to_json()).unwrap().to_json(), game.to_json());
    }
}
