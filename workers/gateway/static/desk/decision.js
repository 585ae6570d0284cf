// One decision on its way to the record. It is saved behind the next case, and if that fails a notice stays.
import { pause } from "../outage.js";
import { cases } from "./hand.js";

const CHECK_MS = 2000;
const unsettled = new Set();

export class Decision {
  #hand; #body; #desk; #notice = null; #isChecking = false;

  static areUnsettled = () => unsettled.size > 0;

  // `desk.report(decision, text)` hears how it goes, and `desk.reopen(card)` brings the case back.
  constructor(card, hand, choice, desk) {
    card.decision?.#settle();
    card.decision = this;
    [this.card, this.note, this.#hand, this.#desk] = [card, card.note, hand, desk];
    this.#body = { ...choice, ...card.onScreen, request_id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }

  // Sending it twice records it once, since it carries its own id.
  send() {
    unsettled.add(this);
    this.#notice?.remove();
    this.#desk.report(this, `Saving ${this.card.title}…`);
    const saving = cases("POST", `/${this.card.id}/reviews`, this.#body, { keepalive: true });
    this.answered = saving.then((review) => this.#recorded(review), (error) => this.#failed(error));
  }

  #recorded(review) {
    const done = `${review.decision}ed${review.kept ? " and kept" : ""}`;
    this.#desk.report(this, `Last: ${done}, ${this.card.title}.${review.pending ? " It waits for a second person." : ""}`);
    this.card.noteRecorded(review);
    this.#settle();
    this.#hand.letGo(this.card);
  }

  async #failed(error) {
    if (error.isRefusal) return this.#notRecorded(error.message, false);
    if (error.status === 503) this.#notRecorded(error.message); // the gateway itself said so
    else this.#show("got no answer. Checking whether it was recorded…", "Last: no answer yet.");
    const cause = error.status === 503 ? error.message : "It did not reach the record.";
    await this.#check(cause);
    this.#keepChecking(cause);
  }

  // A request that got no answer may still be on its way, so the record is watched for as long as the notice stays.
  async #keepChecking(cause) {
    if (this.#isChecking) return;
    this.#isChecking = true;
    while (unsettled.has(this)) await pause(CHECK_MS).then(() => this.#check(cause));
    this.#isChecking = false;
  }

  async #check(cause) {
    const reviews = await cases("GET", `/${this.card.id}/reviews`).catch(() => null);
    if (!reviews || !unsettled.has(this)) return;
    const review = reviews.find(({ request_id }) => request_id === this.#body.request_id);
    if (review) this.#recorded(review);
    else if (this.#notice.classList.contains("caution") && this.#notice.isConnected) this.#notRecorded(cause);
  }

  #notRecorded(cause, mayRepeat = true) {
    this.#show(`was not recorded. ${cause}`, "Last: not recorded.", "bad");
    this.#notice.children.again.hidden = !mayRepeat;
  }

  #show(fate, status, tone = "caution") {
    if (!unsettled.has(this)) return;
    this.#desk.report(this, status);
    this.#notice?.remove();
    this.#notice = document.getElementById("notice").content.firstElementChild.cloneNode(true);
    this.#notice.className = tone;
    const [text, open, again, dismiss] = this.#notice.children;
    text.textContent = `Your decision to ${this.#body.decision} ${this.card.title} ${fate}`;
    open.onclick = () => this.#desk.reopen(this.card);
    again.onclick = () => this.send();
    dismiss.onclick = () => {
      this.#settle();
      this.#hand.letGo(this.card);
    };
    document.getElementById("unrecorded").append(this.#notice);
  }

  #settle() {
    unsettled.delete(this);
    this.#notice?.remove();
  }
}
