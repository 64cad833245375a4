// Tells the server what is played through and what is skipped.

/** @import {Cue} from "./player.js" */
import { onApiError, post } from "../api.js";
import { Cell } from "../cell.js";
import { status } from "../status.js";
import { audio, next, now } from "./player.js";

const PLAYED_SHARE = 0.8;
const SKIPPED_BEFORE_SHARE = 0.5;
/** A track that is left sooner was only passed on the way to another. */
const LEAST_SECONDS = 1;

const storedChoice = () => localStorage.getItem("recording") !== "off";

/** The user's choice in this browser. The server's setting can overrule it. */
export const recording = new Cell(storedChoice());

/** @param {boolean} wanted */
export function setRecording(wanted) {
  localStorage.setItem("recording", wanted ? "on" : "off");
  recording.value = wanted;
}

addEventListener("storage", () => {
  recording.value = storedChoice();
});

/** @type {WeakSet<Cue>} Each playing of a track counts once at most. */
const counted = new WeakSet();

/**
 * @param {Cue} cue
 * @param {"played" | "skipped"} event
 */
function record(cue, event) {
  if (cue.programme.isPreview || counted.has(cue)) return;
  counted.add(cue);
  if (!recording.value || !status.value?.record_listens) return;
  // One listen that is lost is not worth interrupting the music for.
  post("listens", { id: cue.track.id, event }).catch(onApiError(() => {}));
}

/** Leaves out the parts that a seek has passed over. */
function secondsHeard() {
  const { played } = audio;
  let seconds = 0;
  for (let i = 0; i < played.length; i++) seconds += played.end(i) - played.start(i);
  return seconds;
}

audio.addEventListener("timeupdate", () => {
  if (now.value && secondsHeard() >= PLAYED_SHARE * audio.duration) record(now.value, "played");
});

/** Goes to the next track because the user asks, not because this one has ended or failed. */
export async function skip() {
  const cue = now.value;
  const isEarly = audio.currentTime < SKIPPED_BEFORE_SHARE * audio.duration;
  const isRefusal = isEarly && !audio.error && secondsHeard() >= LEAST_SECONDS;
  await next();
  if (cue && isRefusal && now.value !== cue) record(cue, "skipped");
}
