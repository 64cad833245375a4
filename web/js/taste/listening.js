// The switch that stops the record of listening, and the button that clears it.

import { request } from "../api.js";
import { watch } from "../cell.js";
import { count } from "../format.js";
import { noteLikesCleared } from "../likes.js";
import { recording, setRecording } from "../player/listens.js";
import { status } from "../status.js";
import { byId, onPress } from "../ui/dom.js";
import { offer, toast } from "../ui/notices.js";

const toggle = byId("recording", "input");

watch([status, recording], () => {
  const isAllowed = status.value?.record_listens !== false;
  toggle.disabled = !isAllowed;
  toggle.checked = isAllowed && recording.value;
  byId("recording-barred").hidden = isAllowed;
});

toggle.addEventListener("change", () => setRecording(toggle.checked));

async function clear() {
  const { tracks } = await request("listens", {
    method: "DELETE",
    // Behind a proxy that hides the port, a write with no type could be another site's.
    headers: { "Content-Type": "application/json" },
  });
  noteLikesCleared();
  toast(tracks ? `Cleared the record of ${count(tracks, "track")}.` : "Nothing was recorded.");
}

onPress("clear-record", () =>
  offer(
    "Clear the record?",
    "This forgets every play, skip and like from the page and from MPD, and cannot be undone. " +
      "Your history files and beets’ own fields stay as they are.",
    { label: "Clear", run: clear },
  ),
);
