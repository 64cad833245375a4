/** @import {Status} from "../types.js" */
import { post } from "../api.js";
import { watch } from "../cell.js";
import { count, sentence } from "../format.js";
import { holdUp } from "../playlist/queue.js";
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
  if (problem) return sentence(problem);
  if (!waiting) return tracks && !analysed ? "No track could be analysed. Taste says why." : "";
  return analysed
    ? `${count(waiting, "track")} cannot be suggested until analysed.`
    : "Nothing is analysed yet. Suggestions and the map need that done once.";
}

let wasAnalysing = false;

watch([status, outage, holdUp], () => {
  const obstacle = outage.value || holdUp.value;
  const current = obstacle ? null : status.value;
  const text = obstacle
    ? `${sentence(obstacle)} Your edits are kept, and sent as soon as they can be.`
    : current && describe(current);
  const banner = byId("banner");
  banner.hidden = !text;
  banner.classList.toggle("trouble", Boolean(obstacle || current?.problem));
  byId("banner-text").textContent = text;
  byId("analyse").hidden = !current || current.analysing;

  const progress = byId("progress", "progress");
  progress.hidden = !current?.analysing || !current.waiting;
  if (current?.waiting) progress.value = 1 - current.waiting / current.tracks;

  if (!current) return;
  if (wasAnalysing && !current.analysing) announce("Analysis has ended.");
  wasAnalysing = current.analysing;
});

for (const cell of [outage, holdUp]) watch([cell], () => cell.value && announce(cell.value));

onPress("analyse", () => post("analysis").then(poll));
