// Writes the tracks straight into pixels, as 100,000 calls to the canvas would take many frames.

/** @import {Camera} from "./camera.js" */
/** @import {Colouring} from "./colouring.js" */
/** @import {Points} from "./points.js" */
import { clamp } from "../format.js";

/** @param {string} colour Becomes a pixel as ImageData holds it, with red in the lowest byte. */
const pixelOf = (colour) => Number.parseInt((colour.match(/\w\w/g) ?? []).reverse().join(""), 16);

const DIMMED = 0.22;

/**
 * In CSS pixels: larger where there is room.
 * @param {Points} points
 * @param {Camera} camera
 */
export function dotRadius(points, { width, height, zoom }) {
  const spacing = (zoom * Math.min(width, height)) / Math.sqrt(points.ids.length);
  return clamp(spacing * 0.135, 0.7, 6);
}

/**
 * The pixels of a disc with a soft edge: their offsets from its centre, and their opacities.
 * @param {number} radius
 * @param {number} stride
 */
function stamp(radius, stride) {
  const reach = Math.ceil(radius);
  const [offsets, alphas] = /** @type {number[][]} */ ([[], []]);
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(1, radius + 0.5 - Math.hypot(x, y));
      if (cover <= 0) continue;
      offsets.push(y * stride + x);
      alphas.push(235 * cover);
    }
  }
  const full = Uint8Array.from(alphas);
  return { reach, offsets: Int32Array.from(offsets), full, dim: full.map((a) => a * DIMMED) };
}

/**
 * @param {ImageData} image
 * @param {Points} points
 * @param {Camera} camera
 * @param {Colouring} colouring
 * @param {Uint8Array | null} selected Flags by index. The others are dimmed.
 */
export function paintDots({ data, width, height }, points, camera, { groups, places }, selected) {
  const pixels = new Uint32Array(data.buffer).fill(0);
  const ratio = width / camera.width;
  const { reach, offsets, full, dim } = stamp(dotRadius(points, camera) * ratio, width);
  const origin = camera.toScreen({ x: 0, y: 0 });
  const [left, top, scale] = [origin.x * ratio, origin.y * ratio, camera.scale * ratio];
  const { x: xs, y: ys } = points;
  const palette = Uint32Array.from(groups, ({ colour }) => pixelOf(colour));
  for (let i = 0; i < xs.length; i++) {
    const x = Math.round(left + xs[i] * scale);
    const y = Math.round(top + ys[i] * scale);
    if (x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
    const colour = palette[places[i]];
    const alphas = selected && !selected[i] ? dim : full;
    for (let k = 0; k < offsets.length; k++) {
      const at = y * width + x + offsets[k];
      if (alphas[k] >= pixels[at] >>> 24) pixels[at] = (alphas[k] << 24) | colour;
    }
  }
}
