// The page of `sy play --geography`.
import { bindKeys, element, explain, game, notify, say } from "./dom.js";
import { openFirst } from "./games.js";
import { legend, paint, showVertices } from "./map.js";
import { listenToMap, offer, pick } from "./offers.js";
import { PANEL_KEYS, listenToTyping, showTools } from "./panel.js";
import { act, adopt, isWaiting, play, session } from "./session.js";

/**
 * @typedef {{log: string[], path: number[], moves: {to: number, text: string}[]}} Course The server's answer about a game.
 * @typedef {{winner: string, winning: number[], lines: string[]}} Analysis
 */

const usesEdges = /** @type {{edges: boolean}} */ (game.own).edges;
const GOAL = `Take turns moving the token along an edge. ${usesEdges ? "No edge may be used twice" : "No vertex may be entered twice"}, and who cannot move loses.`;

function course() {
  const [{ mode }, state] = [/** @type {import("./store.js").Match} */ (session.match), /** @type {Course} */ (session.state)];
  const isUsers = (state.path.length % 2 === 1) === (mode === "first");
  return { ...state, mode, isUsers, isOver: !state.moves.length, token: state.path[state.path.length - 1] };
}

/** A vertex by its label, and by its name too if that differs. @param {number} vertex */
function called(vertex) {
  const [name, label] = [game.names[vertex], game.labels[vertex]];
  return name.startsWith(label.replace(/…$/, "")) || name.endsWith(label) ? name : `${label} (${name})`;
}

/** @param {boolean} hasMoved */
function render(hasMoved) {
  const { log, path, moves, mode, isUsers, isOver, token } = course();
  const analysis = isUsers ? /** @type {Analysis | null} */ (session.advice) : null;
  const hint = session.wantsHint ? analysis : null;
  const hinted = hint?.winning.length ? hint.winning : moves.flatMap(({ to, text }) => (text === hint?.lines[0] ? [to] : []));
  const arrows = path.slice(1).map((to, move) => ({ from: path[move], to, kind: move % 2 ? "step" : "first", label: String(move + 1) }));
  paint({ classes: { used: usesEdges ? [] : path, hider: [token], hinted }, arrows: [...arrows, ...hinted.map((to) => ({ from: token, to, kind: "hint" }))] });
  say("role", `You are the ${mode} player`);
  say("news", path.length > 1 ? `${isUsers ? "The solver" : "You"} moved to ${called(token)}.` : GOAL);
  const ending = isUsers ? "You lose: you cannot move." : "You win: the solver cannot move.";
  const waiting = isWaiting() ? "The solver is thinking…" : "It is the solver's turn.";
  say("prompt", isOver ? ending : isUsers ? `Move the token from ${called(token)}.` : waiting);
  const verdict = analysis?.winner === mode ? "Proved: you can win." : "Proved: the solver can win, whatever you do.";
  const open = analysis ? "Undecided: the time was too short for a proof." : isUsers && session.isThinking ? "Looking for a proof…" : "";
  say("standing", analysis && analysis.winner !== "unknown" ? verdict : open);
  say("advice", hint ? `${hint.winning.length ? "Hint, proved: go to" : "No move is proved to win. Try"} ${hinted.map(called).join(" or ")}.` : "");
  say("log", log.join("\n"));
  showTools(isUsers && !isOver, hint !== null);
  if (!hasMoved) return;
  offer(isUsers ? moves.map(({ to, text }) => ({ to, ticket: null, label: called(to), choose: () => play([text]) })) : []);
  showVertices([token, ...moves.map(({ to }) => to)]);
}

/** Plays a vertex by its name, or lets the server say why not. @param {string} name */
function move(name) {
  if (!session.state) return false;
  const { log, isUsers, isOver } = course();
  if (pick(({ to }) => game.names[to ?? -1] === name)) return true;
  if (isUsers && !isOver && !name.startsWith("#")) return act({ log: [...log, name] });
  notify(isOver ? "The game is over. Undo takes a move back." : isUsers ? "That is no move." : "It is the solver's turn.");
  return false;
}

/** @type {import("./session.js").Sport} */
const geography = {
  modes: { first: ["Move first", "The solver answers."], second: ["Move second", "The solver opens."] },
  question: () => ({}),
  due: () => (course().isOver ? null : course().isUsers ? "advice" : "solver"),
  stops: ({ log }, { mode }) => log.flatMap((_, length) => (length % 2 === (mode === "first" ? 0 : 1) ? [{ length, steps: [], doubling: false }] : [])),
  render,
};

element("team").hidden = element("double").hidden = true;
explain([GOAL, "Tap a ringed vertex or a button to move. Drag the map, and pinch or scroll to zoom."]);
legend([
  ["hider", "the token"],
  ...(usesEdges ? [] : /** @type {[string, string][]} */ ([["used", "used"]])),
  ["target", "a move on offer"],
  ["arrow first", "the first player's move"],
  ["arrow step", "the second player's"],
  ["arrow hint", "hint"],
]);
listenToMap((vertex) => move(game.names[vertex]));
listenToTyping((text) => game.names.includes(text), move);
bindKeys(PANEL_KEYS);
adopt(geography);
void openFirst(geography);
