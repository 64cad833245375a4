// A round of the blind test: lists with no names, ticks for what fits, and a pick of the best.

/** @import {Track} from "../types.js" */
import { post } from "../api.js";
import { watch } from "../cell.js";
import { spoken } from "../format.js";
import { now } from "../player/player.js";
import { playTracks } from "../player/programmes.js";
import { METHODS } from "../suggestions/methods.js";
import { byId, enable, h, onPress } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { trackRow } from "../ui/track-row.js";
import { loadResults } from "./blind-results.js";

/** @typedef {{id: number, seed: Track, lists: Track[][]}} Round */

/** @param {number} place */
const nameOf = (place) => `List ${"ABCDE"[place]}`;

/** @param {Round} round */
function formOf({ id, seed, lists }) {
  /** @param {Track} track */
  function tickFor(track) {
    const value = String(track.id);
    const tick = h("input", { type: "checkbox", name: "fitting", value });
    tick.ariaLabel = `Fits: ${spoken(track)}`;
    // A track fits or does not, whichever lists have it.
    tick.onchange = () => {
      for (const other of form.querySelectorAll("input")) {
        if (other.name === tick.name && other.value === value) other.checked = tick.checked;
      }
    };
    return tick;
  }

  const cards = lists.map((tracks, place) => {
    const rows = tracks.map((track, at) => {
      const play = () => playTracks(async () => tracks, nameOf(place), at);
      return h("li", {}, tickFor(track), trackRow(track, { play, buttons: [] }));
    });
    const pick = h("input", { type: "radio", name: "best", value: String(place) });
    pick.ariaLabel = `Best: ${nameOf(place)}`;
    const head = h(
      "div",
      "panel-head",
      h("h4", {}, nameOf(place)),
      h("label", "switch", pick, "Best"),
    );
    return h("section", { ariaLabel: nameOf(place) }, head, h("ol", {}, ...rows));
  });

  async function answer() {
    const ticked = [...form.querySelectorAll("input")].filter((input) => input.checked);
    const values = (/** @type {string} */ name) =>
      ticked.filter((input) => input.name === name).map((input) => Number(input.value));
    const [best] = values("best");
    hint.hidden = best !== undefined;
    if (best === undefined) return;
    /** @type {{methods: string[]}} */
    const { methods } = await post(`blind/${id}`, { best, fitting: values("fitting") });
    if (!send.isConnected) return;
    for (const input of form.querySelectorAll("input")) input.disabled = true;
    for (const [place, method] of methods.entries()) {
      cards[place].children[0].after(
        h("p", "reveal", h("strong", {}, `${method}: `), METHODS[method]),
      );
    }
    send.remove();
    byId("blind-random").focus({ preventScroll: true });
    announce(`You picked ${methods[best]}.`);
    await loadResults();
  }

  const hint = h("p", { className: "trouble", role: "alert", hidden: true }, "Pick the best list.");
  const send = h(
    "button",
    { className: "primary", onclick: answer },
    "Answer, and show the methods",
  );
  const form = h(
    "div",
    {},
    h("h4", {}, "The seed"),
    trackRow(seed, { buttons: [] }),
    h("div", "blind-lists", ...cards),
    hint,
    send,
  );
  return form;
}

/** @param {number} [seed] */
async function start(seed) {
  const spinner = byId("blind-wait");
  if (!spinner.hidden) return;
  spinner.hidden = false;
  try {
    byId("blind-round").replaceChildren(formOf(await post("blind", { seed })));
    announce("The lists are ready.");
  } finally {
    spinner.hidden = true;
  }
}

watch([now], () => enable("blind-playing", now.value));
onPress("blind-random", start);
onPress("blind-playing", () => start(now.value?.track.id));
