// The games that the browser keeps, one entry each, and the text of a saved one. Nothing here replaces one game by another.
import { game } from "./dom.js";

/**
 * @typedef {object} Stop A moment at which the user was to move.
 * @property {number} length That of the log.
 * @property {[seeker: number, word: string][]} steps Those taken so far of the seekers' turn.
 * @property {boolean} doubling Whether a double move is declared and not finished.
 *
 * @typedef {object} Match All that there is to a game. What the page shows follows from it.
 * @property {number} id
 * @property {string} rules The digest of what it is played under.
 * @property {string} mode
 * @property {string[]} log
 * @property {Stop["steps"]} steps
 * @property {boolean} doubling
 * @property {Stop[]} stops Where Undo leads, the latest last.
 * @property {number} changed When it was last kept; 0 if never.
 *
 * @typedef {object} Served What the server says of itself.
 * @property {string} board
 * @property {string} rules
 * @property {string} mode That of a first game.
 * @property {boolean} insists Whether a flag has asked for that mode.
 * @property {{team: string[], cards: string[]} | null} [deal]
 */

export const served = /** @type {Served} */ (game.own);
const PREFIX = `sy:${served.board}:`;

/** The result of an action on the storage, or null if that is switched off or full. @template T @param {() => T} action */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const freshId = () => Math.floor(Math.random() * 2 ** 52);

/** @param {string} mode @param {string[]} log @returns {Match} */
export function newMatch(mode, log) {
  return { id: freshId(), rules: served.rules, mode, log, steps: [], doubling: false, stops: [], changed: 0 };
}

/** @param {number | string} id @returns {Match | null} */
export function recall(id) {
  return attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "null"));
}

/** The games on this board, the latest first. */
export function keptMatches() {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const matches = keys.flatMap((key) => (key.startsWith(PREFIX) && recall(key.slice(PREFIX.length))) || []);
  return matches.sort((one, other) => other.changed - one.changed);
}

/** Keeps a game; if another tab has changed it meanwhile, as a new one. Null says that it could not. @param {Match} match */
export function keep(match) {
  const id = (recall(match.id)?.changed ?? 0) > match.changed ? freshId() : match.id;
  const kept = { ...match, id, changed: Math.max(Date.now(), match.changed + 1) };
  return attempt(() => {
    localStorage.setItem(PREFIX + id, JSON.stringify(kept));
    return kept;
  });
}

/** @param {Match} match */
export function forget({ id }) {
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/** Notes which game this tab shows, and under which flags. @param {Match} match */
export function pin({ id, stops }) {
  attempt(() => sessionStorage.setItem("sy", JSON.stringify({ id, begun: stops.length > 0, board: served.board, mode: served.mode })));
}

/** @returns {{id: number, begun: boolean, board: string, mode: string} | null} */
export function pinned() {
  return attempt(() => JSON.parse(sessionStorage.getItem("sy") ?? "null"));
}

/** A log that `sy track` reads, with the rest in comments. @param {Match} match */
export function asText({ mode, rules, log, steps, doubling }) {
  const unfinished = steps.length || doubling ? [`# unfinished: ${JSON.stringify({ steps, doubling })}`] : [];
  return [`# mode: ${mode}`, `# rules: ${rules}`, ...log, ...unfinished, ""].join("\n");
}

/** What the comments of a text say, and all its lines. @param {string} text */
export function fromText(text) {
  const log = text.split(/\r\n?|\n/);
  const [mode, rules] = ["mode", "rules"].map((name) => text.match(new RegExp(`^# ${name}: *(.*\\S)`, "mi"))?.[1].toLowerCase());
  /** @type {Partial<Stop> | null} */
  const unfinished = attempt(() => JSON.parse(log.findLast((line) => line.trim())?.match(/^# unfinished: (.*)/i)?.[1] ?? "null"));
  return { log, mode, rules, steps: unfinished?.steps ?? [], doubling: unfinished?.doubling === true };
}
