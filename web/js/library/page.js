/** @import {Group} from "./cards.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Geometry} from "../ui/list.js" */
/** @import {State} from "../ui/states.js" */
import { capitalised } from "../format.js";
import { link } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { asCards, asShelf, List } from "../ui/list.js";
import { showState } from "../ui/states.js";
import { trackRow } from "../ui/track-row.js";
import { albumGroup, artistGroup, card, groupRow, hero } from "./cards.js";
import { Pages } from "./pages.js";

/** @typedef {"albums" | "artists" | "tracks"} Kind */

const MOST_SIMILAR = 6;

/** @type {Record<string, (item: any) => Group>} */
const GROUPS = { albums: albumGroup, artists: artistGroup };

/**
 * What each page of the library lists, and whose details head it.
 * @type {Record<string, {lists: Kind[], head?: Kind}>}
 */
export const PAGES = {
  albums: { lists: ["albums"] },
  artists: { lists: ["artists"] },
  tracks: { lists: ["tracks"] },
  search: { lists: ["artists", "albums", "tracks"] },
  album: { head: "albums", lists: ["tracks"] },
  artist: { head: "artists", lists: ["albums", "tracks"] },
};

/** @type {(name: string, query: Record<string, string>) => State} */
function emptiness(name, { q }) {
  if (q) {
    const text = "Try fewer words, or a beets query such as genres:jazz year:1950..1969.";
    return { icon: "search", title: `Nothing matches “${q}”`, text };
  }
  if (PAGES[name].head) {
    return { icon: "disc", title: `This ${name} is not in the library any more` };
  }
  return { icon: "disc", title: `No ${name} here`, text: "Tracks lists all of your music." };
}

/**
 * One of the server's lists, under a heading that shows while it has items.
 * @param {Pages<any>} pages
 * @param {{label: string, scroller: HTMLElement, geometry?: Geometry,
 *   render: (item: any) => HTMLElement}} options
 * @param {((total: number) => Child[]) | false} heading
 */
function section(pages, options, heading) {
  const head = options.scroller.appendChild(h("div", { className: "list-head", hidden: true }));
  const list = new List({ ...options, key: (item) => item.id ?? item.name });
  pages.onchange = () => {
    head.hidden = !heading || !pages.length;
    if (heading) fill(head, pages.length, heading);
    list.show(pages);
  };
  return pages;
}

/**
 * @param {Kind} kind
 * @param {Record<string, string>} query
 * @param {HTMLElement} scroller
 * @param {boolean} shared Beside other lists it has a heading, and cards make room.
 */
function matchesSection(kind, query, scroller, shared) {
  const [label, group] = [capitalised(kind), kind !== "tracks" && GROUPS[kind]];
  const [geometry, show] = shared ? [asShelf, groupRow] : [asCards, card];
  const look = group
    ? { geometry, render: (/** @type {any} */ item) => show(group(item)) }
    : { render: trackRow };
  const heading = (/** @type {number} */ total) => [
    h("h2", {}, label, h("span", "badge", total.toLocaleString())),
    group && total > 2 && h("a", { href: link(kind, query) }, `All ${kind}`),
  ];
  return section(new Pages(kind, query), { label, scroller, ...look }, shared && heading);
}

/**
 * @param {Kind} kind
 * @param {Record<string, string>} query
 * @param {HTMLElement} scroller
 */
function similarSection(kind, query, scroller) {
  const label = `Similar ${kind}`;
  return section(
    new Pages(`${kind}/similar`, { ...query, count: String(MOST_SIMILAR) }),
    { label, scroller, render: (item) => groupRow(GROUPS[kind](item)) },
    () => [h("h2", {}, label)],
  );
}

/**
 * @param {string} name
 * @param {Record<string, string>} query
 */
export function makePage(name, query) {
  const { lists, head } = PAGES[name];
  const [top, state] = [h("div"), h("div")];
  const element = h("div", "scroller", top, state);
  const sections = lists.map((kind) => matchesSection(kind, query, element, lists.length > 1));
  const subject = head && new Pages(head, query);
  const similar = head && similarSection(head, query, element);
  const group = head && GROUPS[head];

  /** @param {AbortSignal} signal */
  function load(signal) {
    similar?.refresh(signal).catch(() => {}); // The page neither waits for these nor needs them.
    return Promise.all([subject, ...sections].map((each) => each?.refresh(signal)));
  }

  function draw() {
    fill(top, subject?.at(0), (item) => item && group && hero(group(item)));
    showState(state, sections.every((pages) => !pages.length) && emptiness(name, query));
    for (const pages of sections) pages.onchange();
  }

  return { address: link(name, query), element, load, draw };
}
