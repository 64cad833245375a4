/** @import {Camera, Point} from "./camera.js" */
/** @import {Colouring} from "./colouring.js" */
/** @import {Points} from "./points.js" */
import { clamp } from "../format.js";
import { dotRadius, paintDots } from "./dots.js";

/**
 * @typedef {object} Scene
 * @property {Points} points
 * @property {Colouring} colouring
 * @property {Uint8Array | null} selected
 * @property {Iterable<number>} path The playlist's tracks.
 * @property {number[]} suggested
 * @property {(number | undefined)[]} ringed Those pointed at, picked or playing.
 * @property {Point[]} lasso
 */

/** Past this a path is only a tangle, and slow to draw. */
const LONGEST_PATH = 200;
const LABEL_HEIGHT = 15;
const LABEL_SHIFTS = [0, -12, 12, -24, 24];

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
 * Writes each label that has room near its region, clear of the playlist and of other labels.
 * @param {CanvasRenderingContext2D} context
 * @param {Points["regions"]} regions
 * @param {Camera} camera
 * @param {Point[]} stops
 */
function label(context, regions, camera, stops) {
  const taken = stops.map((stop) => ({ ...stop, half: 0 }));
  for (const region of regions) {
    const half = context.measureText(region.label).width / 2 + 6;
    const centre = camera.toScreen(region);
    if (centre.x < 0 || centre.x > camera.width) continue;
    const x = clamp(centre.x, half, camera.width - half);
    const inLine = taken.filter((other) => Math.abs(other.x - x) < other.half + half);
    const y = LABEL_SHIFTS.map((shift) => centre.y + shift).find((y) =>
      inLine.every((other) => Math.abs(other.y - y) >= LABEL_HEIGHT),
    );
    if (y === undefined) continue;
    taken.push({ x, y, half });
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
  return ({ points, colouring, selected, path, suggested, ringed, lasso }) => {
    const width = Math.ceil(camera.width * devicePixelRatio);
    const height = Math.ceil(camera.height * devicePixelRatio);
    if (image.width !== width || image.height !== height) {
      Object.assign(canvas, { width, height });
      image = new ImageData(width, height);
    }
    paintDots(image, points, camera, colouring, selected);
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
    label(context, points.regions, camera, stops);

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
