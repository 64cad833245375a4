import { get, onApiError } from "../api.js";

const PAGE = 100;
const LARGEST_PAGE = 500;

/**
 * One of the server's lists, fetched a page at a time as its items are asked for.
 * @template T
 */
export class Pages {
  length = 0;
  onchange = () => {};
  /** @type {Map<number, {items: T[], stale: boolean}>} */
  #pages = new Map();
  #fetching = false;

  /**
   * @param {string} kind The route, which starts with the field of its answer.
   * @param {Record<string, string>} query
   */
  constructor(kind, query = {}) {
    this.kind = kind;
    this.query = query;
  }

  /**
   * Fetches the first page. Others stay on show until they have been fetched again.
   * @param {AbortSignal} [signal]
   */
  refresh(signal) {
    for (const [number, page] of this.#pages) page.stale = number > 0;
    return this.#load(0, signal);
  }

  /** @param {number} index */
  at(index) {
    const number = Math.floor(index / PAGE);
    const page = this.#pages.get(number);
    // One at a time, so that a dragged scroll bar does not ask for all that it passes.
    if ((!page || page.stale) && !this.#fetching) {
      this.#fetching = true;
      this.#load(number).catch(
        onApiError(() => {
          this.#fetching = false;
        }),
      );
    }
    return page?.items[index % PAGE];
  }

  /** @returns {Promise<T[]>} */
  async all() {
    const items = [];
    // The total may still count tracks that have just been removed, so a page can fall short.
    for (let offset = 0; offset === 0 || offset < this.length; offset += LARGEST_PAGE) {
      items.push(...(await this.#fetch(offset, LARGEST_PAGE)));
    }
    return items;
  }

  /**
   * @param {number} number
   * @param {AbortSignal} [signal]
   */
  async #load(number, signal) {
    this.#pages.set(number, {
      items: await this.#fetch(number * PAGE, PAGE, signal),
      stale: false,
    });
    this.#fetching = false;
    this.onchange();
  }

  /**
   * @param {number} offset
   * @param {number} limit
   * @param {AbortSignal} [signal]
   * @returns {Promise<T[]>}
   */
  async #fetch(offset, limit, signal) {
    const query = { ...this.query, offset: String(offset), limit: String(limit) };
    const answer = await get(this.kind, query, signal);
    this.length = answer.total;
    return answer[this.kind.split("/")[0]];
  }
}
