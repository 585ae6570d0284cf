// Lays the questioned signature over one chosen reference. They begin with the same centre and size.
import { pointIn } from "./sheet.js";

const MARGIN = 0.15;

export class Overlay {
  #panel; #references; #questioned;
  #shift = { x: 0, y: 0 };

  constructor(article) {
    this.#panel = article.querySelector(".overlay");
    this.#questioned = article.querySelector(".questioned img");
    this.#references = this.#panel ? [...article.querySelectorAll(".references button")] : [];
    for (const reference of this.#references) reference.onclick = () => this.#choose(reference.ariaPressed === "true" ? null : reference);
    if (!this.#panel) return;
    this.#panel.oninput = () => this.#place();
    this.#panel.querySelector("svg").onpointerdown = (event) => this.#drag(event);
  }

  // After the last reference comes none.
  next() {
    if (this.#panel) this.#choose(this.#references[this.#references.findIndex(({ ariaPressed }) => ariaPressed === "true") + 1]);
  }

  #choose(chosen) {
    for (const reference of this.#references) reference.ariaPressed = reference === chosen;
    this.#panel.hidden = !chosen;
    if (!chosen) return;
    const frames = [[".below", chosen.querySelector("img")], [".above", this.#questioned]].map(([layer, picture]) => {
      const [x, y, width, height] = JSON.parse(picture.dataset.frame);
      for (const [name, value] of Object.entries({ href: picture.src, x, y, width, height })) this.#panel.querySelector(layer).setAttribute(name, value);
      return new DOMRect(x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN);
    });
    const edge = (side, farthest) => farthest(...frames.map((frame) => frame[side]));
    const [left, top] = [edge("left", Math.min), edge("top", Math.min)];
    this.#panel.querySelector("svg").setAttribute("viewBox", [left, top, edge("right", Math.max) - left, edge("bottom", Math.max) - top].join(" "));
    this.#shift = { x: 0, y: 0 };
    this.#place();
    for (const element of [chosen, this.#panel]) element.scrollIntoView({ block: "nearest" });
  }

  #place() {
    const { fade, turn, size } = this.#panel.querySelector("form").elements;
    const [below, above] = this.#panel.querySelectorAll("image");
    above.setAttribute("transform", `translate(${this.#shift.x} ${this.#shift.y}) rotate(${turn.value}) scale(${size.value})`);
    above.setAttribute("opacity", 2 * fade.value);
    below.setAttribute("opacity", 2 * (1 - fade.value));
  }

  #drag(down) {
    const svg = down.currentTarget, start = pointIn(svg, down), from = this.#shift;
    down.preventDefault();
    svg.setPointerCapture(down.pointerId);
    svg.onlostpointercapture = () => (svg.onpointermove = null);
    svg.onpointermove = (event) => {
      const { x, y } = pointIn(svg, event);
      this.#shift = { x: from.x + x - start.x, y: from.y + y - start.y };
      this.#place();
    };
  }
}
