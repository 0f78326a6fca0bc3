// The part of the map that is in view: drag, pinch, wheel, buttons and arrow keys move it.
import { element, onClick } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */

export const svg = /** @type {SVGSVGElement} */ (document.querySelector("svg#map"));
const frame = element("frame");
const whole = { x: svg.viewBox.baseVal.width, y: svg.viewBox.baseVal.height };
/** In pixels: how far the map can be pulled off an edge, and how far a press may wander and still be a tap. */
const [SLACK, WANDER] = [56, 8];
const MOST_SCALE = 3;

/** The point of the map in the middle of the frame, and the pixels for each of its units. */
let middle = { x: whole.x / 2, y: whole.y / 2 };
let scale = innerWidth < 860 ? 0.7 : 0.38;
/** Where each finger is, in pixels. @type {Map<number, Point>} */
const fingers = new Map();
let hasDragged = false;

const extent = () => ({ x: frame.clientWidth / scale, y: frame.clientHeight / scale });

function look() {
  const least = Math.min(frame.clientWidth / whole.x, frame.clientHeight / whole.y, 2) || 1;
  scale = Math.min(Math.max(scale, least), MOST_SCALE);
  const size = extent();
  for (const axis of /** @type {const} */ (["x", "y"])) {
    const room = scale > least ? Math.max((whole[axis] - size[axis]) / 2 + SLACK / scale, 0) : 0;
    middle[axis] = Math.min(Math.max(middle[axis], whole[axis] / 2 - room), whole[axis] / 2 + room);
  }
  svg.setAttribute("viewBox", [middle.x - size.x / 2, middle.y - size.y / 2, size.x, size.y].join(" "));
}

/** The point of the map under a pixel. @param {Point} pixel */
export function under({ x, y }) {
  const box = svg.getBoundingClientRect();
  return { x: middle.x + (x - box.left - box.width / 2) / scale, y: middle.y + (y - box.top - box.height / 2) / scale };
}

/** Zooms by a factor, so that what was under one pixel comes under another. @param {Point} from @param {Point} to */
function carry(from, to, factor = 1) {
  const held = under(from);
  scale *= factor;
  look();
  const now = under(to);
  middle = { x: middle.x + held.x - now.x, y: middle.y + held.y - now.y };
  look();
}

/** @param {number} factor */
function magnify(factor) {
  scale *= factor;
  look();
}

/** Moves the map, unless these points are all well in view. If they do not fit, the first is centred. @param {Point[]} points */
export function reveal(points) {
  // The zoom buttons cover the foot of the frame.
  const [size, lift] = [extent(), element("zoom").offsetHeight / 2 / scale];
  const fit = (/** @type {Point} */ { x, y }) =>
    points.every((point) => Math.abs(point.x - x) < size.x / 2 - 26 && Math.abs(point.y + lift - y) < size.y / 2 - lift - 22);
  if (fit(middle) || fingers.size || (size.x >= whole.x - 1 && size.y >= whole.y - 1)) return;
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const between = { x: (Math.min(...xs) + Math.max(...xs)) / 2, y: (Math.min(...ys) + Math.max(...ys)) / 2 + lift };
  middle = fit(between) ? between : { x: points[0].x, y: points[0].y };
  look();
}

/** @param {(event: MouseEvent, unit: number) => void} listener Gets each click that ends no drag, and the size of a pixel. */
export function onTap(listener) {
  svg.addEventListener("click", (event) => (hasDragged && event.isTrusted) || listener(event, 1 / scale));
}

/** The middle of the fingers, and their distance. */
function grip() {
  const [one, other = one] = fingers.values();
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span: Math.hypot(one.x - other.x, one.y - other.y) || 1 };
}

svg.addEventListener("pointerdown", (event) => {
  if (event.isPrimary) fingers.clear();
  if (event.button === 0) fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  hasDragged = fingers.size > 1;
});
addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
  const last = fingers.get(pointerId);
  if (!last || (!hasDragged && Math.hypot(x - last.x, y - last.y) < WANDER)) return;
  const before = grip();
  fingers.set(pointerId, { x, y });
  hasDragged = true;
  carry(before, grip(), grip().span / before.span);
});
addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
svg.addEventListener("wheel", (event) => {
  event.preventDefault();
  const pixel = { x: event.clientX, y: event.clientY };
  carry(pixel, pixel, 2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / (event.ctrlKey ? 60 : 300))));
});
frame.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
  if (!way || event.defaultPrevented) return;
  event.preventDefault();
  carry({ x: 0, y: 0 }, { x: 80 * way[0], y: 80 * way[1] });
});
onClick("zoom-in", () => magnify(1.5));
onClick("zoom-out", () => magnify(1 / 1.5));
onClick("zoom-all", () => magnify(0));
new ResizeObserver(look).observe(frame);
look();
