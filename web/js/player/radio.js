/** @import {Track} from "../types.js" */
/** @import {Cue} from "./player.js" */
import { suggest } from "../suggestions/steering.js";
import { toast } from "../ui/notices.js";
import { play } from "./player.js";

const BATCH = 10;

/** @param {import("../suggestions/steering.js").Basis} basis */
export async function startRadio(basis) {
  /** @type {Track[]} All that was played or is queued. */
  const tracks = [];
  /** @type {Promise<string> | undefined} Shared, or two callers would queue the same tracks. */
  let fetching;

  async function queueMore() {
    const heard = [...(basis.heard ?? []), ...tracks.map((track) => track.id)];
    const { suggestions, note } = await suggest({ ...basis, heard }, BATCH);
    tracks.push(...suggestions.map(({ track }) => track));
    return note;
  }

  /** @type {(index: number) => Cue | undefined} */
  const cueAt = (index) =>
    tracks[index] && {
      track: tracks[index],
      source: "Radio",
      before: () => cueAt(index - 1),
      async after() {
        if (index + 1 === tracks.length) {
          fetching ??= queueMore().finally(() => {
            fetching = undefined;
          });
          await fetching;
        }
        return cueAt(index + 1);
      },
      onLast: () => toast("The radio has played everything in your library that fits."),
    };

  const note = await queueMore();
  const first = cueAt(0);
  if (first) play(first);
  else toast(note || "There is nothing for the radio to play.");
}
