/** @import {Point} from "./camera.js" */
import { Cell, watch } from "../cell.js";
import { now } from "../player/player.js";
import { add } from "../playlist/edits.js";
import { members, onScreen } from "../playlist/store.js";
import { focus, suggestions, unfocus } from "../suggestions/steering.js";
import { byId, onKeys, onPress } from "../ui/dom.js";
import { theme } from "../ui/theme.js";
import { previewOrPause } from "../ui/track-row.js";
import { camera } from "./camera.js";
import { colouring } from "./colouring.js";
import { listenForGestures } from "./gestures.js";
import { points } from "./layout.js";
import { makePainter } from "./painter.js";
import { fetchTrack, hovered, pick, picked, unpick } from "./pointing.js";
import { select, selected } from "./selection.js";

import "./legend.js";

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
const paint = makePainter(canvas, camera);

const lasso = new Cell(/** @type {Point[]} */ ([]));
let frame = 0;

function draw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    if (!canvas.checkVisibility()) return;
    paint({
      points: points.value,
      colouring: colouring.value,
      selected: selected.value,
      path: members.value,
      suggested: suggestions.value.map(({ track }) => track.id),
      ringed: [hovered.value, picked.value, now.value?.track.id],
      lasso: lasso.value,
    });
  });
}

watch(
  [camera, colouring, hovered, picked, lasso, selected, members, suggestions, now, theme],
  draw,
);

watch([points], () => {
  camera.bounds = points.value.bounds;
  if (camera.zoom === 1) camera.fit();
});

/** Keeps all of the selection in sight, whose bar takes some of the canvas's room. */
function adjustCamera() {
  if (!canvas.checkVisibility()) return;
  const { width, height } = canvas.getBoundingClientRect();
  Object.assign(camera, { width: width || 1, height: height || 1 });
  if (selected.value?.includes(1)) camera.frame(points.value.boundsOf(selected.value));
  draw();
}

new ResizeObserver(adjustCamera).observe(canvas);
watch([selected], adjustCamera);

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

/** @param {number} id */
async function addTrack(id) {
  const sheet = onScreen.value;
  const { title } = await fetchTrack(id);
  await add([id], title, sheet);
}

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
        A: () => addTrack(id),
        S: () => select(points.value.around(id, NEIGHBOURS)),
      }),
  }[name];
});

onPress("zoom-in", zoomIn);
onPress("zoom-out", zoomOut);
onPress("zoom-fit", fit);
onPress("lasso", () => {
  lassoButton.ariaPressed = String(lassoButton.ariaPressed !== "true");
});
