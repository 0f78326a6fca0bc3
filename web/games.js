// Which game a tab opens with, and the dialogs that start, save and load one.
import { element, make, makeButton, notify, onClick, say } from "./dom.js";
import { ask, complain, go, session } from "./session.js";
import { asText, forget, fromText, keptMatches, newMatch, pinned, served } from "./store.js";

/** @typedef {import("./store.js").Match} Kept */

const [starter, library] = ["new-game", "library"].map((id) => /** @type {HTMLDialogElement} */ (element(id)));
const [dealField, fileField, pasteField] = ["deal", "file", "pasted"].map((id) => /** @type {HTMLInputElement} */ (element(id)));
/** The server's limit for a request. */
const MOST_BYTES = 1 << 20;

/** @type {import("./session.js").Sport} */
let offering;
let lastDeal = "";

/** @param {string} mode @param {string} team */
function dealtMatch(mode, team) {
  return newMatch(mode, served.deal ? [`seekers ${team}`] : []);
}

/** Opens this tab's game, or the latest that fits, or a new one. @param {import("./session.js").Sport} sport */
export async function openFirst(sport) {
  offering = sport;
  element("modes").replaceChildren(...Object.entries(sport.modes).map(modeChoice));
  const [kept, tab] = [keptMatches(), pinned()];
  const fitting = kept.filter(({ rules, mode }) => rules === served.rules && mode in sport.modes);
  const own = fitting.find(({ id }) => id === tab?.id && tab.mode === served.mode);
  const chosen = own ?? fitting.find(({ mode }) => !served.insists || mode === served.mode);
  // A real table's cards are yet to be asked for, so the server's deal is not worth keeping.
  const lacksCards = !chosen && Boolean(served.deal) && served.mode.startsWith("track");
  if (!(await go(chosen ?? dealtMatch(served.mode, served.deal?.team.join(" ") ?? ""), { isKept: chosen !== undefined || lacksCards }))) return;
  const latest = kept.find(({ id, stops }) => id === tab?.id && stops.length) ?? kept.find(({ stops }) => stops.length);
  if (latest && latest.rules !== served.rules && (latest.id === tab?.id || !chosen)) {
    notify("Your last game on this board had other rules or starts, so it does not fit. It is kept under Games.");
  } else if (tab?.begun && tab.board !== served.board) {
    notify("Your last game was on another board, so it does not fit. It is kept, and comes back with that board.");
  }
  if (!lacksCards) return;
  const said = element("error").textContent;
  askForNew();
  notify(said);
}

/** @param {[string, [string, string]]} entry */
function modeChoice([mode, [name, description]]) {
  const radio = Object.assign(make("input"), { type: "radio", name: "mode", value: mode });
  return make("label", radio, make("b", name), Object.assign(make("span", description), { className: "aside" }));
}

function askForNew() {
  const mode = session.match?.mode ?? served.mode;
  element("modes").querySelectorAll("input").forEach((radio) => (radio.checked = radio.value === mode));
  element("dealing").hidden = !served.deal;
  dealAnew();
  starter.showModal();
  chosenMode().focus();
  notify();
}

function chosenMode() {
  return /** @type {HTMLInputElement} */ (element("modes").querySelector("input:checked"));
}

/** A real table has cards of its own, so for Track the field is left to the user. */
function dealAnew() {
  const shuffled = served.deal?.cards.map((card) => ({ card, lot: Math.random() })).sort((one, other) => one.lot - other.lot);
  dealField.placeholder = `Such as ${served.deal?.team.join(" ")}`;
  dealField.value = lastDeal = chosenMode().value.startsWith("track") ? "" : (shuffled?.slice(0, served.deal?.team.length).map(({ card }) => card).join(" ") ?? "");
}

/** Leaves the present game for another. One in which the user has not moved is not worth keeping. @param {Kept} match */
async function change(match) {
  const left = session.match;
  if (!(await go(match))) return false;
  if (left && left.id !== match.id && keptMatches().some(({ id, stops }) => id === left.id && !stops.length)) forget(left);
  [starter, library].forEach((dialog) => dialog.close());
  return true;
}

async function begin() {
  if (served.deal && !dealField.value.trim()) return notify("Type the station on which each detective starts.");
  const match = dealtMatch(chosenMode().value, dealField.value);
  await change(match);
}

/** Opens a log as a game of its own, in the mode that it names or the first that it suits. @param {string} text */
export async function load(text) {
  const { log, mode, rules, steps, doubling } = fromText(text);
  const tracked = Object.keys(offering.modes).filter((other) => other.startsWith("track"));
  const modes = mode && Object.hasOwn(offering.modes, mode) ? [mode] : [session.match?.mode ?? served.mode, ...tracked];
  let refusal = { error: "it does not say where the hider is, which its mode needs" };
  for (const match of modes.map((one) => ({ ...newMatch(one, log), steps, doubling }))) {
    const answer = await ask("state", match, { numbered: true });
    const stops = answer.error ? null : offering.stops(answer, match);
    refusal = answer.error ? answer : refusal;
    if (!stops) continue;
    if (!answer.log.length && !mode) return notify("The log has no moves.");
    const halves = steps.map((_, count) => ({ length: answer.log.length, steps: steps.slice(0, count), doubling: false }));
    const isLoaded = await change({ ...match, log: answer.log, stops: [...stops, ...halves] });
    if (isLoaded && rules && rules !== served.rules) notify("This game was saved under another board or other rules. Its moves are legal under these.");
    return;
  }
  complain({ error: `the log was not loaded: ${refusal.error}` });
}

/** @param {Kept} match */
function save(match) {
  const href = URL.createObjectURL(new Blob([asText(match)], { type: "text/plain" }));
  Object.assign(make("a"), { href, download: `sy-game-${new Date().toISOString().slice(0, 10)}.log` }).click();
}

function showLibrary() {
  const row = (/** @type {Kept} */ match) => {
    const [isOpen, fits] = [match.id === session.match?.id, match.rules === served.rules];
    const when = new Date(match.changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const facts = [when, `${match.log.length} ${match.log.length === 1 ? "line" : "lines"}`, isOpen && "open now", !fits && "under other rules"].filter(Boolean).join(", ");
    const remove = () => confirm("Delete this game for good?") && (forget(match), showLibrary());
    const buttons = [fits ? makeButton("Open", () => change(match)) : makeButton("Save", () => save(match)), makeButton("Delete", remove)];
    return make("li", make("span", make("b", offering.modes[match.mode]?.[0] ?? match.mode), make("br"), facts), ...(isOpen ? [] : buttons));
  };
  element("kept").replaceChildren(...keptMatches().filter(({ id, stops }) => stops.length || id === session.match?.id).map(row));
  if (!library.open) library.showModal();
  notify();
}

onClick("restart", askForNew);
onClick("begin", begin);
element("modes").addEventListener("change", () => dealField.value === lastDeal && dealAnew());
starter.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  void begin();
});
onClick("games", showLibrary);
onClick("save", () => session.match && save(session.match));
onClick("load", () => fileField.click());
onClick("load-pasted", () => load(pasteField.value));
fileField.addEventListener("change", () => {
  // Unlike `File.text`, a reader heeds the byte order mark of UTF-16.
  const [file, reader] = [fileField.files?.[0], new FileReader()];
  reader.addEventListener("load", () => load(String(reader.result)));
  reader.addEventListener("error", () => notify("That file cannot be read."));
  if (file && file.size > MOST_BYTES) notify("That file is no log: the limit is 1 MiB.");
  else if (file) reader.readAsText(file);
  fileField.value = "";
});
document.querySelectorAll(".close").forEach((button) => button.addEventListener("click", () => button.closest("dialog")?.close()));
say("prompt", "Opening the game…");
