// A position of Scotland Yard, as both of its pages show it, and its rules in words.
import { capital, collator, element, game, make, say } from "./dom.js";
import { paint } from "./map.js";

/**
 * @typedef {object} Position
 * @property {number} round
 * @property {number | null} last The last round, unless the hider makes another double move.
 * @property {number[]} possible
 * @property {number[]} seekers
 * @property {(number | null)[][]} tickets For each seeker and paid transport; null rides free.
 * @property {number} black
 * @property {number} doubles
 *
 * @typedef {object} Marks
 * @property {Record<string, (number | null | undefined)[]>} classes
 * @property {import("./map.js").Arrow[]} arrows
 * @property {[vertex: number, chance: number][]} [likely]
 * @property {Map<number, string>} [played] The hider's ticket in each round.
 */

const MOST_ROUNDS = 24;
const MOST_NAMES = 40;
const LIKELIEST = 5;

/** The board game has words of its own. */
export const words = game.rules.paid.length
  ? { hider: "Mr X", seeker: "detective", vertex: "station", vertices: "stations" }
  : { hider: "the hider", seeker: "seeker", vertex: "vertex", vertices: "vertices" };

/** @param {number} round */
export function shows(round) {
  return game.rules.pattern[(round - 1) % game.rules.pattern.length];
}

/** @param {number[]} vertices */
export function either(vertices) {
  const names = vertices.map((vertex) => game.names[vertex]).sort(collator.compare);
  return names.length > MOST_NAMES ? `one of ${names.length} ${words.vertices}` : new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names);
}

/** @param {Position} position @param {Marks} marks */
export function show(position, { classes, arrows, likely = [], played = new Map() }) {
  const { possible, seekers } = position;
  const count = (/** @type {number} */ at) => seekers.filter((other) => other === at).length;
  const badges = new Map(seekers.map((at, slot) => [at, count(at) > 1 ? `×${count(at)}` : String(slot + 1)]));
  const ranked = likely.toSorted((one, other) => other[1] - one[1]);
  const heat = new Map(ranked.map(([vertex, chance]) => [vertex, chance / Math.max(ranked[0][1], 2 / (ranked.length + 1))]));
  paint({ classes: { ...classes, possible, seeker: seekers }, badges, heat, arrows });
  showSchedule(position, played);
  showTickets(position);
  const odds = ranked.slice(0, LIKELIEST).map(([vertex, chance]) => `${game.names[vertex]} (${chance < 0.005 ? "under 1" : Math.round(100 * chance)}%)`);
  const likeliest = odds.length > 1 && position.round > 0 ? ` Likeliest: ${odds.join(", ")}.` : "";
  say("possible", possible.length ? `For all the ${words.seeker}s know, he may be on ${either(possible)}.${likeliest}` : "");
}

/** @param {Position} position @param {Map<number, string>} played */
function showSchedule({ round: now, last: end }, played) {
  const last = Math.min(end ?? Math.max(now + 6, 12), Math.max(now + MOST_ROUNDS / 2, MOST_ROUNDS));
  const items = [];
  for (let round = Math.max(1, last - MOST_ROUNDS + 1); round <= last; round++) {
    const ticket = played.get(round) ?? "";
    const item = make("li", String(round), make("b", ticket === "black" ? "■" : ([...ticket][0]?.toUpperCase() ?? "")));
    item.title = `Round ${round} is ${shows(round) ? "shown" : "hidden"}${ticket && `: ${ticket}`}`;
    item.classList.toggle("shown", shows(round));
    item.classList.toggle("past", round < now);
    if (round === now) item.setAttribute("aria-current", "step");
    items.push(item);
  }
  element("schedule").replaceChildren(...items, ...(last === end ? [] : [make("li", "…")]));
}

/** @param {Position} position */
function showTickets({ seekers, tickets, black, doubles }) {
  const { paid } = game.rules;
  const head = make("tr", ...["Tickets", ...paid].map((name) => make("th", name)));
  const rows = seekers.map((at, slot) => {
    const cells = tickets[slot].map((count) => make("td", String(count ?? "free")));
    return make("tr", make("th", `${capital(words.seeker)} ${slot + 1} on ${game.names[at]}`), ...cells);
  });
  element("tickets").replaceChildren(...(paid.length && rows.length ? [head, ...rows] : []));
  say("reserve", game.rules.black || game.rules.doubles ? `His black tickets: ${black}. Double moves: ${doubles}.` : "");
}

/** When the game ends, such as "within 22 turns". */
export function deadline() {
  const { turns, last } = game.rules;
  if (turns !== null) return `within ${turns} turns`;
  return last === null ? "in the end" : `by round ${last}`;
}

/** The rules of this game, a paragraph at a time. */
export function rulesInWords() {
  const { pattern, ticketsSeen, sight, paid, shares, movers, fly, black, blackOnly, doubles, turns } = game.rules;
  const [hider, seekers] = [words.hider, `the ${words.seeker}s`];
  const seen = pattern.includes(true) ? "He is seen only in the rounds that are framed in red above the map." : "No round shows him.";
  const paragraphs = [
    [
      `In each round ${hider} moves, and then ${seekers} do. They win by landing on him ${deadline()}, or if he cannot move.`,
      pattern.includes(false) ? seen : "He is seen in every round.",
      sight !== null && `They see him whenever he is within ${sight} of one of them.`,
      ticketsSeen && "They see which ticket he plays; its first letter stands under the round.",
    ],
    [
      paid.length > 0 && `Each ride costs a ${words.seeker} a ticket of its kind.`,
      !shares && `They move one at a time, in any order, and never two stand on one ${words.vertex}.`,
      movers !== null && `Only ${movers} of them may move in a turn.`,
      fly && `They fly to any ${words.vertex}.`,
    ],
    [black > 0 && `A black ticket (■) takes him along any line${blackOnly.length ? `, even the ${blackOnly.join(" or ")},` : ""} and hides which. He has ${black}.`],
    [doubles > 0 && `A double move is two moves of his before they answer${turns === null ? "" : ", and counts as one turn"}. He has ${doubles}.`],
  ];
  return paragraphs.map((sentences) => sentences.filter(Boolean).join(" ")).filter(Boolean);
}
