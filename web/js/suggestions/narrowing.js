// The drop-downs that keep suggestions to a tempo, a key or an energy.

/** @import {Band} from "../measures.js" */
import { watch } from "../cell.js";
import { ENERGIES, KEYS, TEMPOS } from "../measures.js";
import { byId } from "../ui/dom.js";
import { tune, tuning } from "./steering.js";

/** @type {(field: string, bands: Band[], unit: string) => HTMLOptionElement[]} */
const rangeOptions = (field, bands, unit) =>
  bands.map(({ label, least, most }) => new Option(label + unit, `${field}:${least}..${most}`));

const keyOptions = KEYS.flat()
  .sort()
  .map((key) => new Option(key, `key:${key}`));

byId("only-tempo").append(...rangeOptions("tempo", TEMPOS, " bpm"));
byId("only-key").append(...keyOptions);
byId("only-energy").append(...rangeOptions("energy", ENERGIES, " energy"));

const selects = [...byId("narrowing").querySelectorAll("select")];

byId("narrowing").addEventListener("change", () =>
  tune({ terms: selects.map(({ value }) => value).filter(Boolean) }),
);

watch([tuning], () => {
  const { terms = [] } = tuning.value;
  for (const select of selects) {
    select.value = [...select.options].find(({ value }) => terms.includes(value))?.value ?? "";
    select.classList.toggle("chosen", Boolean(select.value));
  }
});
