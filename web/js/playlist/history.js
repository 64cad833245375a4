// Sends changes to the open playlist, and keeps the steps that undo and redo them.

/** @import {Edit, Playlist} from "../types.js" */
import { isTemporary, post } from "../api.js";
import { Cell, watch } from "../cell.js";
import { announce, toast } from "../ui/notices.js";
import { enqueue } from "./queue.js";
import { accept, openId, playlist, show } from "./store.js";

/** @typedef {() => Promise<Step | null>} Step Does something, and gives the step that reverses it. */

export const undoSteps = new Cell(/** @type {Step[]} */ ([]));
export const redoSteps = new Cell(/** @type {Step[]} */ ([]));

watch([openId], () => {
  undoSteps.value = [];
  redoSteps.value = [];
});

/** @type {(edit: Edit) => Step} */
const sending = (edit) => async () => {
  const { reverse } = await send("edits", edit);
  if (edit.action === "restore" && !reverse) toast("Already back in the playlist");
  return reverse;
};

/**
 * @param {string} route
 * @param {object} body
 * @returns {Promise<{reverse: Step | null, note?: string, added: number}>}
 */
async function send(route, body) {
  if (!playlist.value) show(await post("playlists"));
  const { id, entries } = /** @type {Playlist} */ (playlist.value);
  const { playlist: answer, undo, note } = await post(`playlists/${id}/${route}`, body);
  accept(answer);
  return { reverse: undo && sending(undo), note, added: answer.entries.length - entries.length };
}

/**
 * @param {string} route
 * @param {() => object} makeBody Runs in its turn, so it sees the edits before it.
 */
export const change = (route, makeBody) =>
  enqueue(async () => {
    const outcome = await send(route, makeBody());
    if (outcome.reverse) {
      undoSteps.value = [...undoSteps.value, outcome.reverse];
      redoSteps.value = [];
    }
    return outcome;
  });

/**
 * @param {Cell<Step[]>} from
 * @param {Cell<Step[]>} to
 * @param {string} done
 */
const retrace = (from, to, done) =>
  enqueue(async () => {
    const steps = from.value;
    const step = steps.at(-1);
    if (!step) return;
    const reverse = await step().catch((error) => {
      // A step that the server refuses would otherwise block all those below it.
      if (!isTemporary(error)) from.value = steps.slice(0, -1);
      throw error;
    });
    from.value = steps.slice(0, -1);
    if (reverse) to.value = [...to.value, reverse];
    announce(done);
  });

export const undo = () => retrace(undoSteps, redoSteps, "Undone.");
export const redo = () => retrace(redoSteps, undoSteps, "Redone.");
