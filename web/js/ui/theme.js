import { Cell, watch } from "../cell.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");

/** The user's choice, or "" to follow the system. */
const choice = new Cell(localStorage.getItem("theme") ?? "");
export const theme = new Cell("");

watch([choice, systemIsDark], () => {
  localStorage.setItem("theme", choice.value);
  document.documentElement.style.colorScheme = choice.value;
  theme.value = choice.value || systemTheme();
});

export function toggleTheme() {
  const other = theme.value === "dark" ? "light" : "dark";
  choice.value = other === systemTheme() ? "" : other;
}
