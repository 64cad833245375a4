/** @import {Sheet} from "./store.js" */
import { failedWith, post, request } from "../api.js";
import { announce, toast } from "../ui/notices.js";
import { enqueue } from "./queue.js";
import { act, onScreen, showBlank, showPlaylist } from "./store.js";

/** @param {number} id */
export async function restore(id) {
  const restored = await post(`playlists/${id}/restore`);
  showPlaylist(restored);
  announce(`Restored ${restored.name}.`);
}

/**
 * @param {Sheet} sheet
 * @param {(name: string) => string} describe
 */
export function noteDeleted(sheet, describe) {
  const { id, playlist } = sheet;
  sheet.deletedId = id;
  if (sheet === onScreen.value) showBlank(id);
  if (!playlist) return;
  toast(describe(playlist.name), { label: "Undo", run: () => enqueue(() => restore(playlist.id)) });
}

export const deletePlaylist = () =>
  act(async (sheet) => {
    await request(`playlists/${sheet.id}`, { method: "DELETE" }).catch((error) => {
      // Deleted already: by another tab, or by a try whose answer was lost.
      if (!failedWith(error, 404)) throw error;
    });
    noteDeleted(sheet, (name) => `Deleted “${name}”.`);
  });
