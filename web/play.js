// The page of `sy play`: it shows the session's game, and turns what the user does into changes of it.
import { bindKeys, capital, element, enable, explain, game, make, makeButton, notify, onClick, rove, say } from "./dom.js";
import { enter, whyNoMove, whyNotTo } from "./entry.js";
import { openFirst } from "./games.js";
import { legend, showVertices } from "./map.js";
import { listenToMap, offer } from "./offers.js";
import { PANEL_KEYS, listenToTyping, showTools } from "./panel.js";
import { either, rulesInWords, show, shows, words } from "./position.js";
import { MODES, goal, news, result, role, standing, turnInWords } from "./sentences.js";
import { act, adopt, go, isWaiting, play, session } from "./session.js";
import { chosen, latestTurn, modeOf, table } from "./table.js";

/**
 * @typedef {import("./table.js").Mode} Mode
 * @typedef {import("./table.js").Move} Move
 * @typedef {import("./table.js").Table} Table
 * @typedef {import("./table.js").Advice} Advice
 */

/** How many of the hider's moves his trail shows while the game lasts. */
const TRAIL = 3;

let shownMode = "";

function request() {
  const { state, mode, mover, isUsers, isSecondHalf, captures, match } = table();
  const { round } = state.position;
  const doubt = captures.length ? `Was he on ${either(captures.map(({ to }) => to))}? If not, ` : "";
  const asked = (/** @type {string} */ text) => (doubt ? doubt + text : capital(text));
  if (state.ending && state.winner) return doubt ? `${doubt}he has escaped.` : result(state.ending, state.winner, mode);
  if (!isUsers) return isWaiting() ? "The solver is thinking…" : "It is the solver's turn.";
  if (mover === "seekers" && !state.openSteps.length) return `Round ${round}: nobody seeks him.`;
  if (mover === "seekers") return asked(state.starting ? `where does ${words.seeker} ${chosen.slot + 1} start?` : `round ${round}: move ${words.seeker} ${chosen.slot + 1}.`);
  if (state.starting) return "Where do you start?";
  if (!state.hiderMoves.length) return "There is no second move. Undo, or make it a single one.";
  const move = isSecondHalf ? "second move" : match.doubling ? "first move of two" : "move";
  const what = mode.side === "hider" ? `make your ${move}.` : `enter his ${move}.`;
  return asked(`round ${round + 1}, ${shows(round + 1) ? "shown" : "hidden"}: ${what}`);
}

/** What the piece that the user is to move has left. */
function purse() {
  const { state: { position, starting }, mover, isUsers } = table();
  const his = [game.rules.black && `${position.black} black`, game.rules.doubles && `${position.doubles} double`];
  const held = mover === "hider" ? his : game.rules.paid.map((by, kind) => `${position.tickets[chosen.slot]?.[kind] ?? "free"} ${by}`);
  return isUsers && !starting && held.some(Boolean) ? `Tickets: ${held.filter(Boolean).join(", ")}` : "";
}

function outlook() {
  const { state, mode, advice, isAdvised } = table();
  const followed = /** @type {Advice | null} */ (mode.side === "hider" && session.followed);
  if (!isAdvised) return { winner: state.winner, text: state.ending ? "Undo takes a move back, and New game starts another." : "" };
  const known = advice ?? (followed?.winner === "seekers" ? followed : null);
  if (!known) return { winner: null, text: session.isThinking ? "Looking for a proof…" : "" };
  const hasStrayed = state.steps.some(({ seeker, text }) => !known.turns[0].some((step) => step.seeker === seeker && step.text === text));
  return { winner: known.winner, text: standing(known, followed, mode).replace("Proved", hasStrayed ? "Proved before this turn" : "$&") };
}

/** @param {number[]} places @param {string} kind @returns {import("./map.js").Arrow[]} */
function arrowsAlong(places, kind) {
  return places.slice(1).map((to, place) => ({ from: places[place], to, kind }));
}

function showBoard() {
  const { state, mover, isUsers, hint, seekers, hasSecrets } = table();
  const { history, position } = state;
  const his = history.filter(({ kind }) => kind !== "seekers");
  const places = his.flatMap((event) => (hasSecrets ? event.secret : event.seen) ?? []);
  const theirs = state.steps.length ? { from: position.seekers, to: seekers } : history.findLast(({ kind }) => kind === "seekers");
  const left = hint?.turns[0].filter(({ seeker }) => !state.steps.some((step) => step.seeker === seeker)) ?? [];
  const pointed = left.flatMap(({ seeker, to }) => (seeker === undefined || to === null || seeker >= position.seekers.length ? [] : [{ from: position.seekers[seeker], to, kind: "hint", label: String(seeker + 1) }]));
  const arrows = [
    ...(theirs?.from.map((from, seeker) => ({ from, to: theirs.to[seeker], kind: "step" })) ?? []),
    ...arrowsAlong(state.ending ? places : places.slice(-TRAIL - 1), "walk"),
    ...(mover === "hider" ? arrowsAlong([state.hider, ...left.map(({ to }) => to)].flatMap((at) => at ?? []), "hint") : pointed),
  ];
  const classes = {
    hider: [hasSecrets ? state.hider : null, his.find(({ kind }) => kind === "caught")?.seen],
    active: [isUsers && mover === "seekers" ? seekers[chosen.slot] : null],
    hinted: left.map(({ to }) => to),
    sighted: [his.findLast(({ seen }) => seen !== null)?.seen],
  };
  const played = new Map(his.flatMap(({ kind, round, ticket }) => (kind === "hider" && ticket && ticket !== "move" ? [[round, ticket]] : [])));
  const standing = state.starting ? { ...position, seekers: seekers.filter(() => true), tickets: seekers.map((_, seeker) => position.tickets[seeker] ?? []) } : { ...position, seekers };
  show(standing, { classes, arrows, likely: state.likely, played });
}

function showTeam() {
  const { state, mode, mover, isUsers, seekers } = table();
  const count = Math.max(state.openSteps.length, seekers.length);
  const row = element("team");
  row.hidden = mode.side === "hider" && mode.kind !== "track";
  if (row.childElementCount !== count) row.replaceChildren(...Array.from({ length: count }, (_, seeker) => makeButton("", () => select(seeker))));
  row.querySelectorAll("button").forEach((button, seeker) => {
    const hasMoved = state.steps.some((step) => step.seeker === seeker);
    const path = [state.position.seekers[seeker], hasMoved ? seekers[seeker] : -1].flatMap((at) => game.names[at] ?? []);
    button.replaceChildren(make("b", String(seeker + 1)), path.join("→") || "?");
    button.setAttribute("aria-label", `${capital(words.seeker)} ${seeker + 1}: ${path.join(" to ")}`);
    button.setAttribute("aria-pressed", String(isUsers && mover === "seekers" && seeker === chosen.slot));
    button.classList.toggle("moved", hasMoved);
    button.tabIndex = seeker === chosen.slot ? 0 : -1;
  });
}

function showOffers() {
  const { match, state, mover, isUsers, isSecondHalf, captures } = table();
  /** @type {import("./offers.js").Offer[]} */
  const offers = captures.map(({ to, text }) => ({ to: null, ticket: null, label: `Caught at ${game.names[to]}`, urgent: true, choose: () => play([text]) }));
  if (isUsers && mover === "hider") {
    offers.push(...state.hiderMoves.map((move) => ({ ...move, choose: () => play([move.text], match.doubling && !isSecondHalf) })));
  } else if (isUsers && state.openSteps.length) {
    offers.push(...state.openSteps[chosen.slot].map((step) => ({ ...step, choose: () => act({ steps: [...match.steps, [chosen.slot, step.text]] }) })));
  } else if (isUsers) {
    offers.push({ to: null, ticket: null, label: "There is no seeker to move", choose: () => play(["seekers"]) });
  }
  offer(offers);
}

/** What changes only with the mode. @param {Mode} mode @param {string} name */
function introduce(mode, name) {
  say("role", role(mode));
  const tapping = `Tap a ringed ${words.vertex} or a button to move. Drag the map, and pinch or scroll to zoom.`;
  const doubling = game.rules.doubles ? " Press Double move before the first of his two moves." : "";
  explain([...rulesInWords(), MODES[name][1], tapping + (mode.kind === "track" || mode.side === "hider" ? doubling : "")]);
  element("double").hidden = !game.rules.doubles || (mode.kind !== "track" && mode.side === "seekers");
  legend([
    ["seeker", `${words.seeker}, with its number`],
    ["hider", words.hider],
    ["possible", "he may be here", 0],
    ["possible", "likely here", 1],
    ["sighted", "last seen"],
    ["target", "a move on offer"],
    ["arrow step", `a ${words.seeker}'s last step`],
    ["arrow walk", "his trail"],
    ["arrow hint", "hint"],
  ]);
}

/** @param {boolean} hasMoved Whether the game has changed. Only then do the moves on offer and the view of the map. */
function render(hasMoved) {
  const { match, state, mode, mover, isAdvised, isUsers, hint, seekers } = table();
  if (shownMode !== match.mode) introduce(mode, (shownMode = match.mode));
  const order = [...(hint?.turns[0].map(({ seeker }) => seeker ?? -1) ?? []), ...state.openSteps.keys()];
  if (hasMoved) chosen.slot = order.find((seeker) => state.openSteps[seeker]?.length) ?? 0;
  const [turn, { winner, text }] = [latestTurn(), outlook()];
  const sighting = state.history.findLast(({ seen }) => seen !== null);
  const isFresh = !match.stops.length && !state.ending && (mode.kind !== "track" || !turn.length);
  const told = turn.length ? news(turn, sighting, mode) : "";
  say("news", isFresh ? `${told} ${told ? goal(mode).split(/(?<=\.) /)[0] : goal(mode)}`.trim() : told);
  say("prompt", request());
  say("purse", purse());
  say("standing", text);
  element("outlook").className = winner ?? "";
  const advised = (/** @type {Move[]} */ moves) => turnInWords(moves, state.position.seekers);
  const kind = hint?.proved ? "Hint, proved" : hint?.probability ? "Hint, drawn by lot" : "Hint";
  say("advice", hint ? `${kind}: ${advised(hint.turns[0])}.` : session.wantsHint && session.isThinking ? "The hint is on its way…" : "");
  const others = hint?.records.map((record, place) => `Or ${advised(hint.turns[place + 1])} (${record}).`) ?? [];
  element("grounds").replaceChildren(...(hint ? [hint.reason, ...others] : []).map((words) => make("p", words)));
  const dealt = state.log.slice(0, state.log.length - state.history.length);
  say("log", (mode.kind === "fair" && !state.ending ? [...dealt, ...state.history.flatMap(({ lines }) => lines)] : state.log).join("\n"));
  showTools(isAdvised, hint !== null);
  const mayGoOn = mode.kind === "track" && state.toMove === "seekers" && state.hiderMoves.length > 0 && !state.steps.length;
  enable("double", match.doubling || mayGoOn || (isUsers && state.mayDouble && !state.starting));
  element("double").setAttribute("aria-pressed", String(match.doubling));
  showBoard();
  showTeam();
  if (!hasMoved) return;
  showOffers();
  const seen = state.steps.length ? undefined : turn.findLast((event) => event.seen !== null)?.seen;
  const ends = (mover === "hider" ? state.hiderMoves : (state.openSteps[chosen.slot] ?? [])).map(({ to }) => to);
  if (state.ending) showVertices([turn.at(-1)?.seen, mode.kind === "play" && mode.side === "seekers" ? null : state.hider]);
  else if (isUsers && mover === "hider") showVertices([state.hider, ...ends]);
  else if (isUsers) showVertices(seen === undefined || mode.side === "hider" ? [seekers[chosen.slot], ...ends] : [seen, seekers[chosen.slot]]);
}

/** Turns to a seeker. @param {number} seeker */
function select(seeker) {
  const { state, seekers, isUsers, mover } = table();
  const isOpen = isUsers && mover === "seekers" && state.openSteps[seeker]?.length > 0;
  notify(state.steps.some((step) => step.seeker === seeker) ? `${capital(words.seeker)} ${seeker + 1} has moved in this turn. Undo takes a step back.` : "");
  showVertices([seekers[seeker], ...(isOpen ? state.openSteps[seeker].map(({ to }) => to) : [])]);
  if (!isOpen) return;
  chosen.slot = seeker;
  render(false);
  showOffers();
}

/** @type {import("./session.js").Sport} */
const chase = {
  modes: MODES,
  question(match) {
    const { kind, side } = modeOf(match.mode);
    return { side: kind === "fair" ? "hider" : side, tracking: kind === "track" };
  },
  due() {
    const { mover, isUsers, isAdvised } = table();
    return isAdvised ? "advice" : mover && !isUsers ? "solver" : null;
  },
  stops(answer, match) {
    const [{ history, log, hider }, { kind, side }] = [/** @type {Table} */ (answer), modeOf(match.mode)];
    if ((kind === "fair" || side === "hider") && hider === null && history.some((event) => event.kind === "hider")) return null;
    return history.flatMap((event, place) => {
      const doubling = event.kind === "hider" && (history[place - 1]?.kind === "hider" || history[place + 1]?.kind === "hider" || (match.doubling && place === history.length - 1));
      return kind === "track" || (event.kind === "seekers") === (side === "seekers") ? [{ length: log.length - history.length + place, steps: [], doubling }] : [];
    });
  },
  render,
};

onClick("double", () => {
  const { match, state } = table();
  // Between the halves it is a decision, which Undo takes back.
  if (state.toMove === "seekers") void act({ doubling: !match.doubling });
  else if (!isWaiting() || session.isThinking) void go({ ...match, doubling: !match.doubling });
});
listenToMap((vertex) => {
  if (!session.state) return;
  const { seekers, state, mover } = table();
  const waiting = seekers.findIndex((at, seeker) => at === vertex && state.openSteps[seeker]?.length > 0);
  if (!whyNoMove() && mover === "seekers" && seekers.includes(vertex)) select(waiting < 0 ? seekers.indexOf(vertex) : waiting);
  else notify(whyNoMove() ?? whyNotTo(vertex));
});
listenToTyping((text) => game.names.includes(text), enter);
rove(element("team"));
bindKeys([
  [[..."123456789"], `choose a ${words.seeker}`, (key) => session.state && select(Number(key) - 1), "1 to 9"],
  ...(game.rules.doubles ? /** @type {typeof PANEL_KEYS} */ ([[["d"], "double move", "double"]]) : []),
  ...PANEL_KEYS,
]);
adopt(chase);
void openFirst(chase);
