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

/** @param {number} seconds Since 1970. */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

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

/** @param {string} text Left as it is where a "%" starts no escape. */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {string} location A path of any system, or a URL. */
export function fileName(location) {
  const url = /^[a-z]{2,}:\/+([^?]*)(.*)/i.exec(location);
  const parts = (url ? unescaped(url[1]) : location).split(/[\\/]/).filter(Boolean);
  const last = parts.at(-1);
  if (parts.length > 1 && last?.includes(".")) return last;
  // A stream or a CUE sheet's track says little without its host and query, or its sheet.
  return parts.slice(-2).join("/") + (url?.[2] ?? "") || location;
}

/** @param {Track} track */
export const spoken = (track) => `${track.title} by ${artistName(track.artist)}`;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
