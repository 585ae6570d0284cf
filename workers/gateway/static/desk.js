// The review desk. A key acts on the case that is on the screen, and only the reviewer ever changes which one that is.
import { guardUnsent, patiently, showProblem } from "./api.js";
import { Card } from "./desk/card.js";
import { Decision } from "./desk/decision.js";
import { Hand, OneCase } from "./desk/hand.js";

const GLANCE_MS = 300; // a key that comes sooner was pressed before the case could be seen
const [screen, note, status, hint] = ["screen", "note", "status", "hint"].map((id) => document.getElementById(id));
const button = (key) => document.querySelector(`button[data-key="${CSS.escape(key)}"]`);
const { only } = screen.dataset;
const hand = only ? new OneCase() : new Hand(show);
let shown = null, last = null, seenFrom = 0;
let deciding = null; // a decision that waits for a redrawn box, or for its reason

function show() {
  if (shown !== hand.front) {
    scrollTo(0, 0);
    shown = hand.front;
    screen.replaceChildren(...(shown ? [shown.element] : []));
    note.value = shown?.note ?? "";
    allowAGlance();
  }
  enableButtons();
}

// The time counts from when the case is painted, which a busy computer or a hidden tab puts off.
function allowAGlance() {
  seenFrom = Infinity;
  enableButtons();
  requestAnimationFrame(() => {
    if (seenFrom === Infinity) seenFrom = performance.now() + GLANCE_MS;
    setTimeout(enableButtons, GLANCE_MS + 10);
  });
}

function enableButtons() {
  const isReady = shown && !deciding && performance.now() >= seenFrom;
  for (const key of document.querySelectorAll(".keys button")) key.disabled = !(key.dataset.key === "u" ? last && !deciding : isReady);
  note.readOnly = !shown || Boolean(deciding);
}

async function decide(key) {
  const card = shown;
  deciding = { key, isWithdrawn: false };
  enableButtons();
  const choice = await choiceOn(card, key).finally(() => (deciding = null));
  if (choice) {
    showProblem("");
    last = new Decision(card, hand, choice, { report, reopen });
    last.send();
    hand.moveOn();
    allowAGlance();
  }
  show();
}

// Gives nothing where the reviewer thinks again, or the case turns out other than they expected.
async function choiceOn(card, key) {
  say("The decision waits until the case has been shown anew. Esc withdraws it.");
  const stands = (await card.isAsExpected()) && !deciding.isWithdrawn;
  say(stands ? "" : "Nothing was decided. Look at the case again first.");
  if (!stands) return null;
  if (key === "k" && !card.mayKeep) return showProblem("Nothing was decided: there is no signature to keep. Draw a box around it first.");
  if (key !== "r") return { decision: "accept", add_reference: key === "k" && card.isDocument };
  const code = await card.askForReason();
  return code === "" ? null : { decision: "reject", reason_code: code };
}

function reopen(card) {
  if (deciding) return;
  hand.putInFront(card);
  card.reload();
  show();
  seenFrom = 0; // the reviewer asked for this very case
  enableButtons();
}

function skip() {
  hand.skip(shown);
  show();
}

const say = (text) => (hint.textContent = text);
const report = (decision, text) => decision === last && (status.textContent = text);

const KEYS = {
  a: decide,
  r: decide,
  k: decide,
  s: skip,
  u: () => reopen(last.card),
  n: () => note.focus(),
  escape: () => {},
};

function press(key, event) {
  if (deciding) return void (deciding.isWithdrawn ||= key !== deciding.key);
  const isTooSoon = shown && ["a", "r", "k", "s"].includes(key) && event.timeStamp < seenFrom;
  say(isTooSoon ? "That key came before the case could be seen, and did nothing." : "");
  enableButtons();
  if (isTooSoon || button(key)?.disabled || (only && ["s", "u"].includes(key))) return;
  if (KEYS[key]) KEYS[key](key);
  else shown?.press(key);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase(), field = event.target.closest("input");
  if (field && (field.type !== "range" || key.startsWith("arrow"))) {
    if (!event.isComposing && (key === "escape" || (key === "enter" && field === note))) field.blur();
    return;
  }
  // A key that is held down must not go on to cases that nobody has seen.
  if (event.repeat && (KEYS[key] || key === "enter")) return event.preventDefault();
  if (shown?.takesReason(key)) return;
  const named = event.shiftKey && key.startsWith("arrow") ? `shift+${key}` : key;
  if (!KEYS[named] && !Card.knows(named)) return;
  if (key !== "escape") event.preventDefault(); // which also closes the menu
  press(named, event);
});

addEventListener("click", (event) => {
  const key = event.target.closest("button[data-key]")?.dataset.key;
  if (key && !(KEYS[key] && event.detail > 1)) press(key, event); // half of a double click decides no second case
});

note.addEventListener("input", () => (shown.note = note.value));
screen.addEventListener("unexpected", allowAGlance);
guardUnsent(() => Decision.areUnsettled() || shown?.hasUnsentNote);

if (only) {
  hand.putInFront(await patiently(() => Card.load(only)));
  show();
}
