// No click, reload or failure loses a game or makes a move that nobody chose.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";

import { Tab, scratch, sy } from "./tab.js";

const TRACK = "instances/small-city.json --track";
const OPENING = "hider taxi\nseekers 2:taxi 10:taxi 7:taxi";
const CONTROLS = "#tools button, nav button, #moves, #frame";

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
export default {
  async "a double click makes one move, and no control shifts"(tab) {
    await tab.play(TRACK);
    const places = await tab.places(CONTROLS);
    await tab.move("taxi", 2);
    for (const seeker of [1, 2, 3]) {
      await tab.expect("prompt", `move detective ${seeker}`);
      assert.deepEqual(await tab.places(CONTROLS), places);
      await tab.move(["2 ", "10 ", "7 "][seeker - 1], 2);
    }
    await tab.reload();
    assert.equal(await tab.text("log"), OPENING);
    await tab.click("#restart", "", 2);
    await tab.reload();
    assert.equal(await tab.text("log"), OPENING);
    await tab.click("#undo", "", 2);
    await tab.expect("prompt", "move detective 2");
    assert.deepEqual(await tab.places(CONTROLS), places);

    await tab.openExport("instances/fork.json");
    const [next, before] = [await tab.find("#next"), await tab.places(CONTROLS)];
    for (let step = 0; step < 5; step++) await tab.pressAt(next, 2);
    await tab.expect("prompt", "caught in round 5");
    assert.deepEqual(await tab.places(CONTROLS), before);
  },

  async "a game outlasts a new tab, a failure, other flags and another board"(tab) {
    await tab.play(TRACK);
    await tab.enter("taxi");
    const other = await Tab.open(tab.context, tab.screen);
    await other.page.goto(tab.url);
    await other.expect("log", "hider taxi");
    await other.enter("seekers 2 10 7");
    await other.page.close();
    await tab.page.bringToFront();
    await tab.expect("log", "seekers 2 10 7");

    await tab.stop();
    await tab.click("#moves button", "bus");
    await tab.expect("error", "the game is kept");
    await tab.serve(`${TRACK} --seekers-at 1,5`);
    await tab.click("#retry");
    await tab.expect("error", "does not fit");
    await tab.reload();
    await tab.expect("error", "had other rules or starts");
    await tab.play("instances/city.json --track");
    await tab.enter("taxi");
    assert.equal(await tab.text("log"), "hider taxi");
    await tab.play(TRACK);
    await tab.expect("log", /^hider taxi\nseekers 2 10 7$/);
    await tab.serve("instances/fork.json");
    await tab.reload();
    await tab.expect("error", "was on another board");
    assert.equal(await tab.text("log"), "");
  },

  async "a game is saved, loaded, pasted and reopened"(tab) {
    await tab.play(TRACK);
    await tab.enter("taxi", "2", "10", "7", "bus", "3");
    await tab.page.evaluate(() => (URL.createObjectURL = (blob) => ((window.saved = blob), "#")));
    await tab.page.evaluate(() => void (HTMLAnchorElement.prototype.click = () => {}));
    await tab.click("#games");
    await tab.click("#save");
    const saved = await tab.page.evaluate(() => window.saved.text());
    writeFileSync(scratch("game.log"), `\uFEFF${saved.replaceAll("\n", "\r\n")}`);
    assert.equal(JSON.parse(sy("track", "instances/small-city.json", scratch("game.log"), "--json", "--no-advice")).round, 2);
    await tab.reload();
    await tab.newGame("play hider");
    await tab.expect("prompt", "Where do you start?");

    await tab.click("#games");
    await tab.changes(async () => (await tab.page.$("#file")).uploadFile(scratch("game.log")));
    await tab.expect("prompt", "Round 2: move detective 2");
    await tab.changes(() => tab.click("#undo"));
    await tab.expect("prompt", "Round 2: move detective 1");

    await tab.click("#games");
    const paste = async (log) => (await tab.page.$eval("#pasted", (field, log) => (field.value = log), log), tab.click("#load-pasted"));
    await paste("Tuesday's game\n\nhider taxi\nseekers 3 10 7");
    await tab.expect("library", "line 4: seeker 1");
    await tab.changes(() => paste(`Tuesday's game\n${OPENING}\n`));
    assert.equal(await tab.text("log"), OPENING);
    await tab.click("#games");
    assert.equal((await tab.texts("#kept li")).length, 3);
    await tab.changes(() => tab.click("#kept li:last-child button", "Open"));
    await tab.expect("prompt", "Round 2: move detective 2");
  },

  async "a tracked game of the printed rules takes the table's cards, and outlasts a new deal"(tab) {
    writeFileSync(scratch("map.graphml"), sy("convert", "instances/city.json", "--to", "graphml"));
    await tab.play(`${scratch("map.graphml")} --rules printed --track`);
    await tab.reload();
    await tab.click("#begin");
    await tab.expect("new-game", "Type the station");
    await tab.page.type("#deal", "13, 26, 290\n");
    await tab.expect("new-game", 'no vertex "290"');
    await tab.page.keyboard.press("Backspace");
    await tab.changes(() => tab.page.keyboard.press("Enter"));
    await tab.enter("taxi");
    await tab.play(`${scratch("map.graphml")} --rules printed`);
    assert.equal(await tab.text("log"), "seekers 13 26 29\nhider taxi");
  },

  async "half a double move stays half a double move"(tab) {
    await tab.play("instances/double-move.json");
    await tab.changes(() => tab.click("#double"));
    await tab.move("1");
    await tab.reload();
    await tab.expect("prompt", "make your second move");
    await tab.move("2a");
    await tab.expect("log", "hider at 2a\nseekers");
    await tab.changes(() => tab.click("#undo"));
    await tab.expect("prompt", "make your second move");
    assert.equal(await tab.text("log"), "hider at 1");
    await tab.changes(() => tab.click("#undo"));
    assert.equal(await tab.text("log"), "");
  },

  async "the steps of a turn are kept, and taken back one by one"(tab) {
    await tab.play("instances/city.json --track");
    await tab.enter("taxi");
    for (let seeker = 0; seeker < 4; seeker++) {
      await tab.changes(async () => tab.type((await tab.texts("#moves button:not(.urgent)"))[0]));
    }
    await tab.type("hidder");
    await tab.expect("error", "hidder");
    await tab.reload();
    assert.equal((await tab.texts("#team .moved")).length, 4);
    await tab.changes(() => tab.click("#undo"));
    assert.equal((await tab.texts("#team .moved")).length, 3);

    await tab.play(TRACK);
    await tab.enter("taxi");
    assert.deepEqual(await tab.texts(".target > text"), ["2", "6", "8"]);
    await tab.changes(() => tab.vertex("2"));
    assert.deepEqual(await tab.texts(".target > text"), ["1", "9", "10"]);
  },
};
