// One customer's visit: samples from the pad and from cards are checked together, and sent as one file.
import { call, guardUnsent, patiently, showProblem } from "../api.js";
import { Card } from "./card.js";
import { counted, element } from "../elements.js";
import { lockName, namesake, setName, signerName } from "./naming.js";
import { showOutcome } from "./outcome.js";
import { Pad } from "./pad.js";
import { counts, itemOf, label, sessionOf } from "./samples.js";

const WANTED = 5;
const DISPUTED = "These do not look like one person's signatures, and cannot be enrolled. Drop those that are not the customer's, or start over.";
const SENDING = "Sending… If the connection is lost, this goes on by itself when it is back.";
const UNSURE = "It is not known whether the samples were stored. Send them again: nothing is stored twice.";

const newVisit = () => ({
  signed: [], // the samples from the pad
  cards: [],
  check: { samples: [], report: null, failure: null }, // of the samples as they were when it was asked for
  parcel: null, // what is being sent. It may have been stored, so nothing in it can change
  isSending: false,
});
let visit = newVisit();
const pad = new Pad(element("pad"), showButtons);

const cards = () => visit.cards.filter((card) => !card.isRemoved);
const samples = () => [...visit.signed, ...cards().flatMap((card) => card.samples)];
const hasWork = () => Boolean(pad.strokes.length || samples().length || cards().some((card) => card.isBusy));

function isEnough() {
  const { report } = visit.check, good = samples().filter(counts);
  return report?.disputed === false && (good.length >= WANTED || good.some(({ cutout }) => cutout));
}

function showButtons() {
  const isSettled = !cards().some((card) => card.isBusy || card.isDrawing);
  element("next").disabled = element("clear").disabled = !pad.strokes.length;
  element("send").disabled = visit.isSending || !isSettled || !isEnough();
  element("send").textContent = visit.parcel && !visit.isSending ? "Send again" : "Enrol";
  element("check").hidden = !visit.check.failure;
  element("visit").disabled = element("visit").inert = Boolean(visit.parcel);
  lockName(hasWork());
}

function show() {
  const { report, failure } = visit.check, good = samples().filter(counts).length, isDisputed = report?.disputed;
  const unchecked = failure ? "not checked" : element("outage").hidden ? "checking" : "waits for the server";
  for (const group of [visit.signed, ...cards().map((card) => card.samples)]) {
    group.forEach((sample, place) => label(sample, place + 1, { unchecked, isDisputed }));
  }
  const latest = visit.signed.at(-1), taken = samples().filter((sample) => !sample.report || counts(sample)).length;
  const asking = latest?.report && !counts(latest) ? "That one does not count. Please sign again" : "Please sign";
  element("prompt").textContent = taken < WANTED ? `${asking}: ${taken + 1} of ${WANTED}`
    : isEnough() ? "Thank you. That is enough to enrol." : isDisputed ? "These cannot be enrolled." : "Please wait.";
  const ready = `${counted(good, "sample")} will be sent${signerName() && ` for ${signerName()}`}.`;
  const [textContent, className] = visit.parcel ? [visit.isSending ? SENDING : UNSURE, "caution"]
    : failure ? [`The samples could not be checked. ${failure}`, "bad"]
    : isDisputed ? [DISPUTED, "bad"]
    : isEnough() ? [[ready, ...report.warnings].join(" "), report.warnings.length ? "caution" : "quiet"]
    : ["", ""];
  Object.assign(element("verdict"), { textContent, className });
  showButtons();
}

function changed() {
  const now = samples(), checked = visit.check.samples;
  if (now.length !== checked.length || now.some((sample, place) => sample !== checked[place])) checkSamples();
  show();
}

async function checkSamples() {
  const check = (visit.check = { samples: samples(), report: null, failure: null });
  const isWanted = () => visit.check === check && check.samples.length > 0;
  try {
    check.report = await patiently(() => isWanted() && call("POST", "/api/v1/enrollments/check", sessionOf(check.samples)));
    if (isWanted()) check.samples.forEach((sample, place) => (sample.report = check.report.samples[place]));
  } catch (error) {
    check.failure = error.message;
  }
  show();
}

function takeSignature() {
  element("signer").blur(); // on a tablet a button does not take the focus, and the name would stay unlocked
  const sample = { strokes: pad.take() };
  const drop = () => {
    visit.signed = visit.signed.filter((other) => other !== sample);
    sample.item.remove();
    changed();
  };
  element("samples").append((sample.item = itemOf(sample, { Drop: drop })));
  visit.signed.push(sample);
  changed();
}

async function takeFiles({ target }) {
  const added = [...target.files].map((file) => new Card(file, changed));
  target.value = "";
  element("signer").blur();
  visit.cards.push(...added);
  element("cards").append(...added.map((card) => card.section));
  added[0]?.section.scrollIntoView({ block: "center" });
  show();
  for (const card of added) await card.read();
}

function newParcel() {
  const titles = new Map([
    ...visit.signed.map((sample, place) => [sample, `Pad sample ${place + 1}`]),
    ...cards().flatMap((card) => card.samples.map((sample, place) => [sample, `Signature ${place + 1} of ${card.file.name}`])),
  ]);
  const good = samples().filter(counts), id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return {
    tries: 0,
    signer: signerName(),
    name: `capture-pad-${id}.json`, // with the same name and bytes, a second sending changes nothing
    session: sessionOf(good, { visit: id }),
    titles: good.map((sample) => titles.get(sample)),
    unsent: [
      ...samples().filter((sample) => !counts(sample)).map((sample) => `${titles.get(sample)} was not sent. ${sample.report.note}`),
      ...cards().filter((card) => !card.samples.length).map((card) => `Nothing was taken from ${card.file.name}.`),
    ],
  };
}

async function send() {
  if (!signerName()) {
    element("signer").focus();
    return showProblem("Say first who the signer is.");
  }
  const ours = visit;
  const { signer, name, session, titles, unsent } = (ours.parcel ??= newParcel());
  ours.isSending = true;
  showProblem("");
  show();
  try {
    const other = !ours.parcel.tries && (await namesake(signer));
    if (other && !confirm(`“${other}” is enrolled already. Enrol “${signer}” as another signer?`)) return void (ours.parcel = null);
    const url = `/api/v1/enrollments?${new URLSearchParams({ signer, name })}`;
    const stored = await patiently(() => visit === ours && ++ours.parcel.tries && call("POST", url, session));
    if (visit === ours) startOver();
    if (stored) showOutcome(signer, stored.file, titles, unsent);
  } catch (error) {
    const isNotStored = !ours.parcel.tries || (error.isRefusal && ours.parcel.tries === 1); // an earlier try may have stored them
    if (isNotStored) ours.parcel = null;
    showProblem(isNotStored ? `The samples of ${signer} were not enrolled. ${error.message}` : error.message);
  } finally {
    ours.isSending = false;
    show();
  }
}

function startOver() {
  const ended = visit;
  visit = newVisit();
  ended.cards.forEach((card) => card.remove());
  element("samples").replaceChildren();
  pad.take();
  setName("");
  history.replaceState(null, "", location.pathname); // or a reload would bring back the last name
  showProblem("");
  show();
}

element("next").onclick = takeSignature;
element("clear").onclick = () => pad.take();
element("files").onchange = takeFiles;
element("check").onclick = checkSamples;
element("send").onclick = send;
element("signer").onblur = element("signer").oninput = show;
element("start-over").onclick = () => {
  const question = visit.parcel
    ? `The samples may already be stored for ${visit.parcel.signer}; the signer's page will show it. Stop sending and start over?`
    : "Throw these samples away and start over?";
  if (hasWork() && !confirm(question)) return;
  startOver();
  element("signer").focus();
};
new MutationObserver(show).observe(element("outage"), { attributeFilter: ["hidden"] });
guardUnsent(hasWork);
