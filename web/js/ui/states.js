import { sentence } from "../format.js";
import { fill, h, icon } from "./dom.js";

/** @typedef {{icon?: string, title: string, text?: string}} State Without an icon, it is a wait. */

/**
 * Shows why there is nothing to show, or with no state clears that.
 * @param {Element} container
 * @param {State | false | null} state
 */
export const showState = (container, state) =>
  fill(
    container,
    state,
    (state) =>
      state &&
      h(
        "div",
        state.icon ? "state" : "state waiting",
        state.icon ? icon(state.icon) : h("span", "spinner"),
        h("strong", {}, state.title),
        h("p", {}, sentence(state.text ?? "")),
      ),
  );

/**
 * @param {string} what
 * @param {string | null} text
 * @returns {State}
 */
export const failure = (what, text) => ({
  icon: "warning",
  title: `${what} could not be loaded`,
  text: text ?? "",
});
