/** @import {Entry} from "../types.js" */
/** @import {Action} from "../ui/menu.js" */
import { artistName, facts, fileName } from "../format.js";
import { preview } from "../player/player.js";
import { playPlaylist } from "../player/programmes.js";
import { steering } from "../suggestions/steering.js";
import { h, icon, lines } from "../ui/dom.js";
import { actionRow, blankCover } from "../ui/row.js";
import { trackRow } from "../ui/track-row.js";
import { bridge, edit, keep, moveBy } from "./edits.js";

/** @param {Entry} entry */
export const entryName = ({ track, label, location }) =>
  track?.title ?? (label || fileName(location));

/**
 * @param {Entry} entry
 * @param {Action[]} buttons
 * @param {Action[]} [menu]
 */
export function unmatchedRow(entry, buttons, menu) {
  const name = entryName(entry);
  const main = h(
    "div",
    "main unmatched",
    blankCover("warning"),
    lines(name, facts("Not in the library", name !== entry.location && entry.location)),
  );
  return actionRow(name, main, buttons, menu);
}

/** @param {Entry} entry */
export function entryRow(entry) {
  const { key, track, suggested } = entry;
  const remove = {
    label: "Remove",
    icon: "close",
    key: "Delete",
    run: () => edit({ action: "remove", keys: [key] }, `Removed ${entryName(entry)}.`),
  };
  const keeper = { label: "Keep", icon: "check", key: "A", run: () => keep([key]) };
  const buttons = suggested ? [keeper, remove] : [remove];
  const moves = [
    { label: "Move up", icon: "up", key: "Alt+ArrowUp", run: () => moveBy(key, -1) },
    { label: "Move down", icon: "down", key: "Alt+ArrowDown", run: () => moveBy(key, 1) },
  ];
  const row = track
    ? trackRow(track, {
        details: [facts(suggested && "Filled in", artistName(track.artist))],
        entryKey: key,
        play: () => playPlaylist(key),
        buttons,
        menu: [
          { label: "Preview", icon: "play", key: "P", run: () => preview(track) },
          ...moves,
          { label: "Bridge to the next", icon: "bridge", run: () => bridge(key, steering()) },
        ],
      })
    : unmatchedRow(entry, buttons, moves);
  row.classList.toggle("suggested", suggested);
  row.prepend(h("span", { className: "grip", title: "Drag to move" }, icon("grip")));
  return row;
}
