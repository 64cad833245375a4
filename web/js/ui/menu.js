import { byId, h, icon, onKeys } from "./dom.js";

/** @typedef {{label: string, icon: string, key?: string, run: () => unknown}} Action */

const menu = byId("menu");

/** @param {string} key */
export const keyCap = (key) =>
  h(
    "kbd",
    {},
    key
      .replace("ArrowUp", "↑")
      .replace("ArrowDown", "↓")
      .replace("ArrowLeft", "←")
      .replace("ArrowRight", "→"),
  );

/** @param {Action} action */
function menuItem({ label, icon: name, key, run }) {
  const onclick = () => {
    closeMenu();
    run();
  };
  return h(
    "button",
    { role: "menuitem", tabIndex: -1, ariaLabel: label, ariaKeyShortcuts: key, onclick },
    icon(name),
    label,
    key && keyCap(key),
  );
}

/**
 * @param {HTMLElement} source
 * @param {Action[]} actions
 * @param {string} [caption] Facts about what the actions apply to.
 */
export function openMenu(source, actions, caption) {
  const items = actions.map(menuItem);
  items[0].autofocus = true;
  menu.replaceChildren(...items);
  if (caption) menu.append(h("p", { className: "quiet", ariaHidden: "true" }, caption));
  menu.ariaDescription = caption ?? null;
  menu.ariaLabel = source.ariaLabel;
  source.focus();
  menu.showPopover({ source });
}

export const closeMenu = () => menu.hidePopover();

onKeys(menu, (name, event) => {
  const items = [...menu.querySelectorAll("button")];
  const at = items.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[name];
  if (to !== undefined) return () => items.at(to)?.focus();
  if (name.endsWith("Tab")) return closeMenu;
  const item = items.find((item) => item.ariaKeyShortcuts === name);
  return item && (() => item.click());
});
