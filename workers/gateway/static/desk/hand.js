// The cases that this page holds: the one on the screen, and the next, ready to be shown.
import { call, showProblem } from "../api.js";
import { Card } from "./card.js";

const POLL_MS = 2000, RENEWAL_MS = 30000, MOST_PASSED = 1000;
const LEFT_DESK = "paraph-left-desk";
const DESK = crypto.getRandomValues(new Uint32Array(4)).join("-"); // a hold belongs to this page, and to no other tab

export const cases = (method, path, body, options, desk = DESK) => call(method, `/api/v1/cases${path}?desk=${desk}`, body, options);

export class Hand {
  #cards = [];
  #passing = new Set(); // the ids of those that were skipped, or decided and not yet recorded
  #filling = false;
  #unanswered = null; // the id of the case whose screen last got no answer
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("pagehide", () => {
      sessionStorage.setItem(LEFT_DESK, DESK);
      cases("POST", "/release", undefined, { keepalive: true });
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    this.#begin();
  }

  get front() { return this.#cards[0] ?? null; }

  putInFront(card) {
    this.#cards = [card, ...this.#cards.filter(({ id }) => id !== card.id)];
    document.getElementById("empty").hidden = true;
  }

  moveOn() {
    this.#passing.add(this.#cards.shift().id);
    this.#fill();
  }

  skip(card) {
    this.moveOn();
    cases("POST", `/${card.id}/release`);
  }

  // The case has been recorded, or given up. If it waits again, it may come like any other.
  async letGo(card) {
    this.#passing.delete(card.id);
    this.#showCount(await call("GET", "/api/v1/cases?limit=1"));
  }

  async #begin() {
    // The last page of this tab could not let go of its cases if its session had ended.
    const left = sessionStorage.getItem(LEFT_DESK);
    if (left) await cases("POST", "/release", undefined, {}, left).catch(() => {});
    setInterval(() => this.#fill(), POLL_MS);
    setInterval(() => this.#cards.forEach((card) => this.#renew(card)), RENEWAL_MS);
    this.#fill();
  }

  async #fill() {
    if (this.#filling) return;
    this.#filling = true;
    try {
      while (this.#cards.length < 2) {
        const passing = [...this.#passing, ...this.#cards.map(({ id }) => id)].slice(-MOST_PASSED);
        const claimed = await cases("POST", "/claim", { passing });
        this.#showCount(claimed);
        document.getElementById("empty").hidden = Boolean(claimed.case || this.front);
        if (!claimed.case) break;
        await this.#draw(claimed.case.id);
      }
    } finally {
      this.#filling = false;
    }
  }

  async #draw(id) {
    try {
      const card = await Card.load(id);
      if (!this.#cards.some((held) => held.id === id)) this.#cards.push(card);
      this.#onChange();
    } catch (error) {
      const mayPass = error.status === 503 || (error.isOutage && this.#unanswered !== id);
      this.#unanswered = id;
      if (mayPass) throw error;
      this.#passing.add(id); // one bad case must not block the queue
      showProblem(`A case could not be shown, and was skipped. ${error.message}`);
      await cases("POST", `/${id}/release`);
    }
  }

  // A hold runs out while the computer sleeps. The case on the screen stays there even so.
  async #renew(card) {
    try {
      await cases("POST", `/${card.id}/hold`);
    } catch (error) {
      if (error.status !== 409) throw error;
      if (card === this.front) showProblem(`${error.message} You can skip it.`);
      else this.#cards = this.#cards.filter((held) => held !== card);
    }
  }

  #showCount({ waiting }) {
    document.getElementById("waiting").textContent = `${waiting.toLocaleString("en")} waiting`;
  }
}

// In place of the queue, for a case that was opened by its address. It claims nothing, and stays on the screen.
export class OneCase {
  front = null;
  putInFront(card) { this.front = card; }
  moveOn() { this.front.reload(); }
  letGo() {}
}
