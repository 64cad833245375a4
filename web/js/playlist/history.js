// Sends changes to a sheet's playlist, and keeps the steps that undo and redo them.

/** @import {Edit, Playlist} from "../types.js" */
/** @import {Sheet} from "./store.js" */
import { isTemporary, post } from "../api.js";
import { announce, toast } from "../ui/notices.js";
import { restore } from "./deletion.js";
import { act } from "./store.js";

/**
 * @param {Sheet} sheet
 * @param {string} [name]
 */
export async function create(sheet, name) {
  sheet.accept(await post("playlists", { name, token: sheet.token }));
}

/**
 * @param {Sheet} sheet
 * @param {string} token
 * @param {string} route
 * @param {object} body
 * @returns {Promise<{playlist: Playlist, undo: Edit | null, note?: string}>}
 */
export async function send(sheet, token, route, body) {
  if (!sheet.id) await create(sheet);
  const answer = await post(`playlists/${sheet.id}/${route}?token=${token}`, body);
  sheet.accept(answer.playlist);
  return answer;
}

/**
 * @param {Sheet} sheet
 * @param {Edit | null} step What undoes the latest change, if it changed anything.
 */
export function record(sheet, step) {
  if (!step) return;
  sheet.undoSteps.push(step);
  sheet.redoSteps = [];
}

/**
 * @param {string} route
 * @param {(sheet: Sheet) => object | Promise<object>} makeBody Runs in its turn, so it sees the
 *   edits before it.
 * @param {Sheet} [sheet]
 */
export const change = (route, makeBody, sheet) =>
  act(async (sheet, token) => {
    const answer = await send(sheet, token, route, await makeBody(sheet));
    record(sheet, answer.undo);
    return answer;
  }, sheet);

/**
 * @param {Sheet} sheet
 * @param {string} token
 * @param {Edit[]} from
 * @param {Edit[]} to
 * @param {string} done
 */
async function retrace(sheet, token, from, to, done) {
  const step = from.at(-1);
  if (!step) return;
  const { undo } = await send(sheet, token, "edits", step).catch((error) => {
    // A step that the server refuses would otherwise block all those below it.
    if (!isTemporary(error)) from.pop();
    throw error;
  });
  from.pop();
  if (undo) to.push(undo);
  else if (step.action === "restore") toast("Already back in the playlist");
  announce(done);
}

export const undo = () =>
  act((sheet, token) =>
    sheet.deletedId
      ? restore(sheet.deletedId)
      : retrace(sheet, token, sheet.undoSteps, sheet.redoSteps, "Undone."),
  );

export const redo = () =>
  act((sheet, token) => retrace(sheet, token, sheet.redoSteps, sheet.undoSteps, "Redone."));
