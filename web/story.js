// The page of `sy solve --html`. The reader walks as the hider through the seekers' unfolded play.
import { element, enable, game, listenToMap, offer, shortcuts, show, shows } from "./view.js";

/**
 * @typedef {[to: number, ticket: string | null]} Ride
 * @typedef {[at: number | null, ticket: string | null]} Sighting
 * @typedef {{glimpse: number | null, seen: Sighting[], possible: number[], next: number}} Turn
 * @typedef {{position: import("./view.js").Position, view: number[], turns: Turn[] | null}} Scene Its turns are null if it was left out.
 * @typedef {{verdict: string, won: boolean, blocks: boolean, rides: Ride[][], scenes: Scene[]}} Story
 *
 * @typedef {object} Frame One step of the reader's game.
 * @property {number} scene
 * @property {number | null} at Where the hider is, once he has started.
 * @property {Turn | null} turn What the seekers have seen of him and not yet answered.
 * @property {string} line The step, in words.
 *
 * @typedef {{round: number, end: "caught" | "left out" | "escapes"}} Fate
 */

const story = /** @type {Story} */ (game.own);
/** @type {Frame[]} */
const frames = [];
/** The best fate of the hider in each scene, by his vertex. @type {Map<number, Fate>[]} */
const fates = [];
/** Each scene's turns, by what is seen of them. */
const turns = story.scenes.map((scene) => new Map(scene.turns?.map((turn) => [JSON.stringify([turn.glimpse, ...turn.seen]), turn])));

/** The frames that a move of the hider leads to, with its ticket. @param {Frame} frame */
function moves({ scene, at, turn }) {
  const { position: { round, seekers }, view } = story.scenes[scene];
  const before = turn?.seen ?? [];
  if (at === null || before.length > 1) return [];
  const shown = shows(round + before.length + 1);
  const glimpse = turn ? turn.glimpse : view.includes(at) ? at : null;
  return story.rides[at].flatMap(([to, ticket]) => {
    const next = turns[scene].get(JSON.stringify([glimpse, ...before, [shown || view.includes(to) ? to : null, ticket]]));
    return next && !(story.blocks && seekers.includes(to)) ? [{ scene, at: to, turn: next, ticket, line: "" }] : [];
  });
}

/** @param {Fate} fate */
function worth({ round, end }) {
  return end === "caught" ? round : round + (end === "escapes" ? 2e9 : 1e9);
}

/** @template T @param {T[]} options @param {(option: T) => Fate} fateOf */
function best(options, fateOf) {
  return options.reduce((one, other) => (worth(fateOf(other)) > worth(fateOf(one)) ? other : one));
}

/** The hider's fate on a vertex when he is to move in a scene. @param {number} scene @param {number} at */
function fateIn(scene, at) {
  return fates[scene].get(at) ?? /** @type {Fate} */ ({ round: story.scenes[scene].position.round, end: "caught" });
}

/** His fate after a move, which he may still make a double one. @param {Frame} frame @returns {Fate} */
function fateAfter(frame) {
  const { turn, at } = frame;
  if (at === null || turn === null) return fateIn(frame.scene, at ?? -1);
  const doubles = story.scenes[frame.scene].position.doubles > 0 ? moves(frame) : [];
  return best([fateIn(turn.next, at), ...doubles.map(fateAfter)], (fate) => fate);
}

/** Works out every fate, the latest scenes first. */
function foresee() {
  const order = [...story.scenes.entries()].sort(([, one], [, other]) => other.position.round - one.position.round);
  for (const [scene, { position: { round, last, possible }, turns: unfolded }] of order) {
    /** @param {number} at @returns {Fate} */
    const fate = (at) => {
      if (round === last) return { round, end: "escapes" };
      if (unfolded === null) return { round, end: "left out" };
      const options = moves({ scene, at, turn: null, line: "" }).map(fateAfter);
      return best([{ round: round + 1, end: "caught" }, ...options], (option) => option);
    };
    fates[scene] = new Map(possible.map((at) => [at, fate(at)]));
  }
}

/** The steps that the reader can take from a frame. @param {Frame} frame */
function steps(frame) {
  const { scene, at, turn } = frame;
  const { possible } = story.scenes[scene].position;
  if (at === null) {
    return possible.map((start) => ({ scene, at: start, turn, ticket: null, line: `start at ${game.names[start]}` }));
  }
  return (turn || possible.includes(at) ? moves(frame) : []).map((move) => {
    const words = ["hider", move.ticket, "at", game.names[move.at]];
    return { ...move, line: words.filter((word) => word !== null).join(" ") };
  });
}

/** The seekers' answer to a turn. @param {Turn} turn @param {number | null} at @returns {Frame} */
function answer({ next }, at) {
  const names = story.scenes[next].position.seekers.map((vertex) => game.names[vertex]);
  return { scene: next, at, turn: null, line: ["seekers", ...names].join(" ") };
}

/** What `Next` leads to: the hider's best move, or the seekers' answer. @param {Frame} frame */
function following(frame) {
  const options = [...(frame.turn ? [answer(frame.turn, frame.at)] : []), ...steps(frame)];
  return options.length ? best(options, fateAfter) : undefined;
}

/** @param {Frame} frame */
function describe(frame) {
  const { position, turns: unfolded } = story.scenes[frame.scene];
  const round = position.round + (frame.turn?.seen.length ?? 1);
  if (frame.turn) return `Round ${round}: the seekers answer next${steps(frame).length ? ", unless you move again" : ""}.`;
  if (frame.at === null && position.possible.length) return "Where does the hider start?";
  if (!position.possible.includes(frame.at ?? -1)) return `The hider is caught in round ${position.round}.`;
  if (position.round === position.last) return "The last round is over, and the hider has escaped.";
  if (unfolded === null) return "The rest of this line did not fit on the page. Go back, and try another.";
  if (!steps(frame).length) return `The hider has no move, so he is caught in round ${round}.`;
  return `Round ${round}, ${shows(round) ? "shown" : "hidden"}: choose the hider's move.`;
}

/** @param {Frame} step */
function remark(step) {
  const { round, end } = fateAfter(step);
  return { caught: `caught in round ${round}`, escapes: "escapes", "left out": `still free in round ${round}` }[end];
}

/** @param {Frame} [frame] The next step, if there is one. */
function advance(frame) {
  if (frame) frames.push(frame);
  const now = frames[frames.length - 1];
  let { position } = story.scenes[now.scene];
  if (now.turn) {
    const { round, black, doubles } = story.scenes[now.turn.next].position;
    position = { ...position, round, black, doubles, possible: now.turn.possible };
  }
  show(position, { hider: now.at }, frames.slice(1).map(({ line }) => line));
  element("prompt").textContent = describe(now);
  enable("back", frames.length > 1);
  enable("next", following(now) !== undefined);
  offer(steps(now).map((step) => ({ to: step.at, ticket: step.ticket, remark: remark(step), choose: () => advance(step) })));
}

function restart() {
  const { possible } = story.scenes[0].position;
  frames.length = 0;
  advance({ scene: 0, at: possible.length === 1 ? possible[0] : null, turn: null, line: "" });
}

element("standing").className = story.won ? "seekers" : "hider";
element("standing").textContent = story.verdict + (story.won ? "" : " Their moves on this page are heuristic.");
element("next").addEventListener("click", () => advance(following(frames[frames.length - 1])));
element("back").addEventListener("click", () => {
  frames.pop();
  advance();
});
element("restart").addEventListener("click", restart);
listenToMap();
shortcuts({ ArrowRight: "next", ArrowLeft: "back", PageDown: "next", PageUp: "back", "+": "zoom-in", "-": "zoom-out" });
foresee();
restart();
