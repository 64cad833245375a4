/** @import {Track} from "./types.js" */

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number Of a playlist's entries. */
export const notFound = (number) => number > 0 && `${number.toLocaleString()} not found`;

/** @param {number} seconds */
export const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {number} seconds */
export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * Joins the facts that are known.
 * @param {unknown[]} parts
 */
export const facts = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} message One of the server's, which may lack its capital and its full stop. */
export const sentence = (message) => capitalised(message).replace(/[^.]$/, "$&.");

/** @param {string} name */
export const artistName = (name) => name || "Unknown artist";

/** @param {string} title */
export const albumName = (title) => title || "Untitled album";

/** @param {Track} track */
export const spoken = (track) => `${track.title} by ${artistName(track.artist)}`;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
