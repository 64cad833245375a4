/** @import {Track} from "./types.js" */
import { post } from "./api.js";
import { Cell } from "./cell.js";
import { announce } from "./ui/notices.js";

/** What has changed in this tab, which the tracks that it already holds do not know of. */
export const likes = new Cell({
  cleared: false,
  byId: /** @type {Record<number, boolean>} */ ({}),
});

/** @param {Pick<Track, "id" | "liked">} track */
export const isLiked = ({ id, liked }) => likes.value.byId[id] ?? (liked && !likes.value.cleared);

/** @param {Track} track */
export async function toggleLike(track) {
  const liked = !isLiked(track);
  await post("listens", { id: track.id, event: liked ? "liked" : "unliked" });
  likes.value = { ...likes.value, byId: { ...likes.value.byId, [track.id]: liked } };
  announce(`${liked ? "Liked" : "No longer liked:"} ${track.title}.`);
}

export function noteLikesCleared() {
  likes.value = { cleared: true, byId: {} };
}
