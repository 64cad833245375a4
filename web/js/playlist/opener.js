// The ways to open a playlist: the dialog, its file picker, and a drop anywhere on the page.

/** @import {PlaylistFile} from "../types.js" */
import { get, onApiError, post } from "../api.js";
import { count, duration, facts, notFound } from "../format.js";
import { byId, h, lines, onKeys, onPress } from "../ui/dom.js";
import { List } from "../ui/list.js";
import { blankCover } from "../ui/row.js";
import { failure, showState } from "../ui/states.js";
import { importFile, openAndReport } from "./files.js";
import { savedPlaylists } from "./sync.js";

/** @typedef {{id: number | string, name: string, about: string}} Choice A file's id is a string. */

const dialog = byId("open", "dialog");
const filter = byId("open-filter", "input");
const picker = byId("picker", "input");
const state = byId("open-state");

/** @type {Choice[]} */
let choices = [];

/** @param {Choice} choice */
function choiceRow({ id, name, about }) {
  const isFile = typeof id === "string";
  const onclick = () => {
    dialog.close();
    openAndReport(() => (isFile ? post(`files/${id}/open`) : get(`playlists/${id}`)));
  };
  const picture = blankCover(isFile ? "folder" : "playlist");
  return h("div", "row", h("button", { className: "main", onclick }, picture, lines(name, about)));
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
  const text = "Those you make appear here, with the files that soundalike.playlists names.";
  showState(state, !matches.length && { icon: "folder", title: "No playlists found", text });
  list.show(matches);
}

async function loadChoices() {
  const [saved, { files }] = await Promise.all([savedPlaylists(), get("files")]);
  choices = [
    ...saved.map(({ id, name, tracks, length, file }) => ({
      id,
      name,
      about: facts(count(tracks, "track"), duration(length), file),
    })),
    ...files.map((/** @type {PlaylistFile} */ { id, name, entries, unmatched, folder }) => ({
      id,
      name,
      about: facts(count(entries, "track"), notFound(unmatched), folder),
    })),
  ];
  showChoices();
}

function showDialog() {
  filter.value = "";
  dialog.showModal();
  list.show([]);
  showState(state, { title: "Finding playlists…" });
  loadChoices().catch(onApiError(({ message }) => showState(state, failure("Playlists", message))));
}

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
