/** @import {Camera, Point} from "./camera.js" */

const SLACK = 5;

/** @type {(event: MouseEvent) => Point} */
const placeOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * Pans and zooms the camera, and reports the other gestures in screen positions.
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {{hover(at: Point | null): void, tap(at: Point): void, wantsLasso(): boolean,
 *   extendLasso(at: Point): void, endLasso(completed: boolean): void}} handlers
 */
export function listenForGestures(surface, camera, handlers) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {"tap" | "pan" | "lasso"} */
  let gesture = "tap";

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    if (gesture === "lasso") handlers.endLasso(false);
    gesture = pointers.size > 1 ? "pan" : "tap";
  });

  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return handlers.hover(to);
    if (gesture === "tap") {
      if (distance(from, to) < SLACK) return;
      gesture = event.shiftKey || handlers.wantsLasso() ? "lasso" : "pan";
      handlers.hover(null);
      if (gesture === "lasso") handlers.extendLasso(from);
    }
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((place) => place !== to);
    if (gesture === "lasso") return handlers.extendLasso(to);
    camera.pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    if (!other) return;
    const middle = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
    camera.zoomBy(distance(to, other) / (distance(from, other) || 1), middle);
  });

  /** @param {PointerEvent} event */
  function release(event) {
    if (!pointers.delete(event.pointerId)) return;
    const completed = event.type === "pointerup";
    if (gesture === "lasso") handlers.endLasso(completed);
    else if (gesture === "tap" && completed) handlers.tap(placeOf(event));
    gesture = "pan";
  }

  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", () => handlers.hover(null));

  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      handlers.hover(null);
      // A pinch on a trackpad comes as small steps with Ctrl held.
      camera.zoomBy(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), placeOf(event));
    },
    { passive: false },
  );
}
