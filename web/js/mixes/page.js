// The page of one of today's mixes, or of a mood.

/** @import {Mix, Track} from "../types.js" */
import { link } from "../router.js";
import { fill, h, icon, iconButton } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { announce } from "../ui/notices.js";
import { showState } from "../ui/states.js";
import { trackRow } from "../ui/track-row.js";
import { daily, refreshDaily } from "./daily.js";
import { makePlaylist, mosaic, playMix, sizeOf } from "./mix.js";
import { drawMood, latestOf, MOODS } from "./moods.js";

const GONE = { icon: "disc", title: "There is no such mix today", text: "Home has the others." };

/** @param {Record<string, string>} query */
async function find({ mood, number }) {
  if (MOODS.includes(mood)) return latestOf(mood);
  if (!daily.value?.mixes.length) await refreshDaily();
  return daily.value?.mixes[Number(number) - 1];
}

/** @param {Record<string, string>} query Has a `mood`, or the `number` of one of today's mixes. */
export function makeMixPage(query) {
  /** @type {Mix | undefined} */
  let mix;
  const [art, text, state] = [h("div", "art"), h("div"), h("div")];
  const play = (place = 0) => mix && playMix(mix, place);
  const actions = h(
    "div",
    "actions",
    h("button", { className: "primary", onclick: () => play() }, icon("play"), "Play"),
    h("button", { onclick: () => mix && makePlaylist(mix) }, icon("playlist"), "Make a playlist"),
    query.mood && iconButton("dice", "Draw another mix", redraw),
  );
  const hero = h("div", "hero", art, text, actions);
  const element = h("div", "scroller", hero, state);
  const list = new List({
    label: "Tracks",
    scroller: element,
    key: (/** @type {Track} */ track) => track.id,
    render: (track) =>
      trackRow(track, { play: () => play(mix?.tracks.findIndex(({ id }) => id === track.id)) }),
  });

  async function redraw() {
    mix = await drawMood(query.mood);
    draw();
    announce(`Drew ${sizeOf(mix)}.`);
  }

  /** @param {AbortSignal} signal */
  async function load(signal) {
    mix = await find(query);
    signal.throwIfAborted();
  }

  function draw() {
    hero.hidden = !mix;
    fill(art, mix, (mix) => mix && mosaic(mix));
    fill(text, mix, (mix) => mix && [h("h2", {}, mix.name), h("p", "quiet", sizeOf(mix))]);
    showState(state, !mix && GONE);
    list.show(mix?.tracks ?? []);
  }

  return { address: link("mix", query), element, load, draw };
}
