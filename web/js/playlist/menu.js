import { get } from "../api.js";
import { count } from "../format.js";
import { byId, onPress } from "../ui/dom.js";
import { openMenu } from "../ui/menu.js";
import { offer } from "../ui/notices.js";
import { deletePlaylist } from "./deletion.js";
import { edit, keep, orderByFlow } from "./edits.js";
import { entryName } from "./entry-row.js";
import { download } from "./files.js";
import { showDialog } from "./opener.js";
import { enqueue } from "./queue.js";
import { save, saveAs } from "./saving.js";
import { act, playlist, showBlank } from "./store.js";

const findOutliers = () =>
  act(async (sheet) => {
    /** @type {{keys: number[]}} */
    const { keys } = await get(`playlists/${sheet.id}/outliers`);
    const { name, entries = [] } = sheet.playlist ?? {};
    const worst = keys.flatMap((key) => entries.find((entry) => entry.key === key) ?? []);
    offer(`These fit least in “${name}”`, new Intl.ListFormat("en").format(worst.map(entryName)), {
      label: `Remove ${count(keys.length, "track")}`,
      run: () => edit({ action: "remove", keys }, "Removed what fit least.", sheet),
    });
  });

function actions() {
  const fresh = {
    label: "New playlist",
    icon: "plus",
    run: () => enqueue(async () => showBlank()),
  };
  const restorer = {
    label: "Restore a deleted one",
    icon: "undo",
    run: () => showDialog({ deleted: true }),
  };
  if (!playlist.value) return [fresh, restorer];
  const filled = playlist.value.entries.filter((entry) => entry.suggested).map(({ key }) => key);
  const keepAll = { label: "Keep all that was filled in", icon: "check", run: () => keep(filled) };
  return [
    fresh,
    ...(filled.length ? [keepAll] : []),
    { label: "Order by flow", icon: "flow", run: orderByFlow },
    { label: "Find what fits least", icon: "search", run: findOutliers },
    { label: "Save to the playlist folder", icon: "save", key: "Ctrl+S", run: save },
    { label: "Save as…", icon: "save", key: "Ctrl+Shift+S", run: saveAs },
    { label: "Download as M3U8", icon: "download", run: () => download() },
    { label: "Delete playlist", icon: "trash", run: deletePlaylist },
    restorer,
  ];
}

onPress("playlist-menu", () => openMenu(byId("playlist-menu"), actions()));
