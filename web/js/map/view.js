/** @import {Track} from "../types.js" */
/** @import {Point} from "./camera.js" */
import { get, latestOnly } from "../api.js";
import { Cell, watch } from "../cell.js";
import { artistName, count, spoken } from "../format.js";
import { now } from "../player/player.js";
import { add, members } from "../playlist/store.js";
import { focus, focusOn, suggestions, unfocus } from "../suggestions/steering.js";
import { trackCover } from "../ui/cover.js";
import { byId, fill, h, lines, onKeys, onPress, setVariables } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { theme } from "../ui/theme.js";
import { previewOrPause, trackRow } from "../ui/track-row.js";
import { Camera } from "./camera.js";
import { COLOURS } from "./dots.js";
import { listenForGestures } from "./gestures.js";
import { points } from "./layout.js";
import { makePainter } from "./painter.js";

const REACH = 16;
const ZOOM_STEP = 1.6;
const PAN_STEP = 80;
const NEIGHBOURS = 20;
/** @type {Record<string, Point>} */
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const canvas = byId("map-canvas", "canvas");
const lassoButton = byId("lasso");
const camera = new Camera();
const paint = makePainter(canvas, camera);

const hovered = new Cell(/** @type {number | undefined} */ (undefined));
const picked = new Cell(/** @type {number | undefined} */ (undefined));
const lasso = new Cell(/** @type {Point[]} */ ([]));
/** @type {Uint8Array | null} */
let selected = null;
let frame = 0;

function draw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    if (!canvas.checkVisibility()) return;
    paint({
      points: points.value,
      selected,
      path: members.value,
      suggested: suggestions.value.map(({ track }) => track.id),
      ringed: [hovered.value, picked.value, now.value?.track.id],
      lasso: lasso.value,
    });
  });
}

watch([camera, points, hovered, picked, lasso, focus, members, suggestions, now, theme], draw);

watch([points], () => {
  camera.bounds = points.value.bounds;
  if (camera.zoom === 1) camera.fit();
});

new ResizeObserver(([{ contentRect }]) => {
  Object.assign(camera, { width: contentRect.width || 1, height: contentRect.height || 1 });
  draw();
}).observe(canvas);

watch([focus, points], () => {
  const ids = new Set(focus.value?.ids);
  selected = ids.size ? Uint8Array.from(points.value.ids, (id) => Number(ids.has(id))) : null;
  byId("map-selection").hidden = !ids.size;
  byId("selection-size").textContent = `${count(ids.size, "track")} selected`;
});

/** @param {number[]} ids */
function select(ids, label = `${count(ids.length, "track")} on the map`) {
  if (ids.length) focusOn(ids, label);
  announce(`${count(ids.length, "track")} selected.`);
}

watch([points], () =>
  fill(byId("map-legend"), points.value.regions, (regions) =>
    regions.map(({ label }, index) => {
      const onclick = () => select(points.value.inRegion(index), label);
      const item = h("li", {}, h("button", { onclick, title: label }, h("span", "clip", label)));
      return setVariables(item, { colour: COLOURS[index] });
    }),
  ),
);

/** @type {(id: number, signal?: AbortSignal) => Promise<Track>} */
const fetchTrack = (id, signal) => get(`tracks/${id}`, undefined, signal);

const nextHoverSignal = latestOnly();

watch([hovered], async () => {
  const [id, signal, tip] = [hovered.value, nextHoverSignal(), byId("map-tip")];
  const place = points.value.placeOf(id);
  canvas.classList.toggle("over-track", Boolean(place));
  tip.hidden = true;
  if (!id || !place) return;
  const track = await fetchTrack(id, signal);
  const { x, y } = camera.toScreen(place);
  tip.replaceChildren(trackCover(track), lines(track.title, artistName(track.artist)));
  setVariables(tip, { x: `${x}px`, y: `${y}px` }).hidden = false;
});

const nextPickSignal = latestOnly();

/** @param {number} id */
async function pick(id) {
  picked.value = id;
  const track = await fetchTrack(id, nextPickSignal());
  fill(byId("map-pick"), track, trackRow);
  announce(spoken(track));
  return track;
}

function unpick() {
  nextPickSignal();
  picked.value = undefined;
  fill(byId("map-pick"), null, () => null);
}

/** @param {Point} at */
const trackAt = (at) => points.value.nearest(camera.toMap(at), REACH / camera.scale);

listenForGestures(canvas, camera, {
  hover(at) {
    hovered.value = at ? trackAt(at) : undefined;
  },
  tap(at) {
    const id = trackAt(at);
    if (id) pick(id).then(previewOrPause);
    else unpick();
  },
  wantsLasso: () => lassoButton.ariaPressed === "true",
  extendLasso(at) {
    lasso.value = [...lasso.value, camera.toMap(at)];
  },
  endLasso(completed) {
    if (completed) select(points.value.within(lasso.value));
    lasso.value = [];
    lassoButton.ariaPressed = "false";
  },
});

/** @param {Point} direction */
function step(direction) {
  const from = points.value.placeOf(picked.value);
  const id = from ? points.value.toward(from, direction) : points.value.nearest(camera.centre);
  const place = points.value.placeOf(id);
  if (!id || !place) return;
  camera.reveal(place);
  pick(id);
}

const zoomIn = () => camera.zoomBy(ZOOM_STEP);
const zoomOut = () => camera.zoomBy(1 / ZOOM_STEP);
const fit = () => camera.fit();

onKeys(canvas, (name) => {
  const direction = DIRECTIONS[name.replace("Shift+", "")];
  if (name in DIRECTIONS) return () => step(direction);
  if (direction) return () => camera.pan(-direction.x * PAN_STEP, -direction.y * PAN_STEP);
  const id = picked.value;
  const place = points.value.placeOf(id);
  return {
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: fit,
    Escape: focus.value ? unfocus : unpick,
    ...(id &&
      place && {
        Enter: () => fetchTrack(id).then(previewOrPause),
        A: () => fetchTrack(id).then(({ title }) => add([id], title)),
        S: () => select(points.value.around(place, NEIGHBOURS)),
      }),
  }[name];
});

onPress("zoom-in", zoomIn);
onPress("zoom-out", zoomOut);
onPress("zoom-fit", fit);
onPress("lasso", () => {
  lassoButton.ariaPressed = String(lassoButton.ariaPressed !== "true");
});
onPress("selection-add", () => focus.value && add(focus.value.ids, "the selection"));
onPress("selection-clear", () => {
  unfocus();
  canvas.focus();
});
