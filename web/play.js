// The page of `sy play`. The game is its log: the server says what follows from it, and what to play.
import { element, enable, game, listenToMap, make, offer, pick, shortcuts, show, shows } from "./view.js";

/**
 * @typedef {"hider" | "seekers"} Side
 * @typedef {{to: number | null, ticket: string | null, text: string}} Move
 *
 * @typedef {object} State
 * @property {string[]} log
 * @property {import("./view.js").Position} position
 * @property {number | null} hider
 * @property {Side | null} toMove
 * @property {string | null} ending
 * @property {boolean} starting Whether the side to move has yet to choose its start.
 * @property {boolean} mayDouble
 * @property {Move[]} hiderMoves Each a whole line; with the seekers to move, the ends of a double move.
 * @property {Move[][]} seekerMoves For each seeker, the words of a line.
 *
 * @typedef {object} Advice
 * @property {Side | "unknown"} winner
 * @property {string} standing
 * @property {boolean} proved
 * @property {number | null} probability How often a mixed strategy takes the turn, if it is drawn from one.
 * @property {string[]} lines
 * @property {number[]} order
 * @property {number[]} vertices
 * @property {string} reason
 * @property {{lines: string[]}[]} runners_up
 * @property {string[]} records How each of the runners-up fared.
 *
 * @typedef {object} Record What a reload keeps.
 * @property {string[]} log
 * @property {number[]} stops The length of the log before each of the user's moves.
 */

const mode = /** @type {HTMLSelectElement} */ (element("mode"));
const double = /** @type {HTMLInputElement} */ (element("double"));
const typed = /** @type {HTMLInputElement} */ (element("typed"));

/** @type {State} */
let state;
/** @type {number[]} */
let stops = [];
/** The seekers' steps that are chosen so far. @type {(Move | undefined)[]} */
let draft = [];
let slot = 0;
/** The advice for the side to move, once it has come. @type {Advice | null} */
let advice = null;
/** The advice behind the solver's latest move. @type {Advice | null} */
let followed = null;
let wantsHint = false;
/** Each counts its requests, so that the answer to an older one is dropped. */
const asked = { state: 0, advice: 0 };

const side = () => /** @type {Side} */ (mode.value.split(" ")[1]);
const tracking = () => mode.value.startsWith("track");
const secondHalf = () => state.toMove === "seekers" && state.hiderMoves.length > 0;
/** @returns {Side | null} */
const mover = () => (double.checked && secondHalf() ? "hider" : state.toMove);
const usersTurn = () => mover() !== null && (tracking() || mover() === side());

/**
 * The server's answer about a log, or null if it is an error or no longer wanted.
 * @param {"state" | "advice"} topic
 * @param {string[]} log
 */
async function ask(topic, log) {
  const number = ++asked[topic];
  let answer;
  try {
    const response = await fetch(topic, { method: "POST", body: JSON.stringify({ side: side(), log }) });
    answer = response.ok ? await response.json() : { error: await response.text() };
  } catch {
    answer = { error: "the server does not answer: is `sy play` still running?" };
  }
  if (number !== asked[topic]) return null;
  if (!answer.error) return answer;
  element("error").textContent = `${answer.error[0].toUpperCase()}${answer.error.slice(1)}`;
  return null;
}

/**
 * Goes to the position after a log, and says whether it is a legal one.
 * @param {Record} record
 * @param {Advice | null} reason The advice that the solver's move followed, if it made the last one.
 */
async function go(record, reason = null) {
  element("error").textContent = "";
  offer([]);
  /** @type {State | null} */
  const next = await ask("state", record.log);
  [draft, slot] = [[], 0];
  if (next) {
    [state, stops, advice, followed, wantsHint] = [next, record.stops, null, reason, false];
    double.checked &&= state.mayDouble || secondHalf();
    remember(mode.value, { log: state.log, stops });
    void think();
  }
  if (state) render();
  return next !== null;
}

/** Asks what is proved, and lets the solver move if it is its turn. */
async function think() {
  asked.advice++;
  if (mover() === null || mover() !== state.toMove) return;
  const about = asked.state;
  /** @type {Advice | null} */
  const answer = await ask("advice", state.log);
  if (answer && usersTurn()) {
    advice = answer;
    showAdvice();
  } else if (answer && about === asked.state) {
    await go({ log: [...state.log, ...answer.lines], stops }, answer);
  }
}

/** @param {string[]} lines */
function play(...lines) {
  return go({ log: [...state.log, ...lines], stops: [...stops, state.log.length] });
}

/** @param {Move} move */
function step(move) {
  draft[slot] = move;
  const waiting = state.seekerMoves.findIndex((_, other) => !draft[other]);
  if (waiting < 0) void play(["seekers", ...draft.map((chosen) => chosen?.text)].join(" "));
  else select(waiting);
}

/** @param {number} seeker */
function select(seeker) {
  slot = seeker;
  render();
}

function render() {
  const choosing = usersTurn() && mover() === "seekers";
  element("prompt").textContent = request();
  element("doubling").hidden = !(usersTurn() && (state.mayDouble || (secondHalf() && (tracking() || double.checked))));
  element("team").replaceChildren(...(choosing && state.seekerMoves.length > 1 ? state.seekerMoves.map(tab) : []));
  enable("undo", stops.length > 0 || draft.length > 0);
  enable("hint", usersTurn() && mover() === state.toMove);
  showAdvice();
  if (!usersTurn()) offer([]);
  else if (!choosing) offer(state.hiderMoves.map((move) => ({ ...move, choose: () => void play(move.text) })));
  else if (state.seekerMoves.length) offer(state.seekerMoves[slot].map((move) => ({ ...move, choose: () => step(move) })));
  else offer([{ to: null, ticket: "there is no seeker to move", choose: () => void play("seekers") }]);
}

/** @param {Move[]} _moves @param {number} seeker */
function tab(_moves, seeker) {
  const path = [state.position.seekers[seeker], draft[seeker]?.to].flatMap((at) => game.names[at ?? -1] ?? []);
  const button = make("button", `${seeker + 1}: ${path.join(" → ") || "?"}`);
  button.setAttribute("aria-pressed", String(seeker === slot));
  button.addEventListener("click", () => {
    select(seeker);
    element("moves").querySelector("button")?.focus();
  });
  return button;
}

function request() {
  if (state.ending) return state.ending;
  if (!usersTurn()) return "The solver is thinking…";
  if (mover() === "seekers") {
    return state.starting ? `Where does seeker ${slot + 1} start?` : `Round ${state.position.round}: move seeker ${slot + 1}.`;
  }
  if (state.starting) return "Where do you start?";
  const round = `Round ${state.position.round + 1}, ${shows(state.position.round + 1) ? "shown" : "hidden"}`;
  const move = secondHalf() ? "second move" : "move";
  return side() === "hider" ? `${round}: make your ${move}.` : `${round}: what do you see of the hider's ${move}?`;
}

/** Shows the position, what is proved about it, and the hint if it is wanted. */
function showAdvice() {
  const hint = wantsHint || (tracking() && mover() === side()) ? advice : null;
  const active = usersTurn() && mover() === "seekers" ? state.position.seekers[slot] : undefined;
  const planned = draft.map((move) => move?.to);
  show(state.position, { hider: state.hider, active, planned, hinted: hint?.vertices }, state.log);

  const known = advice && (advice.winner !== "unknown" || !followed) ? advice : followed;
  const isGuess = followed && !followed.proved && followed.probability === null;
  const guess = isGuess ? " The solver's last move was the best it found, unproved." : "";
  element("standing").hidden = state.ending !== null;
  element("standing").className = known?.winner ?? "";
  element("standing").textContent = known ? known.standing + guess : "Undecided so far: looking for a proof…";

  element("advice").hidden = !(hint || wantsHint);
  element("follow").hidden = !hint;
  const inOrder = hint?.order.every((seeker, place) => seeker === place + 1);
  const order = inOrder ? "" : ` (in the order ${hint?.order.join(", ")})`;
  const kind = hint?.proved ? "Proved" : hint?.probability ? "Drawn by lot" : "Best found, unproved";
  element("advice-text").textContent = hint ? `${kind}: ${hint.lines.join(", then ")}${order}` : "Thinking…";
  const others = hint?.runners_up.map((other, place) => `Or: ${other.lines.join(", then ")} (${hint.records[place]})`);
  element("grounds").replaceChildren(...(hint && others ? [hint.reason, ...others] : []).map((text) => make("p", text)));
}

function undo() {
  if (draft.length) {
    draft = [];
    select(0);
  } else if (stops.length) {
    void go({ log: state.log.slice(0, stops.at(-1)), stops: stops.slice(0, -1) });
  }
}

async function enter() {
  const text = typed.value.trim();
  const vertex = game.names.indexOf(text);
  if (!text || !usersTurn()) return;
  if (vertex < 0 ? await play(text) : pick(vertex)) typed.value = "";
  else if (vertex >= 0) element("error").textContent = `No move leads to ${text} now.`;
}

// Storage may be switched off, and then a reload starts afresh.
/** @param {string} key @param {unknown} value */
function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    return;
  }
}

/** @param {string} key */
function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Record | null} record */
async function begin(record) {
  double.checked = false;
  remember("mode", mode.value);
  if (!record || !(await go(record))) await go({ log: [], stops: [] });
}

mode.addEventListener("change", () => void begin(recall(mode.value)));
double.addEventListener("change", () => {
  if (secondHalf()) void think();
  render();
});
typed.addEventListener("keydown", (event) => {
  if (event.key === "Enter") void enter();
});
element("restart").addEventListener("click", () => void begin(null));
element("undo").addEventListener("click", undo);
element("follow").addEventListener("click", () => {
  double.checked = false;
  void play(...(advice?.lines ?? []));
});
element("hint").addEventListener("click", () => {
  wantsHint = true;
  showAdvice();
});
listenToMap((vertex) => {
  const seeker = state.position.seekers.indexOf(vertex);
  if (seeker >= 0 && usersTurn() && mover() === "seekers") select(seeker);
});
shortcuts({ h: "hint", u: "undo", d: "double", "+": "zoom-in", "-": "zoom-out" });
mode.value = recall("mode") ?? `play ${/** @type {{side: Side}} */ (game.own).side}`;
void begin(recall(mode.value));
