// Keeps the sheet on screen in step with other tabs, with the library and with its file.

/** @import {PlaylistSummary} from "../types.js" */
import { failedWith, get, isTemporary, latestOnly, lostReads } from "../api.js";
import { Cell, watch } from "../cell.js";
import { status } from "../status.js";
import { noteDeleted } from "./deletion.js";
import { unsent } from "./queue.js";
import { isNewTab, onScreen, show, showPlaylist } from "./store.js";

/** Changes with all that can alter a playlist and leave its revision as it is. */
let surroundings = "";
/** Those in which the playlist was last read. */
let readIn = "";
/** Changes whenever the playlist may have. */
const news = new Cell("");

const nextSignal = latestOnly();
let signal = nextSignal();

async function catchUp() {
  const [sheet, now] = [onScreen.value, surroundings];
  // A long playlist is large, so its revision is checked first.
  /** @type {{playlists: PlaylistSummary[]}} */
  const { playlists } = await get("playlists", undefined, signal);
  // A reload returns to this tab's playlist, and a new tab starts on the last one edited.
  const wanted = isNewTab() ? playlists[0]?.id : (sheet.id ?? sheet.deletedId);
  const latest = playlists.find(({ id }) => id === wanted);
  if (!latest && sheet.id) return noteDeleted(sheet, (name) => `“${name}” was deleted elsewhere.`);
  if (!latest) return show(Object.assign(sheet, { playlist: null }));
  if (readIn === now && latest.revision === sheet.playlist?.revision) return;
  showPlaylist(await get(`playlists/${latest.id}`, undefined, signal));
  readIn = now;
}

// An earlier read must not overtake what the user has asked for, or bring back another sheet.
watch([unsent, onScreen], () => {
  signal = nextSignal();
});

watch([status], () => {
  if (!status.value) return;
  surroundings = `${lostReads} ${status.value.library} ${status.value.files}`;
  news.value = `${surroundings} ${status.value.playlists}`;
});

// Nothing tells of a track's file going missing, which is likeliest while the user is away.
document.addEventListener("visibilitychange", () => {
  readIn = "";
  news.value = "";
});

watch([news, unsent, onScreen], async () => {
  if (!news.value || unsent.value) return;
  await catchUp().catch((error) => {
    // Each of these is followed by more news.
    if (!isTemporary(error) && !failedWith(error, 404)) throw error;
  });
});
