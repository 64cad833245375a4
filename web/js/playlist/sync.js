// Keeps the open playlist in step with other tabs, and with the library's ids.

/** @import {PlaylistSummary} from "../types.js" */
import { get } from "../api.js";
import { versions } from "../status.js";
import { toast } from "../ui/notices.js";
import { enqueue } from "./queue.js";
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

/** @param {number} id */
const summaryOf = async (id) => (await savedPlaylists()).find((saved) => saved.id === id);

/** @param {number} id Looked for again in its turn, as this tab may be deleting or restoring it. */
const closeIfDeleted = (id) =>
  enqueue(async () => {
    if (playlist.value?.id !== id || (await summaryOf(id))) return;
    toast(`“${playlist.value.name}” was deleted elsewhere.`);
    show(null);
  });

/** @param {boolean} tracksChanged */
async function catchUp(tracksChanged) {
  if (!playlist.value) return;
  const { id } = playlist.value;
  // A long playlist is large, so its revision is checked first.
  const latest = await summaryOf(id);
  if (!latest) return closeIfDeleted(id);
  if (tracksChanged || latest.revision > playlist.value?.revision) {
    accept(await get(`playlists/${id}`));
  }
}

versions.playlists.addEventListener("change", () =>
  playlist.value === undefined ? resume() : catchUp(false),
);
versions.library.addEventListener("change", () => catchUp(true));
