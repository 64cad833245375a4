/** @import {Status} from "./types.js" */
import { get, latestOnly, onApiError } from "./api.js";
import { Cell } from "./cell.js";

const POLL_MS = 2000;

export const status = new Cell(/** @type {Status | null} */ (null));
/** Why the server gave no status, or "". */
export const outage = new Cell("");
/** Each changes with that part of the server's data, and after an outage so that views recover. */
export const versions = { library: new Cell(""), model: new Cell(""), playlists: new Cell("") };

const nextSignal = latestOnly();
let outages = 0;
let timer = 0;

/** @param {Status} answer */
function publish(answer) {
  outage.value = "";
  status.value = answer;
  versions.library.value = `${outages} ${answer.library}`;
  versions.model.value = `${outages} ${answer.model}`;
  versions.playlists.value = `${outages} ${answer.playlists}`;
}

/** @param {Error} error */
function noteOutage(error) {
  outages++;
  outage.value = error.message;
}

/** Asks now, and then regularly while the page is visible. */
export async function poll() {
  clearTimeout(timer);
  await get("status", undefined, nextSignal()).then(publish, onApiError(noteOutage));
  if (!document.hidden) timer = setTimeout(poll, POLL_MS);
}

document.addEventListener("visibilitychange", poll);
