// The page that opens first: moods and today's mixes, over the albums.

/** @import {Mix} from "../types.js" */
/** @import {Geometry} from "../ui/list.js" */
import { watch } from "../cell.js";
import { capitalised, sentence } from "../format.js";
import { makePage } from "../library/page.js";
import { audio, now, paused, toggle } from "../player/player.js";
import { link } from "../router.js";
import { status } from "../status.js";
import { fill, h, icon, lines } from "../ui/dom.js";
import { List, REM } from "../ui/list.js";
import { daily, refreshDaily } from "./daily.js";
import { isOn, mosaic, playMix, sizeOf, started } from "./mix.js";
import { drawMood, moods } from "./moods.js";

/** @typedef {{mix: Mix, number: string, state: "" | "current" | "current playing"}} Tile */

/** Blanks keep the room of the usual five, so that the albums do not move when the mixes come. */
const BLANKS = Array(5).fill(undefined);
const FOLDED_ROWS = 3;

/** @type {(name: string, query: Record<string, string>) => HTMLElement} */
const lookInto = (name, query) =>
  h(
    "a",
    {
      className: "look",
      href: link("mix", query),
      ariaLabel: `Look into: ${name}`,
      title: "See its tracks",
    },
    icon("onward"),
  );

/** @param {string} mood */
function moodItem(mood) {
  const name = capitalised(mood);
  const onclick = async () => playMix(await drawMood(mood));
  const button = h("button", { onclick, ariaLabel: `Play: ${name}` }, icon("play"), name);
  return h("li", {}, button, lookInto(name, { mood }));
}

/** @type {(mix: Mix, index: number) => Tile} */
function tileOf(mix, index) {
  const state = paused.value ? "current" : "current playing";
  return { mix, number: String(index + 1), state: isOn(mix) ? state : "" };
}

/** @param {Tile} tile */
function mixRow({ mix, number, state }) {
  const art = mosaic(mix);
  art.append(h("span", "overlay", icon("play"), icon("pause")));
  const main = h(
    "button",
    { className: "main", onclick: () => (isOn(mix) && !audio.ended ? toggle() : playMix(mix)) },
    h("span", "unseen", state === "current playing" ? "Pause " : "Play "),
    art,
    lines(mix.name, sizeOf(mix)),
  );
  return h("div", `row mix ${state}`, main, lookInto(mix.name, { number }));
}

const albums = makePage("albums", {});
const moodList = h("ul", { className: "moods", ariaLabel: "Moods" });
const unfolder = h("button", { className: "unfolder", ariaExpanded: "false" }, "All mixes");
const problem = h("p", "quiet problem");

/** @type {Geometry} */
const geometry = (width) => ({
  columns: Math.max(1, Math.floor(width / (17 * REM))),
  height: 4 * REM,
  rows: unfolder.ariaExpanded === "true" ? Infinity : FOLDED_ROWS,
});

const mixList = new List({
  label: "Mixes",
  scroller: albums.element,
  geometry,
  key: (/** @type {Tile} */ tile) => tile.number,
  render: mixRow,
});

const shelf = h(
  "div",
  {},
  moodList,
  h("div", "list-head", h("h2", {}, "Today’s mixes"), unfolder),
  problem,
  mixList.element,
  h("div", "list-head", h("h2", {}, "Albums")),
);
albums.element.prepend(shelf);

function draw() {
  shelf.hidden = status.value?.analysed === 0;
  moodList.hidden = moods.value?.length === 0;
  fill(moodList, moods.value, (moods) => moods?.map(moodItem));
  const mixes = daily.value?.mixes.map(tileOf);
  problem.textContent = mixes?.length ? "" : sentence(daily.value?.problem ?? "");
  mixList.show(mixes ?? BLANKS);
  albums.draw();
  if (!shelf.checkVisibility()) return;
  unfolder.hidden = (mixes?.length ?? 0) <= FOLDED_ROWS * mixList.geometry.columns;
  if (status.value) refreshDaily();
}

unfolder.addEventListener("click", () => {
  unfolder.ariaExpanded = String(unfolder.ariaExpanded !== "true");
  draw();
});

watch([status, daily, moods, started, now, paused], draw);

export const homePage = { ...albums, address: link("home", {}), draw };
