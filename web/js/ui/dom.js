/** @typedef {Node | string | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Partial<HTMLElementTagNameMap[K]>} properties Or just the class.
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} [K="div"]
 * @param {string} id
 * @param {K} [_tag] Gives the result its type.
 */
export const byId = (id, _tag) =>
  /** @type {HTMLElementTagNameMap[K]} */ (document.getElementById(id));

/** @param {string} name A symbol of the sprite in index.html. */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export const iconButton = (name, label, onclick) =>
  h("button", { className: "icon", ariaLabel: label, title: label, onclick }, icon(name));

/**
 * Unlike `disabled`, this lets a button keep the focus.
 * @param {string} id
 * @param {unknown} enabled
 */
export function enable(id, enabled) {
  byId(id).ariaDisabled = String(!enabled);
}

/**
 * @param {string} id
 * @param {() => unknown} action Runs on a click, if the button is enabled.
 */
export function onPress(id, action) {
  const button = byId(id);
  button.addEventListener("click", () => button.ariaDisabled === "true" || action());
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string | number>} variables
 */
export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Renders `data` unless it is already shown, so that a refresh disturbs neither focus nor images.
 * @template T
 * @param {Element} container
 * @param {T} data
 * @param {(data: T) => Child | Child[]} render
 */
export function fill(container, data, render) {
  const signature = JSON.stringify([data]);
  if (shown.get(container) === signature) return;
  shown.set(container, signature);
  container.replaceChildren(...present([render(data)].flat()));
}

/**
 * A title over lines of detail, each cut short where it does not fit.
 * @param {string} title
 * @param {string[]} details
 */
export const lines = (title, ...details) =>
  h(
    "span",
    { className: "lines", title: [title, ...details].join("\n") },
    h("span", "title", title),
    ...details.map((detail) => h("span", "quiet", detail)),
  );

/** @param {KeyboardEvent} event Named as in "A", "Alt+ArrowUp" and "Ctrl+Shift+Z". */
export function keyName({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  const control = ctrlKey || metaKey;
  // Shift is part of typing a character such as "?".
  const shift = shiftKey && (control || key.length > 1);
  const name = key.length === 1 ? key.toUpperCase().replace(" ", "Space") : key;
  return [control && "Ctrl", altKey && "Alt", shift && "Shift", name].filter(Boolean).join("+");
}

/**
 * @param {GlobalEventHandlers} target
 * @param {(name: string, event: KeyboardEvent) => (() => unknown) | false | undefined} actionFor
 */
export function onKeys(target, actionFor) {
  target.addEventListener("keydown", (event) => {
    const action = !event.defaultPrevented && actionFor(keyName(event), event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
