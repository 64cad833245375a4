import { clamp } from "../format.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Bounds */

const MARGIN = 28;
const MOST_ZOOM = 200;

/** Which part of the map is in sight. Screen positions are in CSS pixels. */
export class Camera extends EventTarget {
  width = 1;
  height = 1;
  zoom = 1;
  centre = { x: 0, y: 0 };
  bounds = { left: 0, right: 0, top: 0, bottom: 0 };

  /** Pixels to a unit of the map. */
  get scale() {
    return this.zoom * this.#scaleFor(this.bounds);
  }

  /** @param {Bounds} part */
  #scaleFor({ left, right, top, bottom }) {
    const across = (this.width - 2 * MARGIN) / (right - left + 1);
    const down = (this.height - 2 * MARGIN) / (bottom - top + 1);
    return Math.min(across, down);
  }

  /** @type {(point: Point) => Point} */
  toScreen = ({ x, y }) => ({
    x: (x - this.centre.x) * this.scale + this.width / 2,
    y: (y - this.centre.y) * this.scale + this.height / 2,
  });

  /** @type {(point: Point) => Point} */
  toMap = ({ x, y }) => ({
    x: (x - this.width / 2) / this.scale + this.centre.x,
    y: (y - this.height / 2) / this.scale + this.centre.y,
  });

  /** @param {Point} point */
  lookAt({ x, y }) {
    const { left, right, top, bottom } = this.bounds;
    this.centre = { x: clamp(x, left, right), y: clamp(y, top, bottom) };
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.lookAt({ x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale });
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The place on the screen that stays still.
   */
  zoomBy(factor, fixed = { x: this.width / 2, y: this.height / 2 }) {
    const held = this.toMap(fixed);
    this.zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const drifted = this.toScreen(held);
    this.pan(fixed.x - drifted.x, fixed.y - drifted.y);
  }

  fit() {
    this.frame(this.bounds);
  }

  /** @param {Bounds} part Brought into sight whole, zooming out no further than that takes. */
  frame(part) {
    this.zoom = clamp(this.#scaleFor(part) / this.#scaleFor(this.bounds), 1, this.zoom);
    const { left, right, top, bottom } = this.zoom === 1 ? this.bounds : part;
    this.lookAt({ x: (left + right) / 2, y: (top + bottom) / 2 });
  }

  /** @param {Point} point Brought into sight, if it is near an edge or past one. */
  reveal(point) {
    const { x, y } = this.toScreen(point);
    const right = clamp(x, MARGIN, this.width - MARGIN) - x;
    this.pan(right, clamp(y, MARGIN, this.height - MARGIN) - y);
  }
}

export const camera = new Camera();
