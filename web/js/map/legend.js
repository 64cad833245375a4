// Says what each colour on the map stands for, and selects the tracks of one that is pressed.

import { watch } from "../cell.js";
import { byId, fill, h, setVariables } from "../ui/dom.js";
import { colouring } from "./colouring.js";
import { points } from "./layout.js";
import { select } from "./selection.js";

/** @param {{label: string, colour: string, place: number}} group */
function legendItem({ label, colour, place }) {
  const members = () => points.value.ids.filter((_, i) => colouring.value.places[i] === place);
  const onclick = () => select(members(), label);
  const item = h("li", {}, h("button", { onclick, title: label }, h("span", "clip", label)));
  return setVariables(item, { colour });
}

watch([colouring], () => {
  const { prompt, groups, places } = colouring.value;
  const inUse = groups
    .map((group, place) => ({ ...group, place }))
    .filter(({ place }) => places.includes(place));
  byId("map-key").hidden = !inUse.length;
  byId("map-legend").ariaLabel = prompt;
  fill(byId("map-legend"), inUse, (groups) => groups.map(legendItem));
});
