// The moods that the library has, and the latest mix that was drawn of each.

/** @import {Mix} from "../types.js" */
import { get, onApiError, post } from "../api.js";
import { Cell, watch } from "../cell.js";
import { capitalised } from "../format.js";
import { daily } from "./daily.js";

/** Words of the `sounds` field. Only the first two exist without MusiCNN. */
export const MOODS = ["calm", "energetic", "happy", "sad", "party"];

/** Those that some tracks have, or null until that is known. */
export const moods = new Cell(/** @type {string[] | null} */ (null));

/** @type {Map<string, Mix>} So that a mood's page shows the mix that is playing. */
const drawn = new Map();

async function findMoods() {
  const found = [];
  for (const mood of MOODS) {
    const { total } = await get("tracks", { q: `sounds:${mood}`, limit: "1" });
    if (total) found.push(mood);
  }
  moods.value = found;
}

// They go stale when the day's mixes do. A read that is lost has those fetched again too.
watch([daily], () => daily.value && findMoods().catch(onApiError(() => {})));

/** @param {string} mood */
export async function drawMood(mood) {
  const { tracks } = await post("mix", { filter: `sounds:${mood}` });
  /** @type {Mix} */
  const mix = { name: `${capitalised(mood)} mix`, tracks };
  drawn.set(mood, mix);
  return mix;
}

/** @param {string} mood */
export const latestOf = async (mood) => drawn.get(mood) ?? drawMood(mood);
