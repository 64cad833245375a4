/** @import {Track} from "../types.js" */
import { h, setVariables } from "./dom.js";

/** As many as covers.css draws. */
const PATTERNS = 8;

/** @param {string} text FNV-1a */
const hash = (text) =>
  [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261) >>>
  0;

/** @param {number} id */
export const coverUrl = (id) => `api/tracks/${id}/cover`;

/**
 * A track's art, over a pattern that is always the same for one name.
 * @param {number} id
 * @param {string} name
 */
export function cover(id, name) {
  const bits = hash(name);
  const image = h("img", { alt: "", loading: "lazy", draggable: false, src: coverUrl(id) });
  image.onerror = () => image.remove();
  return setVariables(h("span", `cover pattern-${(bits >>> 24) % PATTERNS}`, image), {
    hue: bits % 360,
    turn: `${((bits >>> 20) % 4) * 90}deg`,
  });
}

/** @param {Track} track */
export const trackCover = (track) => cover(track.id, track.album || track.artist || track.title);
