import { clamp } from "../format.js";

/** @typedef {{x: number, y: number}} Point */

const EXTENT = 10_000;
const MARGIN = 24;
const MOST_ZOOM = 200;

/** Which part of the map is in sight. Screen positions are in CSS pixels. */
export class Camera extends EventTarget {
  width = 1;
  height = 1;
  zoom = 1;
  centre = { x: EXTENT / 2, y: EXTENT / 2 };

  /** Pixels to a unit of the map. */
  get scale() {
    return (this.zoom * Math.max(1, Math.min(this.width, this.height) - 2 * MARGIN)) / EXTENT;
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
    this.centre = { x: clamp(x, 0, EXTENT), y: clamp(y, 0, EXTENT) };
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
    this.zoom = 1;
    this.lookAt({ x: EXTENT / 2, y: EXTENT / 2 });
  }

  /** @param {Point} point Brought into sight, if it is near an edge or past one. */
  reveal(point) {
    const { x, y } = this.toScreen(point);
    const right = clamp(x, MARGIN, this.width - MARGIN) - x;
    this.pan(right, clamp(y, MARGIN, this.height - MARGIN) - y);
  }
}
