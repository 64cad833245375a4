/** @import {Job, Report} from "../types.js" */
import { get, isTemporary, latestOnly, post } from "../api.js";
import { watch } from "../cell.js";
import { status } from "../status.js";
import { METHODS } from "../suggestions/methods.js";
import { byId, enable, fill, h, onPress } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { view } from "../ui/panes.js";
import { chart } from "./chart.js";

const EXPERIMENTS = [
  ["playlists", "recall", "Your playlists", "The share of hidden tracks found in 50 suggestions."],
  ["new_artists", "precision", "New artists", "Precision at finding a playlist’s other artists."],
  ["albums", "top_1", "Your albums", "How often an album’s hidden track is ranked first."],
  ["across_artists", "precision", "Genres", "Precision at finding a genre in other artists."],
];

const nextSignal = latestOnly();

/**
 * @param {string} title
 * @param {Report["methods"]} methods
 * @param {string} measure
 */
function plot(title, methods, measure) {
  const data = Object.entries(methods).map(([name, { [measure]: estimate }]) => ({
    name,
    value: estimate.mean,
    interval: /** @type {[number, number]} */ (
      [-1, 1].map((side) => estimate.mean + side * estimate.margin)
    ),
    text: `${Math.round(estimate.mean)}% ± ${Math.round(estimate.margin)}`,
    className: name,
    title: METHODS[name],
  }));
  data.sort((a, b) => b.value - a.value);
  return data.length > 0 && chart(title, data, 100);
}

/** @param {Job<Record<string, Report>>} job */
function render({ state, result, error }) {
  if (state === "running") {
    return h("p", "progress", h("span", "spinner"), "Testing. This takes seconds to minutes.");
  }
  if (error) return h("p", "trouble", `The test failed: ${error}`);
  if (!result) return null;
  return EXPERIMENTS.flatMap(([experiment, measure, title, meaning]) => [
    h("h4", {}, title),
    h("p", "quiet", `${meaning} ${result[experiment].note}`),
    plot(title, result[experiment].methods, measure),
  ]);
}

let running = false;

/** @param {Job<Record<string, Report>>} job */
function show(job) {
  if (running && job.state !== "running") announce("The test has ended.");
  running = job.state === "running";
  enable("evaluate", !running);
  fill(byId("evaluation"), job, render);
}

// Asked at each poll, as another tab may start the test and a restart of the server ends it.
watch([view, status], async () => {
  if (view.value !== "taste") return;
  await get("evaluation", undefined, nextSignal()).then(show, (error) => {
    if (!isTemporary(error)) throw error;
  });
});

onPress("evaluate", () => post("evaluation").then(show));
