// What became of the samples that were sent. It follows them while the next customer is already signing.
import { call, patiently } from "../api.js";
import { pause } from "../outage.js";
import { counted, element, fromTemplate, make } from "../elements.js";
import { counts } from "./samples.js";

const FIRST_PAUSE_MS = 300, LONGEST_PAUSE_MS = 3000;
const isHeld = ({ report }) => ["held", "stranger"].includes(report.status);

// `titles` name the samples that were sent, in their order. `unsent` are sentences on those that were not.
export async function showOutcome(signer, file, titles, unsent) {
  const section = fromTemplate("outcome"), tally = section.querySelector(".tally");
  section.querySelector("bdi").textContent = signer;
  section.querySelector("a").href = `/signer?${new URLSearchParams({ signer })}`;
  Object.assign(tally, { textContent: `${counted(titles.length, "sample")} stored, and not judged yet…`, className: "tally quiet" });
  element("sent").replaceChildren(section, ...element("sent").querySelectorAll("section:has(.tally.quiet)"));
  section.focus();
  try {
    describe(section, await judged(signer, file), titles, unsent);
  } catch (error) {
    Object.assign(tally, { textContent: `The samples were stored, but their outcome is not known. ${error.message}`, className: "tally bad" });
  }
}

async function judged(signer, file) {
  for (let wait = FIRST_PAUSE_MS; ; wait = Math.min(1.5 * wait, LONGEST_PAUSE_MS)) {
    await pause(wait);
    const report = await patiently(() => call("GET", `/api/v1/enrollments?${new URLSearchParams({ signer, file })}`));
    if (!report.learning) return report;
  }
}

function describe(section, { samples: reports, warnings, problem, failed, disputed }, titles, unsent) {
  const samples = reports.map((report, place) => ({ report, title: titles[place] }));
  const used = samples.filter(counts).length, held = samples.filter(isHeld).length, rest = titles.length - used - held;
  if (failed) throw new Error("They could not be learned. Tell the operator, who can see why.");
  const parts = [`${used} of ${counted(titles.length, "sample")} became ${used === 1 ? "a reference" : "references"}.`];
  if (held) parts.push(`${held} ${held === 1 ? "is" : "are"} held for a reviewer.`);
  if (rest) parts.push(`${rest} ${rest === 1 ? "was" : "were"} left out.`);
  const tone = !used || problem || disputed ? "bad" : used < titles.length ? "caution" : "good";
  Object.assign(section.querySelector(".tally"), { textContent: parts.join(" "), className: `tally ${tone}` });

  const byCause = Object.entries(Object.groupBy(samples.filter((sample) => !counts(sample)), ({ report }) => report.note));
  const causes = byCause.map(([note, same]) => (same.length === titles.length ? note : `${same.map(({ title }) => title).join("; ")}. ${note}`));
  const lines = [...causes, ...unsent, ...warnings, problem].filter(Boolean);
  section.querySelector("ul").append(...lines.map((textContent) => make("li", { textContent })));
}
