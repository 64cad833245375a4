/** @import {Track} from "../types.js" */
import { facts, percent } from "../format.js";
import { h, setVariables } from "./dom.js";

/** @param {number} energy A user's own may be on another scale, and is then shown as it is. */
const isShare = (energy) => energy >= 0 && energy <= 1;

/** @param {Track} track */
const tempoAndKey = ({ tempo, key }) => facts(tempo && `${Math.round(tempo)} bpm`, key);

/** @param {Track} track */
const energyText = ({ energy }) =>
  energy === null ? "" : `energy ${isShare(energy) ? percent(energy) : energy}`;

/** @param {Track} track Its tempo, key and energy in words. */
export const measuresText = (track) => facts(tempoAndKey(track), energyText(track));

/** @param {Track} track The same in little room, with the energy as a meter. */
export function measures(track) {
  const { energy } = track;
  const meter =
    energy !== null &&
    isShare(energy) &&
    setVariables(h("span", { className: "meter", role: "img", ariaLabel: energyText(track) }), {
      filled: energy,
    });
  const title = facts(measuresText(track), track.sounds);
  const text = meter ? tempoAndKey(track) : measuresText(track);
  return h("span", { className: "measures", title }, h("span", "clip", text), meter);
}
