/** @import {Playlist} from "../types.js" */
import { onApiError, request } from "../api.js";
import { count, sentence } from "../format.js";
import { apiAddress } from "../listener.js";
import { h } from "../ui/dom.js";
import { announce, toast } from "../ui/notices.js";
import { showPane } from "../ui/panes.js";
import { act, onScreen, showPlaylist } from "./store.js";

/**
 * @param {(token: string) => Promise<Playlist>} fetch Runs once the edits before it are sent.
 * @returns The sheet that shows it.
 */
export const openAndReport = (fetch) =>
  act(async (_, token) => {
    const opened = await fetch(token);
    showPlaylist(opened);
    showPane("playlist");
    const { name, entries } = opened;
    const unmatched = entries.filter((entry) => !entry.track).length;
    const missing = `${unmatched.toLocaleString()} of ${count(entries.length, "track")} could not be found`;
    const causes = [...new Set(entries.flatMap(({ cause }) => cause || []))].map(sentence);
    if (unmatched) toast([`Opened “${name}”. ${missing} in the library.`, ...causes].join(" "));
    else announce(`Opened ${name}.`);
    return onScreen.value;
  });

/** @param {File} file */
export async function importFile(file) {
  // Read first: a file that cannot be read would look like a lost connection, and be retried.
  const body = await file.arrayBuffer().catch(() => toast(`“${file.name}” cannot be read.`));
  if (!body) return;
  await openAndReport((token) =>
    request(`files?${new URLSearchParams({ name: file.name, token })}`, {
      method: "POST",
      // Behind a proxy that hides the port, a write with no type could be another site's.
      headers: { "Content-Type": "application/octet-stream" },
      body,
    }),
  ).catch(onApiError(({ message }) => toast(sentence(`the file was not opened: ${message}`))));
}

export const download = (sheet = onScreen.value) =>
  act(
    async ({ id }) =>
      h("a", { href: apiAddress(`playlists/${id}/m3u8`).href, download: "" }).click(),
    sheet,
  );
