import { byId, h, iconButton } from "./dom.js";

const TOAST_MS = 9000;
const MOST_TOASTS = 3;

/** @param {string} text Read out by screen readers, and not shown. */
export function announce(text) {
  byId("announcer").replaceChildren(h("p", {}, text));
}

/**
 * @param {string} text
 * @param {{label: string, run: () => unknown}} [action]
 */
export function toast(text, action) {
  const toasts = byId("toasts");
  const close = () => element.remove();
  const element = h(
    "div",
    "toast",
    h("p", {}, text),
    action && h("button", { onclick: () => [close(), action.run()] }, action.label),
    iconButton("close", "Dismiss", close),
  );
  [...toasts.children].find((other) => other.textContent === element.textContent)?.remove();
  if (toasts.children.length === MOST_TOASTS) toasts.firstChild?.remove();
  toasts.append(element);
  setTimeout(close, TOAST_MS);
}

/**
 * Offers one way forward, which the user may decline.
 * @param {string} title
 * @param {string} text
 * @param {{label: string, run: () => unknown}} action
 */
export function offer(title, text, action) {
  const dialog = byId("question", "dialog");
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  byId("answer").textContent = action.label;
  byId("answer").onclick = () => {
    dialog.close();
    action.run();
  };
  dialog.showModal();
}

for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
