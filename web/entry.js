// A move that is typed, and why one that is typed or tapped is refused.
import { capital, game, notify } from "./dom.js";
import { pick } from "./offers.js";
import { words } from "./position.js";
import { act, session } from "./session.js";
import { table } from "./table.js";

/** Why the user cannot move at all, if that is so. */
export function whyNoMove() {
  const { state, isUsers } = table();
  return state.ending ? "The game is over. Undo takes a move back." : isUsers ? null : "It is the solver's turn.";
}

/** Why no move on offer leads to a vertex. @param {number} vertex */
export function whyNotTo(vertex) {
  const { state, mode, mover, seekers, slot } = table();
  const [name, other] = [game.names[vertex], seekers.indexOf(vertex)];
  if (other >= 0 && (mover === "hider" || other !== slot)) return `${capital(words.seeker)} ${other + 1} stands on ${name}, and no move leads there now.`;
  if (state.starting) return `${name} is not one of the starts.`;
  if (mover === "seekers") return `${capital(words.seeker)} ${slot + 1} has no move from ${game.names[seekers[slot]]} to ${name}.`;
  if (mode.side === "hider") return `You have no move to ${name}.`;
  if (!state.hiderMoves.some(({ to }) => to !== null)) return `Round ${state.position.round + 1} does not show him, so choose what you see of his move below.`;
  return `He cannot have reached ${name} by the moves so far. If he is there, one of them is wrong: Undo takes them back.`;
}

/** A vertex, a ticket or both, in either order; or else a line of a log. @param {string} text */
export function enter(text) {
  if (!session.state) return false;
  const { match, state, mover, isSecondHalf, captures } = table();
  const plain = (/** @type {string} */ phrase) => phrase.toLowerCase().replace(/\b(at|to|by)\b|[\s:,·]+/g, " ").replace(/ +/g, " ").trim();
  const [vertex, typed] = [game.names.indexOf(text), plain(text)];
  const fits = (/** @type {import("./offers.js").Offer} */ { to, ticket, label }) => {
    const name = game.names[to ?? -1];
    const forms = label ? [label, "caught"] : [name, ticket, ...(name && ticket ? [`${name} ${ticket}`, `${ticket} ${name}`] : [])];
    return vertex >= 0 ? to === vertex : forms.some((form) => form && plain(form) === typed);
  };
  if (pick(fits)) return true;
  const isTicket = [...game.rules.paid, "black"].includes(typed);
  const isStep = mover === "seekers" && state.openSteps.length > 1 && !/^(seekers?|detectives?|[sd]|hider|mr|[hx]|caught)\b/.test(typed) && typed.split(" ").length < state.openSteps.length;
  let refusal = whyNoMove() ?? (vertex >= 0 ? whyNotTo(vertex) : null);
  if (!refusal && (isTicket || isStep || /^\d+$/.test(typed))) refusal = isTicket || typed.includes(" ") ? `No move on offer fits “${text}”.` : `The board has no ${words.vertex} “${text}”.`;
  if (!refusal && captures.length && typed.startsWith("caught")) refusal = `No ${words.seeker} has just landed there.`;
  if (!refusal) return act({ steps: [], doubling: match.doubling && !isSecondHalf }, { typed: [mover, text] });
  notify(refusal);
  return false;
}
