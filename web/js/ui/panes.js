import { Cell, watch } from "../cell.js";
import { go, link, route } from "../router.js";
import { byId } from "./dom.js";

const VIEWS = ["library", "map", "taste"];

/** The view on the left. A wide screen shows the playlist and suggestions beside it. */
export const view = new Cell("library");

/** @param {string} name Goes to this pane, unless it is in sight already. */
export function showPane(name) {
  if (!byId(name).checkVisibility()) go(link(name));
}

watch([route], () => {
  const { pane } = route.value;
  const left = VIEWS.includes(pane) ? pane : view.value;
  document.body.dataset.pane = pane;
  for (const name of VIEWS) byId(name).hidden = name !== left;
  for (const tab of byId("tabs").querySelectorAll("a")) {
    tab.ariaCurrent = tab.dataset.pane === pane ? "page" : null;
    // The library's tab leads back to where the user left it.
    if (tab.ariaCurrent && pane === "library") tab.href = location.hash || link("albums");
  }
  view.value = left;
});
