/** @import {Entry} from "../types.js" */
import { watch } from "../cell.js";
import { edit } from "../playlist/edits.js";
import { entryName, unmatchedRow } from "../playlist/entry-row.js";
import { openId, playlist } from "../playlist/store.js";
import { byId } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { trackRow } from "../ui/track-row.js";

const details = byId("dismissed");

/** @param {Entry} entry */
function dismissedRow(entry) {
  const run = () => edit({ action: "remove", keys: [entry.key] }, `Took back ${entryName(entry)}.`);
  const buttons = [{ label: "Take back", icon: "undo", key: "Delete", run }];
  return entry.track ? trackRow(entry.track, { buttons }) : unmatchedRow(entry, buttons);
}

const list = new List({
  label: "Not this",
  scroller: byId("dismissals"),
  key: (/** @type {Entry} */ entry) => `${openId.value} ${entry.key}`,
  render: dismissedRow,
});

function show() {
  const dismissed = playlist.value?.dismissed ?? [];
  if (!dismissed.length && details.matches(":focus-within")) byId("suggestions").focus();
  details.hidden = !dismissed.length;
  byId("dismissed-count").textContent = dismissed.length.toLocaleString();
  list.show(dismissed);
}

watch([playlist], show);
details.addEventListener("toggle", show);
