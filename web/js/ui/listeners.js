// The switch between listeners. It loads the page anew, so nothing of one is left for the next.

import { watch } from "../cell.js";
import { status } from "../status.js";
import { byId, fill, h } from "./dom.js";

const select = byId("listener", "select");

watch([status], () => {
  const { listener, listeners = [] } = status.value ?? {};
  select.hidden = listeners.length < 2;
  fill(select, listeners, (names) =>
    names.map((name) => h("option", { value: name, selected: name === listener }, name)),
  );
});

select.addEventListener("change", () => {
  const isDefault = select.selectedIndex === 0;
  location.search = isDefault ? "" : `${new URLSearchParams({ listener: select.value })}`;
});
