/** @import {Track} from "../types.js" */
/** @import {Cue, Programme, Step} from "./player.js" */
import { toast } from "../ui/notices.js";
import { DRIVE_HINT } from "./player.js";

/** @typedef {{key: number | string, track: Track | null}} Slot */
/** @typedef {{name: string, entries: Slot[]}} Listing */

/**
 * @typedef {object} Origin
 * @property {() => Listing | undefined} known The list, if the page is sure to have it as it is.
 * @property {() => Promise<Listing>} read
 */

/**
 * Where the gap that a removed entry left lies after a change. It stays with the neighbour that
 * has moved less, and new entries beside it are still to come.
 * @param {number} gap How many of `former` lie before it.
 * @param {Slot[]} former
 * @param {Slot[]} entries
 */
function carried(gap, former, entries) {
  const [before, after] = [former, entries].map((slots) => slots.map(({ key }) => key));
  const stayed = new Set(after).intersection(new Set(before));
  const order = after.filter((key) => stayed.has(key));
  const behind = before.slice(0, gap).filter((key) => stayed.has(key));
  const ahead = before.slice(gap).filter((key) => stayed.has(key));
  const afterLast = order.indexOf(behind[behind.length - 1]) + 1;
  const beforeNext = order.indexOf(ahead[0]);
  const shift = (/** @type {number} */ cut) => Math.abs(cut - behind.length);
  const [cut] = [afterLast, beforeNext].sort((a, b) => shift(a) - shift(b) || a - b);
  return after.indexOf(order[cut - 1]) + 1;
}

/**
 * Plays a playlist, an album or an artist in order. It keeps only its place through changes.
 * @implements {Programme}
 */
export class Sequence {
  name = "";
  /** @type {Slot[]} */
  #entries = [];
  /** How many entries lie before the one that plays, which may have been removed. */
  #place = 0;
  #origin;

  /**
   * @param {Origin} origin
   * @param {number} [playlistId]
   */
  constructor(origin, playlistId) {
    this.#origin = origin;
    this.playlistId = playlistId;
  }

  /** @param {Cue} cue */
  follow(cue, listing = this.#origin.known()) {
    if (!listing) return;
    const index = listing.entries.findIndex(({ key }) => key === cue.key);
    this.#place = index < 0 ? carried(this.#place, this.#entries, listing.entries) : index;
    this.#entries = listing.entries;
    this.name = listing.name;
  }

  /** @type {(cue: Cue, step: Step) => Promise<Cue | undefined>} */
  async neighbour(cue, step) {
    this.follow(cue);
    // A file that was missing may be back.
    if (!this.#origin.known() || this.#beyond(cue, step)[0]?.track.missing) {
      const listing = await this.#origin.read();
      this.follow(cue, listing);
    }
    return this.#beyond(cue, step).find(({ track }) => !track.missing);
  }

  /** @param {Cue} cue */
  hasDropped(cue) {
    return !this.#entries.some(({ key }) => key === cue.key);
  }

  onEnd() {
    const tracks = this.#entries.flatMap(({ track }) => track ?? []);
    if (tracks.length > 1 && tracks.every((track) => track.missing)) {
      toast(`All the files of “${this.name}” are missing. ${DRIVE_HINT}`);
    }
  }

  /** @type {(cue: Cue, step: Step) => Cue[]} Nearest first. */
  #beyond(cue, step) {
    const [entries, place] = [this.#entries, this.#place];
    const side = step > 0 ? entries.slice(place) : entries.slice(0, place).reverse();
    return side.flatMap(({ key, track }) =>
      track && key !== cue.key ? { key, track, programme: this } : [],
    );
  }
}
