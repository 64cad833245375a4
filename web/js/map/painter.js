/** @import {Camera, Point} from "./camera.js" */
/** @import {Points} from "./points.js" */
import { clamp } from "../format.js";
import { dotRadius, paintDots } from "./dots.js";

/**
 * @typedef {object} Scene
 * @property {Points} points
 * @property {Uint8Array | null} selected
 * @property {Iterable<number>} path The playlist's tracks.
 * @property {number[]} suggested
 * @property {(number | undefined)[]} ringed Those pointed at, picked or playing.
 * @property {Point[]} lasso
 */

/** Past this a path is only a tangle, and slow to draw. */
const LONGEST_PATH = 200;
const LABEL_HEIGHT = 20;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} places
 */
function trace(context, places) {
  context.beginPath();
  for (const { x, y } of places) context.lineTo(x, y);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} places
 * @param {number} radius
 */
function circles(context, places, radius) {
  context.beginPath();
  for (const { x, y } of places) {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
}

/**
 * Writes each label that would not cover an earlier one.
 * @param {CanvasRenderingContext2D} context
 * @param {Points["regions"]} regions
 * @param {Camera} camera
 */
function label(context, regions, camera) {
  /** @type {(Point & {half: number})[]} */
  const written = [];
  for (const region of regions) {
    const half = context.measureText(region.label).width / 2 + 6;
    const { x: wanted, y } = camera.toScreen(region);
    if (wanted < 0 || wanted > camera.width) continue;
    const x = clamp(wanted, half, camera.width - half);
    const covers = (/** @type {(typeof written)[0]} */ other) =>
      Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LABEL_HEIGHT;
    if (written.some(covers)) continue;
    written.push({ x, y, half });
    context.strokeText(region.label, x, y);
    context.fillText(region.label, x, y);
  }
}

/**
 * Makes a function that paints a scene. Its colours are those that map.css gives the canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 */
export function makePainter(canvas, camera) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const style = getComputedStyle(canvas);
  let image = new ImageData(1, 1);

  /** @param {Scene} scene */
  return ({ points, selected, path, suggested, ringed, lasso }) => {
    const width = Math.ceil(camera.width * devicePixelRatio);
    const height = Math.ceil(camera.height * devicePixelRatio);
    if (image.width !== width || image.height !== height) {
      Object.assign(canvas, { width, height });
      image = new ImageData(width, height);
    }
    paintDots(image, points, camera, selected);
    context.putImageData(image, 0, 0);
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);

    const { color: ink, backgroundColor: paper, accentColor: accent, fontFamily } = style;
    const radius = Math.max(dotRadius(points, camera), 3);
    const pen = (/** @type {Partial<CanvasRenderingContext2D>} */ settings) =>
      Object.assign(context, settings);
    const placesOf = (/** @type {Iterable<number | undefined>} */ ids) =>
      Iterator.from(ids)
        .take(LONGEST_PATH)
        .toArray()
        .flatMap((id) => points.placeOf(id) ?? [])
        .map(camera.toScreen);

    pen({ strokeStyle: ink, lineWidth: 1, lineJoin: "round", globalAlpha: 0.6 });
    circles(context, placesOf(suggested), radius + 2);
    context.stroke();

    const stops = placesOf(path);
    trace(context, stops);
    pen({ lineWidth: 1.5 }).stroke();

    pen({ font: `600 11.5px ${fontFamily}`, textAlign: "center", textBaseline: "middle" });
    pen({ fillStyle: ink, strokeStyle: paper, lineWidth: 4, globalAlpha: 1 });
    label(context, points.regions, camera);

    circles(context, stops, radius + 1);
    pen({ lineWidth: 3 }).stroke();
    context.fill();

    circles(context, placesOf(ringed), radius + 5);
    pen({ strokeStyle: accent, fillStyle: accent, lineWidth: 2.5 }).stroke();

    trace(context, lasso.map(camera.toScreen));
    context.closePath();
    pen({ lineWidth: 1.5 }).stroke();
    pen({ globalAlpha: 0.08 }).fill();
    pen({ globalAlpha: 1 });
  };
}
