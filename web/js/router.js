import { Cell } from "./cell.js";

const PANES = ["playlist", "suggestions", "map", "taste"];

function parse() {
  const [name, query] = location.hash.slice("#/".length).split("?");
  return {
    hash: location.hash,
    name,
    pane: PANES.includes(name) ? name : "library",
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const route = new Cell(parse());

function update() {
  if (location.hash !== route.value.hash) route.value = parse();
}

addEventListener("hashchange", update);

/**
 * The slash keeps it from naming an element, to which the browser would move the focus.
 * @param {string} name
 * @param {Record<string, string>} [params]
 */
export const link = (name, params) => `#/${name}${params ? `?${new URLSearchParams(params)}` : ""}`;

/**
 * Takes effect at once, where the browser's event would come later.
 * @param {string} hash
 * @param {"assign" | "replace"} how
 */
export function go(hash, how = "assign") {
  location[how](hash);
  update();
}
