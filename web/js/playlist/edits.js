/** @import {Edit} from "../types.js" */
import { post, request } from "../api.js";
import { count } from "../format.js";
import { announce, toast } from "../ui/notices.js";
import { change, undoSteps } from "./history.js";
import { enqueue } from "./queue.js";
import { playlist, show } from "./store.js";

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

/** @param {number[]} keys */
export const keep = (keys) => edit({ action: "keep", keys, kept: true }, "Kept as your choice.");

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
