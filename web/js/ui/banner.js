/** @import {Status} from "../types.js" */
import { post } from "../api.js";
import { watch } from "../cell.js";
import { count } from "../format.js";
import { outage, poll, status } from "../status.js";
import { byId, onPress } from "./dom.js";
import { announce } from "./notices.js";

/** @param {Status} status */
function describe({ analysing, analysed, tracks, waiting, problem }) {
  if (analysing && !waiting) return "Looking through your music…";
  if (analysing) {
    const done = `${analysed.toLocaleString()} of ${count(tracks, "track")}`;
    return `Listening to your music: ${done}. You can start now.`;
  }
  if (problem) return problem;
  if (!waiting) return "";
  return analysed
    ? `${count(waiting, "track")} cannot be suggested until analysed.`
    : "Nothing is analysed yet. Suggestions and the map need that done once.";
}

let wasAnalysing = false;

watch([status, outage], () => {
  const current = outage.value ? null : status.value;
  const text = outage.value
    ? `${outage.value} Your edits wait here until it is back.`
    : current && describe(current);
  const banner = byId("banner");
  banner.hidden = !text;
  banner.classList.toggle("trouble", Boolean(outage.value || current?.problem));
  byId("banner-text").textContent = text;
  byId("analyse").hidden = !current || current.analysing;

  const progress = byId("progress", "progress");
  progress.hidden = !current?.analysing || !current.waiting;
  if (current?.waiting) progress.value = 1 - current.waiting / current.tracks;

  if (!current) return;
  if (wasAnalysing && !current.analysing) announce("Analysis has ended.");
  wasAnalysing = current.analysing;
});

watch([outage], () => outage.value && announce(outage.value));

onPress("analyse", () => post("analysis").then(poll));
