// Fetches the map while it is on show, and says why when there is none.

/** @import {Job, Layout} from "../types.js" */
import { followJob, latestOnly, onApiError } from "../api.js";
import { Cell, watch } from "../cell.js";
import { status, versions } from "../status.js";
import { byId } from "../ui/dom.js";
import { view } from "../ui/panes.js";
import { failure, showState } from "../ui/states.js";
import { Points } from "./points.js";

/** A new layout moves every track, so during analysis it waits for the library to grow this much. */
const GROWTH = 1.5;
const WAITING = { title: "Laying out your library…", text: "A large one takes a minute or so." };
const NOTHING = {
  icon: "map",
  title: "Nothing to map yet",
  text: "Once tracks are analysed, those that sound alike are drawn side by side.",
};

export const points = new Cell(
  new Points({ ids: [], x: [], y: [], region: [], regions: [], tempo: [], key: [], energy: [] }),
);

const nextSignal = latestOnly();
let askedFor = "";
let following = false;

/** @param {Pick<Job<Layout>, "state" | "result" | "error">} job */
function show({ state, result, error }) {
  following = state === "running";
  if (result && !(following && points.value.ids.length)) points.value = new Points(result);
  const why = state === "failed" ? failure("The map", error) : following ? WAITING : NOTHING;
  showState(byId("map-state"), !points.value.ids.length && why);
}

watch([view, status, versions.model], () => {
  if (view.value !== "map" || !status.value || following) return;
  const { analysing, analysed } = status.value;
  const version = versions.model.value;
  if (version === askedFor || (analysing && analysed < GROWTH * points.value.ids.length)) return;
  askedFor = version;
  if (!analysed) return show({ state: "idle", result: null, error: null });
  show({ state: "running", result: null, error: null });
  followJob("map", show, nextSignal()).catch(
    onApiError(({ message }) => show({ state: "failed", result: null, error: message })),
  );
});
