// The name field. What is typed is saved at each pause, and refused only once it is finished.

import { ApiError, failedWith, get } from "../api.js";
import { watch } from "../cell.js";
/** @import {Edit} from "../types.js" */
/** @import {Sheet} from "./store.js" */
import { ownKey } from "../listener.js";
import { byId, onKeys } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { create, record, send } from "./history.js";
import { unsent } from "./queue.js";
import { act, onScreen, playlist } from "./store.js";

/**
 * One spell of typing, which is one step to undo.
 * @typedef {object} Draft
 * @property {Sheet} sheet
 * @property {string} text
 * @property {string} [saved] The last of its texts to become the name.
 * @property {Edit | null} [undo] What brings back the name before it.
 */

const PAUSE_MS = 600;

const field = byId("name", "input");

/** @type {Draft | undefined} */
let draft;
let timer = 0;

/** @param {string} text As the server would have it. */
const tidy = (text) => text.trim().replace(/\s+/g, " ");

/** Keeps what a reload would cut short. */
function noteUnsaved() {
  if (!draft || draft.text === draft.saved) sessionStorage.removeItem(ownKey("draft"));
  else
    sessionStorage.setItem(ownKey("draft"), JSON.stringify({ text: draft.text, undo: draft.undo }));
}

/** @param {string} name The server would number a new playlist that had it. */
async function checkFree(name) {
  /** @type {{playlists: {name: string}[]}} */
  const { playlists } = await get("playlists");
  if (playlists.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    throw new ApiError(409, `another playlist is named ${name}: choose another name`);
  }
}

/**
 * @param {Draft} draft
 * @param {string} name
 */
function rename(draft, name) {
  let checked = false;
  return act(async (sheet, token) => {
    if (name === draft.saved) return;
    if (sheet.id) {
      const { undo } = await send(sheet, token, "edits", { action: "rename", name });
      if (undo && !draft.undo) record(sheet, undo);
      draft.undo ??= undo;
    } else {
      // Only once, as a try whose answer was lost has taken the name.
      if (!checked) await checkFree(name);
      checked = true;
      await create(sheet, name);
    }
    draft.saved = name;
    noteUnsaved();
  }, draft.sheet);
}

/** @param {Draft} draft Takes back what was saved of it. */
const revert = (draft) =>
  act(async (sheet, token) => {
    if (!draft.undo) return;
    await send(sheet, token, "edits", draft.undo);
    sheet.undoSteps = sheet.undoSteps.filter((step) => step !== draft.undo);
    draft.saved = draft.undo = undefined;
    noteUnsaved();
  }, draft.sheet);

/** @param {Draft} draft The old name returns if its text is blank, or refused, which rejects. */
function saveOrRevert(draft) {
  const { text } = draft;
  if (!text) return revert(draft);
  return rename(draft, text).catch(async (error) => {
    // A later text may be on its way already.
    if (draft.text === text) await revert(draft);
    throw error;
  });
}

/** @param {Draft} draft */
const saveSoFar = (draft) =>
  saveOrRevert(draft).catch((error) => {
    // The start of a free name may be taken.
    if (!failedWith(error, 409)) throw error;
  });

function noteTyping() {
  draft ??= { sheet: onScreen.value, text: "" };
  draft.text = tidy(field.value);
  noteUnsaved();
  clearTimeout(timer);
  // A blank sheet waits for the whole name, or a refusal would leave a playlist behind.
  if (draft.sheet.id) timer = setTimeout(saveSoFar, PAUSE_MS, draft);
}

/** Rejects if what is typed is refused. */
export async function finishTyping() {
  if (!draft) return;
  const typed = draft;
  draft = undefined;
  clearTimeout(timer);
  noteUnsaved();
  await saveOrRevert(typed);
  if (typed.text) announce(`Renamed to ${typed.text}.`);
}

function cancelTyping() {
  if (draft) draft.text = "";
  return finishTyping();
}

field.addEventListener("input", noteTyping);
field.addEventListener("blur", finishTyping);
onKeys(field, (key) => ({ Enter: finishTyping, Escape: cancelTyping })[key]);

watch([onScreen], finishTyping);

/** @type {Sheet | undefined} The one that the field names. */
let named;

watch([playlist, unsent], () => {
  // A finished name stays in sight while it waits to be sent.
  if (unsent.value && named === onScreen.value) return;
  named = onScreen.value;
  const name = playlist.value?.name ?? "";
  // Once all of it is saved, a draft gives way to a name from another tab.
  if (draft?.saved === draft?.text && draft?.saved !== name) draft = undefined;
  if (!draft) field.value = name;
});

// A reload has cut the typing short.
const leftOver = JSON.parse(sessionStorage.getItem(ownKey("draft")) ?? "null");
if (leftOver) {
  field.value = leftOver.text;
  draft = { ...leftOver, sheet: onScreen.value };
  finishTyping();
}
