//! The pages of `sy play` and `sy solve --html`.
//!
//! A page is one file that loads nothing. Users' text reaches it only as escaped markup or as JSON,
//! which the script shows as text.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::answers::{paid, position};
use super::captions::verdict;
use super::picture::{Key, Map};
use crate::files::escape::xml_text;
use crate::game::instance::write_instance;
use crate::game::{Game, Position, Setup, Side, Sighting};
use crate::graphs::{Board, BoardBuilder, Vertex};
use crate::play::story::{Branch, Story};
use crate::solve::Outcome;
use crate::solve::record_file::hex;

macro_rules! web {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../web/", $file))),*) };
}

/// A page's own controls, and its modules, each after those that it imports.
type Part = (&'static str, &'static str);

const COMMON: &str = web!("dom.js", "camera.js", "map.js", "offers.js");
const PLAY: Part = (
    web!("play.html"),
    web!(
        "store.js",
        "session.js",
        "games.js",
        "panel.js",
        "position.js",
        "sentences.js",
        "table.js",
        "entry.js",
        "play.js"
    ),
);
const GEOGRAPHY: Part =
    (web!("play.html"), web!("store.js", "session.js", "games.js", "panel.js", "geography.js"));
const STORY: Part = (web!("story.html"), web!("position.js", "story.js"));

/// Digests by which a browser keeps its games apart. Coordinates and titles have no part in them.
pub(crate) struct Identity {
    board: String,
    /// Of the board and all that is played on it.
    pub rules: String,
}

impl Identity {
    pub fn new(board: &Board, rules: &[u8]) -> Self {
        let edges = board
            .edges()
            .iter()
            .map(|edge| json!([edge.from, edge.to, board.transport_name(edge.transport)]));
        let graph = json!([board.is_directed(), names(board), edges.collect::<Value>()]).to_string();
        let digest = |bytes: &[u8]| hex(&Sha256::digest(bytes)[..8]);
        Self { board: digest(graph.as_bytes()), rules: digest(&[graph.as_bytes(), rules].concat()) }
    }

    pub fn of_a_game(game: &Game) -> Self {
        let (board, mut text) = (BoardBuilder::new().build(false).into(), Vec::new());
        write_instance(&Setup { name: None, board, ..game.setup().clone() }, &mut text)
            .expect("a list takes any text");
        Self::new(game.board(), &text)
    }

    /// A number that depends on the board alone.
    pub fn number(&self) -> u16 {
        u16::from_str_radix(&self.board[..4], 16).unwrap_or_default()
    }

    fn added_to(&self, mut own: Value) -> Value {
        (own["board"], own["rules"]) = (json!(self.board), json!(self.rules));
        own
    }
}

pub(crate) fn play(title: &str, game: &Game, map: &Map<'_>, identity: &Identity, own: Value) -> String {
    page(PLAY, title, map, rules(game), identity.added_to(own))
}

pub(crate) fn geography(title: &str, map: &Map<'_>, identity: &Identity, own: Value) -> String {
    page(
        GEOGRAPHY,
        if title.is_empty() { "Geography" } else { title },
        map,
        Value::Null,
        identity.added_to(own),
    )
}

pub(crate) fn story(title: &str, game: &Game, map: &Map<'_>, outcome: &Outcome, story: &Story) -> String {
    let board = game.board();
    let rides = |from: Vertex| {
        let mut rides = Vec::new();
        game.hider_rides(from, game.rules().black_tickets > 0, |ticket, to| {
            rides.push((to, ticket.name(board)))
        });
        rides.sort_unstable();
        rides.dedup();
        json!(rides)
    };
    let sighting = |Sighting { ticket, at }| json!([at, ticket.name(board)]);
    let turn = |Branch { seen, after, guess, next }: &Branch| {
        let (glimpse, seen) = (seen.glimpse, seen.moves().map(sighting).collect::<Value>());
        json!({"glimpse": glimpse, "seen": seen, "possible": after.belief, "guess": guess, "next": next})
    };
    let scene = |(at, turns): (&Position, &Option<Vec<Branch>>)| {
        let turns = turns.as_ref().map(|turns| turns.iter().map(turn).collect::<Value>());
        json!({"position": position(game, at), "view": game.in_view(&at.team), "turns": turns})
    };
    let data = json!({
        "verdict": verdict(outcome),
        "won": outcome.winner == Some(Side::Seekers),
        "blocks": game.rules().seekers_block,
        "rides": board.vertices().map(rides).collect::<Value>(),
        "scenes": story.scenes.iter().map(scene).collect::<Value>(),
    });
    page(STORY, title, map, rules(game), data)
}

fn names(board: &Board) -> Value {
    board.vertices().map(|vertex| board.name(vertex)).collect()
}

/// What a page needs to know of the rules, to explain them.
fn rules(game: &Game) -> Value {
    let (rules, team) = (game.rules(), game.starting_teams().next().unwrap_or_default());
    json!({
        "paid": paid(game, &team).into_iter().map(|by| game.board().transport_name(by)).collect::<Value>(),
        "pattern": game.schedule().pattern(),
        "last": game.last_round(),
        "turns": rules.turns,
        "black": rules.black_tickets,
        "doubles": rules.double_moves,
        "blackOnly": rules.black_only.iter().filter(|name| game.board().find_transport(name).is_some()).collect::<Vec<_>>(),
        "ticketsSeen": rules.transport_visible,
        "shares": rules.seekers_share,
        "sight": rules.sight,
        "movers": game.most_movers(),
        "fly": rules.seekers_fly,
    })
}

fn page((controls, script): Part, title: &str, map: &Map<'_>, rules: Value, own: Value) -> String {
    let data = json!({"names": names(map.board()), "labels": map.labels(), "rules": rules, "own": own});
    let key = |Key { sample, meaning }: &Key| {
        format!(
            "<li><svg viewBox=\"0 0 44 32\" aria-hidden=\"true\">{sample}</svg>{}</li>",
            xml_text(meaning)
        )
    };
    // The modules become one, which has nothing to import.
    let script: Vec<_> =
        COMMON.lines().chain(script.lines()).filter(|line| !line.starts_with("import ")).collect();
    format!(
        web!("page.html"),
        title = xml_text(if title.is_empty() { "Scotland Yard" } else { title }),
        style = web!("page.css", "map.css"),
        map = map.live(),
        legend = map.keys().iter().map(key).collect::<String>(),
        controls = controls,
        data = data.to_string().replace('<', "\\u003c"),
        script = script.join("\n"),
    )
}
