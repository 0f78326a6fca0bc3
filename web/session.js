// The game in this tab, apart from its display. A change counts, and is kept, only once the server has accepted it,
// so no refusal and no failure alters a game.
import { capital, notify } from "./dom.js";
import { keep, pin, recall, served } from "./store.js";

/**
 * @typedef {import("./store.js").Match} Match
 * @typedef {{log: string[], steps?: {seeker: number, text: string}[]}} State The server's answer about a game.
 *
 * @typedef {object} Sport What differs between Scotland Yard and Geography.
 * @property {Record<string, [name: string, description: string]>} modes
 * @property {(match: Match) => object} question What the server needs beside the log.
 * @property {() => "solver" | "advice" | null} due What the solver is to think about now.
 * @property {(state: State, match: Match) => import("./store.js").Stop[] | null} stops For a loaded log, unless it does not suit the mode.
 * @property {(hasMoved: boolean) => void} render
 */

export const session = {
  match: /** @type {Match | null} */ (null),
  state: /** @type {State | null} */ (null),
  /** On the present position, once it has come. */
  advice: /** @type {{lines: string[]} | null} */ (null),
  /** What the solver's move into the present position followed. */
  followed: /** @type {{lines: string[]} | null} */ (null),
  isThinking: false,
  wantsHint: false,
};

/** @type {Sport} */
let sport;
/** The game that is with the server, if any is. @type {Match | null} */
let proposed = null;
/** Counts the thoughts, so that the answer to an older one is dropped. */
let thoughts = 0;
let hasWarned = false;

/** @param {Sport} chosen */
export function adopt(chosen) {
  sport = chosen;
  // Another tab that has the same game moves for the solver, until this one has the focus again.
  const catchUp = () => {
    const kept = session.match && recall(session.match.id);
    if (kept && session.match && kept.changed > session.match.changed) void go(kept, { isKept: true, waits: !document.hasFocus() });
    else if (session.state && document.hasFocus()) void think();
  };
  addEventListener("storage", catchUp);
  addEventListener("focus", catchUp);
}

/**
 * The server's answer, or else an `error`, which `isLost` if the question may be fine.
 * @param {"state" | "advice"} topic @param {Match} match @param {object} [more]
 */
export async function ask(topic, match, more) {
  const { log, steps, id } = match;
  const body = JSON.stringify({ rules: served.rules, log, steps, luck: id, ...sport.question(match), ...more });
  try {
    const response = await fetch(topic, { method: "POST", body });
    if (response.ok) return await response.json();
    const cause = (await response.text()) || "if it was restarted, open its new address";
    return { error: `the server refused the request: ${cause}`, isLost: true };
  } catch {
    return { error: "the server does not answer, but the game is kept. Is `sy play` still running?", isLost: true };
  }
}

/** @param {{error: string}} answer @param {() => unknown} [retry] */
export function complain({ error }, retry) {
  notify(capital(error).replace(/[^.?]$/, "$&."), retry);
}

/**
 * Makes a game the present one if the server accepts it, and says whether it did.
 * @param {Match} match
 * @param {{more?: object, followed?: {lines: string[]}, isKept?: boolean, waits?: boolean}} how
 */
export async function go(match, how = {}) {
  proposed = match;
  const answer = await ask("state", match, how.more);
  if (proposed !== match) return false;
  proposed = null;
  if (answer.error) {
    complain(answer, answer.isLost || how.followed || !session.state ? () => go(match, how) : undefined);
    if (session.advice && !how.followed) void think();
    if (session.state) sport.render(false);
    return false;
  }
  notify();
  const state = /** @type {State} */ (answer);
  const settled = { ...match, log: state.log, steps: (state.steps ?? []).map(({ seeker, text }) => /** @type {[number, string]} */ ([seeker, text])) };
  const kept = how.isKept ? settled : keep(settled);
  if (!kept && !hasWarned) notify("This browser cannot keep the game, so a reload would lose it. Games has a button that saves it to a file.");
  hasWarned ||= !kept;
  if (session.match?.id !== match.id || String(session.match.log) !== String(state.log)) {
    thoughts++;
    Object.assign(session, { advice: null, followed: how.followed ?? null, isThinking: false, wantsHint: false });
  }
  Object.assign(session, { match: kept ?? settled, state });
  pin(kept ?? settled);
  if (!how.waits) void think();
  sport.render(true);
  return true;
}

/** Asks for advice if it is due, and lets the solver move if it is its turn. */
export async function think() {
  const { match } = session;
  if (!match || !sport.due() || session.isThinking) return;
  if (!session.advice) {
    const thought = ++thoughts;
    session.isThinking = true;
    const answering = ask("advice", match);
    sport.render(false);
    const answer = await answering;
    if (thought !== thoughts) return;
    session.isThinking = false;
    if (answer.error) complain(answer, () => (notify(), think()));
    else session.advice = answer;
  }
  const { advice, match: now } = session;
  if (advice && now && !proposed && sport.due() === "solver") await go({ ...now, log: [...now.log, ...advice.lines] }, { followed: advice });
  else sport.render(false);
}

/** Whether the solver is at work, or its move on the way. */
export function isWaiting() {
  return session.isThinking || proposed !== null;
}

/** A move of the user, which Undo takes back. One that comes while another is on its way is dropped. @param {Partial<Match>} change @param {object} [more] */
export async function act(change, more) {
  const { match } = session;
  if (!match || proposed) return false;
  const stop = { length: match.log.length, steps: match.steps, doubling: match.doubling };
  return go({ ...match, ...change, stops: [...match.stops, stop] }, { more });
}

/** The lines of a whole turn of the user. @param {string[]} lines */
export function play(lines, doubling = false) {
  return act({ log: [...(session.match?.log ?? []), ...lines], steps: [], doubling });
}

export function undo() {
  // A second click goes on from where the first is heading.
  const match = proposed?.id === session.match?.id ? proposed : session.match;
  const stop = match?.stops.at(-1);
  if (!match || !stop) return notify("There is nothing to undo.");
  void go({ ...match, log: match.log.slice(0, stop.length), steps: stop.steps, doubling: stop.doubling, stops: match.stops.slice(0, -1) });
}
