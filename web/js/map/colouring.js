// Sorts the map's tracks into coloured groups, by whatever the user has chosen.

/** @import {Points} from "./points.js" */
import { Cell, watch } from "../cell.js";
import { bandOf, ENERGIES, fifthOf, KEYS, TEMPOS } from "../measures.js";
import { byId } from "../ui/dom.js";
import { points } from "./layout.js";

/**
 * @typedef {object} Colouring
 * @property {string} prompt What the legend is for.
 * @property {{label: string, colour: string}[]} groups
 * @property {Uint8Array} places Each point's place among the groups.
 */

// All of these show on both light and dark.
const REGIONS = [
  "#4c8dea",
  "#e9973a",
  "#35b08a",
  "#d867b0",
  "#9a7be8",
  "#93b23c",
  "#35aecb",
  "#e56b6f",
  "#c2a12c",
  "#7488a8",
  "#b5805c",
  "#5cbf5c",
];
const COLD_TO_HOT = ["#6a5fdb", "#3d9be9", "#35b08a", "#d4b524", "#ee8433", "#dc3a56"];
const LOW_TO_HIGH = ["#3d9be9", "#d4b524", "#dc3a56"];
/** Keys that go well together get neighbouring hues. */
const WHEEL = [
  "#e0484f",
  "#ec7a35",
  "#dfa722",
  "#adb92b",
  "#5cb547",
  "#22a883",
  "#25b4c6",
  "#3d93e9",
  "#5b6ee8",
  "#935fe0",
  "#c655cc",
  "#e862a0",
];
const UNKNOWN = "#8d8d93";

/**
 * @param {string} prompt
 * @param {string[]} labels The last is for the points whose place is -1.
 * @param {string[]} colours
 * @param {number[]} places
 * @returns {Colouring}
 */
const byMeasure = (prompt, labels, colours, places) => ({
  prompt,
  groups: labels.map((label, index) => ({ label, colour: colours[index] ?? UNKNOWN })),
  places: Uint8Array.from(places, (place) => (place < 0 ? labels.length - 1 : place)),
});

/** @type {Record<string, (points: Points) => Colouring>} */
const COLOURINGS = {
  region: ({ regions, region }) => ({
    prompt: "Select a region",
    // Untagged tracks give their region no name.
    groups: regions.map(({ label }, index) => ({
      label: label || `Region ${index + 1}`,
      colour: REGIONS[index],
    })),
    places: region,
  }),
  tempo: ({ tempo }) =>
    byMeasure(
      "Select a tempo",
      [...TEMPOS.map(({ label }) => `${label} bpm`), "No tempo"],
      COLD_TO_HOT,
      tempo.map((value) => bandOf(TEMPOS, value)),
    ),
  key: ({ key }) =>
    byMeasure(
      "Select a key",
      [...KEYS.map((pair) => pair.join(", ")), "No key, or another"],
      WHEEL,
      key.map(fifthOf),
    ),
  energy: ({ energy }) =>
    byMeasure(
      "Select an energy",
      [...ENERGIES.map(({ label }) => `${label} energy`), "None, or another scale"],
      LOW_TO_HIGH,
      energy.map((value) => bandOf(ENERGIES, value)),
    ),
};

const choice = byId("colour-by", "select");

export const colouring = new Cell(COLOURINGS.region(points.value));

watch([choice, points], () => {
  colouring.value = COLOURINGS[choice.value](points.value);
});
