// Lets a reviewer drag a new box on the document, or type one. Reports "page,x,y,width,height" in the page's pixels.
const SMALLEST_PX = 12;

export function enableRedrawing(screen, onDrawn) {
  screen.addEventListener("submit", (event) => {
    event.preventDefault();
    onDrawn([screen.querySelector("[data-page]").dataset.page, ...new FormData(event.target).values()].join());
  });

  screen.addEventListener("pointerdown", (down) => {
    const page = down.target.closest("[data-page]");
    if (!page || down.button) return;
    const limit = (value, most) => Math.round(Math.min(Math.max(value, 0), most));
    const placeOf = (event) => {
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(page.getScreenCTM().inverse());
      return [limit(point.x, page.dataset.width), limit(point.y, page.dataset.height)];
    };
    const [startX, startY] = placeOf(down);
    let box = null;
    down.preventDefault();
    page.setPointerCapture(down.pointerId);
    page.onpointermove = (event) => {
      const [x, y] = placeOf(event);
      const [width, height] = [Math.abs(x - startX), Math.abs(y - startY)];
      if (Math.min(width, height) < SMALLEST_PX) return;
      box = { x: Math.min(x, startX), y: Math.min(y, startY), width, height };
      for (const [name, value] of Object.entries(box)) page.querySelector(".box").setAttribute(name, value);
    };
    page.onlostpointercapture = () => {
      page.onpointermove = null;
      if (box) onDrawn([page.dataset.page, ...Object.values(box)].join());
    };
  });
}
