import { watch } from "../cell.js";
import { startRadio } from "../player/radio.js";
import { members } from "../playlist/store.js";
import { status } from "../status.js";
import { byId, enable, fill, h, onPress, setVariables } from "../ui/dom.js";
import { METHODS } from "./methods.js";
import { currentBasis, focus, newShuffle, tune, tuning, unfocus } from "./steering.js";

const variety = byId("variety", "input");
const filter = byId("filter", "input");
const method = byId("method", "select");

filter.value = tuning.value.filter ?? "";

variety.addEventListener("input", () => tune({ variety: variety.valueAsNumber }));
filter.addEventListener("input", () => tune({ filter: filter.value.trim() || undefined }));
method.addEventListener("change", () => tune({ method: method.value }));
onPress("redraw", () => tune({ shuffle: newShuffle() }));

onPress("radio", () => startRadio(currentBasis() ?? {}));
onPress("unfocus", () => {
  unfocus();
  byId("suggestions").focus();
});

watch([status, tuning], () => {
  if (!status.value) return;
  variety.valueAsNumber = tuning.value.variety ?? status.value.variety;
  setVariables(variety, { filled: variety.value });
  fill(method, status.value.methods, (names) => names.map((name) => h("option", {}, name)));
  method.value = tuning.value.method ?? status.value.methods[0];
  byId("method-note").textContent = METHODS[method.value];
});

watch([focus, members], () => {
  byId("focus").hidden = !focus.value;
  byId("focus-label").textContent = `More like ${focus.value?.label}`;
  for (const id of ["radio", "redraw"]) enable(id, currentBasis());
});
