// The moves on offer, as buttons and on the map. A double click or a double tap makes one move.
import { collator, element, game, make, makeButton, rove } from "./dom.js";
import { mark, onVertex } from "./map.js";

/**
 * @typedef {object} Offer
 * @property {number | null} to
 * @property {string | null} ticket
 * @property {string} [label] In place of the vertex and the ticket.
 * @property {string} [remark]
 * @property {boolean} [urgent]
 * @property {() => unknown} choose
 */

/** A second tap within so many milliseconds and pixels belongs to the first. */
const DOUBLE_TAP = { time: 350, distance: 30 };

/** @type {Offer[]} */
let offered = [];
let lastTap = { time: -Infinity, x: 0, y: 0 };
let isTouch = false;
/** Whether the keyboard made the latest move, so that the next ones are to have the focus. */
let isKeyed = false;

/** @param {MouseEvent} event */
function isRepeat({ detail, timeStamp: time, clientX: x, clientY: y }) {
  if (detail === 0) return false;
  const before = lastTap;
  lastTap = { time, x, y };
  if (!isTouch) return detail > 1;
  return time - before.time < DOUBLE_TAP.time && Math.hypot(x - before.x, y - before.y) < DOUBLE_TAP.distance;
}

/** @param {Offer} offer */
function labelOf({ to, ticket, label }) {
  const words = [to === null ? null : game.names[to], ticket === "move" && to !== null ? null : ticket];
  return label ?? (words.filter((word) => word !== null).join(" · ") || "an unseen move");
}

/** @param {Offer[]} offers */
export function offer(offers) {
  offered = offers.toSorted((one, other) => Number(other.urgent ?? 0) - Number(one.urgent ?? 0) || collator.compare(labelOf(one), labelOf(other)));
  mark("target", offers.map(({ to }) => to));
  list(offered);
}

/** @param {Offer[]} offers @param {HTMLElement[]} more */
function list(offers, ...more) {
  const buttons = offers.map((one, place) => {
    const part = (/** @type {string} */ className, /** @type {string} */ text) => Object.assign(make("span", text), { className });
    const name = game.names[one.to ?? -1];
    const hasBoth = labelOf(one) === `${name} · ${one.ticket}`;
    const words = hasBoth ? [name, part("dot", " · "), part("ticket", one.ticket ?? "")] : [labelOf(one)];
    const button = make("button", ...words, ...(one.remark ? [" ", make("small", one.remark)] : []));
    button.classList.toggle("urgent", one.urgent ?? false);
    button.tabIndex = place === 0 ? 0 : -1;
    button.addEventListener("click", (event) => {
      isKeyed = event.detail === 0;
      if (!isRepeat(event)) one.choose();
    });
    return button;
  });
  element("moves").replaceChildren(...buttons, ...more);
  element("moves").scrollTop = 0;
  if (isKeyed && document.activeElement === document.body) buttons[0]?.focus({ preventScroll: true });
}

/** Takes the one offer that fits, or lists those that do; says whether there is any. @param {(offer: Offer) => boolean} fits */
export function pick(fits) {
  const fitting = offered.filter(fits);
  if (fitting.length === 1) {
    fitting[0].choose();
  } else if (fitting.length > 1) {
    list(fitting, makeButton("Another move", () => list(offered)));
    element("moves").querySelector("button")?.focus({ preventScroll: true });
  }
  return fitting.length > 0;
}

/** @param {(vertex: number) => void} listener Is called with a tapped vertex that no move on offer leads to. */
export function listenToMap(listener) {
  onVertex((vertex, event) => {
    isKeyed = false;
    if (!isRepeat(event) && !pick(({ to }) => to === vertex)) listener(vertex);
  });
}

addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), { capture: true });
rove(element("moves"));
