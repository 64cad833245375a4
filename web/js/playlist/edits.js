/** @import {Edit} from "../types.js" */
/** @import {Sheet} from "./store.js" */
import { count } from "../format.js";
import { announce, toast } from "../ui/notices.js";
import { change } from "./history.js";

/** @param {Edit | null} undo How many entries the change that this undoes has added. */
const countAdded = (undo) => (undo?.action === "remove" && undo.keys?.length) || 0;

/**
 * @param {Edit} body
 * @param {string} done What to announce.
 * @param {Sheet} [sheet]
 */
export async function edit(body, done, sheet) {
  await change("edits", () => body, sheet);
  announce(done);
}

/**
 * @param {number[] | (() => Promise<number[]>)} wanted The ids, or how to fetch them: by the time a
 *   caller had waited for them, another playlist might be on screen.
 * @param {string} name
 * @param {Sheet} [sheet]
 */
export async function add(wanted, name, sheet) {
  /** @type {number[]} */
  let ids = [];
  const makeBody = async () => {
    ids = Array.isArray(wanted) ? wanted : await wanted();
    return { action: "add", ids };
  };
  const { undo } = await change("edits", makeBody, sheet);
  const added = countAdded(undo);
  if (added) announce(`Added ${ids.length > 1 ? `${count(added, "track")} of ` : ""}${name}.`);
  else toast(`Already in the playlist: ${name}`);
}

/**
 * @param {number} key
 * @param {(sheet: Sheet) => number | null} findFollower The entry to put it before, if any.
 */
async function move(key, findFollower) {
  const body = (/** @type {Sheet} */ sheet) => ({
    action: "move",
    key,
    before: findFollower(sheet),
  });
  const { playlist } = await change("edits", body);
  announce(`Moved to position ${playlist.entries.findIndex((entry) => entry.key === key) + 1}.`);
}

/**
 * @param {number} key
 * @param {number | null} follower
 */
export const moveBefore = (key, follower) => move(key, () => follower);

/**
 * Counts from where the entry is in its turn, so that quick presses add up.
 * @param {number} key
 * @param {number} places
 */
export const moveBy = (key, places) =>
  move(key, ({ playlist }) => {
    const keys = playlist?.entries.map((entry) => entry.key) ?? [];
    const at = keys.indexOf(key);
    // One that was removed meanwhile stays where it would be restored.
    return at < 0 ? key : (keys.toSpliced(at, 1)[Math.max(0, at + places)] ?? null);
  });

/** @param {object} goal */
export async function complete(goal) {
  const { undo, note } = await change("complete", () => goal);
  if (undo) announce(`Filled in ${count(countAdded(undo), "track")}.`);
  if (note || !undo) toast(note || "The playlist is that long already.");
}

/**
 * @param {number} key The entry that the bridge starts from.
 * @param {object} tuning
 */
export async function bridge(key, tuning) {
  const { undo } = await change("bridge", () => ({ ...tuning, key }));
  announce(`Bridged with ${count(countAdded(undo), "track")}.`);
}

export async function orderByFlow() {
  const { undo } = await change("flow", () => ({}));
  if (undo) announce("Ordered for the smallest jumps in sound.");
  else toast("It already flows as well as it can.");
}

/** @param {number[]} keys */
export const keep = (keys) => edit({ action: "keep", keys, kept: true }, "Kept as your choice.");
