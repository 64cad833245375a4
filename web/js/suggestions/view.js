/** @import {Suggestion} from "../types.js" */
/** @import {State} from "../ui/states.js" */
import { isTemporary, latestOnly, onApiError } from "../api.js";
import { watch } from "../cell.js";
import { artistName, capitalised, percent, sentence } from "../format.js";
import { wrongMarks } from "../player/player.js";
import { edit } from "../playlist/edits.js";
import { playlist } from "../playlist/store.js";
import { status, versions } from "../status.js";
import { byId, h } from "../ui/dom.js";
import { asRows, List } from "../ui/list.js";
import { failure, showState } from "../ui/states.js";
import { addAction, trackRow } from "../ui/track-row.js";
import { currentBasis, focus, suggest, suggestions, tuning } from "./steering.js";

import "./controls.js";
import "./dismissed.js";
import "./narrowing.js";

const COUNT = 20;
const MATCH = "The chance that it is of a kind with the tracks that you chose";
const WAITING = { title: "Finding what fits…" };
const NOT_ANALYSED = {
  icon: "spark",
  title: "No suggestions yet",
  text: "They appear as soon as these tracks are analysed.",
};
const NO_SEEDS = {
  icon: "spark",
  title: "What goes with it appears here",
  text: "Add a track, and you get music from your own library that fits, each with its reason.",
};

const scroller = byId("suggested");
const nextSignal = latestOnly();

/** @param {Suggestion} suggestion */
function suggestionRow({ track, match, seed, reasons }) {
  const dismiss = {
    label: "Not this",
    icon: "ban",
    key: "X",
    run: () => edit({ action: "dismiss", ids: [track.id] }, `Steering away from ${track.title}.`),
  };
  const row = trackRow(track, {
    details: [artistName(track.artist)],
    buttons: [addAction(track), dismiss],
  });
  const why = reasons.join("; ");
  const title = seed ? `Closest to ${seed.title}: ${why}` : capitalised(why);
  const like = seed && h("b", "clip", `Like ${seed.title}`);
  const strength = h("span", { className: "match", title: MATCH }, `${percent(match)} match`);
  row.append(
    h("p", { className: "reason", title }, strength, " ", like, seed && why ? `: ${why}` : why),
  );
  return row;
}

const list = new List({
  label: "Suggestions",
  scroller,
  geometry: asRows(5.75),
  key: (/** @type {Suggestion} */ suggestion) => suggestion.track.id,
  render: suggestionRow,
});

/**
 * @param {Suggestion[]} found
 * @param {string} note
 * @param {State} whenEmpty
 */
function show(found, note, whenEmpty) {
  scroller.ariaBusy = null;
  byId("suggestions-note").textContent = found.length ? note : "";
  showState(byId("suggestions-state"), !found.length && whenEmpty);
  suggestions.value = found;
  list.show(found);
}

let shownVersion = "";

/** @param {import("../api.js").ApiError} error */
function showError(error) {
  if (isTemporary(error)) shownVersion = "";
  const text = sentence(error.message);
  // Most likely a filter that is half typed, or seeds that are not analysed yet.
  const refusal = { icon: "search", title: "Nothing to suggest", text };
  show([], "", error.status === 400 ? refusal : failure("Suggestions", text));
}

async function refresh() {
  const signal = nextSignal();
  const basis = currentBasis();
  shownVersion = versions.model.value;
  if (!basis) return show([], "", playlist.value === undefined ? WAITING : NO_SEEDS);
  if (status.value?.analysed === 0) return show([], "", NOT_ANALYSED);
  scroller.ariaBusy = "true";
  await suggest(basis, COUNT, signal).then(({ suggestions, note }) => {
    // Without the score, a row whose match and reasons hold is not rebuilt.
    const found = suggestions.map(({ track, match, seed, reasons }) => ({
      track,
      match: Math.round(100 * match) / 100,
      seed,
      reasons,
    }));
    show(found, note, { icon: "search", title: "Nothing to suggest", text: note });
  }, onApiError(showError));
}

watch([playlist, focus, tuning, wrongMarks], () => {
  if (!suggestions.value.length) show([], "", WAITING);
  return refresh();
});

// New analyses wait while the user is choosing, so that rows do not shift under the pointer.
watch([status, versions.model], () => {
  const choosing = list.element.matches(":hover, :has(:focus-visible)");
  if (shownVersion !== versions.model.value && !choosing && !scroller.ariaBusy) refresh();
});

watch([focus, tuning], () => scroller.scrollTo(0, 0));
