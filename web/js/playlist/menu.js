import { get } from "../api.js";
import { count } from "../format.js";
import { byId, onPress } from "../ui/dom.js";
import { openMenu } from "../ui/menu.js";
import { offer } from "../ui/notices.js";
import { deletePlaylist, edit, keep, orderByFlow } from "./edits.js";
import { entryName } from "./entry-row.js";
import { download, save } from "./files.js";
import { open, playlist } from "./store.js";

async function findOutliers() {
  /** @type {{keys: number[]}} */
  const { keys } = await get(`playlists/${playlist.value?.id}/outliers`);
  const entries = keys.flatMap((key) => playlist.value?.entries.find((e) => e.key === key) ?? []);
  offer("These fit least", new Intl.ListFormat("en").format(entries.map(entryName)), {
    label: `Remove ${count(keys.length, "track")}`,
    run: () => edit({ action: "remove", keys }, "Removed what fit least."),
  });
}

function actions() {
  const fresh = { label: "New playlist", icon: "plus", run: () => open(async () => null) };
  if (!playlist.value) return [fresh];
  const filled = playlist.value.entries.filter((entry) => entry.suggested).map(({ key }) => key);
  const keepAll = { label: "Keep all that was filled in", icon: "check", run: () => keep(filled) };
  return [
    fresh,
    ...(filled.length ? [keepAll] : []),
    { label: "Order by flow", icon: "flow", run: orderByFlow },
    { label: "Find what fits least", icon: "search", run: findOutliers },
    { label: "Save to the playlist folder", icon: "save", key: "Ctrl+S", run: save },
    { label: "Download as M3U8", icon: "download", run: download },
    { label: "Delete playlist", icon: "trash", run: deletePlaylist },
  ];
}

onPress("playlist-menu", () => openMenu(byId("playlist-menu"), actions()));
