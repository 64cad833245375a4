// The tracks selected on the map, which are the seeds of the suggestions meanwhile.

import { Cell, watch } from "../cell.js";
import { count } from "../format.js";
import { add } from "../playlist/edits.js";
import { focus, focusOn, unfocus } from "../suggestions/steering.js";
import { byId, onPress } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { points } from "./layout.js";

/** A flag for each point, or null with nothing selected. */
export const selected = new Cell(/** @type {Uint8Array | null} */ (null));

watch([focus, points], () => {
  const ids = new Set(focus.value?.ids);
  selected.value = ids.size ? Uint8Array.from(points.value.ids, (id) => Number(ids.has(id))) : null;
  byId("map-selection").hidden = !ids.size;
  byId("selection-size").textContent = `${count(ids.size, "track")} selected`;
});

/** @param {number[]} ids */
export function select(ids, label = `${count(ids.length, "track")} on the map`) {
  if (ids.length) focusOn(ids, label);
  announce(`${count(ids.length, "track")} selected.`);
}

onPress("selection-add", () => focus.value && add(focus.value.ids, "the selection"));
onPress("selection-clear", () => {
  unfocus();
  byId("map-canvas").focus();
});
