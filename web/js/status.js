/** @import {Status} from "./types.js" */
import { get, latestOnly, lostReads, onApiError } from "./api.js";
import { Cell } from "./cell.js";

const POLL_MS = 2000;

export const status = new Cell(/** @type {Status | null} */ (null));
/** Why the server gave no status, or "". */
export const outage = new Cell("");
/**
 * Each changes with that part of the server's data, and after a lost read so that views recover.
 * What the model says of a track depends on the library too.
 */
export const versions = { library: new Cell(""), model: new Cell(""), playlists: new Cell("") };

const nextSignal = latestOnly();
let timer = 0;
/** How many tracks had a tempo, key and energy to show when no analysis was last running. */
let measured = 0;

/** @param {Status} answer */
function publish(answer) {
  outage.value = "";
  status.value = answer;
  if (!answer.analysing) measured = answer.analysed;
  versions.library.value = `${lostReads} ${answer.library} ${measured}`;
  versions.model.value = `${lostReads} ${answer.library} ${answer.model}`;
  versions.playlists.value = `${lostReads} ${answer.playlists}`;
}

/** @param {Error} error */
function noteOutage(error) {
  outage.value = error.message;
}

/** Asks now, and then regularly while the page is visible. */
export async function poll() {
  clearTimeout(timer);
  await get("status", undefined, nextSignal()).then(publish, onApiError(noteOutage));
  if (!document.hidden) timer = setTimeout(poll, POLL_MS);
}

document.addEventListener("visibilitychange", poll);
