//! The pages and the pictures in a real browser. One test, since starting it takes the longest.

mod chromium;

use chromium::Chromium;
use serde_json::json;

use crate::draw::{HOSTILE, hostile_instance};
use crate::play::Server;
use crate::support::{Scratch, shared, sy};

const TARGET: &str = ".target > text";
const MOVE: &str = "#moves button";

#[test]
fn the_pages_work_in_chromium() {
    let Some(mut browser) = Chromium::start() else { return };
    let steps = [
        as_the_hider,
        as_the_seekers,
        tracking_on_a_phone,
        an_exported_page,
        hostile_names,
        labels_do_not_overlap,
    ];
    for step in steps {
        step(&mut browser, &Scratch::new());
        assert!(browser.console.is_empty(), "{:#?}", browser.console);
    }
}

fn choose_mode(browser: &mut Chromium, mode: &str) {
    browser.wait_for("document.querySelector('#moves button') !== null");
    browser.eval(&format!("mode.value = '{mode}'; mode.dispatchEvent(new Event('change'))"));
}

fn as_the_hider(browser: &mut Chromium, _: &Scratch) {
    let server = Server::start("instances/fork.json");
    browser.open(&server.url);
    browser.expect("standing", "can catch the hider by round 5");
    browser.click(TARGET, "1");
    browser.click(TARGET, "2a");
    browser.expect("prompt", "Round 3, shown");
    browser.expect("possible", "2a, 2b");
    browser.press("u");
    browser.expect("prompt", "Round 2, hidden");
    for vertex in ["2b", "3b", "4b", "3b"] {
        browser.click(TARGET, vertex);
    }
    browser.expect("prompt", "The hider is caught in round 5.");
}

/// By the keyboard alone, once a button has the focus.
fn as_the_seekers(browser: &mut Chromium, _: &Scratch) {
    let server = Server::start("instances/fork.json");
    browser.open(&server.url);
    choose_mode(browser, "play seekers");
    browser.expect("prompt", "Round 1: move seeker 1");
    browser.eval("document.querySelector('#moves button').focus()");
    browser.press("Enter");
    browser.expect("prompt", "Round 2: move seeker 1");
    assert_eq!(browser.eval("document.activeElement.textContent"), "-2");
    browser.press("Enter");
    browser.expect("standing", "no capture is certain");
    browser.expect("prompt", "Round 3: move seeker 1");
    browser.press("u");
    for round in 2..=5 {
        browser.expect("prompt", &format!("Round {round}: move seeker 1"));
        browser.press("h");
        browser.expect("advice-text", "Proved: seekers");
        browser.eval("follow.focus()");
        browser.press("Enter");
    }
    browser.expect("prompt", "The hider is caught in round 5.");
}

fn tracking_on_a_phone(browser: &mut Chromium, _: &Scratch) {
    let server = Server::start("instances/small-city.json");
    browser.resize(360, 740);
    browser.open(&server.url);
    choose_mode(browser, "track seekers");
    browser.click(MOVE, "black");
    browser.expect("prompt", "Round 1: move seeker 1");
    browser.click("#double", "");
    browser.click(MOVE, "bus");
    for vertex in ["2", "10", "7"] {
        browser.click(TARGET, vertex);
    }
    browser.expect("log", "hider black\nhider bus\nseekers 2:taxi 10:taxi 7:taxi");
    browser.open(&server.url);
    browser.expect("possible", "on 6, 8.");
    browser.expect("reserve", "black tickets: 4. Double moves: 1");
    assert_eq!(browser.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    browser.resize(1280, 720);
}

fn open_export(browser: &mut Chromium, scratch: &Scratch, instance: &str) {
    sy(&["solve", instance, "--html", &scratch.path("page.html")]).success();
    browser.open(&format!("file://{}", scratch.path("page.html")));
}

fn an_exported_page(browser: &mut Chromium, scratch: &Scratch) {
    open_export(browser, scratch, "instances/fork.json");
    browser.click(TARGET, "-1");
    browser.press("ArrowRight");
    browser.expect("prompt", "The hider is caught in round 1.");
    browser.click("#back", "");
    browser.press("ArrowLeft");
    browser.expect("moves", "1 caught in round 5");
    let endings =
        [("fork", "caught in round 5"), ("small-city", "caught in round 5"), ("double-move", "has escaped")];
    for (instance, ending) in endings {
        open_export(browser, scratch, &format!("instances/{instance}.json"));
        (0..11).for_each(|_| browser.press("ArrowRight"));
        browser.expect("prompt", ending);
    }
}

fn hostile_names(browser: &mut Chromium, scratch: &Scratch) {
    let instance = scratch.write("hostile.json", hostile_instance());
    let server = Server::start(&instance);
    for exported in [false, true] {
        if exported {
            open_export(browser, scratch, &instance)
        } else {
            browser.open(&server.url)
        }
        browser.expect("moves", HOSTILE);
        browser.click(TARGET, HOSTILE);
        browser.press("ArrowRight");
        browser.expect("prompt", "The hider is caught in round 1.");
        let found = browser.eval("[document.title, document.querySelectorAll('b, i').length]");
        assert_eq!(found, json!([HOSTILE, 0]));
    }
}

/// By the boxes of the texts as the browser sets them.
fn labels_do_not_overlap(browser: &mut Chromium, scratch: &Scratch) {
    let formula = scratch.write("formula.json", sy(&["from-3sat", "instances/formula.cnf"]).success());
    let london = shared("boards/as-found/connections.txt").zip(shared("boards/as-found/stations.txt"));
    let mut pictures = vec![
        vec!["instances/fork.json", "--solution"],
        vec!["instances/geography.json", "--solution"],
        vec!["instances/city.json"],
        vec![&formula],
    ];
    pictures.extend(london.iter().map(|(edges, stations)| vec![&**edges, "--positions", stations]));
    for arguments in pictures {
        let svg = sy(&[&["draw"], &arguments[..]].concat()).success();
        browser.open(&format!("file://{}", scratch.write("picture.html", svg)));
        let overlaps = browser.eval(
            "{ const texts = [...document.querySelectorAll('text')].map((text) => [text.textContent, text.getBoundingClientRect()]);
               const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
               texts.length > 9 && texts.flatMap(([name, box], place) =>
                 texts.slice(0, place).filter(([, other]) => meet(box, other)).map(([other]) => [name, other])) }",
        );
        assert_eq!(overlaps, json!([]), "{arguments:?}");
    }
}
