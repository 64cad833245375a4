// Writes a sheet's playlist to a file, and asks what to do where that would lose something.

/** @import {Playlist} from "../types.js" */
/** @import {Sheet} from "./store.js" */
import { failedWith, get, post } from "../api.js";
import { status } from "../status.js";
import { h } from "../ui/dom.js";
import { offer, toast } from "../ui/notices.js";
import { download } from "./files.js";
import { change } from "./history.js";
import { finishTyping } from "./name.js";
import { act, onScreen } from "./store.js";

/** @typedef {{copy?: boolean, overwrite?: boolean, name?: string}} Saving */

/**
 * @param {Sheet} sheet
 * @param {Saving} how
 */
function write(sheet, how) {
  let tried = false;
  return act(async () => {
    const route = `playlists/${sheet.id}`;
    // A try whose answer was lost may have made a new file already.
    const latest = tried && (await get(route));
    tried = true;
    const { playlist, path, backup } =
      latest && latest.file !== sheet.playlist?.file
        ? { playlist: latest, path: latest.file, backup: null }
        : await post(`${route}/save`, how);
    sheet.accept(playlist);
    toast(`Saved to ${path}.${backup ? ` The previous version is kept as ${backup}.` : ""}`);
  }, sheet);
}

/**
 * @param {Sheet} sheet
 * @param {Playlist} playlist
 */
export function askAboutChanged(sheet, { file }) {
  const reload = (/** @type {boolean} */ merge) => change("reload", () => ({ merge }), sheet);
  offer(
    "The file has changed",
    `Another program has changed ${file} since it was opened or saved here.`,
    {
      label: "Merge",
      about: "Save its changes and yours together",
      run: () => reload(true).then(() => saveOrAsk(sheet)),
    },
    {
      label: "Reload",
      about: "Take the file's entries. Undo brings yours back",
      run: () => reload(false).then(() => toast(`Reloaded ${file}.`)),
    },
    {
      label: "Overwrite",
      about: "Save yours, and keep a backup of the file",
      run: () => write(sheet, { overwrite: true }),
    },
    {
      label: "Save a copy",
      about: "Leave the file as it is",
      run: () => write(sheet, { copy: true }),
    },
  );
}

/**
 * @param {Sheet} sheet
 * @param {Playlist} playlist
 */
const askAboutGone = (sheet, { file }) =>
  offer(
    "The file is gone",
    `${file} was moved or deleted.`,
    { label: "Save it again", run: () => write(sheet, { overwrite: true }) },
    { label: "Save as…", run: () => askForName(sheet) },
  );

/** @param {Sheet} sheet */
const saveOrAsk = (sheet) =>
  write(sheet, {}).catch(async (error) => {
    if (!failedWith(error, 409)) throw error;
    /** @type {Playlist} */
    const playlist = await act(({ id }) => get(`playlists/${id}`), sheet);
    sheet.accept(playlist);
    if (playlist.file_state === "gone") askAboutGone(sheet, playlist);
    else askAboutChanged(sheet, playlist);
  });

/**
 * @param {Sheet} sheet
 * @param {string} name
 */
const saveUnder = (sheet, name) =>
  write(sheet, { name }).catch((error) => {
    if (!failedWith(error, 409)) throw error;
    offer(
      "Replace the file?",
      `A file named “${name}” is there already. A backup of it will be kept.`,
      { label: "Replace", run: () => write(sheet, { name, overwrite: true }) },
      { label: "Choose another name", run: () => askForName(sheet, name) },
    );
  });

/** @param {Sheet} sheet */
function askForName(sheet, value = sheet.playlist?.name) {
  const field = h("input", { ariaLabel: "File name", value, required: true, maxLength: 200 });
  offer("Save as", field, { label: "Save", run: () => saveUnder(sheet, field.value) });
  field.select();
}

/** @param {(sheet: Sheet) => unknown} proceed Runs if there is a playlist, and a place for it. */
async function prepare(proceed) {
  const sheet = onScreen.value;
  await finishTyping();
  // In its turn, as the edit that makes the playlist may be on its way.
  const playlist = await act(async ({ playlist }) => playlist, sheet);
  if (!playlist) return;
  if (playlist.file || status.value?.folder) return proceed(sheet);
  offer(
    "There is no playlist folder yet",
    "Name one as soundalike.playlists in your beets configuration, and start the server again. " +
      "Players that watch that folder will then find what you save.",
    { label: "Download instead", run: () => download(sheet) },
  );
}

export const save = () => prepare(saveOrAsk);
export const saveAs = () => prepare(askForName);
