/** @import {Track} from "../types.js" */
/** @import {Action} from "./menu.js" */
import { watch } from "../cell.js";
import { artistName, clock, facts, spoken } from "../format.js";
import { isLiked, likes, toggleLike } from "../likes.js";
import { audio, now, paused, preview, toggle } from "../player/player.js";
import { isCurrent } from "../player/programmes.js";
import { startRadio } from "../player/radio.js";
import { add } from "../playlist/edits.js";
import { members } from "../playlist/store.js";
import { go, link } from "../router.js";
import { moreLike } from "../suggestions/steering.js";
import { trackCover } from "./cover.js";
import { h, icon, lines } from "./dom.js";
import { measures, measuresText } from "./measures.js";
import { actionRow } from "./row.js";

/** @type {(track: Track) => Action} */
export const addAction = (track) => ({
  label: "Add",
  icon: "plus",
  key: "A",
  run: () => add([track.id], track.title),
});

/** @type {(track: Track) => Action} */
const likeAction = (track) => ({
  // A row outlasts a change of mind, so this is read when its menu opens.
  get label() {
    return isLiked(track) ? "Unlike" : "Like";
  },
  icon: "heart",
  run: () => toggleLike(track),
});

/** @type {(page: string, icon: string, which: string) => Action} */
const goTo = (page, icon, which) => ({
  label: `Go to ${page}`,
  icon,
  run: () => go(link(page, { [page]: which })),
});

/** @type {(track: Track) => Action[]} */
const waysOnward = (track) => [
  {
    label: "More like this",
    icon: "spark",
    key: "M",
    run: () => moreLike([track.id], track.title),
  },
  { label: "Start a radio", icon: "radio", run: () => startRadio({ seeds: [track.id] }) },
  ...(track.album_id ? [goTo("album", "disc", String(track.album_id))] : []),
  ...(track.artist ? [goTo("artist", "person", track.artist)] : []),
];

/**
 * @param {Track} track
 * @param {{details?: string[], entryKey?: number, play?: () => unknown, buttons?: Action[],
 *   menu?: Action[]}} options Without `play`, pressing the row previews it.
 */
export function trackRow(track, options = {}) {
  const { play, buttons = [addAction(track)], menu = [] } = options;
  const { details = [facts(artistName(track.artist), track.album)] } = options;
  const art = trackCover(track);
  art.append(h("span", "overlay", icon("play"), icon("pause")));
  const text = lines(track.title, facts(track.missing && "File is missing", ...details));
  text.classList.add("measured");
  text.append(
    h("span", { className: "heart", role: "img", ariaLabel: "Liked" }, icon("heart")),
    measures(track),
  );
  const start = play ?? (() => previewOrPause(track));
  const main = h(
    "button",
    { className: "main", onclick: () => (row.matches(".playing") ? toggle() : start()) },
    h("span", "unseen", play ? "Play " : "Preview "),
    art,
    text,
    h("span", "time", clock(track.length)),
  );
  const actions = [...menu, likeAction(track), ...waysOnward(track)];
  const row = actionRow(spoken(track), main, buttons, actions, measuresText(track));
  row.dataset.liked = String(track.liked);
  row.dataset.track = String(track.id);
  if (options.entryKey) row.dataset.entry = String(options.entryKey);
  row.classList.toggle("missing", track.missing);
  mark(row);
  return row;
}

/** @param {Track} track */
export const previewOrPause = (track) =>
  isCurrent(track.id) && !audio.ended ? toggle() : preview(track);

/** @param {HTMLElement} row */
function mark(row) {
  const id = Number(row.dataset.track);
  const current = isCurrent(id, Number(row.dataset.entry));
  const added = members.value.has(id);
  row.classList.toggle("current", current);
  row.classList.toggle("playing", current && !paused.value);
  row.classList.toggle("added", added);
  row.classList.toggle("liked", isLiked({ id, liked: row.dataset.liked === "true" }));
  const adder = row.querySelector(".does-plus");
  if (!adder) return;
  adder.ariaDescription = added ? "In the playlist" : null;
  adder.querySelector("use")?.setAttribute("href", added ? "#i-check" : "#i-plus");
}

watch([now, paused, members, likes], () => {
  for (const row of document.querySelectorAll("[data-track]")) {
    mark(/** @type {HTMLElement} */ (row));
  }
});
