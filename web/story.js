// The page of `sy solve --html`. The reader walks as the hider through the seekers' unfolded play.
import { bindKeys, element, enable, explain, game, notify, onClick, say } from "./dom.js";
import { legend, showVertices } from "./map.js";
import { listenToMap, offer } from "./offers.js";
import { either, rulesInWords, show, shows, words } from "./position.js";

/**
 * @typedef {[to: number, ticket: string | null]} Ride
 * @typedef {[at: number | null, ticket: string | null]} Sighting
 * @typedef {{glimpse: number | null, seen: Sighting[], possible: number[], guess: number[], next: number}} Turn
 * @typedef {{position: import("./position.js").Position, view: number[], turns: Turn[] | null}} Scene Its turns are null if it was left out.
 * @typedef {{verdict: string, won: boolean, blocks: boolean, rides: Ride[][], scenes: Scene[]}} Story
 *
 * @typedef {object} Frame One step of the reader's game.
 * @property {number} scene
 * @property {number | null} at Where the hider is, once he has started.
 * @property {Turn | null} turn What the seekers have seen of him and not yet answered.
 * @property {string} line The step, in words.
 * @property {Turn} [answered] The turn that the seekers have just answered.
 *
 * @typedef {{round: number, end: "caught" | "left out" | "escapes", shaves?: number}} Fate With how often he gets away from beside a seeker.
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
function worth({ round, end, shaves = 0 }) {
  return end === "caught" ? round : round + (end === "escapes" ? 2e9 : 1e9) - shaves / 1e3;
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
  const isBeside = story.scenes[frame.scene].position.seekers.some((from) => from === at || story.rides[from].some(([to]) => to === at));
  const answered = fateIn(turn.next, at);
  return best([{ ...answered, shaves: (answered.shaves ?? 0) + Number(isBeside) }, ...doubles.map(fateAfter)], (fate) => fate);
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
function answer(turn, at) {
  const names = story.scenes[turn.next].position.seekers.map((vertex) => game.names[vertex]);
  return { scene: turn.next, at, turn: null, answered: turn, line: ["seekers", ...names].join(" ") };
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

/** What the seekers' latest answer was meant to do, if they had to guess. @param {Frame} frame */
function guessed({ answered, at, scene }) {
  if (!answered || at === null) return "";
  const went = `went to ${story.scenes[scene].position.seekers.map((vertex) => game.names[vertex]).join(", ")}`;
  const { guess, possible } = answered;
  if (!guess.length || guess.length === possible.length) return `The seekers ${went}.`;
  const outcome = guess.includes(at) ? "The guess is right." : `He is on ${game.names[at]}, so the guess fails.`;
  return `He could be on ${either(possible)}. The seekers guessed ${either(guess)}, and ${went}. ${outcome}`;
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
  const [before, walk] = [frames.findLast(({ scene }) => scene !== now.scene), frames.flatMap(({ at }) => at ?? [])];
  const theirs = (before ? story.scenes[before.scene].position.seekers : []).map((from, slot) => ({ from, to: position.seekers[slot], kind: "step" }));
  const his = walk.slice(1).map((to, place) => ({ from: walk[place], to, kind: "walk" })).filter(({ from, to }) => from !== to);
  const guess = now.answered && now.answered.guess.length < now.answered.possible.length ? now.answered.guess : [];
  show(position, { classes: { hider: [now.at], guessed: guess }, arrows: [...theirs, ...his.slice(-2)] });
  showVertices([now.at, ...steps(now).map(({ at }) => at)]);
  notify();
  say("log", frames.slice(1).map(({ line }) => line).join("\n"));
  say("news", frames.length > 1 ? guessed(now) : "Choose the hider's moves, or let Next choose them. The seekers answer by the solver's strategy.");
  say("prompt", describe(now));
  enable("back", frames.length > 1);
  enable("next", following(now) !== undefined);
  offer(steps(now).map((step) => ({ to: step.at, ticket: step.ticket, remark: remark(step), choose: () => advance(step) })));
}

function restart() {
  const { possible } = story.scenes[0].position;
  frames.length = 0;
  advance({ scene: 0, at: possible.length === 1 ? possible[0] : null, turn: null, line: "" });
}

element("outlook").className = story.won ? "seekers" : "hider";
say("standing", story.verdict + (story.won ? "" : " On this page they play to a guess."));
say("role", `You are ${words.hider}`);
explain([...rulesInWords(), "Each of his moves says how he fares after it, against the strategy on this page."]);
legend([
  ["seeker", words.seeker],
  ["hider", words.hider],
  ["possible", "he may be here"],
  ...(story.won ? [] : /** @type {[string, string][]} */ ([["guessed", "their guess"]])),
  ["target", "a move on offer"],
  ["arrow step", "their last step"],
  ["arrow walk", "his trail"],
]);
onClick("next", () => advance(following(frames[frames.length - 1])));
onClick("back", () => {
  frames.pop();
  advance();
});
onClick("restart", restart);
listenToMap((vertex) => notify(`He has no move to ${game.names[vertex]} now.`));
bindKeys([
  [["ArrowRight", "PageDown"], "next", "next", "→"],
  [["ArrowLeft", "PageUp"], "back", "back", "←"],
]);
foresee();
restart();
