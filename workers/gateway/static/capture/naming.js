// The signer's name: whether it is known, the names near it, and its lock, which ties the samples to one customer.
import { call, patiently } from "../api.js";
import { element, make } from "../elements.js";

const TYPING_MS = 200;
const KNOWN = "Enrolled already. New samples that do not fit the earlier ones will wait for a reviewer.";
const CORRECTING = "The samples stay, so change the name only if it is the same customer. For the next customer, start over.";
const [input, note, correct] = ["signer", "known", "correct"].map(element);
const sameLetters = new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true });
let timer;

export const signerName = () => input.value.trim().normalize();

export function setName(name) {
  input.value = name;
  input.dispatchEvent(new Event("input"));
}

// A name that is being typed is locked when the field is left.
export function lockName(hasSamples) {
  const isBeingTyped = document.activeElement === input && !input.readOnly;
  input.readOnly = hasSamples && Boolean(signerName()) && !isBeingTyped;
  correct.hidden = !input.readOnly;
}

// A signer whose name differs only in case, accents or spacing, unless the name itself is known.
export async function namesake(name) {
  const near = await namesNear(name);
  return near.includes(name) ? undefined : near.find((known) => sameLetters.compare(known, name) === 0);
}

async function namesNear(name) {
  return (await patiently(() => call("GET", `/api/v1/signers?${new URLSearchParams({ near: name, limit: 5 })}`))).signers;
}

async function lookUp() {
  const name = signerName(), near = name && (await namesNear(name));
  if (!name || name !== signerName()) return;
  const choices = near.map((known) => make("button", { textContent: known, onclick: () => setName(known) }));
  if (near.includes(name)) note.replaceChildren(KNOWN);
  else note.replaceChildren(near.length ? "Nobody has exactly this name. Is it one of these?" : "A new signer.", ...choices);
}

input.addEventListener("input", () => {
  note.replaceChildren();
  clearTimeout(timer);
  timer = setTimeout(lookUp, TYPING_MS);
});

correct.onclick = () => {
  if (!confirm(CORRECTING)) return;
  input.readOnly = false;
  input.focus();
};

lookUp();
