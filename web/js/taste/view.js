/** @import {Problem, Source, Taste} from "../types.js" */
import { get, onApiError } from "../api.js";
import { watch } from "../cell.js";
import { capitalised, count, facts } from "../format.js";
import { Pages } from "../library/pages.js";
import { status, versions } from "../status.js";
import { byId, fill, h } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { view } from "../ui/panes.js";
import { plainRow } from "../ui/row.js";
import { failure, showState } from "../ui/states.js";
import { chart } from "./chart.js";

import "./evaluation.js";

const SOURCE_ICONS = { file: "folder", saved: "playlist", history: "radio" };
const PROBLEMS_NOTE = "A skipped one is never suggested. A missing one keeps its analysis.";
const percent = new Intl.NumberFormat("en", { style: "percent" }).format;

const sources = new List({
  label: "Sources",
  scroller: byId("sources"),
  // Two sources may have one name.
  key: (/** @type {Source} */ source) => source,
  render: ({ kind, name, tracks, notes }) =>
    plainRow(SOURCE_ICONS[kind], name, facts(count(tracks, "track"), ...notes)),
});

/** @type {Pages<Problem>} */
const problems = new Pages("problems");
const problemList = new List({
  label: "Skipped or missing files",
  scroller: byId("problems"),
  key: (/** @type {Problem} */ problem) => problem.id,
  render: ({ path, problem }) => {
    // A whole path would be cut short before the file's name.
    const name = path.replace(/.*[\\/]/s, "");
    return plainRow("warning", name, facts(capitalised(problem), path));
  },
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
const charts = ({ leans, aspects, signals }) => [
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
      : "Sound alone, until there are playlists to learn from.",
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
  showList("sources", sources, taste.sources, note);
}

let askedFor = "";
let loading = false;

showState(byId("taste-state"), { title: "Reading your playlists…" });

// Learning can outlast a poll, so a change waits for the answer before it.
watch([view, status, versions.model, versions.playlists], async () => {
  const version = `${versions.model.value} ${versions.playlists.value} ${status.value?.waiting}`;
  if (view.value !== "taste" || loading || version === askedFor) return;
  [askedFor, loading] = [version, true];
  await load().catch(
    onApiError(({ message }) => showState(byId("taste-state"), failure("Your taste", message))),
  );
  loading = false;
});
