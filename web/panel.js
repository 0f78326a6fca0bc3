// The controls that both games against the solver have: Undo, the hint, and the field for typing.
import { element, enable, notify, onClick } from "./dom.js";
import { load } from "./games.js";
import { play, session, think, undo } from "./session.js";

const typedField = /** @type {HTMLInputElement} */ (element("typed"));
let hasBegun = false;

/** @type {Parameters<typeof import("./dom.js").bindKeys>[0]} */
export const PANEL_KEYS = [
  [["t", "/"], "type a move; Escape leaves the field", () => typedField.focus()],
  [["u"], "undo", "undo"],
  [["h"], "hint", "hint"],
  [["p"], "play the hint", "follow"],
  [["n"], "new game", "restart"],
  [["g"], "games: save, load or reopen one", "games"],
];

/** @param {boolean} mayAsk Whether a hint can be had. @param {boolean} isShown Whether one is on the page. */
export function showTools(mayAsk, isShown) {
  const hasMoved = (session.match?.stops.length ?? 0) > 0;
  // Once the user has begun, the guide makes room for the tickets.
  if (hasMoved && !hasBegun) element("guide").removeAttribute("open");
  hasBegun ||= hasMoved;
  enable("undo", hasMoved);
  enable("hint", mayAsk);
  enable("follow", isShown);
}

/**
 * @param {(text: string) => boolean} isName Whether a word is the board's, which comes before any command.
 * @param {(text: string) => Promise<boolean> | boolean} move Plays what was typed, or says why not.
 */
export function listenToTyping(isName, move) {
  /** @type {Map<string, string>} */
  const commands = new Map(Object.entries({ undo: "undo", hint: "hint", double: "double", "double move": "double", help: "help", "?": "help", save: "save" }));
  typedField.addEventListener("keydown", async (event) => {
    const text = typedField.value.trim();
    if (event.key === "Escape") element("frame").focus();
    if (event.key !== "Enter" || !text) return;
    // The key would go on to press a move that has just been given the focus.
    event.preventDefault();
    const command = isName(text) ? undefined : commands.get(text.toLowerCase());
    if (command && element(command).matches(":disabled")) return notify(command === "undo" ? "There is nothing to undo." : `There is no ${command === "double" ? "double move" : command} now.`);
    notify();
    if (command) element(command).click();
    if ((command || (await move(text))) && typedField.value.trim() === text) typedField.value = "";
    else typedField.select();
  });
}

typedField.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text") ?? "";
  if (!/\S\s*[\r\n]\s*\S/.test(text)) return;
  event.preventDefault();
  void load(text);
});
onClick("undo", undo);
onClick("follow", () => session.advice && play(session.advice.lines));
onClick("hint", () => {
  session.wantsHint = true;
  element("advice").textContent ||= "The hint is on its way…";
  void think();
});
