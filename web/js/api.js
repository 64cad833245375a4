/** @import {Job} from "./types.js" */
import { apiAddress } from "./listener.js";

const UNREACHABLE = 0;
const LOCKED = 503;
/** What a proxy answers for a server that is away or slow. */
const NO_GATEWAY = [502, 504];
const JOB_POLL_MS = 500;

export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 * @returns {error is ApiError}
 */
export const failedWith = (error, ...statuses) =>
  error instanceof ApiError && statuses.includes(error.status);

/** @param {unknown} error */
export const isTemporary = (error) => failedWith(error, LOCKED, UNREACHABLE);

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function request(path, options = {}) {
  const unreachable = () => new ApiError(UNREACHABLE, "The server cannot be reached.");
  let response, text;
  try {
    response = await fetch(apiAddress(path), options);
    text = await response.text();
  } catch {
    options.signal?.throwIfAborted();
    throw unreachable();
  }
  if (NO_GATEWAY.includes(response.status)) throw unreachable();
  const answer = text && response.headers.get("Content-Type")?.includes("json") && JSON.parse(text);
  if (response.ok) return answer;
  throw new ApiError(response.status, answer.error ?? `The server answered ${response.status}.`);
}

/** How many reads have met a lock or no server, and are worth repeating. */
export let lostReads = 0;

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 * @param {AbortSignal} [signal]
 */
export const get = (path, query, signal) =>
  request(query ? `${path}?${new URLSearchParams(query)}` : path, { signal }).catch((error) => {
    if (isTemporary(error)) lostReads++;
    throw error;
  });

/**
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
export const post = (path, body = {}, signal) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

/** Unlike `randomUUID`, this works over plain HTTP from another device. */
export const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Makes a source of signals in which each aborts the one before, so stale answers are dropped. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/**
 * A handler that passes the server's errors to `show`, and throws any other again.
 * @template T
 * @param {(error: ApiError) => T} show
 */
export const onApiError = (show) => (/** @type {unknown} */ error) => {
  if (!(error instanceof ApiError)) throw error;
  return show(error);
};

/** @param {number} milliseconds */
export const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Reports on a job in the background until it stops running.
 * @param {string} path
 * @param {(job: Job<any>) => void} report
 * @param {AbortSignal} signal
 */
export async function followJob(path, report, signal) {
  for (;;) {
    const job = await get(path, undefined, signal);
    report(job);
    if (job.state !== "running") return;
    await delay(JOB_POLL_MS);
  }
}
