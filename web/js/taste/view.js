/** @import {Problem, Source, Taste} from "../types.js" */
import { get, isTemporary, onApiError } from "../api.js";
import { watch } from "../cell.js";
import { capitalised, count, facts, fileName, percent } from "../format.js";
import { Pages } from "../library/pages.js";
import { status, versions } from "../status.js";
import { byId, fill, h } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { view } from "../ui/panes.js";
import { plainRow } from "../ui/row.js";
import { failure, showState } from "../ui/states.js";
import { chart } from "./chart.js";

import "./blind.js";
import "./evaluation.js";
import "./listening.js";

const SOURCE_ICONS = {
  file: "folder",
  saved: "playlist",
  history: "radio",
  server: "playlist",
  "server plays": "heart",
};
const PROBLEMS_NOTE = "A skipped one is never suggested. A missing one keeps its analysis.";
/** In a large library, reading it all again must not take up the server. */
const REST_FOR_WORK = 10;

const sources = new List({
  label: "Sources",
  scroller: byId("sources"),
  // Two sources may have one name.
  key: (/** @type {Source & {place: number}} */ source) => source.place,
  render: ({ kind, name, tracks, notes }) =>
    plainRow(SOURCE_ICONS[kind], name, facts(count(tracks, "track"), ...notes)),
});

/** @type {Pages<Problem>} */
const problems = new Pages("problems");
const problemList = new List({
  label: "Skipped or missing files",
  scroller: byId("problems"),
  key: (/** @type {Problem} */ problem) => `${problem.id} ${problem.path}`,
  render: ({ path, problem }) =>
    plainRow("warning", fileName(path), facts(capitalised(problem), path)),
});

/**
 * @template T
 * @param {string} id
 * @param {List<T>} list
 * @param {import("../ui/list.js").Items<T>} items
 * @param {string} note
 */
function showList(id, list, items, note) {
  byId(`${id}-note`).textContent = note;
  // Its rows hold nothing to focus, so the keyboard scrolls it directly.
  Object.assign(byId(id), { hidden: !items.length, tabIndex: 0 });
  list.show(items);
}

problems.onchange = () => {
  const some = `${count(problems.length, "file")}. ${PROBLEMS_NOTE}`;
  showList("problems", problemList, problems, problems.length ? some : "None.");
};

/**
 * @param {string} title
 * @param {string} text
 * @param {import("./chart.js").Datum[]} data
 */
const panel = (title, text, data) =>
  h(
    "div",
    "panel",
    h("h3", {}, title),
    h("p", "quiet", text),
    data.length > 0 && chart(title, data),
  );

/** @param {Taste} taste */
const charts = ({ leans, sounds, aspects, signals }) => [
  panel(
    "What your playlists sound like",
    sounds.length
      ? "How many playlists each word describes best, beside the rest of your library."
      : "Words appear here once most tracks of a playlist of five or more share a sound.",
    sounds.map(({ word, lists }) => ({ name: capitalised(word), value: lists, text: `${lists}` })),
  ),
  panel(
    "What you listen for",
    leans
      ? "How much each aspect of sound holds your playlists together. Ticks show equal weights."
      : "Your playlists show no leaning yet. These bars only count each aspect's features.",
    aspects.map(({ name, share, equal }) => ({
      name: capitalised(name),
      value: share,
      mark: equal,
      text: percent(share),
      title: `${percent(equal)} under equal weights`,
      className: share > equal ? "raised" : "",
    })),
  ),
  panel(
    "What goes into the blend",
    signals.length
      ? "The weight of each signal, fitted to your playlists. Ticks show the defaults."
      : "Sound and tags at their default weights, until there are playlists to learn from.",
    signals.map(({ name, weight, default: usual }) => ({
      name: capitalised(name),
      value: weight,
      mark: usual,
      text: weight.toFixed(1),
      title: `${usual.toFixed(1)} by default`,
      className: weight > usual ? "raised" : "",
    })),
  ),
];

async function load() {
  /** @type {[Taste, void]} */
  const [taste] = await Promise.all([get("taste"), problems.refresh()]);
  showState(byId("taste-state"), null);
  fill(byId("taste-charts"), taste, charts);
  const note = taste.sources.length
    ? "Tracks that you chose or kept count. Those that were only filled in do not."
    : "Nothing yet. Make a playlist here, or name a folder of them as soundalike.playlists.";
  const placed = taste.sources.map((source, place) => ({ ...source, place }));
  showList("sources", sources, placed, note);
}

/** @param {import("../api.js").ApiError} error */
function showError(error) {
  // The banner tells of an outage, and the next poll tries again.
  if (isTemporary(error) && byId("taste-charts").hasChildNodes()) return;
  showState(byId("taste-state"), failure("Your taste", error.message));
}

let dueAt = 0;
let loading = false;

showState(byId("taste-state"), { title: "Reading your playlists…" });

watch([view, versions.model, versions.playlists], () => {
  dueAt = 0;
});

// Playlist files and music change with no word in the status, so each poll is a chance to look.
watch([view, status], async () => {
  const start = performance.now();
  if (view.value !== "taste" || loading || start < dueAt) return;
  [dueAt, loading] = [Infinity, true];
  await load().catch(onApiError(showError));
  // A change meanwhile has made it due already.
  dueAt = Math.min(dueAt, start + REST_FOR_WORK * (performance.now() - start));
  loading = false;
});
