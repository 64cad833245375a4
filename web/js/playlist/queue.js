import { delay, isTemporary } from "../api.js";
import { Cell } from "../cell.js";

const RETRY_MS = 1000;

/** How many tasks are waiting or under way. */
export const unsent = new Cell(0);
/** Why the first of them has to wait, or "". */
export const holdUp = new Cell("");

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
        if (!isTemporary(error)) throw error;
        holdUp.value = error.message;
        await delay(RETRY_MS);
      }
    }
  });
  last = Promise.allSettled([result]);
  return result.finally(() => {
    unsent.value--;
    holdUp.value = "";
  });
}

addEventListener("beforeunload", (event) => {
  if (unsent.value) event.preventDefault();
});
