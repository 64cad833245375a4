/** @import {Track} from "../types.js" */
import { Cell } from "../cell.js";
import { byId } from "../ui/dom.js";
import { toast } from "../ui/notices.js";

/**
 * A track to play, which knows its neighbours. They are looked up late, so as to follow edits.
 * @typedef {object} Cue
 * @property {Track} track
 * @property {string} source What it is being played from.
 * @property {number} [key] Its entry in the playlist.
 * @property {() => Promise<Cue | undefined> | Cue | undefined} [after]
 * @property {() => Cue | undefined} [before]
 * @property {() => void} [onLast] Runs on finding that nothing comes after it.
 */

const RESTART_AFTER_SECONDS = 3;
const MOST_FAILURES_IN_A_ROW = 5;

export const audio = byId("audio", "audio");
export const now = new Cell(/** @type {Cue | null} */ (null));
export const paused = new Cell(true);
export const loading = new Cell(false);

let failures = 0;

/** @param {Track} track */
const audioUrl = (track) => `api/tracks/${track.id}/audio`;

// A failure also raises the element's error event, which deals with it.
const resume = () => audio.play().catch(() => {});

/**
 * @param {string} url
 * @param {number} start
 */
function load(url, start) {
  audio.src = url;
  audio.currentTime = start;
  loading.value = true;
  resume();
}

/** @param {Cue} cue */
export function play(cue, start = 0) {
  load(audioUrl(cue.track), start);
  now.value = cue;
}

/** @param {Track} track */
export const preview = (track) => play({ track, source: "Preview" }, track.preview);

export function toggle() {
  if (!now.value) return;
  if (audio.error) play(now.value);
  else if (audio.paused) resume();
  else audio.pause();
}

export async function next() {
  const cue = now.value;
  const following = await cue?.after?.();
  if (now.value !== cue) return;
  if (following) play(following);
  else cue?.onLast?.();
}

export function previous() {
  const earlier = audio.currentTime < RESTART_AFTER_SECONDS && now.value?.before?.();
  if (earlier) play(earlier);
  else seek(0);
}

/** @param {number} seconds */
export function seek(seconds) {
  if (now.value) audio.currentTime = seconds;
}

/** @param {number} seconds */
export const seekBy = (seconds) => seek(audio.currentTime + seconds);

/** Asks for a byte of the next track, so that any transcoding is done by the time it is due. */
async function warmNext() {
  const following = await now.value?.after?.();
  if (following) await fetch(audioUrl(following.track), { headers: { Range: "bytes=0-0" } });
}

audio.addEventListener("error", () => {
  const track = now.value?.track;
  if (!track) return;
  if (!audio.src.includes("transcode")) {
    return load(`${audioUrl(track)}?transcode=1`, audio.currentTime);
  }
  audio.pause();
  paused.value = true;
  loading.value = false;
  // Many failures mean a missing drive or server, which going on would not cure.
  const goOn = ++failures < MOST_FAILURES_IN_A_ROW;
  toast(
    goOn ? `“${track.title}” cannot be played.` : "Stopped, as several tracks cannot be played.",
  );
  if (goOn) next();
});

audio.addEventListener("playing", () => {
  failures = 0;
  // Only a head start: what fails here is reported when the track is due.
  warmNext().catch(() => {});
});

audio.addEventListener("ended", next);

for (const type of ["play", "pause", "waiting", "playing", "canplay"]) {
  audio.addEventListener(type, () => {
    paused.value = audio.paused;
    loading.value = !audio.paused && audio.readyState < audio.HAVE_FUTURE_DATA;
  });
}
