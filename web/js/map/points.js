/** @import {Layout} from "../types.js" */
/** @import {Point} from "./camera.js" */

/** The tracks on the map. Searches scan them all, as even 100,000 need no index. */
export class Points {
  /** @param {Layout} layout */
  constructor({ ids, x, y, region, regions, tempo, key, energy }) {
    this.ids = ids;
    this.x = Float32Array.from(x);
    this.y = Float32Array.from(y);
    this.region = Uint8Array.from(region);
    this.regions = regions;
    this.tempo = tempo;
    this.key = key;
    this.energy = energy;
    this.bounds = this.boundsOf();
    this.indices = new Map(ids.map((id, index) => [id, index]));
  }

  /** @param {Uint8Array} [flags] By index. Without them, all points count. */
  boundsOf(flags) {
    const [xs, ys] = [this.x, this.y].map((axis) => axis.filter((_, i) => flags?.[i] ?? 1).sort());
    const [left = 0, right = 0, top = 0, bottom = 0] = [xs[0], xs.at(-1), ys[0], ys.at(-1)];
    return { left, right, top, bottom };
  }

  /** @param {number | undefined} id */
  placeOf(id) {
    const index = this.indices.get(id ?? -1);
    return index === undefined ? undefined : { x: this.x[index], y: this.y[index] };
  }

  /**
   * The track that costs least to reach, if any costs less than `limit`.
   * @param {Point} from
   * @param {(right: number, down: number) => number} cost
   * @returns {number | undefined}
   */
  #cheapest(from, cost, limit = Infinity) {
    let [best, least] = [-1, limit];
    for (let i = 0; i < this.x.length; i++) {
      const price = cost(this.x[i] - from.x, this.y[i] - from.y);
      if (price < least) [best, least] = [i, price];
    }
    return this.ids[best];
  }

  /** @param {Point} point */
  nearest(point, reach = Infinity) {
    return this.#cheapest(point, (right, down) => right * right + down * down, reach * reach);
  }

  /**
   * The next track in a direction, favouring those straight ahead.
   * @param {Point} from
   * @param {Point} direction
   */
  toward(from, { x, y }) {
    return this.#cheapest(from, (right, down) => {
      const ahead = right * x + down * y;
      return ahead > 0 ? ahead + 2 * Math.abs(right * y - down * x) : Infinity;
    });
  }

  /**
   * A track and its nearest, `count` in all, however many are equally far.
   * @param {number} id
   * @param {number} count
   */
  around(id, count) {
    const centre = this.indices.get(id);
    if (centre === undefined) return [];
    const [x, y] = [this.x[centre], this.y[centre]];
    const distances = this.x.map((_, i) => (this.x[i] - x) ** 2 + (this.y[i] - y) ** 2);
    distances[centre] = -1;
    const nearest = distances.toSorted().subarray(0, count);
    const farthest = nearest[nearest.length - 1];
    let ties = nearest.length - nearest.indexOf(farthest);
    return this.ids.filter(
      (_, i) => distances[i] < farthest || (distances[i] === farthest && ties-- > 0),
    );
  }

  /** @param {Point[]} outline By the even-odd rule. */
  within(outline) {
    return this.ids.filter((_, i) => {
      const [x, y] = [this.x[i], this.y[i]];
      let inside = false;
      let a = outline[outline.length - 1];
      for (const b of outline) {
        if (a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y)) {
          inside = !inside;
        }
        a = b;
      }
      return inside;
    });
  }
}
