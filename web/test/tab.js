// One tab of a browser, used with a mouse on a desktop and with fingers on a phone.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

const PATIENCE = Number(process.env.PATIENCE ?? 60_000);
export const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 760, hasTouch: true } };

/** @param {...string} words */
export const sy = (...words) => execFileSync(process.env.SY, words, { encoding: "utf8", stdio: "pipe" });

/** @param {string} name */
export const scratch = (name) => join(process.env.SCRATCH, name);

/** A browser that opens only the tests' own pages, and can resolve no name. @param {string} executablePath */
export function launch(executablePath) {
  if (!executablePath.includes("firefox")) {
    return puppeteer.launch({ executablePath, args: ["--no-sandbox", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
  }
  const extraPrefsFirefox = { "network.dns.disabled": true, "network.proxy.type": 0, "dom.w3c_touch_events.enabled": 1 };
  return puppeteer.launch({ executablePath, browser: "firefox", extraPrefsFirefox });
}

export class Tab {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  server;
  url = "";
  /** The page's uncaught errors, and what its policy has blocked. @type {string[]} */
  complaints = [];

  /** @param {import("puppeteer-core").BrowserContext} context @param {typeof SCREENS.phone} screen */
  static async open(context, screen) {
    const tab = Object.assign(new Tab(), { context, screen, page: await context.newPage() });
    await tab.page.setViewport(screen);
    tab.page.on("pageerror", (error) => tab.complaints.push(error.message));
    tab.page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && tab.complaints.push(message.text()));
    return tab;
  }

  /** Starts `sy play`, on the port of the last one if there was any. @param {string} flags */
  async serve(flags) {
    await this.stop();
    const port = this.url ? new URL(this.url).port : "0";
    const limit = flags.includes("--time-limit") ? [] : ["--time-limit=0.2"];
    this.server = spawn(process.env.SY, ["play", ...flags.split(" "), ...limit, "--threads=1", "--port", port], { stdio: ["ignore", "pipe", "ignore"] });
    [this.url] = await once(createInterface({ input: this.server.stdout }), "line");
  }

  async stop() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    this.server = undefined;
  }

  /** @param {string} flags */
  async play(flags) {
    await this.serve(flags);
    await this.page.goto(this.url);
    await this.ready();
  }

  /** @param {...string} words */
  async openExport(...words) {
    sy("solve", ...words, "--html", scratch("page.html"));
    await this.page.goto(pathToFileURL(scratch("page.html")).href);
  }

  /** @param {() => Promise<unknown>} isSo @param {() => Promise<string>} describe */
  async until(isSo, describe) {
    for (const start = Date.now(); !(await isSo()); await sleep(15)) {
      if (Date.now() - start > PATIENCE) assert.fail(await describe());
    }
  }

  /** @param {string} id */
  text(id) {
    return this.page.evaluate((id) => document.getElementById(id).textContent, id);
  }

  /** Waits until the element with this id holds the text. @param {string} id @param {string | RegExp} text */
  async expect(id, text) {
    const holds = async () => (typeof text === "string" ? (await this.text(id)).includes(text) : text.test(await this.text(id)));
    await this.until(holds, async () => `#${id} lacks ${text}: ${await this.text(id)} ${await this.text("error")} ${this.complaints}`);
  }

  /** Waits until the user is to move, or the game is over. */
  ready() {
    return this.expect("prompt", /^(?!Opening|The solver|It is the solver)./);
  }

  /** The middle of the first element whose text begins so, once it is there. @param {string} selector */
  async find(selector, text = "") {
    const look = (selector, text) => {
      const found = [...document.querySelectorAll(selector)].find((one) => `${one.textContent} `.startsWith(text) && !one.disabled);
      (found?.closest("#frame") ?? found)?.scrollIntoView({ block: "nearest" });
      const box = found?.getBoundingClientRect();
      return box?.width > 0 && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    let point;
    await this.until(async () => (point = await this.page.evaluate(look, selector, text)), async () => `no ${selector} ${text}: ${await this.text("controls")}`);
    return point;
  }

  /** @param {{x: number, y: number}} point @param {number} count */
  async pressAt({ x, y }, count = 1) {
    if (!this.screen.hasTouch) return this.page.mouse.click(x, y, { count });
    // A tap that follows another too closely is the second of a double tap.
    if (Math.hypot(x - this.last?.x, y - this.last?.y) < 32) await sleep(this.last.time + 380 - Date.now());
    for (let tap = 0; tap < count; tap++) await this.page.touchscreen.tap(x, y);
    this.last = { x, y, time: Date.now() };
  }

  /** @param {string} selector */
  async click(selector, text = "", count = 1) {
    await this.pressAt(await this.find(selector, text), count);
  }

  /** Takes a move by its button, and waits for what follows. @param {string} text */
  async move(text = "", count = 1) {
    await this.changes(() => this.click("#moves button", text, count));
  }

  /** Waits until an action has changed the game, and the user is to move. @param {() => Promise<unknown>} action */
  async changes(action) {
    const now = async () => (await this.text("log")) + (await this.text("prompt"));
    const before = await now();
    await action();
    await this.until(async () => (await now()) !== before, async () => `nothing changed: ${before} ${await this.text("error")}`);
    await this.ready();
  }

  /** Presses a vertex of the map, which must be in view. @param {string} name */
  async vertex(name) {
    await this.click(".vertex > text", `${name} `);
  }

  /** @param {string} text */
  async type(text) {
    await this.page.$eval("#typed", (field) => (field.focus(), field.select()));
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Enter");
  }

  /** Types moves, one after another. @param {...string} lines */
  async enter(...lines) {
    for (const line of lines) await this.changes(() => this.type(line));
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** @param {string} mode */
  async newGame(mode) {
    await this.click("#restart");
    await this.click(`[value="${mode}"]`);
    await this.click("#begin");
    await this.until(() => this.page.evaluate(() => !document.querySelector("dialog[open]")), async () => "the dialog stays");
    await this.ready();
  }

  /** The texts of the elements that fit. @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((one) => one.textContent));
  }

  /** Where these elements are on the page. @param {string} selector */
  places(selector) {
    return this.page.$$eval(selector, (all) => all.map((one) => one.getBoundingClientRect()).map(({ x, y }) => [x + scrollX, y + scrollY]));
  }

  /** Whether an element is all on the screen and within its frame. @param {string} selector */
  isInView(selector) {
    return this.page.$eval(selector, (one) => {
      const [inner, outer] = [one, one.closest("#frame") ?? document.body].map((part) => part.getBoundingClientRect());
      return inner.top >= Math.max(outer.top, 0) && inner.bottom <= Math.min(outer.bottom, innerHeight) && inner.left >= outer.left && inner.right <= outer.right;
    });
  }

  /** The part of the map that is in view: left, top, width and height. */
  view() {
    return this.page.$eval("#map", (map) => map.getAttribute("viewBox").split(" ").map(Number));
  }
}
