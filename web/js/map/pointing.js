// The track under the pointer, which has a tip, and the picked one, which has a card.

/** @import {Track} from "../types.js" */
import { get, latestOnly } from "../api.js";
import { Cell, watch } from "../cell.js";
import { artistName, spoken } from "../format.js";
import { trackCover } from "../ui/cover.js";
import { byId, fill, lines, setVariables } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { plainRow } from "../ui/row.js";
import { trackRow } from "../ui/track-row.js";
import { camera } from "./camera.js";
import { points } from "./layout.js";

export const hovered = new Cell(/** @type {number | undefined} */ (undefined));
export const picked = new Cell(/** @type {number | undefined} */ (undefined));

/** @type {(id: number, signal?: AbortSignal) => Promise<Track>} */
export const fetchTrack = (id, signal) => get(`tracks/${id}`, undefined, signal);

const nextHoverSignal = latestOnly();

watch([hovered], async () => {
  const [id, signal, tip] = [hovered.value, nextHoverSignal(), byId("map-tip")];
  const place = points.value.placeOf(id);
  byId("map-canvas").classList.toggle("over-track", Boolean(place));
  tip.hidden = true;
  if (!id || !place) return;
  const track = await fetchTrack(id, signal);
  const { x, y } = camera.toScreen(place);
  tip.replaceChildren(trackCover(track), lines(track.title, artistName(track.artist)));
  setVariables(tip, { x: `${x}px`, y: `${y}px` }).hidden = false;
});

const nextPickSignal = latestOnly();

/** @param {number} id */
export async function pick(id) {
  picked.value = id;
  const track = await fetchTrack(id, nextPickSignal());
  fill(byId("map-pick"), track, trackRow);
  announce(spoken(track));
  return track;
}

export function unpick() {
  nextPickSignal();
  picked.value = undefined;
  // The row keeps its room, so that the map does not move under a press.
  fill(byId("map-pick"), null, () =>
    plainRow("map", "Neighbours sound alike", "The line is your playlist"),
  );
}

unpick();
