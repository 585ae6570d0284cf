// One uploaded file: its pages, and the signatures cut from them, which the clerk can drop, redraw or add to.
import { call, patiently } from "../api.js";
import { counted, element, fromTemplate, setAttributes } from "../elements.js";
import { itemOf } from "./samples.js";

const SMALLEST_BOX_PX = 12;

export class Card {
  samples = [];
  isBusy = true;
  isRemoved = false;
  section = fromTemplate("card");
  #content = null;
  #redrawn = null; // the sample that the next box replaces, if any

  constructor(file, onChange) {
    Object.assign(this, { file, onChange });
    this.#part("bdi").textContent = file.name;
    this.#part(".remove").onclick = () => this.remove();
    this.#part(".add").onclick = () => (this.isDrawing ? this.#settle() : this.#askForBox(null));
    this.#say("Reading the file…");
  }

  get isDrawing() {
    return this.section.classList.contains("drawing");
  }

  remove() {
    this.isRemoved = true;
    this.section.remove();
    this.onChange();
  }

  async read() {
    const mostBytes = Number(element("files").dataset.mostBytes);
    if (this.file.size > mostBytes) return this.#settle(`It is larger than the limit of ${Math.round(mostBytes / 2 ** 20)} MB.`);
    // A copy, so that a box is cut from the file that was shown even if the scanner overwrites it.
    this.#content = await this.file.arrayBuffer().then((bytes) => new Blob([bytes]), () => null);
    if (!this.#content) return this.#settle("It cannot be opened.");
    await this.#cut({}, ({ pages, pieces }) => {
      this.#part(".pages").append(...pages.map((page) => this.#pictureOf(page)));
      this.samples = pieces.map((piece) => this.#sampleOf(piece));
    });
  }

  async #cut(query, take) {
    const url = `/api/v1/enrollments/cut?${new URLSearchParams({ name: this.file.name, ...query })}`;
    this.isBusy = true;
    try {
      const card = await patiently(() => !this.isRemoved && call("POST", url, this.#content));
      if (card) take(card);
      this.#settle();
    } catch (error) {
      this.#settle(error.message);
    }
  }

  #sampleOf(piece) {
    const drop = () => {
      this.samples = this.samples.filter((other) => other !== piece);
      this.#settle();
    };
    piece.item = itemOf(piece, { Drop: drop, ...(piece.box && { Redraw: () => this.#askForBox(piece) }) });
    return piece;
  }

  #askForBox(redrawn) {
    this.#redrawn = redrawn;
    this.section.classList.add("drawing");
    this.#part(".add").textContent = "Cancel";
    this.#say(`Drag a box around ${redrawn ? `signature ${this.samples.indexOf(redrawn) + 1}` : "the signature"}.`, "caution");
    this.section.scrollIntoView({ block: "start" });
    this.onChange();
  }

  #takeBox(box) {
    this.section.classList.remove("drawing");
    this.section.inert = true;
    this.#say("Cutting it out…");
    this.#cut({ box: Object.values(box).join() }, ({ pieces: [piece] }) => {
      const place = this.#redrawn ? this.samples.indexOf(this.#redrawn) : this.samples.length;
      this.samples[place] = this.#sampleOf(piece);
    });
  }

  // Shows the card as it now is, with the cause if the last step failed.
  #settle(failure) {
    const hasPages = Boolean(this.#part("svg"));
    this.isBusy = this.section.inert = false;
    this.section.classList.remove("drawing");
    Object.assign(this.#part(".add"), { textContent: "Add a signature", hidden: !hasPages });
    if (failure) this.#say(hasPages ? `Nothing was changed. ${failure}` : `${this.file.name} cannot be used. ${failure}`, "bad");
    else if (this.samples.length) this.#say(`${counted(this.samples.length, "signature")} cut out. Drop or redraw any that is wrong.`);
    else this.#say(`No signature is taken from ${this.file.name}.${hasPages ? " If it has one, add it." : ""}`, "caution");
    this.#part(".samples").replaceChildren(...this.samples.map(({ item }) => item));
    for (const page of this.section.querySelectorAll("[data-page]")) {
      const isHere = ({ box }) => box.page === Number(page.dataset.page);
      page.querySelector(".boxes").replaceChildren(...this.samples.flatMap((sample, place) => (isHere(sample) ? outline(sample.box, place + 1) : [])));
      setAttributes(page.querySelector(".drawn"), { width: 0 });
    }
    this.onChange();
  }

  #pictureOf({ number, width, height, pixel_height: stretch, jpeg }) {
    const picture = fromTemplate("page"), page = picture.firstElementChild;
    setAttributes(picture, { viewBox: `0 0 ${width} ${height * stretch}`, "font-size": Math.max(width, height) / 32 });
    setAttributes(page, { transform: `scale(1 ${stretch})`, "data-page": number });
    setAttributes(page.querySelector("image"), { width, height, href: `data:image/jpeg;base64,${jpeg}` });
    page.onpointerdown = (down) => this.isDrawing && drag(page, down, width, height, (box) => this.#takeBox({ page: number, ...box }));
    return picture;
  }

  #say(textContent, className = "quiet") {
    Object.assign(this.#part("[role=status]"), { textContent, className });
  }

  #part(selector) {
    return this.section.querySelector(selector);
  }
}

function outline({ x, y, width, height }, number) {
  const group = fromTemplate("box").firstElementChild;
  setAttributes(group, { transform: `translate(${x} ${y})` });
  setAttributes(group.querySelector("rect"), { width, height });
  group.querySelector("text").textContent = number;
  return group;
}

// Follows one drag, and reports its box in the page's own pixels.
function drag(page, down, width, height, onDrawn) {
  const placeOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(page.getScreenCTM().inverse());
    return [[x, width], [y, height]].map(([value, most]) => Math.round(Math.min(Math.max(value, 0), most)));
  };
  const [left, top] = placeOf(down);
  const boxTo = (event) => {
    const [x, y] = placeOf(event);
    return { x: Math.min(x, left), y: Math.min(y, top), width: Math.abs(x - left), height: Math.abs(y - top) };
  };
  down.preventDefault();
  page.setPointerCapture(down.pointerId);
  page.onpointermove = (event) => setAttributes(page.querySelector(".drawn"), boxTo(event));
  page.onpointerup = (event) => Math.min(boxTo(event).width, boxTo(event).height) >= SMALLEST_BOX_PX && onDrawn(boxTo(event));
  page.onlostpointercapture = () => (page.onpointermove = page.onpointerup = null);
}
