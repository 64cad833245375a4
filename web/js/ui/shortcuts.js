import { skip } from "../player/listens.js";
import { previous, seekBy } from "../player/player.js";
import { redo, undo } from "../playlist/history.js";
import { save, saveAs } from "../playlist/saving.js";
import { byId, h, onKeys, onPress } from "./dom.js";
import { keyCap } from "./menu.js";
import { enterPane } from "./panes.js";

/** @param {string} id */
const press = (id) => () => byId(id).click();

/** @param {string} name */
const enter = (name) => () => enterPane(name);

/** @type {[key: string, does: string, run: () => unknown][]} */
const ANYWHERE = [
  ["/", "Search", () => byId("search", "input").select()],
  ["1", "Library", enter("library")],
  ["2", "Playlist", enter("playlist")],
  ["3", "Suggestions", enter("suggestions")],
  ["4", "Map", enter("map")],
  ["5", "Taste", enter("taste")],
  ["K", "Play or pause", press("toggle")],
  ["J", "Back 10 seconds", () => seekBy(-10)],
  ["L", "Forward 10 seconds", () => seekBy(10)],
  ["B", "Previous track", previous],
  ["N", "Next track", skip],
  ["F", "Like what is playing", press("like")],
  ["R", "Radio", press("radio")],
  ["O", "Open a playlist", press("show-open")],
  ["Ctrl+S", "Save to the folder", save],
  ["Ctrl+Shift+S", "Save as", saveAs],
  ["Ctrl+Z", "Undo", undo],
  ["Ctrl+Shift+Z", "Redo", redo],
  ["?", "These shortcuts", press("show-keys")],
];

const TABLES = {
  Anywhere: ANYWHERE,
  "In a list": [
    ["↑ ↓", "Go from row to row"],
    ["Enter", "Hear it"],
    ["A", "Add, or keep"],
    ["X", "Not this"],
    ["M", "More like this"],
    ["P", "Preview an entry"],
    ["Delete", "Remove"],
    ["Alt+↑ ↓", "Move"],
  ],
  "On the map": [
    ["← ↑ ↓ →", "Go from track to track"],
    ["Enter", "Hear it"],
    ["A", "Add"],
    ["S", "Select those around"],
    ["Escape", "Clear the selection"],
    ["Shift+← ↑ ↓ →", "Pan"],
    ["+ − 0", "Zoom in, out, to fit"],
  ],
};

byId("key-tables").append(
  ...Object.entries(TABLES).map(([title, rows]) =>
    h(
      "div",
      {},
      h("h3", {}, title),
      h("dl", {}, ...rows.flatMap(([key, does]) => [h("dt", {}, does), h("dd", {}, keyCap(key))])),
    ),
  ),
);

onPress("show-keys", () => byId("keys", "dialog").showModal());

onKeys(document, (name, event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest("dialog[open]")) return false;
  // A field has its own undo, and a drop-down takes letters.
  if (target.matches("input:not([type=range])") && !/^Ctrl.*\+S$/.test(name)) return false;
  if (target.matches("select") && !name.startsWith("Ctrl")) return false;
  // Space presses a button that has the focus.
  if (name === "Space") return !target.matches("button, summary") && press("toggle");
  return ANYWHERE.find(([key]) => key === name)?.[2];
});
