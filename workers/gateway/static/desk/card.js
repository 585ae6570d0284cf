// One case with all that belongs to it: its screen, the reviewer's note, and the boxes that they drew.
import { call, showProblem } from "../api.js";
import { Overlay } from "./overlay.js";
import { Sheet } from "./sheet.js";

const CHANGED = "Someone else or the machine has changed this case meanwhile. It now shows how things stand.";
const BOX = ["page", "x", "y", "width", "height"];
const KEYS = {
  arrowleft: (card) => card.turn(-1),
  arrowright: (card) => card.turn(1),
  h: (card) => card.nextHolder(),
  b: (card) => card.element.querySelector(".by-numbers input")?.select(),
  x: (card) => card.redraw(null),
  o: (card) => card.overlay.next(),
};

export class Card {
  element = Object.assign(document.createElement("div"), { className: "case-frame" });
  note = "";
  decision = null; // the last that was made on this card
  #view; // the gateway's own account of what is on the screen
  #shown; // the signer, the page and the boxes, by signer, that are on the screen
  #wanted; // and those that were last asked for
  #arriving = null; // tells whether what was asked for came, and nothing else with it

  static knows = (key) => key in KEYS || Sheet.knows(key);

  static async load(id) {
    const card = Object.assign(new Card(), { id });
    card.#take(await card.#fetch({}), new Map());
    return card;
  }

  get title() { return this.article.dataset.title; }
  get isDocument() { return this.article.dataset.kind !== "specimen"; }
  get mayKeep() { return this.#view.mayKeep || !this.isDocument; }
  get hasUnsentNote() { return this.note !== (this.decision?.note ?? ""); }

  // What a decision names, so that the gateway can refuse it if any of that has changed.
  get onScreen() {
    const { signer, box, seen } = this.#view;
    return { signer, box, seen: { ...seen }, note: this.note };
  }

  // The reviewer's own review is no news to them.
  noteRecorded(review) {
    this.#view.seen.revision = Math.max(this.#view.seen.revision, review.revision);
  }

  // Waits for a box that has been drawn. A signer who has been chosen, but not yet shown, cannot be decided on.
  async isAsExpected() {
    if (this.sheet?.isDrawing || this.#wanted.signer !== this.#shown.signer) return false;
    return ((await this.#arriving) ?? true) && !this.sheet?.isDrawing;
  }

  // Gives the code, null where none is needed, and "" if the reviewer thinks again.
  async askForReason() {
    const dialog = this.article.querySelector("dialog");
    if (!dialog) return null;
    dialog.returnValue = "";
    dialog.showModal();
    await new Promise((resolve) => (dialog.onclose = resolve));
    return dialog.returnValue;
  }

  // While a reason is asked for, every key goes to that question.
  takesReason(key) {
    const dialog = this.article.querySelector("dialog[open]");
    if (/^[1-9]$/.test(key)) dialog?.querySelectorAll("button:not([value=''])")[key - 1]?.click();
    return Boolean(dialog);
  }

  press(key) {
    if (key in KEYS) KEYS[key](this);
    else this.sheet?.press(key);
  }

  turn(by) {
    const page = this.#wanted.page + by;
    if (this.sheet?.hasPage(page)) this.#change({ page });
  }

  nextHolder() {
    const holders = [...this.article.querySelectorAll("[data-signer]")].map((button) => button.dataset.signer);
    if (holders.length) this.#change({ signer: holders[(holders.indexOf(this.#wanted.signer) + 1) % holders.length], page: null });
  }

  // The box is for the signer on the screen. Without one, the machine's comes back.
  redraw(box) {
    const { signer, boxes } = this.#shown;
    this.#change({ signer, page: box?.page, boxes: new Map(boxes).set(signer, box) });
  }

  reload() {
    this.#change({});
  }

  #change(wish) {
    this.#wanted = { ...this.#wanted, ...wish };
    this.element.ariaBusy = "true";
    this.#arriving = this.#arrive(this.#wanted);
  }

  async #arrive(wanted) {
    await this.decision?.answered;
    const { signer, page, boxes } = wanted, box = boxes.get(signer);
    const query = { signer: signer ?? "", ...(page && { page }), ...(box && { box: BOX.map((name) => box[name]) }) };
    const article = await this.#fetch(query).catch((error) => error);
    if (wanted !== this.#wanted) return false; // a later wish has overtaken this one
    this.#arriving = this.element.ariaBusy = null;
    if (article instanceof Error) return this.#stay(wanted, article);
    const before = this.#view;
    this.#take(article, boxes);
    if (this.#view.signer !== before.signer) this.#surprise("");
    const isSame = ["revision", "machine_decision"].every((name) => this.#view.seen[name] === before.seen[name]);
    return isSame || this.#surprise(CHANGED);
  }

  #stay(wanted, error) {
    this.#wanted = this.#shown;
    this.sheet?.forgetDrawn();
    const wasReload = Object.keys(wanted).every((name) => wanted[name] === this.#shown[name]);
    return wasReload || this.#surprise(`The case is still shown as it was. ${error.isOutage ? "Try again." : error.message}`);
  }

  #surprise(text) {
    showProblem(text);
    this.element.dispatchEvent(new Event("unexpected", { bubbles: true }));
    return false;
  }

  async #fetch(query) {
    const template = document.createElement("template");
    template.innerHTML = await call("GET", `/desk/cases/${this.id}?${new URLSearchParams(query)}`); // the gateway has escaped it
    const article = document.adoptNode(template.content.firstElementChild);
    await Promise.allSettled([...article.querySelectorAll("img")].map((picture) => picture.decode()));
    return article;
  }

  #take(article, boxes) {
    this.article = article;
    this.#view = JSON.parse(article.dataset.view);
    const { signer, page, box } = this.#view;
    this.#shown = this.#wanted = { signer, page, boxes: new Map(boxes).set(signer, box) };
    this.element.replaceChildren(article);
    this.sheet = article.querySelector("[data-page]") && new Sheet(article.querySelector(".document"), (drawn) => this.redraw(drawn), this.sheet);
    this.overlay = new Overlay(article);
    for (const button of article.querySelectorAll("[data-signer]")) {
      button.onclick = () => this.#change({ signer: button.dataset.signer, page: null });
    }
  }
}
