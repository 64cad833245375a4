import { latestOnly, onApiError } from "../api.js";
import { watch } from "../cell.js";
import { count } from "../format.js";
import { homePage } from "../mixes/home.js";
import { makeMixPage } from "../mixes/page.js";
import { wrongMarks } from "../player/player.js";
import { go, link, route } from "../router.js";
import { status, versions } from "../status.js";
import { byId, onKeys } from "../ui/dom.js";
import { enterPane, view } from "../ui/panes.js";
import { failure, showState } from "../ui/states.js";
import { makePage, PAGES } from "./page.js";

/**
 * @typedef {{address: string, element: HTMLElement, draw: () => void,
 *   load: (signal: AbortSignal) => Promise<unknown>}} Page
 */

const NAMES = ["home", "mix", ...Object.keys(PAGES)];

const pane = byId("library");
const search = byId("search", "input");
const state = byId("library-state");
const nextSignal = latestOnly();

/**
 * The last page of each kind stays, hidden, so that going back finds it scrolled as it was.
 * @type {Map<string, Page>}
 */
const kept = new Map();
/** @type {Page | undefined} */
let shown;
let wanted = { name: "home", params: {} };
let beforeSearch = link("home");

/** @type {(name: string, params: Record<string, string>) => Page} */
function pageFor(name, params) {
  if (name === "home") return homePage;
  return name === "mix" ? makeMixPage(params) : makePage(name, params);
}

/** @param {typeof shown} page */
function reveal(page) {
  const former = shown;
  const losesFocus = former !== page && pane.matches(":focus, :has(> .scroller:focus-within)");
  shown = page;
  if (former) former.element.hidden = true;
  if (page) page.element.hidden = false;
  page?.draw();
  if (losesFocus) focusFirst();
}

function focusFirst() {
  enterPane("library");
  // With no result to go to, the user will want to type on.
  if (search.value && pane.matches(":focus")) search.focus();
}

async function load() {
  const { name, params } = wanted;
  const former = kept.get(name);
  const page = former?.address === link(name, params) ? former : pageFor(name, params);
  // What is on show stays until its successor is ready.
  await page.load(nextSignal());
  if (page !== former) {
    kept.set(name, page);
    pane.append(page.element);
  }
  byId("search-hint").textContent = "";
  showState(state, null);
  reveal(page);
  if (page !== former) former?.element.remove();
}

/** @param {import("../api.js").ApiError} error */
function showError(error) {
  if (error.status === 400 && shown && search.value) {
    byId("search-hint").textContent = error.message;
  } else if (shown?.address !== link(wanted.name, wanted.params)) {
    reveal(undefined);
    showState(state, failure("The library", error.message));
  }
}

function refresh() {
  if (view.value !== "library") return;
  if (status.value?.tracks !== 0) return load().catch(onApiError(showError));
  nextSignal();
  reveal(undefined);
  showState(state, {
    icon: "disc",
    title: "No music yet",
    text: "Add some with “beet import”, or run “soundalike” on a folder. It appears here as it comes.",
  });
}

showState(state, { title: "Opening your library…" });

watch([route], () => {
  const { name, pane, params } = route.value;
  if (pane !== "library") return;
  wanted = { name: NAMES.includes(name) ? name : "home", params };
  search.value = params.q ?? "";
  if (!params.q) beforeSearch = link(wanted.name, params);
  for (const tab of byId("library-tabs").querySelectorAll("a")) {
    tab.ariaCurrent = tab.hash === link(wanted.name) ? "page" : null;
  }
});
watch([route, versions.library, wrongMarks], refresh);

watch([status], () => {
  if (!status.value) return;
  const { tracks, analysed, waiting } = status.value;
  const skipped = tracks - analysed - waiting;
  byId("library-size").textContent = count(tracks, "track");
  byId("skipped-count").textContent = skipped.toLocaleString();
  byId("skipped").hidden = !skipped;
});

search.addEventListener("input", () => {
  const address = search.value ? link("search", { q: search.value }) : beforeSearch;
  // One step back leaves the search, however many letters were typed.
  go(address, route.value.name === "search" ? "replace" : "assign");
});

onKeys(search, (name) => ["ArrowDown", "Enter"].includes(name) && focusFirst);
