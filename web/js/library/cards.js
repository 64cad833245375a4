/** @import {Album, Artist, Track} from "../types.js" */
import { albumName, artistName, count, facts } from "../format.js";
import { playTracks } from "../player/programmes.js";
import { add } from "../playlist/edits.js";
import { link } from "../router.js";
import { moreLike } from "../suggestions/steering.js";
import { cover } from "../ui/cover.js";
import { h, icon, lines } from "../ui/dom.js";
import { actionRow } from "../ui/row.js";
import { Pages } from "./pages.js";

/**
 * An album or an artist: a named set of tracks, which `query` finds.
 * @typedef {{kind: string, name: string, about: string, size: number, cover: HTMLElement,
 *   query: Record<string, string>}} Group
 */

/** @type {(album: Album) => Group} */
export const albumGroup = (album) => ({
  kind: "album",
  name: albumName(album.title),
  about: facts(artistName(album.artist), album.year),
  size: album.tracks,
  cover: cover(album.cover, album.title || album.artist),
  query: { album: String(album.id) },
});

/** @type {(artist: Artist) => Group} */
export const artistGroup = (artist) => ({
  kind: "artist",
  name: artistName(artist.name),
  about: "",
  size: artist.tracks,
  cover: cover(artist.cover, artist.name),
  query: { artist: artist.name },
});

/** @type {(group: Group) => Promise<Track[]>} */
const tracksOf = (group) => new Pages("tracks", group.query).all();

/** @param {Group} group */
const idsOf = async (group) => (await tracksOf(group)).map((track) => track.id);

/** @param {Group} group */
const addAll = (group) => add(() => idsOf(group), group.name);

/** @param {Group} group */
export function groupRow(group) {
  const { kind, name, about, size } = group;
  const main = h(
    "a",
    { className: `main ${kind}`, href: link(kind, group.query), draggable: false },
    group.cover,
    lines(name, about || count(size, "track")),
  );
  const adder = { label: `Add ${kind}`, icon: "plus", key: "A", run: () => addAll(group) };
  return actionRow(name, main, [adder]);
}

/** @param {Group} group */
export const card = (group) => Object.assign(groupRow(group), { className: "card" });

/** @param {Group} group */
export function hero(group) {
  const { kind, name, about, size } = group;
  const play = () => playTracks(() => tracksOf(group), name);
  const findAlike = async () => moreLike(await idsOf(group), name);
  return h(
    "div",
    `hero ${kind}`,
    group.cover,
    h("div", {}, h("h2", {}, name), h("p", "quiet", facts(about, count(size, "track")))),
    h(
      "div",
      "actions",
      h("button", { className: "primary", onclick: () => addAll(group) }, icon("plus"), "Add all"),
      h("button", { onclick: play }, icon("play"), "Play"),
      h("button", { onclick: findAlike }, icon("spark"), "More like this"),
    ),
  );
}
