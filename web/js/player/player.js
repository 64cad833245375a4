/** @import {Track} from "../types.js" */
import { failedWith, isTemporary, request } from "../api.js";
import { Cell } from "../cell.js";
import { sentence } from "../format.js";
import { byId } from "../ui/dom.js";
import { toast } from "../ui/notices.js";

/** @typedef {1 | -1} Step */
/** @typedef {{track: Track, programme: Programme, key?: number | string}} Cue A track to play. */

/**
 * What a track is played from. Nothing is queued: it is asked for each track when that is due.
 * @typedef {object} Programme
 * @property {string} name
 * @property {boolean} [isPreview]
 * @property {number} [playlistId] The playlist whose entries' keys its cues have.
 * @property {(cue: Cue, step: Step) => Promise<Cue | undefined>} [neighbour]
 * @property {(cue: Cue) => unknown} [follow] Runs when the cue or the open playlist changes.
 * @property {(cue: Cue) => boolean} [hasDropped] Whether the cue has been taken out of it.
 * @property {() => void} [onEnd] Runs on finding that nothing comes next.
 */

export const DRIVE_HINT = "Is the drive with your music connected?";
const RESTART_AFTER_SECONDS = 3;
const MOST_FAILURES_IN_A_ROW = 5;
const BROWSER_FAULT = "the browser cannot decode it, or has no sound output";
const AS_FLAC = "?transcode=1";

export const audio = byId("audio", "audio");
export const now = new Cell(/** @type {Cue | null} */ (null));
export const paused = new Cell(true);
export const loading = new Cell(false);
/** Counts the files that proved to be there or gone against their marks, so that lists reload. */
export const wrongMarks = new Cell(0);

let failures = 0;
/** @type {Step} The way in which tracks that fail are passed over. */
let heading = 1;
/** @type {(() => unknown) | undefined} What Play tries again, after a failure. */
let retry;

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

/** @type {(cue: Cue, start?: number, step?: Step) => void} */
export function play(cue, start = 0, step = 1) {
  [heading, retry] = [step, undefined];
  load(audioRoute(cue.track), start);
  now.value = cue;
}

/** @param {Track} track */
export const preview = (track) =>
  play({ track, programme: { name: "Preview", isPreview: true } }, track.preview);

export function toggle() {
  if (!now.value) return;
  if (!audio.paused) return audio.pause();
  if (retry) return retry();
  // More may have come since it ended.
  return audio.ended ? move(1, replayOrEject) : resume();
}

/** @param {Cue} cue */
function replayOrEject(cue) {
  if (!cue.programme.hasDropped?.(cue)) return resume();
  audio.removeAttribute("src");
  audio.load();
  now.value = null;
}

/**
 * @param {Step} step
 * @param {(cue: Cue) => unknown} atLimit Runs if there is no track that way.
 */
async function move(step, atLimit) {
  const cue = now.value;
  const found = await cue?.programme.neighbour?.(cue, step);
  if (!cue || now.value !== cue) return;
  if (found) play(found, 0, step);
  else await atLimit(cue);
}

export const next = () => move(1, (cue) => cue.programme.onEnd?.());

export function previous() {
  const restart = () => seek(0);
  return audio.currentTime < RESTART_AFTER_SECONDS ? move(-1, restart) : restart();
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
  const following = await now.value?.programme.neighbour?.(now.value, 1);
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
  retry = () => play(cue, audio.currentTime);
  toast(`“${cue.track.title}” cannot be played. ${sentence(error.message)}`);
  const missing = failedWith(error, 404);
  if (missing && !cue.track.missing) wrongMarks.value++;
  if (isTemporary(error) || !cue.programme.neighbour) return;
  // Many failures mean a missing drive, which going on would not cure.
  if (++failures < MOST_FAILURES_IN_A_ROW) return heading > 0 ? next() : move(-1, next);
  failures = 0;
  toast(`Stopped, as several tracks cannot be played. ${missing ? DRIVE_HINT : ""}`);
}

audio.addEventListener("error", () => {
  const cue = now.value;
  if (!cue) return;
  const route = audioRoute(cue.track) + AS_FLAC;
  probe(route).then(
    () => {
      if (audio.src.endsWith(AS_FLAC)) return giveUp(cue, new Error(BROWSER_FAULT));
      if (now.value === cue) load(route, audio.currentTime);
    },
    (error) => giveUp(cue, error),
  );
});

audio.addEventListener("loadedmetadata", () => {
  if (now.value?.track.missing) wrongMarks.value++;
});

audio.addEventListener("playing", () => {
  heading = 1;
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
