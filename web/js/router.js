import { Cell } from "./cell.js";

const PANES = ["playlist", "suggestions", "map", "taste"];

function parse() {
  const [name, query] = location.hash.slice(1).split("?");
  return {
    name,
    pane: PANES.includes(name) ? name : "library",
    params: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const route = new Cell(parse());

addEventListener("hashchange", () => {
  route.value = parse();
});

/**
 * @param {string} name
 * @param {Record<string, string>} [params]
 */
export const link = (name, params) => `#${name}${params ? `?${new URLSearchParams(params)}` : ""}`;

/** @param {string} hash */
export const go = (hash) => location.assign(hash);
