//! The pages and the pictures in real browsers. The steps are in `web/test`.

use std::time::Duration;

use rstest::rstest;

use crate::draw::hostile_instance;
use crate::support::{Scratch, installed, located, needs, root, shared};

#[rstest]
fn the_pages_work_in(#[values("chromium", "firefox-esr")] browser: &str) {
    let has_driver = || needs("`npm ci` in web", root().join("web/node_modules/puppeteer-core").exists());
    let Some(browser) = located(browser).filter(|_| installed("node") && has_driver()) else { return };
    let scratch = Scratch::new();
    scratch.write("hostile.json", hostile_instance());
    let mut node = assert_cmd::Command::new("node");
    node.arg("web/test/main.js").current_dir(root()).timeout(Duration::from_secs(900));
    node.env("SY", env!("CARGO_BIN_EXE_sy")).env("BROWSER", browser).env("SCRATCH", scratch.path(""));
    node.envs(shared("boards/as-found").map(|folder| ("LONDON", folder))).assert().success();
}
