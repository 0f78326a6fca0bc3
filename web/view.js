// What both pages show: the map, the schedule, the tickets and the moves on offer.
// A vertex is its number. A name is only ever set as text, never as markup.

/**
 * @typedef {object} Game
 * @property {string[]} names
 * @property {string[]} paid The transports that take tickets.
 * @property {boolean[]} pattern The shown rounds, repeating.
 * @property {boolean} reserves Whether the hider has black tickets or double moves.
 * @property {unknown} own The data of one kind of page.
 *
 * @typedef {object} Position
 * @property {number} round
 * @property {number | null} last The last round, unless the hider makes another double move.
 * @property {number[]} possible
 * @property {number[]} seekers
 * @property {(number | null)[][]} tickets For each seeker and paid transport; null rides free.
 * @property {number} black
 * @property {number} doubles
 *
 * @typedef {object} Offer A move that can be chosen.
 * @property {number | null} to
 * @property {string | null} ticket
 * @property {string} [remark]
 * @property {() => void} choose
 *
 * @typedef {object} Marks
 * @property {number | null} hider
 * @property {number} [active] The vertex of the seeker who is about to move.
 * @property {(number | null | undefined)[]} [planned] Where each seeker is about to go.
 * @property {number[]} [hinted]
 */

const MOST_ROUNDS = 32;
const MOST_NAMES = 40;
/** The map opens with its labels no smaller than this share of their plain size. */
const LEAST_SCALE = innerWidth < 800 ? 0.75 : 0.45;

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Game} */
export const game = JSON.parse(element("data").textContent);

const vertices = [.../** @type {NodeListOf<SVGGElement>} */ (document.querySelectorAll(".vertex"))];
const collator = new Intl.Collator("en", { numeric: true });
/** @type {Offer[]} */
let offered = [];
let zoom = 1;
/** Whether the latest move came from the keyboard, and from where. @type {"map" | "moves" | null} */
let keyedFrom = null;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} id @param {boolean} enabled */
export function enable(id, enabled) {
  element(id).toggleAttribute("disabled", !enabled);
}

/** @param {number} round */
export function shows(round) {
  return game.pattern[(round - 1) % game.pattern.length];
}

/** Makes keys click buttons, except while the user types. @param {Record<string, string>} buttons */
export function shortcuts(buttons) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("#typed, select");
    if (Object.hasOwn(buttons, event.key) && !(typing || event.ctrlKey || event.metaKey || event.altKey)) {
      event.preventDefault();
      const button = element(buttons[event.key]);
      if (button.checkVisibility()) button.click();
    }
  });
}

/** @param {Position} position @param {Marks} marks @param {string[]} log */
export function show(position, marks, log) {
  showMap(position, marks);
  showSchedule(position);
  showTickets(position);
  const names = position.possible.map((vertex) => game.names[vertex]).sort(collator.compare);
  const listed = names.length > MOST_NAMES ? `one of ${names.length} vertices` : names.join(", ");
  element("possible").textContent = names.length ? `For all the seekers know, he may be on ${listed}.` : "";
  element("log").textContent = log.join("\n");
}

/** @param {Position} position @param {Marks} marks */
function showMap({ possible, seekers }, { hider, active, planned = [], hinted = [] }) {
  const belief = new Set(possible);
  vertices.forEach((group, vertex) => {
    const numbers = (/** @type {typeof planned} */ team) => team.flatMap((at, slot) => (at === vertex ? [slot + 1] : []));
    const [standing, coming] = [numbers(seekers), numbers(planned)];
    const classes = {
      possible: belief.has(vertex),
      seeker: standing.length > 0,
      planned: coming.length > 0,
      hider: vertex === hider,
      active: vertex === active,
      hinted: hinted.includes(vertex),
    };
    Object.entries(classes).forEach(([name, on]) => group.classList.toggle(name, on));
    const here = coming.length ? coming : standing;
    group.querySelector(".badge text")?.replaceChildren(here.length > 1 ? `×${here.length}` : here.join());
  });
  centreOn(active ?? hider);
}

/** Scrolls the map, but not the page, if a vertex is near the edge. @param {number | null} vertex */
function centreOn(vertex) {
  if (vertex === null) return;
  const frame = element("frame");
  const [outer, inner] = [frame, vertices[vertex]].map((part) => part.getBoundingClientRect());
  const across = inner.left + inner.width / 2 - outer.left - outer.width / 2;
  const down = inner.top + inner.height / 2 - outer.top - outer.height / 2;
  if (Math.abs(across) > outer.width / 4 || Math.abs(down) > outer.height / 4) frame.scrollBy(across, down);
}

/** @param {Position} position */
function showSchedule({ round: now, last: end }) {
  const last = Math.min(end ?? Math.max(now + 6, 12), Math.max(now + MOST_ROUNDS / 2, MOST_ROUNDS));
  const items = [];
  for (let round = Math.max(1, last - MOST_ROUNDS + 1); round <= last; round++) {
    const item = make("li", String(round));
    item.title = `Round ${round} is ${shows(round) ? "shown" : "hidden"}`;
    item.classList.toggle("shown", shows(round));
    item.classList.toggle("past", round < now);
    if (round === now) item.setAttribute("aria-current", "step");
    items.push(item);
  }
  const more = last === end ? [] : [make("li", "…")];
  const key = game.pattern.includes(true) ? "Rounds (ringed: shown)" : "Rounds (all hidden)";
  element("schedule").replaceChildren(make("li", key), ...items, ...more);
}

/** @param {Position} position */
function showTickets({ seekers, tickets, black, doubles }) {
  const head = make("tr", ...["Tickets", ...game.paid].map((name) => make("th", name)));
  const rows = seekers.map((at, slot) => {
    const cells = tickets[slot].map((count) => make("td", String(count ?? "free")));
    return make("tr", make("th", `Seeker ${slot + 1} on ${game.names[at]}`), ...cells);
  });
  element("tickets").replaceChildren(...(game.paid.length && rows.length ? [head, ...rows] : []));
  element("reserve").textContent = game.reserves ? `The hider's black tickets: ${black}. Double moves: ${doubles}.` : "";
}

/** Puts moves on offer, as buttons and on the map. @param {Offer[]} offers */
export function offer(offers) {
  const name = (/** @type {Offer} */ { to }) => (to === null ? "" : game.names[to]);
  offered = offers.toSorted((one, other) => collator.compare(name(one), name(other)));
  const targets = new Set(offers.map(({ to }) => to));
  vertices.forEach((group, vertex) => {
    group.classList.toggle("target", targets.has(vertex));
    for (const [attribute, value] of [["tabindex", "0"], ["role", "button"]]) {
      if (targets.has(vertex)) group.setAttribute(attribute, value);
      else group.removeAttribute(attribute);
    }
  });
  list(offered);
}

/** @param {Offer[]} offers @param {HTMLElement[]} more */
function list(offers, ...more) {
  const buttons = offers.map(({ to, ticket, remark, choose }) => {
    const words = [to === null ? null : game.names[to], ticket === "move" && to !== null ? null : ticket];
    const button = make("button", words.filter((word) => word !== null).join(" · ") || "an unseen move");
    if (remark) button.append(" ", make("small", remark));
    button.addEventListener("click", (event) => {
      keyedFrom = event.detail === 0 ? "moves" : null;
      choose();
    });
    return button;
  });
  element("moves").replaceChildren(...buttons, ...more);
  // What had the focus is gone, so it goes to the next thing of the same kind.
  if (keyedFrom && buttons.length && document.activeElement === document.body) {
    const target = keyedFrom === "map" ? vertices.find((group) => group.matches(".target")) : undefined;
    (target ?? buttons[0]).focus({ preventScroll: true });
  }
}

/** Takes the one move on offer to a vertex, or asks which; says whether there is any. @param {number} vertex */
export function pick(vertex) {
  const fitting = offered.filter(({ to }) => to === vertex);
  if (fitting.length === 1) {
    fitting[0].choose();
  } else if (fitting.length > 1) {
    const cancel = make("button", "Another move");
    cancel.addEventListener("click", () => list(offered));
    list(fitting, make("span", "Which ticket?"), cancel);
    element("moves").querySelector("button")?.focus();
  }
  return fitting.length > 0;
}

/** @param {(vertex: number) => void} listener Is called with a vertex that no move on offer leads to. */
export function listenToMap(listener = () => {}) {
  vertices.forEach((group, vertex) => {
    const press = (/** @type {typeof keyedFrom} */ from) => {
      keyedFrom = from;
      group.blur();
      if (!pick(vertex)) listener(vertex);
    };
    group.addEventListener("click", () => press(null));
    group.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press("map");
    });
  });
}

/** @param {number} factor */
function magnify(factor) {
  const frame = element("frame");
  const change = Math.min(Math.max(zoom * factor, 1), 40) / zoom;
  const [left, top] = [frame.scrollLeft + frame.clientWidth / 2, frame.scrollTop + frame.clientHeight / 2];
  zoom *= change;
  element("map").style.setProperty("--zoom", String(zoom));
  frame.scrollTo(left * change - frame.clientWidth / 2, top * change - frame.clientHeight / 2);
  enable("zoom-out", zoom > 1.001);
}

element("zoom-in").addEventListener("click", () => magnify(1.5));
element("zoom-out").addEventListener("click", () => magnify(1 / 1.5));
magnify(LEAST_SCALE / (vertices[0].getScreenCTM()?.a || 1));
