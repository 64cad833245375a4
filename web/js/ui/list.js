import { clamp } from "../format.js";
import { fill, h, onKeys } from "./dom.js";

/**
 * An array, or anything that fetches its items as they are asked for.
 * @template T
 * @typedef {{length: number, at(index: number): T | undefined}} Items
 */

/** @typedef {(width: number) => {columns: number, height: number, rows?: number}} Geometry */

const SPARE_ROWS = 4;
export const REM = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @type {(rem?: number) => Geometry} */
export const asRows =
  (rem = 3.25) =>
  () => ({ columns: 1, height: rem * REM });

/** @type {Geometry} Square pictures over captions. */
export const asCards = (width) => {
  const columns = Math.max(2, Math.floor(width / (9.25 * REM)));
  return { columns, height: Math.round(width / columns + 2.75 * REM) };
};

/** @type {Geometry} The first few items, side by side. */
export const asShelf = (width) => ({
  columns: Math.ceil(width / (24 * REM)),
  height: 4 * REM,
  rows: 2,
});

/** @param {Element} cell */
const controlsOf = (cell) => [
  .../** @type {NodeListOf<HTMLElement>} */ (cell.querySelectorAll("a, button")),
];

/**
 * A list of any length that renders only what is in sight. Tab reaches one item, the active one,
 * and the arrow keys choose which. The focus follows that item, or passes to its successor.
 * @template T
 */
export class List {
  /** @type {Items<T>} */
  #items = [];
  /** @type {Map<unknown, HTMLElement>} */
  #cells = new Map();
  /** @type {{index: number, key?: unknown, control: number}} */
  #active = { index: 0, control: 0 };
  #options;

  /**
   * @param {{label: string, scroller: HTMLElement, geometry?: Geometry,
   *   key: (item: T) => unknown, render: (item: T) => HTMLElement}} options
   */
  constructor(options) {
    this.#options = { geometry: asRows(), ...options };
    this.element = h("ul", { className: "list", ariaLabel: options.label, tabIndex: -1 });
    options.scroller.append(this.element);
    options.scroller.addEventListener("scroll", () => this.#draw());
    // A frame later, as drawing resizes what is observed.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#draw()));
    observer.observe(options.scroller);
    this.element.addEventListener("focusin", (event) => this.#noteFocus(event));
    onKeys(this.element, (name) => this.#actionFor(name));
  }

  /** @param {Items<T>} items */
  show(items) {
    this.#items = items;
    this.#draw();
  }

  get geometry() {
    const { columns, height, rows = Infinity } = this.#options.geometry(this.element.clientWidth);
    return { columns, height, length: Math.min(this.#items.length, rows * columns) };
  }

  /** @param {number} [index] By default the active one. */
  focus(index = this.#active.index) {
    this.#active = { index, control: this.#active.control };
    this.element.focus({ preventScroll: true });
    this.#draw(true);
  }

  /** @param {string} name */
  #actionFor(name) {
    const { columns, height, length } = this.geometry;
    const page = columns * Math.floor(this.#options.scroller.clientHeight / height);
    const step = {
      ArrowDown: columns,
      ArrowUp: -columns,
      PageDown: page,
      PageUp: -page,
      End: length,
      Home: -length,
      ...(columns > 1 && { ArrowRight: 1, ArrowLeft: -1 }),
    }[name];
    return step !== undefined && (() => this.focus(this.#active.index + step));
  }

  /** @param {FocusEvent} event */
  #noteFocus(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const [key, cell] = [...this.#cells].find(([, cell]) => cell.contains(target)) ?? [];
    if (!cell) return;
    const control = controlsOf(cell).indexOf(target);
    this.#active = { index: Number(cell.ariaPosInSet) - 1, key, control };
    this.#rove(cell);
  }

  /** @param {HTMLElement | undefined} active */
  #rove(active) {
    for (const control of controlsOf(this.element)) {
      control.tabIndex = active?.contains(control) ? 0 : -1;
    }
  }

  /** @param {number} index */
  #keyAt(index) {
    const item = this.#items.at(index);
    return item === undefined ? `pending ${index}` : this.#options.key(item);
  }

  #indicesInSight() {
    const { columns, height, length } = this.geometry;
    const { top, bottom } = this.#options.scroller.getBoundingClientRect();
    const origin = this.element.getBoundingClientRect().top;
    const first = Math.max(0, Math.floor((top - origin) / height) - SPARE_ROWS) * columns;
    const end = Math.min(length, (Math.ceil((bottom - origin) / height) + SPARE_ROWS) * columns);
    return Array.from({ length: end - first }, (_, offset) => first + offset);
  }

  /** @param {number[]} indices */
  #renderCells(indices) {
    const { columns, height, length } = this.geometry;
    /** @type {Map<unknown, HTMLElement>} */
    const cells = new Map();
    for (const index of indices) {
      const key = this.#keyAt(index);
      const cell = this.#cells.get(key) ?? h("li");
      fill(cell, this.#items.at(index), (item) =>
        item === undefined ? h("div", "skeleton") : this.#options.render(item),
      );
      Object.assign(cell, { ariaPosInSet: index + 1, ariaSetSize: length });
      Object.assign(cell.style, {
        top: `${Math.floor(index / columns) * height}px`,
        left: `${(100 * (index % columns)) / columns}%`,
        width: `${100 / columns}%`,
        height: `${height}px`,
      });
      cells.set(key, cell);
    }
    for (const [key, cell] of this.#cells) if (!cells.has(key)) cell.remove();
    this.#cells = cells;
  }

  /**
   * Puts the cells in reading order, around the one that would lose the focus if it were moved.
   * @param {HTMLElement} fixed
   */
  #arrangeAround(fixed) {
    const cells = [...this.#cells.values()];
    const at = cells.indexOf(fixed);
    if (!fixed.parentNode) this.element.append(fixed);
    for (let i = at - 1; i >= 0; i--) {
      if (cells[i].nextSibling !== cells[i + 1]) cells[i + 1].before(cells[i]);
    }
    for (let i = at + 1; i < cells.length; i++) {
      if (cells[i].previousSibling !== cells[i - 1]) cells[i - 1].after(cells[i]);
    }
  }

  #draw(reveal = false) {
    if (!this.element.checkVisibility()) return;
    const { columns, height, length } = this.geometry;
    const focused = this.element.contains(document.activeElement);
    this.element.style.height = `${Math.ceil(length / columns) * height}px`;

    const inSight = this.#indicesInSight();
    const { key, index: former, control } = this.#active;
    const index = inSight.find((i) => this.#keyAt(i) === key) ?? clamp(former, 0, length - 1);
    this.#active.index = index;
    this.#renderCells(length ? [...new Set([...inSight, index])].sort((a, b) => a - b) : []);

    const cell = length ? this.#cells.get(this.#keyAt(index)) : undefined;
    if (cell) this.#arrangeAround(cell);
    this.#rove(cell);
    if (!focused) return;
    const controls = cell ? controlsOf(cell) : [];
    (controls[control] ?? controls.at(-1) ?? this.element).focus({ preventScroll: true });
    if (reveal || index !== former) cell?.scrollIntoView({ block: "nearest" });
  }
}
