/** @import {Action} from "./menu.js" */
import { h, icon, iconButton, lines, onKeys } from "./dom.js";
import { openMenu } from "./menu.js";

/** The halves of a double click are this close. A touch screen also counts taps further apart. */
const SAME_SPOT_PX = 16;
const PRESSED_ONCE = "li :not([aria-haspopup]), form button";

/** @type {{control: Element | null, x: number, y: number} | undefined} */
let lastPress;

// A double click acts once. Its second half would press a row's or form's button again, or what
// the first has moved under the pointer: the next row, or one that a menu or dialog had covered.
addEventListener(
  "click",
  (event) => {
    const { x, y, detail, target } = event;
    const control = /** @type {Element} */ (target).closest("a, button");
    if (detail < 2 || !lastPress || Math.hypot(x - lastPress.x, y - lastPress.y) > SAME_SPOT_PX) {
      lastPress = { control, x, y };
    } else if (control !== lastPress.control || control?.matches(PRESSED_ONCE)) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

/** @param {string} name An icon, in the place of a cover. */
export const blankCover = (name) => h("span", "cover blank", icon(name));

/**
 * A row with nothing to press.
 * @param {string} picture
 * @param {string} title
 * @param {string} detail
 */
export const plainRow = (picture, title, detail) =>
  h("div", "row", h("div", "main", blankCover(picture), lines(title, detail)));

/**
 * Something to press, then buttons for some actions and a menu of others.
 * @param {string} name
 * @param {HTMLElement} main
 * @param {Action[]} buttons
 * @param {Action[]} menu
 * @param {string} [caption] For the menu.
 */
export function actionRow(name, main, buttons, menu = [], caption = undefined) {
  const row = h("div", "row", main);
  for (const { icon, label, key, run } of buttons) {
    const button = iconButton(icon, `${label}: ${name}`, run);
    button.classList.add(`does-${icon}`);
    button.title = key ? `${label} (${key})` : label;
    row.append(button);
  }
  if (menu.length) {
    const more = iconButton("more", `Actions: ${name}`, () => openMenu(more, menu, caption));
    row.append(Object.assign(more, { title: "More", ariaHasPopup: "menu" }));
  }
  onKeys(row, (pressed, { repeat }) => {
    // Mac keyboards label Backspace as Delete.
    const name = pressed.replace("Backspace", "Delete");
    const run = [...buttons, ...menu].find(({ key }) => key === name)?.run;
    // A held key would go on to the row that takes this one's place. A move keeps to its row.
    const isHeld = repeat && (run || name === "Enter") && !name.startsWith("Alt+");
    return isHeld ? () => {} : run;
  });
  return row;
}
