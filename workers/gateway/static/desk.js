// Holds two cases: the one on the screen, and the next, ready to be shown.
import { call, showProblem } from "./api.js";
import { enableRedrawing } from "./redrawing.js";

const CASES = "/api/v1/cases";
const POLL_MS = 2000, HOLD_MS = 60000;
const [screen, empty, note, status, waiting] = ["screen", "empty", "note", "status", "waiting"].map((id) => document.getElementById(id));
const hand = []; // the cases' articles; the first is on the screen
const passing = new Set(); // skipped, or decided and not yet confirmed
let isFilling = false, last = null;

async function load(id, query = "") {
  const template = document.createElement("template");
  template.innerHTML = await call("GET", `/desk/cases/${id}?${query}`); // the gateway has escaped it
  const article = document.adoptNode(template.content.firstElementChild);
  await Promise.allSettled([...article.querySelectorAll("img")].map((picture) => picture.decode()));
  return article;
}

function show() {
  if (screen.firstElementChild !== (hand[0] ?? null)) screen.replaceChildren(...hand.slice(0, 1));
}

async function fill() {
  if (isFilling) return;
  isFilling = true;
  try {
    while (hand.length < 2) {
      const seen = [...passing, ...hand.map((article) => article.dataset.id)].slice(-1000);
      const claimed = await call("POST", `${CASES}/claim`, { passing: seen });
      waiting.textContent = `${claimed.waiting.toLocaleString("en")} waiting`;
      empty.hidden = Boolean(claimed.case || hand.length);
      if (!claimed.case) break;
      try {
        hand.push(await load(claimed.case.id));
      } catch (error) {
        if (error.status !== 503) passing.add(claimed.case.id); // one bad case must not block the queue
        throw error;
      }
      show();
    }
  } finally {
    isFilling = false;
  }
}

function putInFront(article) {
  hand.unshift(article);
  empty.hidden = true;
  show();
}

function moveOn() {
  const article = hand.shift();
  passing.add(article.dataset.id);
  note.value = "";
  showProblem("");
  show();
  fill();
  return article;
}

async function decide(decision, add_reference = false) {
  if (!hand.length) return;
  const written = note.value, article = moveOn(), { id, box, match, decided, kind } = article.dataset;
  const [page, x, y, width, height] = box?.split(",").map(Number) ?? [];
  try {
    await call("POST", `${CASES}/${id}/reviews`, {
      decision, note: written, box: box && { page, x, y, width, height }, match: Number(match),
      corrects: Boolean(decided), add_reference: add_reference && kind !== "specimen",
    }, { keepalive: true });
    last = id;
    status.textContent = `Last: ${decision}ed${add_reference ? " and kept" : ""}.`;
    passing.delete(id);
  } catch (error) {
    showProblem(`That decision was not recorded. ${error.message}`);
    putInFront(article);
    note.value = written;
  }
}

function release(article) {
  return call("POST", `${CASES}/${article.dataset.id}/release`, undefined, { keepalive: true });
}

async function reshow(change) {
  const article = hand[0], { id, box = "", match } = article.dataset;
  const query = { box, match, ...Object.fromEntries(new URLSearchParams(change)) };
  const fresh = await load(id, new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  if (hand[0] === article) hand[0] = fresh;
  show();
}

const KEYS = {
  a: () => decide("accept"),
  r: () => decide("reject"),
  k: () => decide("accept", true),
  s: () => hand.length && release(moveOn()),
  u: async () => { const id = last; last = null; if (id) putInFront(await load(id)); },
  n: () => note.focus(),
  b: () => screen.querySelector("input")?.focus(),
  arrowleft: () => screen.querySelector("[data-key=arrowleft]")?.click(),
  arrowright: () => screen.querySelector("[data-key=arrowright]")?.click(),
};

addEventListener("keydown", (event) => {
  if (event.target.matches("input")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target === note)) event.target.blur();
    return;
  }
  const action = KEYS[event.key.toLowerCase()];
  // A key that is held down must not decide cases that nobody has seen.
  if (!action || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.show) reshow(button.dataset.show);
  else KEYS[button?.dataset.key]?.();
});

addEventListener("pagehide", () => hand.forEach(release));
enableRedrawing(screen, (box) => reshow(`box=${box}`));
setInterval(fill, POLL_MS);
setInterval(() => hand.forEach(async (article) => {
  try {
    await call("POST", `${CASES}/${article.dataset.id}/hold`);
  } catch (error) {
    if (error.status !== 409 || !hand.includes(article)) throw error;
    hand.splice(hand.indexOf(article), 1); // this computer slept, and another reviewer has the case now
    show();
  }
}), HOLD_MS);

if (screen.dataset.first) putInFront(await load(screen.dataset.first));
fill();
