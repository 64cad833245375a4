import { clamp } from "../format.js";
import { h, setVariables } from "../ui/dom.js";

/**
 * @typedef {object} Datum
 * @property {string} name
 * @property {number} value
 * @property {string} text The value, as it is read.
 * @property {number} [mark] A value to compare it with.
 * @property {[number, number]} [interval] With this, it is drawn as a point within it.
 * @property {string} [className]
 * @property {string} [title]
 */

/**
 * A chart that is also a table, and so can be read without being seen.
 * @param {string} label
 * @param {Datum[]} data
 * @param {number} [ceiling] The most that a value can be.
 */
export function chart(label, data, ceiling = Infinity) {
  const ends = data.map(({ value, mark = 0, interval = [] }) => Math.max(mark, value, ...interval));
  const most = Math.min(Math.max(...ends), ceiling) || 1;
  const scaled = (/** @type {number} */ value) => `${(100 * clamp(value, 0, most)) / most}%`;

  /** @param {Datum} datum */
  function row({ name, value, text, mark, interval, className = "", title = "" }) {
    const shapes = interval ? ["interval", "point"] : ["bar"];
    if (mark !== undefined) shapes.push("mark");
    const plot = setVariables(h("div", "plot", ...shapes.map((shape) => h("span", shape))), {
      value: scaled(value),
      mark: scaled(mark ?? 0),
      low: scaled(interval?.[0] ?? 0),
      high: scaled(interval?.[1] ?? 0),
    });
    return h(
      "tr",
      { className, title },
      h("th", { scope: "row" }, name),
      h("td", {}, plot),
      h("td", "time", text),
    );
  }

  return h("table", { className: "chart", ariaLabel: label }, h("tbody", {}, ...data.map(row)));
}
