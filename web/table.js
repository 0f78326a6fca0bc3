// The session's game of Scotland Yard: what the server says of it, and what follows from that and the mode.
import { session } from "./session.js";

/**
 * @typedef {"hider" | "seekers"} Side
 * @typedef {{kind: string, side: Side}} Mode Its kind is `play`, `fair` or `track`.
 * @typedef {{seeker?: number, to: number | null, ticket: string | null, text: string}} Move
 * @typedef {Move & {seeker: number, to: number}} Step
 *
 * @typedef {object} Happening An event of the log.
 * @property {"start" | "hider" | "seen" | "seekers" | "caught"} kind
 * @property {number} round
 * @property {string | null} ticket As the seekers saw it.
 * @property {number | null} seen Where they saw him.
 * @property {number | null} secret Where the log has him.
 * @property {number[]} from The seekers before it.
 * @property {number[]} to
 * @property {string[]} lines What their log would have of it.
 *
 * @typedef {object} Table The server's answer about a game.
 * @property {string[]} log
 * @property {Happening[]} history
 * @property {import("./position.js").Position} position
 * @property {[vertex: number, chance: number][]} likely
 * @property {number | null} hider
 * @property {Side | null} toMove
 * @property {string | null} ending
 * @property {Side | null} winner
 * @property {boolean} starting Whether the side to move has yet to choose its start.
 * @property {boolean} mayDouble
 * @property {Move[]} hiderMoves Each a whole line; with the seekers to move, the ends of a double move.
 * @property {Step[]} steps Those taken of the seekers' turn.
 * @property {Step[][]} openSteps For each seeker, what it may do next.
 * @property {Step[]} captures The lines that say that he was where a seeker has just landed.
 *
 * @typedef {object} Advice
 * @property {Side | "unknown"} winner
 * @property {number | null} capture_by
 * @property {string} standing
 * @property {boolean} proved
 * @property {number | null} probability How often a mixed strategy takes the turn, if it is drawn from one.
 * @property {string[]} lines
 * @property {Move[][]} turns The advised one and its runners-up, each in an order that works.
 * @property {string} reason
 * @property {string[]} records How each of the runners-up fared.
 */

/** The seeker whose steps are on offer. */
export const chosen = { slot: 0 };

/** @param {string} mode @returns {Mode} */
export function modeOf(mode) {
  const [kind, side] = mode.split(" ");
  return { kind, side: /** @type {Side} */ (side) };
}

/** The present game, and what follows from it at once. */
export function table() {
  const [match, state] = [/** @type {import("./store.js").Match} */ (session.match), /** @type {Table} */ (session.state)];
  const mode = modeOf(match.mode);
  const isSecondHalf = match.doubling && state.toMove === "seekers";
  const mover = isSecondHalf ? "hider" : state.toMove;
  const isAdvised = mover === mode.side && !isSecondHalf;
  const advice = isAdvised ? /** @type {Advice | null} */ (session.advice) : null;
  const seekers = [...state.position.seekers];
  state.steps.forEach(({ seeker, to }) => (seekers[seeker] = to));
  return {
    match, state, mode, mover, slot: chosen.slot, isSecondHalf, isAdvised, advice, seekers,
    isUsers: mover !== null && (mode.kind === "track" || mover === mode.side),
    hint: session.wantsHint || mode.kind === "track" ? advice : null,
    captures: mode.kind === "track" && mode.side === "seekers" ? state.captures : [],
    hasSecrets: mode.side === "hider" || (mode.kind === "fair" && state.ending !== null),
  };
}

/** The events of the latest turn, or under play against the solver of its latest. */
export function latestTurn() {
  const { state: { history, ending }, mode } = table();
  const isTold = (/** @type {Happening} */ { kind }) => kind !== "start" && (mode.kind === "track" || ending !== null || (kind === "seekers") === (mode.side === "hider"));
  const last = history.findLastIndex(isTold);
  const isDouble = history[last]?.kind === "hider" && history[last - 1]?.kind === "hider";
  return last < 0 ? [] : history.slice(isDouble ? last - 1 : last, last + 1);
}
