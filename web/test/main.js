// The pages and the pictures in a browser. `cargo test browser` runs this, and names the programs and a scratch folder.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import keeping from "./keeping.js";
import { SCREENS, Tab, launch, scratch, sy } from "./tab.js";
import telling from "./telling.js";

const { BROWSER, LONDON, ONLY = "" } = process.env;

/** @param {Tab} tab */
async function noLabelsOverlap(tab) {
  writeFileSync(scratch("formula.json"), sy("from-3sat", "instances/formula.cnf"));
  const drawings = [["instances/fork.json", "--solution"], ["instances/geography.json", "--solution"], ["instances/city.json"], [scratch("formula.json")]];
  if (LONDON) drawings.push([join(LONDON, "connections.txt"), "--positions", join(LONDON, "stations.txt")]);
  for (const words of drawings) {
    writeFileSync(scratch("picture.html"), `<meta charset="utf-8">${sy("draw", ...words)}`);
    await tab.page.goto(pathToFileURL(scratch("picture.html")).href);
    const boxes = await tab.page.$$eval("text:not(defs *)", (texts) => texts.map((text) => ({ name: text.textContent, ...text.getBoundingClientRect().toJSON() })));
    const overlaps = boxes.flatMap((a, place) =>
      boxes.slice(0, place).filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom).map((b) => [a.name, b.name]),
    );
    assert.ok(boxes.length > 9);
    assert.deepEqual(overlaps, [], words.join(" "));
  }
}

test("the pages", async (all) => {
  const browser = await launch(BROWSER);
  all.after(() => browser.close());
  const cases = Object.keys(SCREENS).flatMap((screen) => Object.entries({ ...keeping, ...telling }).map((entry) => [screen, ...entry]));
  for (const [screen, name, steps] of [...cases, ["desktop", "no labels overlap", noLabelsOverlap]]) {
    if (!new RegExp(ONLY).test(`${screen}: ${name}`)) continue;
    await all.test(`${screen}: ${name}`, async (one) => {
      const context = await browser.createBrowserContext();
      const tab = await Tab.open(context, SCREENS[screen]);
      one.after(() => Promise.all([tab.stop(), context.close()]));
      await steps(tab);
      assert.deepEqual(tab.complaints, []);
    });
  }
});
