/** @import {Suggestion} from "../types.js" */
import { post } from "../api.js";
import { Cell, watch } from "../cell.js";
import { members, onScreen, playlist } from "../playlist/store.js";
import { showPane } from "../ui/panes.js";

const MOST_SEEDS = 100;
const MOST_HEARD = 50_000;
const QUERY_PART = /(?:"[^"]*"|'[^']*'|\S)+/g;

/**
 * @typedef {{variety?: number, filter?: string, terms?: string[], method?: string,
 *   shuffle?: number}} Tuning The terms of a query must hold as well as the filter.
 */
/** @typedef {{playlist?: number, seeds?: number[]}} Basis */

/** What suggestions, completion and the radio all obey. The server has defaults for the rest. */
export const tuning = new Cell(
  /** @type {Tuning} */ (JSON.parse(sessionStorage.getItem("tuning") ?? "{}")),
);
/** Tracks that stand in for the playlist as seeds, for a while. */
export const focus = new Cell(/** @type {{ids: number[], label: string} | null} */ (null));
export const suggestions = new Cell(/** @type {Suggestion[]} */ ([]));

watch([tuning], () => sessionStorage.setItem("tuning", JSON.stringify(tuning.value)));
watch([onScreen], unfocus);

/** @param {Tuning} change */
export function tune(change) {
  tuning.value = { ...tuning.value, ...change };
}

/** The tuning as the server takes it, with the terms as part of the filter. */
export function steering() {
  const { terms = [], ...options } = tuning.value;
  if (!terms.length) return options;
  const all = terms.join(" ");
  // In a beets query a comma starts an alternative, which needs the terms too.
  const repeated = (/** @type {string} */ part) => (part.endsWith(",") ? `${part} ${all}` : part);
  return { ...options, filter: `${all} ${options.filter ?? ""}`.replace(QUERY_PART, repeated) };
}

export const newShuffle = () => Math.floor(Math.random() * 2 ** 31);

/**
 * @param {number[]} ids
 * @param {string} label
 */
export function focusOn(ids, label) {
  focus.value = { ids, label };
}

/** @type {typeof focusOn} Also brings the suggestions into sight. */
export function moreLike(ids, label) {
  focusOn(ids, label);
  showPane("suggestions");
}

export function unfocus() {
  focus.value = null;
}

/** @param {number[]} ids Thinned evenly, so that the same tracks give the same seeds. */
export function sample(ids) {
  const length = Math.min(ids.length, MOST_SEEDS);
  return Array.from({ length }, (_, i) => ids[Math.floor((i * ids.length) / length)]);
}

/** @returns {Basis | null} What to suggest from just now, if anything. */
export function currentBasis() {
  const id = playlist.value?.id;
  if (focus.value) return { playlist: id, seeds: sample(focus.value.ids) };
  return members.value.size ? { playlist: id } : null;
}

/**
 * @param {Basis & {heard?: number[], shuffle?: number, min_match?: number,
 *   listening?: boolean}} basis
 * @param {number} count
 * @param {AbortSignal} [signal]
 * @returns {Promise<{suggestions: Suggestion[], note: string}>}
 */
export const suggest = (basis, count, signal) =>
  post(
    "suggestions",
    { ...steering(), ...basis, heard: basis.heard?.slice(-MOST_HEARD), count },
    signal,
  );
