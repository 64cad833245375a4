// The ways to open a playlist: the dialog, its file picker, and a drop anywhere on the page.

/** @import {DeletedPlaylist, PlaylistFile, PlaylistSummary} from "../types.js" */
import { get, latestOnly, onApiError, post } from "../api.js";
import { watch } from "../cell.js";
import { count, duration, facts, moment, notFound } from "../format.js";
import { versions } from "../status.js";
import { byId, h, lines, onKeys, onPress } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { blankCover } from "../ui/row.js";
import { failure, showState } from "../ui/states.js";
import { importFile, openAndReport } from "./files.js";
import { askAboutChanged } from "./saving.js";

/** @typedef {{kind: "playlist" | "folder" | "trash", id: number | string, name: string, about: string}} Choice */

/** The kinds of playlist by their icons, and how each is opened. */
const KINDS = {
  playlist: (/** @type {Choice} */ { id }) => get(`playlists/${id}`),
  folder: (/** @type {Choice} */ { id }) => post(`files/${id}/open`),
  trash: (/** @type {Choice} */ { id }) => post(`playlists/${id}/restore`),
};

const dialog = byId("open", "dialog");
const filter = byId("open-filter", "input");
const picker = byId("picker", "input");
const state = byId("open-state");
const nextSignal = latestOnly();

/** @type {Choice[]} */
let choices = [];
let onlyDeleted = false;

/** @param {Choice} choice */
function choiceRow(choice) {
  const { kind, name, about } = choice;
  const onclick = async () => {
    dialog.close();
    const sheet = await openAndReport(() => KINDS[kind](choice));
    // The file was asked for, and its playlist has edits that stand in the way.
    if (kind === "folder" && sheet.playlist?.file_state === "changed") {
      askAboutChanged(sheet, sheet.playlist);
    }
  };
  const parts = [
    blankCover(kind),
    lines(name, about),
    kind === "trash" && h("span", "restore", "Restore"),
  ];
  return h("div", "row", h("button", { className: "main", onclick }, ...parts));
}

const list = new List({
  label: "Playlists",
  scroller: byId("openable"),
  key: (/** @type {Choice} */ choice) => choice.id,
  render: choiceRow,
});

function showChoices() {
  const words = filter.value.toLowerCase();
  const matches = choices.filter(({ name }) => name.toLowerCase().includes(words));
  const text = onlyDeleted
    ? "Those you delete stay here for 30 days."
    : "Those you make appear here, with the files that soundalike.playlists names.";
  showState(state, !matches.length && { icon: "folder", title: "No playlists found", text });
  list.show(matches);
}

/** @type {(playlist: PlaylistSummary) => Choice} */
const savedChoice = ({ id, name, tracks, length, file }) => ({
  kind: "playlist",
  id,
  name,
  about: facts(count(tracks, "track"), duration(length), file),
});

/** @type {(file: PlaylistFile) => Choice} */
const fileChoice = ({ id, name, entries, unmatched, folder }) => ({
  kind: "folder",
  id,
  name,
  about: facts(count(entries, "track"), notFound(unmatched), folder),
});

/** @type {(playlist: DeletedPlaylist) => Choice} */
const deletedChoice = ({ id, name, tracks, deleted_at }) => ({
  kind: "trash",
  id,
  name,
  about: facts(`Deleted ${moment(deleted_at)}`, count(tracks, "track")),
});

async function loadChoices() {
  const signal = nextSignal();
  const [{ playlists, deleted }, { files }] = await Promise.all(
    ["playlists", "files"].map((route) => get(route, undefined, signal)),
  );
  const others = onlyDeleted ? [] : [...playlists.map(savedChoice), ...files.map(fileChoice)];
  choices = [...others, ...deleted.map(deletedChoice)];
  showChoices();
}

/** @param {import("../api.js").ApiError} error */
function showError({ message }) {
  if (!choices.length) showState(state, failure("Playlists", message));
}

const refresh = () => dialog.open && loadChoices().catch(onApiError(showError));

export function showDialog({ deleted = false } = {}) {
  onlyDeleted = deleted;
  byId("open-title").textContent = deleted ? "Restore a playlist" : "Open a playlist";
  byId("pick").hidden = deleted;
  filter.value = "";
  choices = [];
  dialog.showModal();
  list.show([]);
  showState(state, { title: "Finding playlists…" });
  return refresh();
}

watch([versions.playlists], refresh);

onPress("show-open", showDialog);
onPress("open-instead", showDialog);
onPress("pick", () => picker.click());
filter.addEventListener("input", showChoices);
onKeys(filter, (name) => ["ArrowDown", "Enter"].includes(name) && (() => list.focus(0)));

picker.addEventListener("change", () => {
  dialog.close();
  for (const file of picker.files ?? []) importFile(file);
  picker.value = "";
});

const curtain = byId("drop");

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  dialog.close();
  curtain.hidden = false;
});

curtain.addEventListener("dragleave", () => {
  curtain.hidden = true;
});

addEventListener("drop", (event) => {
  curtain.hidden = true;
  for (const file of event.dataTransfer?.files ?? []) {
    event.preventDefault();
    importFile(file);
  }
});
