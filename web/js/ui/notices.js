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

/** @typedef {{label: string, about?: string, run: () => unknown}} Answer */

/**
 * Offers ways forward, which the user may decline. Each question has a dialog of its own, so that
 * a later one cannot change what a button does.
 * @param {string} title
 * @param {string | Node} content
 * @param {Answer[]} answers The first is the one that Enter gives in a field.
 */
export function offer(title, content, ...answers) {
  const form = h("form", { method: "dialog" });
  const buttons = answers.map(({ label, about, run }, index) => {
    const onclick = () => {
      if (!form.checkValidity()) return;
      dialog.close();
      run();
    };
    const look = { className: index ? "" : "primary", ariaLabel: label, ariaDescription: about };
    return h("button", { ...look, onclick }, label, about && h("small", {}, about));
  });
  const cancel = h("button", { onclick: () => dialog.close() }, "Cancel");
  cancel.type = "button";
  const body = h("p", {}, content);
  form.append(h("h2", {}, title), body, h("div", "answers", cancel, ...buttons));
  const dialog = h("dialog", { className: "question", ariaLabel: title, closedBy: "any" }, form);
  dialog.ariaDescribedByElements = [body];
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
