// What the page says is true, plain and in view.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

import { scratch, sy } from "./tab.js";

const TRACK = "instances/small-city.json --track";

/** @param {import("./tab.js").Tab} tab */
async function followTheHint(tab) {
  await tab.click("#hint");
  await tab.changes(() => tab.click("#follow"));
}

/** @type {Record<string, (tab: import("./tab.js").Tab) => Promise<void>>} */
export default {
  async "the first screen says who you are and how to play"(tab) {
    await tab.play("instances/small-city.json");
    await tab.expect("role", "You are Mr X");
    await tab.expect("news", "Do not let the detectives land on you by round 24");
    await tab.expect("rules", /A black ticket.*even the ferry.*A double move/);
    await tab.expect("legend", /detective.*Mr X.*likely here.*hint.*taxi.*bus/);
    for (const selector of ["#role", "#news", "#moves", "#tools"]) assert.ok(await tab.isInView(selector), selector);
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },

  async "a sighting is announced and shown, and advice does not move the map"(tab) {
    await tab.play("instances/city.json --side seekers --seekers-at 5,29 --show 2 --rule double_moves=0");
    for (let seeker = 0; seeker < 2; seeker++) await tab.move();
    await tab.expect("news", /^He (took|used) .* and was seen at \d+\.$/);
    assert.deepEqual(await tab.texts(".vertex.sighted > text"), (await tab.text("news")).match(/\d+/g));
    for (const selector of ["#map .sighted", "#news", "#moves"]) assert.ok(await tab.isInView(selector), selector);
    await tab.click("#zoom-in");
    const view = await tab.view();
    await tab.click("#hint");
    await tab.expect("advice", /^Hint/);
    assert.deepEqual(await tab.view(), view);
  },

  async "a hint says who goes where, with numbered arrows, beside a heat map"(tab) {
    await tab.play(TRACK);
    await tab.enter("taxi");
    await tab.expect("advice", /^Hint.*: detective \d to \d+ by \w+, \d to \d+ by \w+, \d to \d+ by \w+\.$/);
    assert.deepEqual((await tab.texts("#arrows .hint")).sort(), ["1", "2", "3"]);
    const fills = await tab.page.$$eval("#map .possible .body", (all) => all.map((body) => getComputedStyle(body).fill));
    assert.ok(new Set(fills).size > 2, String(fills));
    await tab.changes(() => tab.click("#follow"));
    assert.equal((await tab.texts("#arrows .step")).length, 3);
    await tab.play("instances/start-cards.json --track");
    await tab.expect("advice", /: seeker 1 on \d+, 2 on \d+\.$/);
  },

  async "the status tells the truth"(tab) {
    await tab.play(TRACK);
    assert.equal(await tab.text("standing"), "");
    await tab.play("instances/fork.json --show none --side seekers --time-limit 5");
    await tab.expect("standing", /^Proved: he can always slip away, and in this mode no guess is lucky\.$/);
    await tab.newGame("fair seekers");
    await tab.expect("standing", /the chance of a capture is \d|luck may bring one/);
    await tab.play("instances/small-city.json --seekers-at 1,5,12,7 --side hider --time-limit 5");
    while (!(await tab.text("prompt")).includes("You lose")) {
      await tab.expect("standing", /^Proved: .* by round \d+ at the latest\. A lucky guess may end it sooner\.$/);
      const promised = Number((await tab.text("standing")).match(/\d+/));
      assert.doesNotMatch(await tab.text("outlook"), /unproved/);
      await followTheHint(tab);
      assert.ok(Number((await tab.text("prompt")).match(/\d+/)) <= promised);
    }
  },

  async "what is typed is played or plainly refused"(tab) {
    await tab.play("instances/small-city.json --hider 3");
    const refusals = { 99: "The board has no station “99”.", undo: "There is nothing to undo.", "seekers 2 10 7": "a move of the seekers", "hider taxi": "Say where you go", 9: "You have no move to 9." };
    for (const [text, refusal] of Object.entries(refusals)) {
      await tab.type(text);
      await tab.expect("error", refusal);
    }
    await tab.type("taxi");
    assert.deepEqual(await tab.texts("#moves button"), ["2 · taxi", "4 · taxi", "6 · taxi", "7 · taxi", "Another move"]);
    await tab.enter("Taxi to 4");
    await tab.expect("log", /^hider taxi at 4\nseekers/);
    await tab.enter("undo");
    assert.equal(await tab.text("log"), "");
    await tab.newGame("play seekers");
    const log = await tab.text("log");
    await tab.type("hider taxi");
    await tab.expect("error", "a move of the hider");
    assert.equal(await tab.text("log"), log);
  },

  async "a tracked game can end in a capture, and an impossible station gets a message"(tab) {
    await tab.play(TRACK);
    await tab.vertex("9");
    await tab.expect("error", "Round 1 does not show him");
    await tab.click("#dismiss");
    await tab.enter("taxi", "2");
    await tab.expect("prompt", "Was he on 2?");
    await tab.move("Caught at 2");
    await tab.expect("prompt", "The detectives win. Mr X is caught in round 1.");
    await tab.enter("undo", "10", "7");
    await tab.expect("prompt", "Was he on 2, 7 or 10?");
    await tab.enter("bus", "seekers 3 5 12");
    await tab.vertex("9");
    await tab.expect("error", "He cannot have reached 9");
  },

  async "in the fair mode he is hidden until luck or a plan catches him"(tab) {
    await tab.play("instances/fork.json --fair --time-limit 5");
    assert.deepEqual([await tab.text("log"), await tab.texts("#map .hider")], ["hider", []]);
    while (!(await tab.text("prompt")).includes("You win")) await followTheHint(tab);
    await tab.expect("log", /^hider at /);
    assert.equal((await tab.texts("#map .hider")).length, 1);
  },

  async "the map is dragged, pinched and scrolled"(tab) {
    await tab.play("instances/city.json --track");
    await tab.click("#zoom-in");
    const [{ x, y }, before] = [await tab.find("#frame"), await tab.view()];
    if (tab.screen.hasTouch) {
      const finger = await tab.page.touchscreen.touchStart(x, y);
      for (const step of [30, 60, 90]) await finger.move(x - step, y);
      await finger.end();
    } else {
      await tab.page.mouse.move(x, y);
      await tab.page.mouse.down();
      await tab.page.mouse.move(x - 90, y, { steps: 3 });
      await tab.page.mouse.up();
    }
    await tab.until(async () => (await tab.view())[0] > before[0] + 20, async () => "no drag");
    if (tab.screen.hasTouch) {
      const fingers = [await tab.page.touchscreen.touchStart(x - 20, y), await tab.page.touchscreen.touchStart(x + 20, y)];
      for (const step of [40, 60]) await fingers[1].move(x + step, y);
      for (const finger of fingers) await finger.end();
    } else {
      await tab.page.mouse.wheel({ deltaY: -200 });
    }
    await tab.until(async () => (await tab.view())[2] < 0.8 * before[2], async () => "no zoom");
    assert.equal(await tab.text("error"), "");
  },

  async "the keyboard alone plays a game, and reaches every control in a few presses"(tab) {
    await tab.play("instances/city.json");
    let presses = 0;
    while (presses++ < 20 && (await tab.page.evaluate(() => document.activeElement.id)) !== "zoom-all") await tab.page.keyboard.press("Tab");
    assert.ok(presses < 16, String(presses));
    await tab.play("instances/fork.json --side seekers --time-limit 5");
    await tab.page.keyboard.press("m");
    await tab.changes(() => tab.page.keyboard.press("Enter"));
    await tab.page.keyboard.press("ArrowRight");
    assert.equal((await tab.texts(":focus")).length, 1);
    while (!(await tab.text("prompt")).includes("You win")) {
      await tab.page.keyboard.press("h");
      await tab.expect("advice", "Hint, proved");
      await tab.changes(() => tab.page.keyboard.press("p"));
    }
  },

  async "a phone plays behind the token"(tab) {
    await tab.play("instances/fork.json --listen 127.0.0.1");
    await tab.changes(() => tab.vertex("1"));
    await tab.expect("news", "The seeker went to -1.");
  },

  async "Geography"(tab) {
    await tab.play("instances/geography.json --geography");
    await tab.expect("standing", "Proved: you can win.");
    await tab.vertex("9");
    await tab.expect("error", "No edge leads from 1 to 9.");
    await tab.move("3");
    await tab.expect("prompt", "You lose");
    await tab.changes(() => tab.click("#undo"));
    while (!(await tab.text("prompt")).includes("You win")) await followTheHint(tab);
    await tab.expect("log", /^2\n4\n5\n/);
  },

  async "an exported page steps through the strategy"(tab) {
    await tab.openExport("instances/fork.json");
    await tab.vertex("-1");
    await tab.page.keyboard.press("ArrowRight");
    await tab.expect("prompt", "The hider is caught in round 1.");
    await tab.click("#back");
    await tab.page.keyboard.press("ArrowLeft");
    await tab.expect("moves", "1 caught in round 5");
    writeFileSync(scratch("sight.json"), sy("gen", "spider", "--length", "3", "--rule", "sight=1", "--show", "none"));
    const round = JSON.parse(sy("solve", scratch("sight.json"), "--json")).capture_round;
    const endings = { "instances/small-city.json": "caught in round 5", "instances/double-move.json": "has escaped", [scratch("sight.json")]: `caught in round ${round}.` };
    for (const [instance, ending] of Object.entries(endings)) {
      await tab.openExport(instance);
      for (let turn = 0; turn < 2 * Math.max(round, 5) + 1; turn++) await tab.page.keyboard.press("ArrowRight");
      await tab.expect("prompt", ending);
    }
  },

  async "on the hide-only fork the seeker follows a guess, which fails"(tab) {
    await tab.openExport("instances/fork.json", "--show", "none");
    for (let turn = 0; turn < 10; turn++) await tab.page.keyboard.press("ArrowRight");
    await tab.expect("news", /guessed 3(.), and went to 3\1\. He is on 3(?!\1)., so the guess fails\./);
    await tab.expect("log", /seekers -1\n.*\nseekers 0\n.*\nseekers 1\n.*\nseekers 2(.)\n.*\nseekers 3\1$/);
  },

  async "names that are markup stay text"(tab) {
    const instance = scratch("hostile.json");
    const { name } = JSON.parse(readFileSync(instance, "utf8"));
    for (const open of [tab.play, tab.openExport]) {
      await open.call(tab, instance);
      await tab.click("#moves button", name);
      await tab.page.keyboard.press("ArrowRight");
      await tab.expect("prompt", "is caught in round 1.");
      assert.deepEqual([await tab.page.title(), await tab.texts("i, #moves b, #map b, #log b")], [name, []]);
    }
  },
};
