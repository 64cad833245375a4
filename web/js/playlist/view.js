/** @import {Entry, FileState, Playlist} from "../types.js" */
import { watch } from "../cell.js";
import { count, duration, facts, notFound } from "../format.js";
import { playPlaylist } from "../player/programmes.js";
import { steering } from "../suggestions/steering.js";
import { byId, enable, iconButton, onPress } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { closeMenu } from "../ui/menu.js";
import { enableDragging } from "./drag.js";
import { complete, moveBefore } from "./edits.js";
import { entryRow } from "./entry-row.js";
import { redo, undo } from "./history.js";
import { unsent } from "./queue.js";
import { save } from "./saving.js";
import { members, onScreen, openId, playlist } from "./store.js";

import "./menu.js";

const scroller = byId("entries");
const goal = byId("goal", "input");
const unit = byId("unit", "select");

const list = new List({
  label: "Entries",
  scroller,
  // Every playlist has the same keys, and none may inherit a row that is being pressed or dragged.
  key: (/** @type {Entry} */ entry) => `${openId.value} ${entry.key}`,
  render: entryRow,
});

enableDragging(list, scroller, (from, to) => {
  const keys = playlist.value?.entries.map((entry) => entry.key) ?? [];
  moveBefore(keys[from], keys.toSpliced(from, 1)[to] ?? null);
});

/** @param {Playlist} playlist */
function summarise({ entries, length }) {
  const unmatched = entries.filter((entry) => !entry.track).length;
  const time = length && duration(length);
  return facts(count(entries.length, "track"), time, notFound(unmatched));
}

/** @type {Playlist | null | undefined} */
let former;

watch([playlist], () => {
  const current = playlist.value;
  const entries = current?.entries ?? [];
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

/** @type {Record<FileState, string>} The state comes first, as a long name is cut short. */
const FILE_STATES = {
  saved: "Saved to",
  unsaved: "Changed since saved to",
  outdated: "Old paths or labels in",
  changed: "Changed elsewhere:",
  gone: "File is gone:",
};

const saveButton = iconButton("save", "Save to the file", save);
byId("show-open").before(saveButton);

watch([playlist, unsent], () => {
  const { id, file, file_state: state } = playlist.value ?? {};
  const inFile = state && `${FILE_STATES[state]} ${file}`;
  const settled = inFile || (id ? "Saved in your library" : "Saved as you work");
  const line = byId("saved");
  line.textContent = line.title = unsent.value ? "Saving…" : settled;
  line.dataset.state = state ?? "";
  saveButton.hidden = !state || state === "saved";

  const { undoSteps, redoSteps, deletedId } = onScreen.value;
  enable("undo", undoSteps.length || deletedId || unsent.value);
  enable("redo", redoSteps.length);
});

// Its actions were offered for the playlist that has left the screen.
watch([onScreen], closeMenu);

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
  // In the field, Ctrl+Z would undo the number.
  button.focus();
  button.classList.add("busy");
  await complete({ ...steering(), [unit.value]: goal.valueAsNumber }).finally(() =>
    button.classList.remove("busy"),
  );
});
