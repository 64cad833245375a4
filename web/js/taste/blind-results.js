// The answers to the blind test so far, as in Figure 5 and Table V of Shao et al.

import { get, onApiError } from "../api.js";
import { watch } from "../cell.js";
import { count, percent } from "../format.js";
import { METHODS } from "../suggestions/methods.js";
import { byId, fill, h } from "../ui/dom.js";
import { view } from "../ui/panes.js";
import { chart } from "./chart.js";

/**
 * @typedef {object} Standing
 * @property {string} method
 * @property {number} shown
 * @property {number[]} by_position
 * @property {{mean: number, margin: number} | null} fitting
 * @property {number} best
 * @property {[number, number]} best_interval
 */

/** @param {Standing[]} standings */
function picks(standings) {
  const data = standings.map(({ method, shown, best, best_interval }) => ({
    name: method,
    value: best / shown,
    interval: best_interval,
    text: `${best} of ${shown}`,
    className: method,
    title: METHODS[method],
  }));
  return chart("How often each method was picked", data, 1);
}

/** @param {Standing[]} standings */
function ticks(standings) {
  /** @type {(name: string, cell: (standing: Standing) => string | number) => HTMLElement} */
  const row = (name, cell) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      ...standings.map((one) => h("td", {}, `${cell(one)}`)),
    );
  const heads = ["Place", ...standings.map(({ method }) => method)];
  const table = h(
    "table",
    { className: "ticks", ariaLabel: "Ticks by place in the list" },
    h("thead", {}, h("tr", {}, ...heads.map((name) => h("th", { scope: "col" }, name)))),
    h(
      "tbody",
      {},
      ...standings[0].by_position.map((_, at) => row(`${at + 1}`, (one) => one.by_position[at])),
      row("Sum", (one) => one.by_position.reduce((sum, ticks) => sum + ticks)),
      row("Share", ({ fitting }) =>
        fitting ? `${percent(fitting.mean)} ± ${Math.round(100 * fitting.margin)}` : "too few",
      ),
    ),
  );
  return h("section", { className: "wide-table", tabIndex: 0, ariaLabel: "Ticks" }, table);
}

/** @param {{answers: number, standings: Standing[], winner: string | null}} results */
function render({ answers, standings, winner }) {
  if (!answers) return null;
  const verdict = winner
    ? `you prefer ${winner}, by more than chance would give`
    : "there are too few to tell which method you prefer";
  return [
    h("h4", {}, "The best list"),
    h("p", "quiet", `With ${count(answers, "answer")}, ${verdict}. Lines show 95% intervals.`),
    picks(standings),
    h("h4", {}, "Tracks that fit"),
    ticks(standings),
  ];
}

export async function loadResults() {
  fill(byId("blind-results"), await get("blind"), render);
}

// The rest of this view tells of a library that cannot be read.
watch([view], () => view.value === "taste" && loadResults().catch(onApiError(() => {})));
