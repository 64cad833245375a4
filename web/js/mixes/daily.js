// Today's mixes. Listening changes what the server would draw, so they are kept once fetched.

/** @import {Mix} from "../types.js" */
import { get, onApiError } from "../api.js";
import { Cell } from "../cell.js";
import { status, versions } from "../status.js";

/** Null until the first answer. The problem says why there are no mixes. */
export const daily = new Cell(/** @type {{mixes: Mix[], problem: string} | null} */ (null));

let askedOn = "";
/** @type {Promise<void> | undefined} */
let pending;

/** Changes whenever the mixes are worth drawing again. */
function occasion() {
  const { analysing, analysed } = status.value ?? {};
  const isSettling = analysing && daily.value?.mixes.length;
  return isSettling
    ? askedOn
    : `${new Date().toDateString()} ${versions.library.value} ${analysed}`;
}

async function fetchMixes() {
  daily.value = await get("mixes").then(
    ({ mixes }) => ({ mixes, problem: "" }),
    onApiError(({ message }) => ({ mixes: daily.value?.mixes ?? [], problem: message })),
  );
}

/** A large library takes a while, so there is only one request at a time. */
export function refreshDaily() {
  if (!pending && askedOn !== occasion()) {
    askedOn = occasion();
    pending = fetchMixes().finally(() => {
      pending = undefined;
    });
  }
  return pending;
}
