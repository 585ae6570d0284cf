// A canvas that records strokes of {x, y, t, pressure}, from a pen, a finger or a mouse.
const INK = "#14286e";

export function draw(canvas, strokes, scale, left = 0, top = 0) {
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  Object.assign(pen, { strokeStyle: INK, lineWidth: Math.max(2.5, 2 / scale), lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    pen.moveTo(stroke[0].x, stroke[0].y);
    for (const point of stroke) pen.lineTo(point.x, point.y + 0.01);
  }
  pen.stroke();
}

export class Pad {
  strokes = [];
  #pointer = null;
  #corner = null; // as it was when the stroke began, so that a message which moves the pad does not bend the stroke
  #hasSeenPen = false;

  constructor(canvas, onChange) {
    Object.assign(this, { canvas, onChange });
    new ResizeObserver(() => {
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      this.#changed();
    }).observe(canvas);
    canvas.onpointerdown = (event) => this.#begin(event);
    canvas.onpointermove = (event) => event.pointerId === this.#pointer && this.#record(event);
    canvas.onlostpointercapture = (event) => { if (event.pointerId === this.#pointer) this.#pointer = null; };
    canvas.oncontextmenu = (event) => event.preventDefault();
  }

  take() {
    const strokes = this.strokes;
    [this.strokes, this.#pointer, this.#hasSeenPen] = [[], null, false];
    this.#changed();
    return strokes;
  }

  #begin(event) {
    // With a pen in use, a touch is the hand resting on the glass.
    if (event.pointerType === "pen" && !this.#hasSeenPen) {
      [this.strokes, this.#pointer, this.#hasSeenPen] = [[], null, true];
    }
    if (event.button || this.#pointer !== null || (this.#hasSeenPen && event.pointerType === "touch")) return;
    this.#pointer = event.pointerId;
    this.canvas.setPointerCapture(event.pointerId);
    this.#corner = this.canvas.getBoundingClientRect();
    this.strokes.push([]);
    this.#record(event);
  }

  #record(event) {
    const corner = this.#corner, coalesced = event.getCoalescedEvents?.() ?? [];
    for (const one of coalesced.length ? coalesced : [event]) {
      const [x, y] = [one.clientX - corner.x, one.clientY - corner.y];
      this.strokes.at(-1).push({ x, y, t: one.timeStamp, pressure: one.pressure || 0.5 });
    }
    this.#changed();
  }

  #changed() {
    draw(this.canvas, this.strokes, devicePixelRatio);
    this.onChange();
  }
}
