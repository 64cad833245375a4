/** @import {Edit, Playlist} from "../types.js" */

import { newToken } from "../api.js";
import { Cell } from "../cell.js";
import { ownKey } from "../listener.js";
import { enqueue } from "./queue.js";

/**
 * A playlist as this tab works on it. An action takes the sheet that is on screen when it is
 * pressed, and keeps to it however long it has to wait.
 */
export class Sheet {
  /** @type {number | undefined} A blank sheet has none until its first edit. */
  id;
  /** @type {Playlist | null | undefined} Null if it is blank, and undefined until that is known. */
  playlist;
  /** @type {number | undefined} A playlist that was deleted here, which Undo brings back. */
  deletedId;
  /** @type {Edit[]} */
  undoSteps = [];
  /** @type {Edit[]} */
  redoSteps = [];
  /** Makes one playlist of it, however often that is asked for. */
  token = newToken();

  /** @param {Partial<Sheet>} fields */
  constructor(fields) {
    Object.assign(this, fields);
  }

  /** @param {Playlist} answer Ignored if it is older than what the sheet has. */
  accept(answer) {
    if (this.playlist && answer.revision < this.playlist.revision) return;
    Object.assign(this, { id: answer.id, playlist: answer, deletedId: undefined });
    sheets.set(answer.id, this);
    if (this === onScreen.value) show(this);
  }
}

/** @type {Map<number, Sheet>} Kept so that a playlist's undo steps outlast a switch. */
const sheets = new Map();

export const isNewTab = () => sessionStorage.getItem(ownKey("sheet")) === null;

export const onScreen = new Cell(
  new Sheet(JSON.parse(sessionStorage.getItem(ownKey("sheet")) ?? "{}")),
);
/** The open playlist: null until the first edit makes one, and undefined while that is unknown. */
export const playlist = new Cell(/** @type {Playlist | null | undefined} */ (undefined));
export const openId = new Cell(/** @type {number | undefined} */ (undefined));
/** The ids of its tracks, in order. */
export const members = new Cell(/** @type {Set<number>} */ (new Set()));

/** @param {Sheet} sheet */
export function show(sheet) {
  const { id, deletedId, playlist: opened } = sheet;
  sessionStorage.setItem(ownKey("sheet"), JSON.stringify({ id, deletedId }));
  onScreen.value = sheet;
  openId.value = opened?.id;
  members.value = new Set(opened?.entries.flatMap(({ track }) => track?.id ?? []));
  playlist.value = opened;
}

/** @param {number} [deletedId] */
export const showBlank = (deletedId) => show(new Sheet({ playlist: null, deletedId }));

/** @param {Playlist} opened */
export function showPlaylist(opened) {
  const sheet = sheets.get(opened.id) ?? new Sheet({});
  sheet.accept(opened);
  show(sheet);
}

/**
 * Queues a task for a sheet. It gets the same token at each try, by which the server knows a
 * request whose answer was lost.
 * @template T
 * @param {(sheet: Sheet, token: string) => Promise<T>} task
 */
export function act(task, sheet = onScreen.value) {
  const token = newToken();
  return enqueue(() => task(sheet, token));
}
