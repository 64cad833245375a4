/** @import {Entry, Playlist, Track} from "../types.js" */
/** @import {Cue} from "./player.js" */
import { playlist } from "../playlist/store.js";
import { play } from "./player.js";

/**
 * @param {Track[]} tracks
 * @param {string} source
 */
export function playTracks(tracks, source) {
  /** @type {(index: number) => Cue | undefined} */
  const cueAt = (index) =>
    tracks[index] && {
      track: tracks[index],
      source,
      after: () => cueAt(index + 1),
      before: () => cueAt(index - 1),
    };
  const first = cueAt(0);
  if (first) play(first);
}

/** @param {Entry} entry */
const playable = (entry) => entry.track;

/**
 * The entries on each side of one. If it was removed, its place is before the first of its former
 * followers that is left.
 * @param {number} key
 * @param {Entry[]} former
 * @param {Entry[]} entries
 */
function around(key, former, entries) {
  const places = new Map(entries.map((entry, index) => [entry.key, index]));
  const onward = former.slice(former.findIndex((entry) => entry.key === key));
  const anchor = onward.find((entry) => places.has(entry.key));
  const place = places.get(anchor?.key ?? key) ?? entries.length;
  return {
    earlier: entries.slice(0, place),
    later: entries.slice(place + Number(places.has(key))),
  };
}

/**
 * @param {Playlist} then The playlist when the entry was cued, which plays on if another is opened.
 * @param {Entry | undefined} entry
 * @returns {Cue | undefined}
 */
function entryCue(then, entry) {
  if (!entry?.track) return undefined;
  const latest = () => (playlist.value?.id === then.id ? playlist.value : then);
  const sides = () => around(entry.key, then.entries, latest().entries);
  return {
    track: entry.track,
    source: then.name,
    key: entry.key,
    after: () => entryCue(latest(), sides().later.find(playable)),
    before: () => entryCue(latest(), sides().earlier.findLast(playable)),
  };
}

/** @param {number} [key] The entry to start on, by default the first that can be played. */
export function playPlaylist(key) {
  if (!playlist.value) return;
  const start = playlist.value.entries.find(key === undefined ? playable : (e) => e.key === key);
  const cue = entryCue(playlist.value, start);
  if (cue) play(cue);
}
