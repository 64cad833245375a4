import { Cell, watch } from "../cell.js";
import { go, link, route } from "../router.js";
import { byId } from "./dom.js";

const VIEWS = ["library", "map", "taste"];

/** The view on the left. A wide screen shows the playlist and suggestions beside it. */
export const view = new Cell("library");

const tabs = [...byId("tabs").querySelectorAll("a")];

/** @param {string} name Goes to this pane, unless it is in sight already. */
export function showPane(name) {
  const tab = tabs.find((tab) => tab.dataset.pane === name);
  if (tab && !byId(name).checkVisibility()) go(tab.hash);
}

/** @param {string} name Shows this pane, and puts the focus on its list or else on itself. */
export function enterPane(name) {
  showPane(name);
  const stops = [...byId(name).querySelectorAll("[tabindex='0']")];
  const stop = stops.find((stop) => stop.checkVisibility()) ?? byId(name);
  /** @type {HTMLElement} */ (stop).focus({ preventScroll: true });
}

watch([route], () => {
  const { pane } = route.value;
  const left = VIEWS.includes(pane) ? pane : view.value;
  document.body.dataset.pane = pane;
  for (const name of VIEWS) byId(name).hidden = name !== left;
  for (const tab of tabs) {
    tab.ariaCurrent = tab.dataset.pane === pane ? "page" : null;
    // The library's tab leads back to where the user left it.
    if (tab.ariaCurrent && pane === "library") tab.href = location.hash || link("home");
  }
  view.value = left;
});
