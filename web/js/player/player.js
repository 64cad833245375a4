/** @import {Track} from "../types.js" */
import { failedWith, isTemporary, request } from "../api.js";
import { Cell } from "../cell.js";
import { sentence } from "../format.js";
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
const BROWSER_FAULT = "the browser cannot decode it, or has no sound output";
const AS_FLAC = "?transcode=1";

export const audio = byId("audio", "audio");
export const now = new Cell(/** @type {Cue | null} */ (null));
export const paused = new Cell(true);
export const loading = new Cell(false);

let failures = 0;

/** @param {Track} track */
const audioRoute = (track) => `tracks/${track.id}/audio`;

// A failure also raises the element's error event, which deals with it.
const resume = () => audio.play().catch(() => {});

/**
 * @param {string} route
 * @param {number} start
 */
function load(route, start) {
  audio.src = `api/${route}`;
  audio.currentTime = start;
  loading.value = true;
  resume();
}

/** @param {Cue} cue */
export function play(cue, start = 0) {
  load(audioRoute(cue.track), start);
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

/** @param {string} route Rejects with the server's reason, which the audio element does not tell. */
const probe = (route) => request(route, { headers: { Range: "bytes=0-0" } });

/** Has any transcoding of the next track done by the time it is due. */
async function warmNext() {
  const following = await now.value?.after?.();
  if (following) await probe(audioRoute(following.track));
}

/**
 * @param {Cue} cue
 * @param {Error} error
 */
function giveUp(cue, error) {
  if (now.value !== cue) return;
  audio.pause();
  paused.value = true;
  loading.value = false;
  toast(`“${cue.track.title}” cannot be played. ${sentence(error.message)}`);
  if (isTemporary(error) || !cue.after) return;
  // Many failures mean a missing drive, which going on would not cure.
  if (++failures < MOST_FAILURES_IN_A_ROW) return next();
  failures = 0;
  const hint = failedWith(error, 404) ? " Is the drive with your music connected?" : "";
  toast(`Stopped, as several tracks cannot be played.${hint}`);
}

audio.addEventListener("error", () => {
  const cue = now.value;
  if (!cue) return;
  if (audio.src.endsWith(AS_FLAC)) return giveUp(cue, new Error(BROWSER_FAULT));
  const route = audioRoute(cue.track) + AS_FLAC;
  probe(route).then(
    () => now.value === cue && load(route, audio.currentTime),
    (error) => giveUp(cue, error),
  );
});

audio.addEventListener("playing", () => {
  // Only a head start: what fails here is reported when the track is due.
  warmNext().catch(() => {});
});

// Without a sound output, Firefox plays a moment of each track before it fails.
audio.addEventListener("timeupdate", () => {
  const { played } = audio;
  if (played.length && played.end(0) - played.start(0) > 1) failures = 0;
});

audio.addEventListener("ended", next);

for (const type of ["play", "pause", "waiting", "playing", "canplay"]) {
  audio.addEventListener(type, () => {
    paused.value = audio.paused;
    loading.value = !audio.paused && audio.readyState < audio.HAVE_FUTURE_DATA;
  });
}
