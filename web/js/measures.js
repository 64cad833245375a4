// The steps in which tempo, key and energy are filtered and coloured.

/** @typedef {{label: string, least: number, most: number}} Band Both ends belong to it. */

/** @type {Band[]} */
export const TEMPOS = [
  { label: "Under 80", least: 0, most: 79.999 },
  { label: "80–99", least: 80, most: 99.999 },
  { label: "100–119", least: 100, most: 119.999 },
  { label: "120–139", least: 120, most: 139.999 },
  { label: "140–159", least: 140, most: 159.999 },
  { label: "160+", least: 160, most: 9999 },
];

/** @type {Band[]} A user's own value on another scale is in none of these. */
export const ENERGIES = [
  { label: "Low", least: 0, most: 0.34999 },
  { label: "Medium", least: 0.35, most: 0.69999 },
  { label: "High", least: 0.7, most: 1 },
];

/** Round the circle of fifths, each major key with its relative minor, as beets spells them. */
export const KEYS = [
  ["C", "Am"],
  ["G", "Em"],
  ["D", "Bm"],
  ["A", "F#m"],
  ["E", "C#m"],
  ["B", "G#m"],
  ["F#", "D#m"],
  ["C#", "A#m"],
  ["G#", "Fm"],
  ["D#", "Cm"],
  ["A#", "Gm"],
  ["F", "Dm"],
];

/** @type {Record<string, string>} */
const SHARPS = { Db: "C#", Eb: "D#", Gb: "F#", Ab: "G#", Bb: "A#" };

/**
 * @param {Band[]} bands
 * @param {number | null} value
 * @returns Its place among the bands, or -1.
 */
export const bandOf = (bands, value) =>
  value === null ? -1 : bands.findIndex(({ least, most }) => least <= value && value <= most);

/**
 * @param {string | null} key
 * @returns Its place in `KEYS`, or -1.
 */
export function fifthOf(key) {
  const spelled = String(key).replace(/^[DEGAB]b/, (flat) => SHARPS[flat]);
  return KEYS.findIndex((pair) => pair.includes(spelled));
}
