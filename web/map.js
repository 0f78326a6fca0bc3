// The marks and arrows on the map, and their legend. `map.css` gives each class its look.
import { onTap, reveal, svg, under } from "./camera.js";
import { element, make } from "./dom.js";

/**
 * @typedef {{from: number, to: number, kind: string, label?: string}} Arrow
 * @typedef {{x: number, y: number, wide: number, high: number}} Box The middle of a vertex, and half its size.
 *
 * @typedef {object} Painting
 * @property {Record<string, (number | null | undefined)[]>} classes The vertices of each.
 * @property {Map<number, string>} [badges]
 * @property {Map<number, number>} [heat] From 0 to 1.
 * @property {Arrow[]} [arrows]
 */

/** How many pixels a finger may miss a vertex by. */
const MISS = 22;
const vertices = [.../** @type {NodeListOf<SVGGElement>} */ (svg.querySelectorAll(".vertex"))];
/** @type {Box[]} */
const boxes = vertices.map((group) => {
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => Number(group.querySelector(".body")?.getAttribute(name)));
  return { x: x + width / 2, y: y + height / 2, wide: width / 2, high: height / 2 };
});

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS(svg.namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.append(...children);
  return made;
}

/** An arrow that bends a little, so that it hides no edge. @param {Box} from @param {Box} to @param {string} kind @param {string} [label] */
function arrow(from, to, kind, label) {
  const bend = { x: (from.x + to.x) / 2 + (to.y - from.y) / 7, y: (from.y + to.y) / 2 - (to.x - from.x) / 7 };
  const length = Math.hypot(to.x - bend.x, to.y - bend.y);
  const [dx, dy] = [(to.x - bend.x) / length, (to.y - bend.y) / length];
  const rim = Math.min(to.wide / (Math.abs(dx) || 1e-9), to.high / (Math.abs(dy) || 1e-9), to.wide + 1) + 2;
  const before = (/** @type {number} */ back, aside = 0) => `${to.x - dx * (rim + back) + dy * aside},${to.y - dy * (rim + back) - dx * aside}`;
  const d = `M${from.x},${from.y}Q${bend.x},${bend.y} ${before(11)}`;
  const parts = [shape("path", { d, class: "casing" }), shape("path", { d }), shape("polygon", { points: `${before(0)} ${before(14, 8)} ${before(14, -8)}` })];
  const [x, y] = [0.33 * from.x + 0.49 * bend.x + 0.18 * to.x, 0.33 * from.y + 0.49 * bend.y + 0.18 * to.y];
  if (label) parts.push(shape("g", { class: "label" }, shape("circle", { cx: x, cy: y, r: 7.5 }), shape("text", { x, y: y + 4 }, label)));
  return shape("g", { class: `arrow ${kind}` }, ...parts);
}

/** Gives a class to these vertices alone. @param {string} name @param {(number | null | undefined)[]} members */
export function mark(name, members) {
  const chosen = new Set(members);
  vertices.forEach((group, vertex) => group.classList.toggle(name, chosen.has(vertex)));
}

/** @param {Painting} painting */
export function paint({ classes, badges = new Map(), heat = new Map(), arrows = [] }) {
  Object.entries({ ...classes, badged: [...badges.keys()] }).forEach(([name, members]) => mark(name, members));
  badges.forEach((text, vertex) => vertices[vertex].querySelector(".badge text")?.replaceChildren(text));
  vertices.forEach((group, vertex) => group.style.setProperty("--heat", heat.get(vertex)?.toFixed(2) ?? null));
  const drawn = arrows.filter(({ from, to }) => from !== to).map(({ from, to, kind, label }) => arrow(boxes[from], boxes[to], kind, label));
  element("arrows").replaceChildren(...drawn);
}

/** Brings vertices into view, the first above all. @param {(number | null | undefined)[]} wanted */
export function showVertices(wanted) {
  reveal(wanted.flatMap((vertex) => boxes[vertex ?? -1] ?? []));
}

/** @param {(vertex: number, event: MouseEvent) => void} listener */
export function onVertex(listener) {
  onTap((event, unit) => {
    const [{ x, y }, hit] = [under({ x: event.clientX, y: event.clientY }), event.target instanceof Node ? event.target : null];
    const misses = boxes.map((box, vertex) => (vertices[vertex].contains(hit) ? -Infinity : Math.hypot(box.x - x, box.y - y) - box.high));
    const least = Math.min(...misses);
    if (least < MISS * unit) listener(misses.indexOf(least), event);
  });
}

/**
 * Puts the page's own entries before the board's in the legend.
 * @param {[classes: string, meaning: string, heat?: number][]} entries The classes of a vertex, or `arrow` and its kind.
 */
export function legend(entries) {
  const round = (/** @type {string} */ name, /** @type {number} */ r, more = {}) => shape("circle", { class: name, cx: 22, cy: 16, r, ...more });
  const items = entries.map(([classes, meaning, heat = 0.3]) => {
    const sample = classes.startsWith("arrow")
      ? arrow({ x: 4, y: 18, wide: 0, high: 0 }, { x: 44, y: 18, wide: 0, high: 0 }, classes)
      : shape("g", { class: `vertex ${classes}`, style: `--heat: ${heat}` }, round("glow", 14), round("ring", 13), round("body", 9, { fill: "#fff", stroke: "#52606d" }));
    const item = make("li", shape("svg", { viewBox: "0 0 44 32", "aria-hidden": "true" }, sample), meaning);
    item.className = "own";
    return item;
  });
  element("legend").querySelectorAll(".own").forEach((item) => item.remove());
  element("legend").prepend(...items);
}
