// Collects samples until five of them fit each other, and sends those as one session.
import { call, showProblem } from "./api.js";
import { Pad, draw } from "./pad.js";

const WANTED = 5, ENOUGH_TO_JUDGE = 3;
const element = (id) => document.getElementById(id);
const signer = element("signer");
let samples = []; // each with its strokes, and its report once that has come
let checks = 0, isSending = false;
const pad = new Pad(element("pad"), updateButtons);

const sessionOf = (chosen) => ({ format: "paraph-session", version: 1, unit: "px", samples: chosen.map(({ strokes }) => ({ strokes })) });
const good = () => samples.filter(({ report }) => report?.status === "used");

function updateButtons() {
  element("next").disabled = element("clear").disabled = !pad.strokes.length;
  element("send").disabled = isSending || good().length < WANTED || samples.some(({ report }) => !report);
}

function itemOf(sample) {
  const item = element("sample").content.cloneNode(true), { strokes, report } = sample;
  const canvas = item.querySelector("canvas"), points = strokes.flat();
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) =>
    [Math.min, Math.max].map((extreme, side) => extreme(...points.map((point) => point[axis])) + (side ? 8 : -8)));
  draw(canvas, strokes, Math.min(canvas.width / (right - left), canvas.height / (bottom - top), 1), left, top);
  const isUsed = report?.status === "used", isUnlike = isUsed && report.note && samples.length >= ENOUGH_TO_JUDGE;
  const [words, colour] = !report ? ["checking", ""] : isUnlike ? ["unlike", "review"] : isUsed ? ["fits", "accept"] : ["does not count", "reject"];
  Object.assign(item.querySelector(".badge"), { textContent: words, className: `badge ${colour}` });
  item.querySelector("small").textContent = isUsed && !isUnlike ? "" : report?.note ?? "";
  item.querySelector("button").onclick = () => check(samples.filter((other) => other !== sample));
  return item;
}

function show() {
  const count = good().length, latest = samples.at(-1)?.report;
  const asking = latest && latest.status !== "used" ? "That one does not count. Please sign again" : "Please sign";
  element("prompt").textContent = count >= WANTED ? "Thank you. That is enough to enrol." : `${asking}: ${count + 1} of ${WANTED}`;
  element("samples").replaceChildren(...samples.map(itemOf));
  updateButtons();
}

async function check(changed) {
  const turn = ++checks;
  samples = changed;
  showProblem("");
  show();
  const report = samples.length ? await call("POST", "/api/v1/enrollments/check", sessionOf(samples)) : { samples: [], warnings: [] };
  if (turn !== checks) return;
  samples.forEach((sample, place) => (sample.report = report.samples[place]));
  element("warnings").textContent = good().length >= WANTED ? report.warnings.join(" ") : "";
  show();
}

async function send(files) {
  const name = signer.value.trim(), query = new URLSearchParams({ signer: name });
  if (!name) {
    signer.focus();
    throw new Error("Say first who the signer is.");
  }
  let count = 0;
  showProblem("");
  const together = `${crypto.getRandomValues(new Uint32Array(1))[0]}:${files.length}`; // so that they are judged as one enrolment
  for (const file of files) {
    count += (await call("POST", `/api/v1/enrollments?${query}&together=${together}`, file)).samples;
    element("sent").querySelector("span").textContent = `Sent for ${name}: ${count} ${count === 1 ? "sample" : "samples"}.`;
    element("sent").querySelector("a").href = `/signer?${query}`;
    element("sent").hidden = false;
  }
  signer.value = element("known-note").textContent = ""; // the next customer must not be enrolled under this name
  element("sent").querySelector("a").focus();
}

async function lookUp() {
  const name = signer.value.trim();
  const { signers } = await call("GET", `/api/v1/signers?${new URLSearchParams({ starting: name, limit: 10 })}`);
  if (name !== signer.value.trim()) return;
  element("known").replaceChildren(...signers.map((known) => new Option(known)));
  element("known-note").textContent = !name ? "" : signers.includes(name)
    ? "Enrolled already. New samples that do not fit the earlier ones wait for a reviewer." : "A new signer.";
}

element("next").onclick = () => check([...samples, { strokes: pad.take() }]);
element("clear").onclick = () => pad.take();
element("send").onclick = async () => {
  isSending = true;
  updateButtons();
  try {
    await send([sessionOf(good())]);
    await check([]);
  } finally {
    isSending = false;
    updateButtons();
  }
};
element("cards").onchange = ({ target }) => send([...target.files]).finally(() => (target.value = ""));
signer.oninput = lookUp;
lookUp();
