/**
 * A value that tells its watchers when it changes.
 * @template T
 */
export class Cell extends EventTarget {
  #value;

  /** @param {T} value */
  constructor(value) {
    super();
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (value === this.#value) return;
    this.#value = value;
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Runs `effect` now, and after each change to one of `cells`.
 * @param {EventTarget[]} cells
 * @param {() => unknown} effect
 */
export function watch(cells, effect) {
  for (const cell of cells) cell.addEventListener("change", () => effect());
  effect();
}
