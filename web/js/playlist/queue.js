import { delay, failedWith, LOCKED, UNREACHABLE } from "../api.js";
import { Cell } from "../cell.js";

const RETRY_MS = 1000;

/** How many tasks are waiting or under way. */
export const unsent = new Cell(0);

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/**
 * Runs a task after all earlier ones, and again for as long as the server is locked or away.
 * @template T
 * @param {() => Promise<T>} task
 * @returns {Promise<T>}
 */
export function enqueue(task) {
  unsent.value++;
  const result = last.then(async () => {
    for (;;) {
      try {
        return await task();
      } catch (error) {
        if (!failedWith(error, LOCKED, UNREACHABLE)) throw error;
        await delay(RETRY_MS);
      }
    }
  });
  last = Promise.allSettled([result]);
  return result.finally(() => unsent.value--);
}

addEventListener("beforeunload", (event) => {
  if (unsent.value) event.preventDefault();
});
