import { failedWith, onApiError, post, request } from "../api.js";
import { count, sentence } from "../format.js";
import { status } from "../status.js";
import { unfocus } from "../suggestions/steering.js";
import { h } from "../ui/dom.js";
import { announce, offer, toast } from "../ui/notices.js";
import { showPane } from "../ui/panes.js";
import { enqueue } from "./queue.js";
import { accept, open, playlist } from "./store.js";

/** @param {Parameters<typeof open>[0]} fetch */
export async function openAndReport(fetch) {
  await open(fetch);
  unfocus();
  showPane("playlist");
  const { name, entries = [] } = playlist.value ?? {};
  const unmatched = entries.filter((entry) => !entry.track).length;
  const missing = `${unmatched.toLocaleString()} of ${count(entries.length, "track")} could not be found`;
  if (unmatched) toast(`Opened “${name}”. ${missing} in the library.`);
  else announce(`Opened ${name}.`);
}

/** @param {File} file */
export async function importFile(file) {
  // Read first: a file that cannot be read would look like a lost connection, and be retried.
  const body = await file.arrayBuffer().catch(() => toast(`“${file.name}” cannot be read.`));
  if (!body) return;
  const path = `files?${new URLSearchParams({ name: file.name })}`;
  await openAndReport(() => request(path, { method: "POST", body })).catch(
    onApiError(({ message }) => toast(sentence(`the file was not opened: ${message}`))),
  );
}

export const download = () =>
  enqueue(async () => {
    h("a", { href: `api/playlists/${playlist.value?.id}/m3u8`, download: "" }).click();
  });

/** @param {boolean} copy */
const write = (copy) =>
  enqueue(async () => {
    const answer = await post(`playlists/${playlist.value?.id}/save`, { copy });
    accept(answer.playlist);
    toast(`Saved to ${answer.path}.${answer.backup ? " The previous version is kept." : ""}`);
  });

export async function save() {
  if (!playlist.value) return;
  if (!status.value?.folder && !playlist.value.file) {
    offer(
      "There is no playlist folder yet",
      "Name one as soundalike.playlists in your beets configuration, and start the server again. " +
        "Players that watch that folder will then find what you save.",
      { label: "Download instead", run: download },
    );
    return;
  }
  try {
    await write(false);
  } catch (error) {
    if (!failedWith(error, 409)) throw error;
    offer("The file has changed", error.message, { label: "Save a copy", run: () => write(true) });
  }
}
