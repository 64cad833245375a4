// What the home page and a mix's own page both show of a mix, and do with it.

/** @import {Mix, Playlist} from "../types.js" */
/** @import {Programme} from "../player/player.js" */
import { post } from "../api.js";
import { Cell } from "../cell.js";
import { count, duration, facts } from "../format.js";
import { now } from "../player/player.js";
import { playTracks } from "../player/programmes.js";
import { openAndReport } from "../playlist/files.js";
import { trackCover } from "../ui/cover.js";
import { h } from "../ui/dom.js";

const LONGEST_NAME = 200;
const TILES = 4;

/** @param {Mix} mix */
export function sizeOf({ tracks }) {
  const seconds = tracks.reduce((sum, { length }) => sum + length, 0);
  return facts(count(tracks.length, "track"), duration(seconds));
}

/** @param {Mix} mix The covers of its first albums, or one cover if it has too few. */
export function mosaic({ tracks }) {
  const albums = [...Map.groupBy(tracks, ({ album, artist }) => album || artist).values()];
  const shown = albums.slice(0, albums.length < TILES ? 1 : TILES);
  return h("span", "cover mosaic", ...shown.map(([first]) => trackCover(first)));
}

/** The mix that was started last, and the programme that plays it. */
export const started = new Cell(/** @type {{ids: string, programme?: Programme} | null} */ (null));

/** @param {Mix} mix */
const idsOf = ({ tracks }) => tracks.map(({ id }) => id);

/** @param {Mix} mix Known by its tracks, as two mixes may have one name. */
export const isOn = (mix) =>
  started.value?.ids === idsOf(mix).join() && started.value.programme === now.value?.programme;

/**
 * @param {Mix} mix
 * @param {number} [place] Of the track to start on.
 */
export async function playMix(mix, place) {
  await playTracks(async () => mix.tracks, mix.name, place);
  started.value = { ids: idsOf(mix).join(), programme: now.value?.programme };
}

/** @param {Mix} mix Its tracks are not the user's choice, and so must not be learned from. */
export const makePlaylist = (mix) =>
  openAndReport(async (token) => {
    /** @type {Playlist} */
    const made = await post("playlists", {
      name: [...mix.name].slice(0, LONGEST_NAME).join(""),
      ids: idsOf(mix),
      token,
    });
    const edit = { action: "keep", keys: made.entries.map(({ key }) => key), kept: false };
    return (await post(`playlists/${made.id}/edits`, edit)).playlist;
  });
