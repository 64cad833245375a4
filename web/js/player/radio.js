/** @import {Playlist, Track} from "../types.js" */
/** @import {Basis, Tuning} from "../suggestions/steering.js" */
/** @import {Cue, Programme, Step} from "./player.js" */
import { failedWith, get } from "../api.js";
import { members, openId, playlist } from "../playlist/store.js";
import { newShuffle, sample, suggest, tuning } from "../suggestions/steering.js";
import { toast } from "../ui/notices.js";
import { next, play } from "./player.js";

/** Variety works within one answer, so tracks are not asked for one by one. */
const BATCH = 10;

/** All that decides what fits. The server is asked, as a hidden tab does not poll. */
async function currentState() {
  const { library, playlists } = await get("status");
  return JSON.stringify([library, playlists, playlist.value?.id, tuning.value]);
}

/** @implements {Programme} */
class Radio {
  name = "Radio";
  /** @type {Track[]} What Previous and Next go through. */
  #history = [];
  /** @type {Map<number, Tuning>} Each track that has played, and the tuning that it came from. */
  #played = new Map();
  /** @type {{state: string, tracks: Track[]}} What is to come while that state lasts. */
  #batch = { state: "", tracks: [] };
  /** @type {Map<number, Playlist["dismissed"]>} Those that it heeds, by their playlist. */
  #dismissals = new Map();
  /** @type {Map<number | undefined, Set<number>>} The keys of those that others came with. */
  #unheeded = new Map([[openId.value, new Set()]]);
  /** @type {number[]} The playlist's latest tracks, which carry on if it is emptied or closed. */
  #members = [];
  #basis;

  /** @param {Basis} basis */
  constructor(basis) {
    this.#basis = basis;
  }

  async start() {
    this.#notePlaylist();
    const note = await this.#refill(await currentState());
    const { tracks } = this.#batch;
    // The best match would open every radio from the same seeds.
    const track = tracks[Math.floor(Math.random() * tracks.length)];
    if (track) play({ track, programme: this });
    else toast(note || "There is nothing for the radio to play.");
  }

  /** @param {Cue} cue */
  follow({ track }) {
    const wasDismissed = this.#dismissed().has(track.id);
    this.#notePlaylist();
    if (!this.#history.includes(track)) {
      this.#history.push(track);
      this.#played.set(track.id, tuning.value);
    }
    if (!wasDismissed && this.#dismissed().has(track.id)) return next();
  }

  /** @type {(cue: Cue, step: Step) => Promise<Cue | undefined>} */
  async neighbour(cue, step) {
    const [place, dismissed] = [this.#history.indexOf(cue.track), this.#dismissed()];
    const history = this.#history.filter(
      ({ id }, index) => index <= place || this.#played.get(id) === tuning.value,
    );
    this.#history = history;
    const side = step > 0 ? history.slice(place + 1) : history.slice(0, place).reverse();
    let track = side.find(({ id }) => !dismissed.has(id));
    if (step > 0) track ??= await this.#upcoming();
    return track && { track, programme: this };
  }

  /** @param {Cue} cue */
  hasDropped({ track }) {
    return this.#dismissed().has(track.id);
  }

  onEnd() {
    toast("The radio has played everything in your library that fits.");
  }

  #notePlaylist() {
    if (!playlist.value) return;
    const { id, dismissed } = playlist.value;
    const keys = new Set(dismissed.map(({ key }) => key));
    // A playlist that is opened later has a say only through what is dismissed from then on.
    const unheeded = keys.intersection(this.#unheeded.get(id) ?? keys);
    const heeded = dismissed.filter(({ key }) => !unheeded.has(key));
    this.#unheeded.set(id, unheeded);
    this.#dismissals.set(id, heeded);
    if (this.#hasPlaylist()) this.#members = [...members.value];
  }

  #hasPlaylist() {
    return members.value.size > 0 && playlist.value?.id === this.#basis.playlist;
  }

  #dismissed() {
    return new Set([...this.#dismissals.values()].flat().flatMap(({ track }) => track?.id ?? []));
  }

  async #upcoming() {
    const unplayed = () => this.#batch.tracks.find(({ id }) => !this.#played.has(id));
    const state = await currentState();
    if (state !== this.#batch.state || !unplayed()) await this.#refill(state);
    return unplayed();
  }

  /** @param {string} state */
  async #refill(state) {
    const { suggestions, note } = await this.#ask(this.#hasPlaylist());
    this.#batch = { state, tracks: suggestions.map(({ track }) => track) };
    return note;
  }

  /** @type {(withPlaylist: boolean) => ReturnType<typeof suggest>} */
  async #ask(withPlaylist) {
    const seeds = this.#basis.seeds ?? sample(this.#members);
    const heard = [...this.#members, ...this.#dismissed(), ...this.#played.keys()];
    const basis = withPlaylist ? this.#basis : { seeds };
    try {
      // A poor match is better than silence.
      const options = { heard, shuffle: newShuffle(), min_match: 0, listening: true };
      return await suggest({ ...basis, ...options }, BATCH);
    } catch (error) {
      // Another tab has only just deleted it.
      if (withPlaylist && failedWith(error, 404)) return this.#ask(false);
      throw error;
    }
  }
}

/** @param {Basis} basis */
export const startRadio = (basis) => new Radio(basis).start();
