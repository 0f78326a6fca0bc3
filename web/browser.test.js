// The pages and the pictures in Chromium. `cargo test browser` runs this, and names the programs and a scratch folder.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const { SY, CHROMIUM, SCRATCH, LONDON } = process.env;
const TARGET = ".target > text";
const MOVE = "#moves button";

/** @param {...string} words */
const sy = (...words) => execFileSync(SY, words, { encoding: "utf8", stdio: "pipe" });

/** One tab, used with a mouse and keys. */
class Tab {
  /** @type {import("node:child_process").ChildProcess[]} */
  servers = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} instance @param {string} [mode] */
  async play(instance, mode) {
    const server = spawn(SY, ["play", instance], { stdio: ["ignore", "pipe", "ignore"] });
    this.servers.push(server);
    const [url] = await once(createInterface({ input: server.stdout }), "line");
    await this.page.goto(url);
    if (mode) {
      await this.page.locator(MOVE).first().waitFor();
      await this.page.selectOption("#mode", mode);
    }
  }

  /** @param {string} instance */
  async openExport(instance) {
    sy("solve", instance, "--html", join(SCRATCH, "page.html"));
    await this.page.goto(pathToFileURL(join(SCRATCH, "page.html")).href);
  }

  /** Waits until the element with this id holds the text. @param {string} id @param {string} text */
  async expect(id, text) {
    await this.page.waitForFunction(([id, text]) => document.getElementById(id).textContent.includes(text), [id, text]);
  }

  /** Clicks where the first element stands whose text begins so. @param {string} selector @param {string} text */
  async click(selector, text) {
    const hasText = new RegExp(`^${text.replace(/\W/g, "\\$&")}`);
    // A label lets the click through to its vertex.
    await this.page.locator(selector, { hasText }).first().click({ force: selector === TARGET });
  }

  /** @param {string} key */
  async press(key) {
    await this.page.keyboard.press(key);
  }
}

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
const steps = {
  async "as the hider"(tab) {
    await tab.play("instances/fork.json");
    await tab.expect("standing", "can catch the hider by round 5");
    await tab.click(TARGET, "1");
    await tab.click(TARGET, "2a");
    await tab.expect("prompt", "Round 3, shown");
    await tab.expect("possible", "2a, 2b");
    await tab.press("u");
    await tab.expect("prompt", "Round 2, hidden");
    for (const vertex of ["2b", "3b", "4b", "3b"]) await tab.click(TARGET, vertex);
    await tab.expect("prompt", "The hider is caught in round 5.");
  },

  async "as the seekers, by the keyboard alone"(tab) {
    await tab.play("instances/fork.json", "play seekers");
    await tab.expect("prompt", "Round 1: move seeker 1");
    await tab.page.locator(MOVE).first().press("Enter");
    await tab.expect("prompt", "Round 2: move seeker 1");
    assert.equal(await tab.page.locator(":focus").textContent(), "-2");
    await tab.press("Enter");
    await tab.expect("standing", "no capture is certain");
    await tab.expect("prompt", "Round 3: move seeker 1");
    await tab.press("u");
    for (const round of [2, 3, 4, 5]) {
      await tab.expect("prompt", `Round ${round}: move seeker 1`);
      await tab.press("h");
      await tab.expect("advice-text", "Proved: seekers");
      await tab.page.press("#follow", "Enter");
    }
    await tab.expect("prompt", "The hider is caught in round 5.");
  },

  async "tracking on a phone"(tab) {
    await tab.page.setViewportSize({ width: 360, height: 740 });
    await tab.play("instances/small-city.json", "track seekers");
    await tab.click(MOVE, "black");
    await tab.expect("prompt", "Round 1: move seeker 1");
    await tab.page.click("#double");
    await tab.click(MOVE, "bus");
    for (const vertex of ["2", "10", "7"]) await tab.click(TARGET, vertex);
    await tab.expect("log", "hider black\nhider bus\nseekers 2:taxi 10:taxi 7:taxi");
    await tab.page.reload();
    await tab.expect("possible", "on 6, 8.");
    await tab.expect("reserve", "black tickets: 4. Double moves: 1");
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },

  async "an exported page"(tab) {
    await tab.openExport("instances/fork.json");
    await tab.click(TARGET, "-1");
    await tab.press("ArrowRight");
    await tab.expect("prompt", "The hider is caught in round 1.");
    await tab.page.click("#back");
    await tab.press("ArrowLeft");
    await tab.expect("moves", "1 caught in round 5");
    const endings = { fork: "caught in round 5", "small-city": "caught in round 5", "double-move": "has escaped" };
    for (const [instance, ending] of Object.entries(endings)) {
      await tab.openExport(`instances/${instance}.json`);
      for (let turn = 0; turn < 11; turn++) await tab.press("ArrowRight");
      await tab.expect("prompt", ending);
    }
  },

  async "an exported page under sight"(tab) {
    const instance = join(SCRATCH, "sight.json");
    writeFileSync(instance, sy("gen", "spider", "--length", "3", "--rule", "sight=1", "--show", "none"));
    const round = JSON.parse(sy("solve", instance, "--json")).capture_round;
    await tab.openExport(instance);
    for (let turn = 0; turn < 2 * round + 1; turn++) await tab.press("ArrowRight");
    await tab.expect("prompt", `caught in round ${round}.`);
  },

  async "names that are markup"(tab) {
    const instance = join(SCRATCH, "hostile.json");
    const { name } = JSON.parse(readFileSync(instance, "utf8"));
    for (const open of [tab.play, tab.openExport]) {
      await open.call(tab, instance);
      await tab.expect("moves", name);
      await tab.click(TARGET, name);
      await tab.press("ArrowRight");
      await tab.expect("prompt", "The hider is caught in round 1.");
      assert.deepEqual([await tab.page.title(), await tab.page.locator("b, i").count()], [name, 0]);
    }
  },

  async "labels do not overlap"(tab) {
    const [formula, picture] = [join(SCRATCH, "formula.json"), join(SCRATCH, "picture.html")];
    writeFileSync(formula, sy("from-3sat", "instances/formula.cnf"));
    const drawings = [["instances/fork.json", "--solution"], ["instances/geography.json", "--solution"], ["instances/city.json"], [formula]];
    if (LONDON) drawings.push([join(LONDON, "connections.txt"), "--positions", join(LONDON, "stations.txt")]);
    for (const words of drawings) {
      writeFileSync(picture, sy("draw", ...words));
      await tab.page.goto(pathToFileURL(picture).href);
      const boxes = await tab.page.$$eval("text", (texts) => texts.map((text) => ({ name: text.textContent, ...text.getBoundingClientRect().toJSON() })));
      const overlaps = boxes.flatMap((a, place) =>
        boxes.slice(0, place).filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom).map((b) => [a.name, b.name]),
      );
      assert.ok(boxes.length > 9);
      assert.deepEqual(overlaps, [], words.join(" "));
    }
  },
};

test("the pages", async (context) => {
  // It opens only the tests' own pages, and can resolve no name.
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath: CHROMIUM, args });
  context.after(() => browser.close());
  for (const [name, step] of Object.entries(steps)) {
    await context.test(name, async (context) => {
      const tab = new Tab(await browser.newPage());
      context.after(() => tab.servers.forEach((server) => server.kill()));
      /** @type {string[]} */
      const complaints = [];
      tab.page.setDefaultTimeout(90_000);
      tab.page.on("console", (message) => complaints.push(message.text()));
      tab.page.on("pageerror", (error) => complaints.push(error.message));
      await step(tab);
      assert.deepEqual(complaints, []);
    });
  }
});
