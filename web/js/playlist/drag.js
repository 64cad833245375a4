/** @import {List} from "../ui/list.js" */
import { clamp } from "../format.js";
import { h, setVariables } from "../ui/dom.js";

const SLACK = 5;
const EDGE = 48;

/**
 * Lets rows be dragged: by any part with a mouse, and by the grip with a finger, which must also
 * be able to scroll.
 * @param {List<any>} list
 * @param {HTMLElement} scroller
 * @param {(from: number, to: number) => unknown} onDrop
 */
export function enableDragging(list, scroller, onDrop) {
  list.element.addEventListener("pointerdown", (down) => {
    const target = /** @type {Element} */ (down.target);
    const cell = target.closest("li");
    const handle = target.closest(down.pointerType === "mouse" ? ".grip, .main" : ".grip");
    if (cell && handle && down.button === 0) drag(down, cell);
  });

  /**
   * @param {PointerEvent} down
   * @param {HTMLElement} cell
   */
  function drag(down, cell) {
    const { height, length } = list.geometry;
    const from = Number(cell.ariaPosInSet) - 1;
    const startScroll = scroller.scrollTop;
    const gap = h("div", "drop-line");
    const listening = new AbortController();
    const { signal } = listening;
    let [pointerY, to] = [down.clientY, from];

    function follow() {
      if (signal.aborted) return;
      const { top, bottom } = scroller.getBoundingClientRect();
      scroller.scrollTop += (pointerY - clamp(pointerY, top + EDGE, bottom - EDGE)) / 4;
      place();
      requestAnimationFrame(follow);
    }

    function place() {
      const travel = pointerY - down.clientY + scroller.scrollTop - startScroll;
      const position = clamp(from + travel / height, 0, length - 1);
      to = Math.round(position);
      cell.style.translate = `0 ${(position - from) * height}px`;
      setVariables(gap, { y: `${list.element.offsetTop + (to > from ? to + 1 : to) * height}px` });
    }

    /** @param {PointerEvent} event */
    function onMove(event) {
      pointerY = event.clientY;
      if (gap.isConnected) return place();
      if (Math.abs(pointerY - down.clientY) < SLACK) return;
      // Captured, the release is no click on the row. Focused, the row is never unrendered.
      list.element.setPointerCapture(down.pointerId);
      cell.querySelector("button")?.focus({ preventScroll: true });
      cell.classList.add("lifted");
      scroller.append(gap);
      follow();
    }

    function end() {
      listening.abort();
      gap.remove();
      cell.classList.remove("lifted");
      cell.style.translate = "";
    }

    function drop() {
      end();
      // The row is gone if it was removed, or another playlist has come on screen.
      if (to !== from && cell.isConnected) onDrop(Number(cell.ariaPosInSet) - 1, to);
    }

    addEventListener("pointermove", onMove, { signal });
    addEventListener("pointerup", drop, { signal });
    addEventListener("pointercancel", end, { signal });
    addEventListener("keydown", (event) => event.key === "Escape" && end(), { signal });
  }
}
