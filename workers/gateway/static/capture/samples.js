// A sample is one signature: { strokes } from the pad or { cutout, box } from a card, and its `report` once it is checked.
import { fromTemplate, make } from "../elements.js";
import { draw } from "./pad.js";

const MARGIN_PX = 8;

export const counts = ({ report }) => ["used", "superseded"].includes(report?.status);

export function sessionOf(samples, notes) {
  const written = samples.map(({ strokes = [], cutout }) => ({ strokes, cutout }));
  return new Blob([JSON.stringify({ format: "paraph-session", version: 1, unit: "px", samples: written, notes })]);
}

// Gives the sample's list item, which is made once, so that a button does not vanish under a finger.
export function itemOf(sample, buttons) {
  const item = fromTemplate("sample");
  const picture = sample.cutout ? make("img", { src: `data:image/png;base64,${sample.cutout.png}`, alt: "The signature as it was cut out" }) : drawing(sample.strokes);
  item.querySelector(".picture").append(picture);
  item.querySelector(".row").append(...Object.entries(buttons).map(([textContent, onclick]) => make("button", { textContent, onclick })));
  return item;
}

// `unchecked` says why a sample has no report.
export function label(sample, number, { unchecked, isDisputed }) {
  const { item, report } = sample;
  const [words, colour] = !report ? [unchecked, ""]
    : !counts(sample) ? ["does not count", "reject"]
    : isDisputed || report.note ? ["unlike the others", "review"]
    : report.fit === null ? ["taken", ""]
    : ["fits the others", "accept"];
  item.querySelector("b").textContent = number;
  Object.assign(item.querySelector(".badge"), { textContent: words, className: `badge ${colour}` });
  item.querySelector("small").textContent = report && !counts(sample) ? report.note : "";
}

function drawing(strokes) {
  const canvas = make("canvas", { width: 300, height: 120 }), points = strokes.flat();
  const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values) - MARGIN_PX, Math.max(...values) + MARGIN_PX];
  });
  draw(canvas, strokes, Math.min(canvas.width / (right - left), canvas.height / (bottom - top), 1), left, top);
  return canvas;
}
