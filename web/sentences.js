// What the page of `sy play` says about a game of Scotland Yard. Each sentence is true in the mode that it is said in.
import { capital, game } from "./dom.js";
import { deadline, words } from "./position.js";

/**
 * @typedef {import("./table.js").Mode} Mode
 * @typedef {import("./table.js").Happening} Happening
 * @typedef {import("./table.js").Advice} Advice
 */

const team = `the ${words.seeker}s`;

/** @type {import("./session.js").Sport["modes"]} */
export const MODES = {
  "play hider": [`Play ${words.hider}`, `The solver moves ${team}, and knows only what they have seen.`],
  "fair seekers": [`Play ${team}`, `${capital(words.hider)} is on one ${words.vertex}, as at a table, so luck can catch him.`],
  "play seekers": [`Play ${team}, without luck`, "He is wherever is worst for you. Only a sure plan catches him."],
  "track seekers": [`Track a real game, for ${team}`, "Enter both sides' moves. See where he can be, and get advice."],
  "track hider": [`Track a real game, for ${words.hider}`, "Enter both sides' moves, with your own secret ones, and get advice."],
};

/** @param {Mode} mode */
export function role({ kind, side }) {
  const who = side === "hider" ? words.hider : team;
  return kind === "track" ? `Tracking for ${who}` : `You are ${who}`;
}

/** @param {Mode} mode */
export function goal({ kind, side }) {
  if (kind === "track") return `Enter each move of the game at your table. The map shows where ${words.hider} can be.`;
  if (side === "seekers") return `Land on ${words.hider} ${deadline()}. The orange ${words.vertices} are where he can be.`;
  return `Do not let ${team} land on you${game.rules.last === null ? "" : ` ${deadline()}`}. Orange is where they think you can be.`;
}

/** @param {string | null} ticket */
function ride(ticket) {
  if (ticket === null || ticket === "move") return "moved";
  const special = new Map(Object.entries({ black: "used a black ticket", pass: "stayed", underground: "took the underground" }));
  return special.get(ticket) ?? `took ${/^[aeiou]/.test(ticket) ? "an" : "a"} ${ticket}`;
}

/** The latest turn of one side. @param {Happening[]} turn @param {Happening | undefined} sighting His latest. @param {Mode} mode */
export function news(turn, sighting, mode) {
  const [{ kind, from, to, seen: place }, he] = [turn[0], mode.side === "hider" ? "you" : "he"];
  const was = he === "you" ? "were" : "was";
  if (kind === "caught") return `${capital(he)} ${was} caught at ${game.names[place ?? -1]}.`;
  if (kind === "seen") return `${capital(he)} ${was} seen at ${game.names[place ?? -1]}.`;
  if (kind === "seekers" && !from.length) return to.length ? `${capital(team)} start on ${to.map((at) => game.names[at]).join(", ")}.` : "";
  if (kind === "seekers") {
    const steps = to.map((at, slot) => `${to.length > 1 ? `${slot + 1} ` : ""}${at === from[slot] ? "stayed on" : "to"} ${game.names[at]}`);
    return `The ${words.seeker}${to.length > 1 ? "s" : ""} went${to.length > 1 ? ":" : ""} ${steps.join(", ")}.`.replace("went stayed", "stayed");
  }
  const moves = turn.map(({ ticket, seen }) => {
    const isBare = ticket === null || ticket === "move";
    return ride(ticket) + (seen === null ? (isBare ? " unseen" : "") : ` and ${was} seen at ${game.names[seen]}`);
  });
  const earlier = sighting && !turn.includes(sighting) ? ` Last seen at ${game.names[sighting.seen ?? -1]}, in round ${sighting.round}.` : "";
  return `${turn.length > 1 ? `A double move: ${he}` : capital(he)} ${moves.join(", then ")}.${earlier}`;
}

/** @param {string} ending @param {string} winner @param {Mode} mode */
export function result(ending, winner, { kind, side }) {
  const tracked = winner === "hider" ? `${capital(words.hider)} wins.` : `${capital(team)} win.`;
  return `${kind === "track" ? tracked : winner === side ? "You win." : "You lose."} ${capital(ending.replace(/the hider/i, words.hider))}`;
}

/** What is proved about the position. `followed` is behind the solver's move into it. @param {Advice} advice @param {Advice | null} followed @param {Mode} mode @returns {string} */
export function standing(advice, followed, { kind, side }) {
  const hasLuck = kind !== "play" || side === "hider";
  if (side === "hider" && (followed ?? advice).winner === "seekers") {
    const when = followed ? "whatever you do" : "even after the best move found";
    return `Proved: ${when}, ${team} can catch you by round ${(followed ?? advice).capture_by} at the latest. A lucky guess may end it sooner.`;
  }
  if (advice.winner === "seekers") {
    return side === "seekers" ? `Proved: you can catch him by round ${advice.capture_by}.` : standing(advice, null, { kind, side });
  }
  if (advice.probability !== null && hasLuck) return advice.standing;
  if (advice.winner === "unknown") return "Undecided: the time was too short for a proof.";
  if (side === "hider") return "Proved: after the right move no capture is certain, though a lucky guess may catch you.";
  return hasLuck ? "Proved: no capture is certain, though luck may bring one." : "Proved: he can always slip away, and in this mode no guess is lucky.";
}

/** A turn of the advice. @param {import("./table.js").Move[]} moves @param {number[]} seekers Where they stand. */
export function turnInWords(moves, seekers) {
  const phrases = moves.map(({ seeker, to, ticket, text }, place) => {
    const name = to === null ? null : game.names[to];
    const by = ticket === null || ticket === "move" || ticket === "pass" ? "" : ticket === "black" ? " on a black ticket" : ` by ${ticket}`;
    if (seeker === undefined) return `${text.startsWith("start") ? "start on" : name === null ? "move" : "go to"}${name === null ? "" : ` ${name}`}${by}`;
    const way = seekers[seeker] === undefined ? "on" : seekers[seeker] === to ? "stays on" : "to";
    return `${place === 0 ? `${words.seeker} ` : ""}${seeker + 1} ${way} ${name}${by}`;
  });
  const isDouble = moves.length > 1 && moves[0].seeker === undefined;
  return isDouble ? `a double move: ${phrases.join(", then ")}` : phrases.join(", ");
}
