// The page's data, and small helpers for its elements.
// A vertex is its number. A name is only ever set as text, never as markup.

/**
 * @typedef {object} Rules
 * @property {string[]} paid The transports that take tickets.
 * @property {boolean[]} pattern The shown rounds, repeating.
 * @property {number | null} last The last round of the schedule.
 * @property {number | null} turns
 * @property {number} black
 * @property {number} doubles
 * @property {string[]} blackOnly
 * @property {boolean} ticketsSeen
 * @property {boolean} shares
 * @property {number | null} sight
 * @property {number | null} movers
 * @property {boolean} fly
 *
 * @typedef {object} Game
 * @property {string[]} names
 * @property {string[]} labels What the map calls each vertex.
 * @property {Rules} rules Null in Geography.
 * @property {unknown} own The data of one kind of page.
 */

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Game} */
export const game = JSON.parse(element("data").textContent);

export const collator = new Intl.Collator("en", { numeric: true });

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

/** @param {string} text @param {() => unknown} action */
export function makeButton(text, action) {
  const button = make("button", text);
  button.addEventListener("click", action);
  return button;
}

/** A screen reader announces each change, so the same text is not set again. @param {string} id @param {string} text */
export function say(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** @param {string} id @param {boolean} enabled */
export function enable(id, enabled) {
  element(id).toggleAttribute("disabled", !enabled);
}

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  element(id).addEventListener("click", action);
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Says something over the map, or in the dialog that covers it. With no text, it takes the last message away.
 * @param {string} [text]
 * @param {() => unknown} [retry]
 */
export function notify(text = "", retry) {
  const dialog = document.querySelector("dialog[open] .complaint");
  document.querySelectorAll(".complaint").forEach((other) => (other.textContent = other === dialog ? text : ""));
  element("notice").hidden = !text || dialog !== null;
  element("error").textContent = dialog ? "" : text;
  element("retry").hidden = !retry;
  element("retry").onclick = retry ?? null;
}

/**
 * Binds keys, except while the user types or a dialog is open, and lists them in the guide.
 * @param {[keys: string[], meaning: string, action: string | ((key: string) => void), shown?: string][]} own A string names a button.
 */
export function bindKeys(own) {
  /** @type {typeof own} */
  const all = [
    ...own,
    [["m"], "go to the moves; then arrow keys and Enter", () => element("moves").querySelector("button")?.focus()],
    [["+", "-", "0"], "zoom in, out, and to the whole map", (key) => element({ "+": "zoom-in", "-": "zoom-out" }[key] ?? "zoom-all").click()],
    [["?"], "this guide", "help"],
  ];
  element("keys").append(...all.flatMap(([keys, meaning, , shown]) => [make("dt", shown ?? keys.join(" ")), make("dd", meaning)]));
  const press = (/** @type {KeyboardEvent} */ event) => {
    const isBusy = document.querySelector("dialog[open], input:focus") || event.ctrlKey || event.metaKey || event.altKey;
    const action = all.find(([keys]) => keys.includes(event.key))?.[2];
    if (isBusy || !action) return;
    event.preventDefault();
    if (typeof action === "string") element(action).click();
    else action(event.key);
  };
  document.addEventListener("keydown", press, { capture: true });
}

/** Makes a row of buttons one stop of the Tab key, within which the arrow keys move. @param {HTMLElement} row */
export function rove(row) {
  row.addEventListener("keydown", (event) => {
    const buttons = [...row.querySelectorAll("button")];
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step || event.defaultPrevented) return;
    event.preventDefault();
    buttons.at((buttons.findIndex((button) => button === event.target) + step) % buttons.length)?.focus();
  });
}

/** @param {string[]} paragraphs */
export function explain(paragraphs) {
  element("rules").replaceChildren(...paragraphs.map((text) => make("p", text)));
}

onClick("dismiss", () => notify());
onClick("help", () => {
  element("guide").setAttribute("open", "");
  element("guide").scrollIntoView();
  element("guide").querySelector("summary")?.focus();
});
