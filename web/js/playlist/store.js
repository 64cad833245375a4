/** @import {Playlist} from "../types.js" */
import { Cell } from "../cell.js";
import { enqueue } from "./queue.js";

/** The open playlist: null until the first edit makes one, and undefined while that is unknown. */
export const playlist = new Cell(/** @type {Playlist | null | undefined} */ (undefined));
export const openId = new Cell(/** @type {number | undefined} */ (undefined));
/** The ids of its tracks, in order. */
export const members = new Cell(/** @type {Set<number>} */ (new Set()));

/** @param {Playlist | null} opened */
export function show(opened) {
  sessionStorage.setItem("playlist", String(opened?.id ?? ""));
  openId.value = opened?.id;
  members.value = new Set(opened?.entries.flatMap(({ track }) => track?.id ?? []));
  playlist.value = opened;
}

/** @param {Playlist} answer Ignored if it is older than what is shown, or of another playlist. */
export function accept(answer) {
  const current = playlist.value;
  if (answer.id === current?.id && answer.revision >= current.revision) show(answer);
}

/** @param {() => Promise<Playlist | null>} fetch Runs once the edits before it have been sent. */
export const open = (fetch) => enqueue(async () => show(await fetch()));
