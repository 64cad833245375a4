/** @import {Edit, Playlist} from "../types.js" */
import { failedWith, LOCKED, post, request, UNREACHABLE } from "../api.js";
import { Cell } from "../cell.js";
import { count } from "../format.js";
import { announce, toast } from "../ui/notices.js";
import { enqueue } from "./queue.js";

/** @typedef {() => Promise<Step | null>} Step Does something, and gives the step that reverses it. */

/** The open playlist: null until the first edit makes one, and undefined while that is unknown. */
export const playlist = new Cell(/** @type {Playlist | null | undefined} */ (undefined));
/** The ids of its tracks, in order. */
export const members = new Cell(/** @type {Set<number>} */ (new Set()));
export const undoSteps = new Cell(/** @type {Step[]} */ ([]));
export const redoSteps = new Cell(/** @type {Step[]} */ ([]));

/** @param {Playlist | null} opened */
export function show(opened) {
  if (opened?.id !== playlist.value?.id) {
    undoSteps.value = [];
    redoSteps.value = [];
  }
  sessionStorage.setItem("playlist", String(opened?.id ?? ""));
  members.value = new Set(opened?.entries.flatMap(({ track }) => track?.id ?? []));
  playlist.value = opened;
}

/** @param {Playlist} answer Ignored if it is older than what is shown, or of another playlist. */
export function accept(answer) {
  const current = playlist.value;
  if (answer.id === current?.id && answer.revision >= current.revision) show(answer);
}

/** @param {() => Promise<Playlist | null>} fetch Runs once the edits before it have been sent. */
export const open = (fetch) => enqueue(async () => show(await fetch()));

/**
 * @param {string} route
 * @param {object} body
 * @returns {Promise<{reverse: Step | null, note?: string, added: number}>}
 */
async function send(route, body) {
  if (!playlist.value) show(await post("playlists"));
  const { id, entries } = /** @type {Playlist} */ (playlist.value);
  const { playlist: answer, undo, note } = await post(`playlists/${id}/${route}`, body);
  accept(answer);
  const reverse = undo && (async () => (await send("edits", undo)).reverse);
  return { reverse, note, added: answer.entries.length - entries.length };
}

/**
 * @param {string} route
 * @param {() => object} makeBody Runs in its turn, so it sees the edits before it.
 */
const change = (route, makeBody) =>
  enqueue(async () => {
    const outcome = await send(route, makeBody());
    if (outcome.reverse) {
      undoSteps.value = [...undoSteps.value, outcome.reverse];
      redoSteps.value = [];
    }
    return outcome;
  });

/**
 * @param {Edit} body
 * @param {string} done What to announce.
 */
export async function edit(body, done) {
  await change("edits", () => body);
  announce(done);
}

/**
 * @param {number[]} ids
 * @param {string} name
 */
export async function add(ids, name) {
  const { added } = await change("edits", () => ({ action: "add", ids }));
  if (added) announce(`Added ${ids.length > 1 ? `${count(added, "track")} of ` : ""}${name}.`);
  else toast(`Already in the playlist: ${name}`);
}

/**
 * @param {number} key
 * @param {(index: number) => number} destination From the entry's index to its new one.
 */
export async function move(key, destination) {
  const indexNow = () => playlist.value?.entries.findIndex((entry) => entry.key === key) ?? -1;
  await change("edits", () => {
    const others = playlist.value?.entries.filter((entry) => entry.key !== key) ?? [];
    const before = others[Math.max(0, destination(indexNow()))]?.key ?? null;
    return { action: "move", key, before };
  });
  announce(`Moved to position ${indexNow() + 1}.`);
}

/** @param {object} goal */
export async function complete(goal) {
  const { added, note } = await change("complete", () => goal);
  if (added) announce(`Filled in ${count(added, "track")}.`);
  if (note || !added) toast(note || "The playlist is that long already.");
}

/**
 * @param {number} key The entry that the bridge starts from.
 * @param {object} tuning
 */
export async function bridge(key, tuning) {
  const { added } = await change("bridge", () => ({ ...tuning, key }));
  announce(`Bridged with ${count(added, "track")}.`);
}

export async function orderByFlow() {
  const { reverse } = await change("flow", () => ({}));
  if (reverse) announce("Ordered for the smallest jumps in sound.");
  else toast("It already flows as well as it can.");
}

/**
 * @param {Cell<Step[]>} from
 * @param {Cell<Step[]>} to
 * @param {string} done
 */
const retrace = (from, to, done) =>
  enqueue(async () => {
    const steps = from.value;
    const step = steps.at(-1);
    if (!step) return;
    const reverse = await step().catch((error) => {
      // A step that the server refuses would otherwise block all those below it.
      if (!failedWith(error, LOCKED, UNREACHABLE)) from.value = steps.slice(0, -1);
      throw error;
    });
    from.value = steps.slice(0, -1);
    if (reverse) to.value = [...to.value, reverse];
    announce(done);
  });

export const undo = () => retrace(undoSteps, redoSteps, "Undone.");
export const redo = () => retrace(redoSteps, undoSteps, "Redone.");

export const deletePlaylist = () =>
  enqueue(async () => {
    if (!playlist.value) return;
    const { id, name } = playlist.value;
    await request(`playlists/${id}`, { method: "DELETE" });
    const restore = async () => {
      show(await post(`playlists/${id}/restore`));
      return null;
    };
    show(null);
    undoSteps.value = [restore];
    toast(`Deleted “${name}”.`, { label: "Undo", run: () => enqueue(restore) });
  });
