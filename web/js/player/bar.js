/** @import {Cue} from "./player.js" */
import { watch } from "../cell.js";
import { artistName, clock, facts } from "../format.js";
import { isLiked, likes, toggleLike } from "../likes.js";
import { members, playlist } from "../playlist/store.js";
import { coverUrl } from "../ui/cover.js";
import { byId, enable, fill, icon, onPress, setVariables } from "../ui/dom.js";
import { plainRow } from "../ui/row.js";
import { trackRow } from "../ui/track-row.js";
import { skip } from "./listens.js";
import { audio, loading, now, paused, previous, seek, seekBy, toggle } from "./player.js";
import { playPlaylist } from "./programmes.js";

const SKIP_SECONDS = 10;

const position = byId("seek", "input");
const volume = byId("volume", "input");

/** @type {Cue | null} What was playing when the thumb was taken hold of. */
let held = null;

function showTime() {
  const length = Number.isFinite(audio.duration) ? audio.duration : (now.value?.track.length ?? 0);
  position.max = String(Math.floor(length));
  if (!held) position.valueAsNumber = audio.currentTime;
  const elapsed = clock(position.valueAsNumber);
  position.ariaValueText = `${elapsed} of ${clock(length)}`;
  setVariables(position, { filled: length && position.valueAsNumber / length });
  byId("elapsed").textContent = elapsed;
  byId("duration").textContent = clock(length);
}

watch([now, playlist], () => {
  const shown = now.value && { track: now.value.track, source: now.value.programme.name };
  fill(byId("now"), shown, (shown) =>
    shown
      ? trackRow(shown.track, { details: [facts(artistName(shown.track.artist), shown.source)] })
      : plainRow("disc", "Nothing playing", "Press any track to hear it"),
  );
});

watch([now], () => {
  const cue = now.value;
  byId("player").classList.toggle("idle", !cue);
  position.disabled = !cue;
  enable("previous", cue);
  enable("next", cue?.programme.neighbour);
  showTime();
  if (!cue) return;
  const { id, title, artist, album } = cue.track;
  const artwork = [{ src: coverUrl(id) }];
  navigator.mediaSession.metadata = new MediaMetadata({ title, artist, album, artwork });
});

watch([now, paused, loading, members], () => {
  const button = byId("toggle");
  fill(button, paused.value, (paused) => icon(paused ? "play" : "pause"));
  button.ariaLabel = paused.value ? "Play" : "Pause";
  button.classList.toggle("busy", loading.value);
  enable("toggle", now.value || members.value.size);
});

watch([now, likes], () => {
  enable("like", now.value);
  byId("like").ariaPressed = String(now.value ? isLiked(now.value.track) : false);
});

async function playOrPause() {
  if (now.value) await toggle();
  // That may have ejected a track that was removed.
  if (!now.value) playPlaylist();
}

onPress("toggle", playOrPause);
onPress("previous", previous);
onPress("next", skip);
onPress("like", () => now.value && toggleLike(now.value.track));

for (const type of ["timeupdate", "durationchange"]) audio.addEventListener(type, showTime);
position.addEventListener("input", () => {
  if (!held) seek(position.valueAsNumber);
  showTime();
});

// A drag takes effect when it is let go, as passing the end would change the track under it.
position.addEventListener("pointerdown", ({ button }) => {
  if (button === 0) held = now.value;
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    if (held && held === now.value) seek(position.valueAsNumber);
    held = null;
  });
}

function applyVolume() {
  audio.volume = volume.valueAsNumber;
  setVariables(volume, { filled: volume.value });
  localStorage.setItem("volume", volume.value);
}

volume.value = localStorage.getItem("volume") ?? "1";
volume.addEventListener("input", applyVolume);
applyVolume();

// The browser deals with the pause key itself.
navigator.mediaSession.setActionHandler("play", () => audio.paused && playOrPause());
navigator.mediaSession.setActionHandler("nexttrack", skip);
navigator.mediaSession.setActionHandler("previoustrack", previous);
navigator.mediaSession.setActionHandler("seekto", ({ seekTime = 0 }) => seek(seekTime));
navigator.mediaSession.setActionHandler("seekforward", () => seekBy(SKIP_SECONDS));
navigator.mediaSession.setActionHandler("seekbackward", () => seekBy(-SKIP_SECONDS));
