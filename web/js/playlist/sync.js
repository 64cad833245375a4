// Keeps the open playlist in step with other tabs, and with the library's ids.

/** @import {PlaylistSummary} from "../types.js" */
import { failedWith, get } from "../api.js";
import { versions } from "../status.js";
import { toast } from "../ui/notices.js";
import { unsent } from "./queue.js";
import { accept, playlist, show } from "./store.js";

/** @returns {Promise<PlaylistSummary[]>} */
export const savedPlaylists = async () => (await get("playlists")).playlists;

/** A reload returns to this tab's playlist, and a new tab starts on the last one edited. */
async function resume() {
  const remembered = sessionStorage.getItem("playlist");
  const saved = await savedPlaylists();
  const last = remembered === null ? saved[0] : saved.find(({ id }) => String(id) === remembered);
  const opened = last ? await get(`playlists/${last.id}`) : null;
  if (playlist.value === undefined) show(opened);
}

async function reload() {
  if (!playlist.value) return;
  const { id, name } = playlist.value;
  try {
    accept(await get(`playlists/${id}`));
  } catch (error) {
    if (!failedWith(error, 404)) throw error;
    if (playlist.value?.id !== id || unsent.value) return;
    show(null);
    toast(`“${name}” was deleted elsewhere.`);
  }
}

async function catchUp() {
  if (playlist.value === undefined) return resume();
  // A long playlist is large, so its revision is checked first.
  const latest = (await savedPlaylists()).find(({ id }) => id === playlist.value?.id);
  if (latest?.revision !== playlist.value?.revision) await reload();
}

versions.playlists.addEventListener("change", catchUp);
versions.library.addEventListener("change", reload);
