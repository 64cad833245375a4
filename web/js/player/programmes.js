/** @import {Playlist, Track} from "../types.js" */
import { failedWith, get, onApiError } from "../api.js";
import { watch } from "../cell.js";
import { onScreen, openId, playlist } from "../playlist/store.js";
import { versions } from "../status.js";
import { audio, now, play, wrongMarks } from "./player.js";
import { Sequence } from "./sequence.js";

/**
 * @param {() => Promise<Track[]>} fetchTracks
 * @param {string} name
 * @param {number} [place] Of the track to start on.
 */
export async function playTracks(fetchTracks, name, place = 0) {
  let listing = { name, entries: /** @type {{key: string, track: Track}[]} */ ([]) };
  let readAt = "";

  async function read() {
    const version = versions.library.value;
    const entries = (await fetchTracks()).map((track) => ({ key: `track ${track.id}`, track }));
    [listing, readAt] = [{ name, entries }, version];
    return listing;
  }

  const known = () => (readAt === versions.library.value ? listing : undefined);
  const first = (await read()).entries[place];
  if (first) play({ ...first, programme: new Sequence({ known, read }) });
}

/** @param {number} id Also brings the rows up to date, if it is on screen. */
async function readPlaylist(id) {
  /** @type {Playlist} */
  const latest = await get(`playlists/${id}`);
  if (playlist.value?.id !== id) return latest;
  onScreen.value.accept(latest);
  return playlist.value;
}

/**
 * @param {number} trackId
 * @param {number} [key] Its entry in the open playlist, which may list the track more than once.
 */
export function isCurrent(trackId, key) {
  const cue = now.value;
  const byEntry = key && cue?.programme.playlistId === openId.value;
  return byEntry ? cue?.key === key : cue?.track.id === trackId;
}

/** @param {number} [key] The entry to start on, by default the first that is in the library. */
export function playPlaylist(key) {
  if (!playlist.value) return;
  const { id, name, entries } = playlist.value;
  const entry = entries.find((entry) => (key === undefined ? entry.track : entry.key === key));
  if (!entry?.track) return;
  const origin = {
    // A hidden tab hears nothing of edits in other tabs.
    known: () => (playlist.value?.id === id && !document.hidden ? playlist.value : undefined),
    read: () =>
      readPlaylist(id).catch((error) => {
        if (!failedWith(error, 404)) throw error;
        return { name, entries: [] };
      }),
  };
  const programme = new Sequence(origin, id);
  // The row of a track that was paused elsewhere goes on from there.
  const resumes = key !== undefined && isCurrent(entry.track.id, key) && !audio.ended;
  play({ track: entry.track, key: entry.key, programme }, resumes ? audio.currentTime : 0);
}

watch([now, playlist], () => now.value?.programme.follow?.(now.value));

// The playlist's own upkeep reports a server that is away.
watch(
  [wrongMarks],
  () => playlist.value && readPlaylist(playlist.value.id).catch(onApiError(() => {})),
);
