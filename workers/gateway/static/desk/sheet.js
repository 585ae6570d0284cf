// The document's page: zooming, panning, and drawing a new box, with a mouse, a pen, fingers or keys.
const SMALLEST_BOX_PX = 12, MOST_ZOOM = 16, STEP = 1.5, PAN_SHARE = 0.2, BOX_MARGIN = 1.3;
const KEYS = {
  "+": (sheet) => sheet.zoom(STEP),
  "=": (sheet) => sheet.zoom(STEP),
  "-": (sheet) => sheet.zoom(1 / STEP),
  z: (sheet) => sheet.showBoxOrPage(),
  m: (sheet) => (sheet.moves = !sheet.moves),
  "shift+arrowleft": (sheet) => sheet.pan(-PAN_SHARE, 0),
  "shift+arrowright": (sheet) => sheet.pan(PAN_SHARE, 0),
  "shift+arrowup": (sheet) => sheet.pan(0, -PAN_SHARE),
  "shift+arrowdown": (sheet) => sheet.pan(0, PAN_SHARE),
};
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const pointIn = (element, { clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM().inverse());

export class Sheet {
  #section; #svg; #page; #whole; #onDrawn;
  #pointers = new Map(); // the last event of each that is down
  #start = null; // the corner from which a box is being drawn
  #box = null;

  static knows = (key) => key in KEYS;

  // `onDrawn` gets boxes in the page's own pixels. `before` is the sheet that this one replaces.
  constructor(section, onDrawn, before) {
    [this.#section, this.#onDrawn] = [section, onDrawn];
    [this.#svg, this.#page] = ["svg", "[data-page]"].map((selector) => section.querySelector(selector));
    this.#whole = DOMRect.fromRect(this.#view);
    this.number = Number(this.#page.dataset.page);
    this.moves = before?.moves ?? matchMedia("(width < 740px)").matches; // on a phone, a finger usually means to scroll
    if (before?.number === this.number) this.#show(before.#view);

    this.#svg.onwheel = (event) => this.#onWheel(event);
    this.#svg.onpointerdown = (event) => this.#onDown(event);
    this.#svg.onpointermove = (event) => this.#onMove(event);
    this.#svg.onpointerup = this.#svg.onpointercancel = (event) => this.#onUp(event);
    section.querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      document.activeElement.blur();
      this.#draw(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, Number(value)])));
      onDrawn(this.#box);
    };
  }

  get isDrawing() { return this.#start !== null; }
  get moves() { return this.#section.querySelector("[data-key=m]").ariaPressed === "true"; }
  set moves(does) { this.#section.querySelector("[data-key=m]").ariaPressed = does; }
  get #view() { return this.#svg.viewBox.baseVal; }

  press(key) { KEYS[key](this); }
  hasPage(number) { return number >= 1 && number <= this.#page.dataset.pages; }
  forgetDrawn() { this.#draw(null); }

  zoom(factor, about = { x: this.#view.x + this.#view.width / 2, y: this.#view.y + this.#view.height / 2 }) {
    const { x, y, width } = this.#view;
    const share = clamp(width / factor, this.#whole.width / MOST_ZOOM, this.#whole.width) / width;
    this.#show({ x: about.x - (about.x - x) * share, y: about.y - (about.y - y) * share, width: width * share });
  }

  // By shares of what is shown.
  pan(across, down) {
    const { x, y, width, height } = this.#view;
    this.#show({ x: x + across * width, y: y + down * height, width });
  }

  showBoxOrPage() {
    const box = this.#svg.querySelector(".box")?.getBoundingClientRect(), room = this.#svg.getBoundingClientRect();
    if (!box || this.#view.width < this.#whole.width) return this.#show(this.#whole);
    const middle = pointIn(this.#svg, { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 });
    this.zoom(Math.min(room.width / box.width, room.height / box.height) / BOX_MARGIN);
    const { width, height } = this.#view;
    this.#show({ x: middle.x - width / 2, y: middle.y - height / 2, width });
  }

  #show({ x, y, width }) {
    const whole = this.#whole, height = (width * whole.height) / whole.width;
    this.#svg.setAttribute("viewBox", [clamp(x, 0, whole.width - width), clamp(y, 0, whole.height - height), width, height].join(" "));
    const sharp = this.#svg.querySelector("[data-sharp]:not([href])");
    if (this.#svg.classList.toggle("zoomed", width < whole.width)) sharp?.setAttribute("href", sharp.dataset.sharp);
  }

  #onWheel(event) {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !event.ctrlKey) return; // a pinch on a touchpad comes as a wheel with Ctrl
    event.preventDefault();
    this.zoom(STEP ** clamp(-event.deltaY / 100, -1, 1), pointIn(this.#svg, event));
  }

  #onDown(event) {
    if (event.button > 1) return;
    event.preventDefault();
    document.activeElement.blur();
    this.#svg.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    if (this.isDrawing) this.forgetDrawn(); // the first finger was the start of a pinch
    const draws = this.#pointers.size === 1 && !(this.moves || event.shiftKey || event.button);
    this.#start = draws ? this.#pixelAt(event) : null;
    this.#box = null;
  }

  #onMove(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    this.#pointers.set(event.pointerId, event);
    if (this.isDrawing) {
      const start = this.#start, end = this.#pixelAt(event);
      const box = { x: Math.min(start.x, end.x), y: Math.min(start.y, end.y), width: Math.abs(end.x - start.x), height: Math.abs(end.y - start.y) };
      if (Math.min(box.width, box.height) >= SMALLEST_BOX_PX) this.#draw(box);
      return;
    }
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    const apart = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    if (other) this.zoom(apart(event) / apart(before), pointIn(this.#svg, other));
    const from = pointIn(this.#svg, before), to = pointIn(this.#svg, event), fingers = this.#pointers.size;
    this.pan((from.x - to.x) / this.#view.width / fingers, (from.y - to.y) / this.#view.height / fingers);
  }

  #onUp(event) {
    this.#pointers.delete(event.pointerId);
    if (!this.isDrawing) return;
    this.#start = null;
    if (event.type === "pointercancel") this.forgetDrawn();
    else if (this.#box) this.#onDrawn(this.#box);
  }

  #pixelAt(event) {
    const { x, y } = pointIn(this.#page, event), { width, height } = this.#page.dataset;
    return { x: Math.round(clamp(x, 0, width)), y: Math.round(clamp(y, 0, height)) };
  }

  #draw(box) {
    this.#box = box && { page: this.number, ...box };
    for (const name of ["x", "y", "width", "height"]) this.#svg.querySelector(".drawn").setAttribute(name, box?.[name] ?? 0);
    this.#svg.classList.toggle("redrawing", Boolean(box));
  }
}
