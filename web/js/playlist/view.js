/** @import {Entry, Playlist} from "../types.js" */
import { watch } from "../cell.js";
import { count, duration, facts, notFound } from "../format.js";
import { playPlaylist } from "../player/programmes.js";
import { tuning } from "../suggestions/steering.js";
import { byId, enable, onKeys, onPress } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { enableDragging } from "./drag.js";
import { complete, edit, move } from "./edits.js";
import { entryRow } from "./entry-row.js";
import { redo, redoSteps, undo, undoSteps } from "./history.js";
import { unsent } from "./queue.js";
import { members, playlist } from "./store.js";

import "./menu.js";

const scroller = byId("entries");
const name = byId("name", "input");
const goal = byId("goal", "input");
const unit = byId("unit", "select");

const list = new List({
  label: "Entries",
  scroller,
  key: (/** @type {Entry} */ entry) => entry.key,
  render: entryRow,
});

enableDragging(list, scroller, (from, to) => {
  const entry = playlist.value?.entries[from];
  if (entry) move(entry.key, () => to);
});

/** @param {Playlist} playlist */
function summarise({ entries, length }) {
  const unmatched = entries.filter((entry) => !entry.track).length;
  const time = length && duration(length);
  return facts(count(entries.length, "track"), time, notFound(unmatched));
}

function showName() {
  name.value = playlist.value?.name ?? "";
}

/** @type {Playlist | null | undefined} */
let former;

watch([playlist], () => {
  const current = playlist.value;
  const entries = current?.entries ?? [];
  if (document.activeElement !== name) showName();
  document.title = facts(current?.name, "Soundalike");
  byId("summary").textContent = current ? summarise(current) : "No tracks yet";
  byId("tab-count").textContent = entries.length ? entries.length.toLocaleString() : "";
  byId("playlist-empty").hidden = current === undefined || entries.length > 0;
  enable("play-all", members.value.size);
  enable("complete-button", members.value.size);
  list.show(entries);

  const lastKey = former?.entries.at(-1)?.key;
  const grewAtEnd =
    lastKey && entries.at(former?.entries.length ?? 0) && entries.at(-1)?.key !== lastKey;
  if (current?.id !== former?.id) scroller.scrollTop = 0;
  else if (grewAtEnd && !scroller.matches(":hover, :focus-within")) {
    scroller.scrollTop = scroller.scrollHeight;
  }
  former = current;
});

watch([playlist, unsent], () => {
  const { id, file, unsaved } = playlist.value ?? {};
  const inFile = file && (unsaved ? `Changed since saved to ${file}` : `Saved to ${file}`);
  const settled = inFile || (id ? "Saved in your library" : "Saved as you work");
  byId("saved").textContent = unsent.value ? "Saving…" : settled;
});

watch([undoSteps, redoSteps], () => {
  enable("undo", undoSteps.value.length);
  enable("redo", redoSteps.value.length);
});

name.addEventListener("change", () => {
  const wanted = name.value.trim();
  if (!wanted) return showName();
  edit({ action: "rename", name: wanted }, `Renamed to ${wanted}.`).finally(showName);
});
onKeys(name, (key) => key === "Escape" && showName);

onPress("play-all", () => playPlaylist());
onPress("undo", undo);
onPress("redo", redo);

unit.addEventListener("change", () => {
  goal.value = unit.value === "minutes" ? "60" : goal.defaultValue;
});

byId("complete").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!members.value.size) return;
  const button = byId("complete-button");
  button.classList.add("busy");
  await complete({ ...tuning.value, [unit.value]: goal.valueAsNumber }).finally(() =>
    button.classList.remove("busy"),
  );
});
