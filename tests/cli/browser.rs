//! The pages and the pictures in a real browser. The steps are in `web/browser.test.js`.

use std::time::Duration;

use crate::draw::hostile_instance;
use crate::support::{Scratch, installed, located, needs, root, shared};

#[test]
fn the_pages_work_in_chromium() {
    let has_driver = || needs("`npm ci` in web", root().join("web/node_modules/playwright-core").exists());
    let Some(chromium) = located("chromium").filter(|_| installed("node") && has_driver()) else { return };
    let scratch = Scratch::new();
    scratch.write("hostile.json", hostile_instance());
    let mut node = assert_cmd::Command::new("node");
    node.arg("web/browser.test.js").current_dir(root()).timeout(Duration::from_secs(600));
    node.env("SY", env!("CARGO_BIN_EXE_sy")).env("CHROMIUM", chromium).env("SCRATCH", scratch.path(""));
    node.envs(shared("boards/as-found").map(|folder| ("LONDON", folder))).assert().success();
}
