// Small helpers for building the page. Text always goes in as text, never as HTML.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {Record<string, () => void>} handlers By the element's id. */
export function onClick(handlers) {
  for (const [id, handler] of Object.entries(handlers)) find(id, HTMLElement).onclick = handler;
}

/** @param {Event} event */
export function isTyping({ target }) {
  return target instanceof Element && target.matches("textarea, select, [type=text]");
}

/**
 * Rebuilds an element's children only if what they show has changed, so that focus survives.
 * @param {HTMLElement} parent
 * @param {unknown} content Anything that tells one filling from another.
 * @param {() => Node[]} build
 */
export function fill(parent, content, build) {
  const key = JSON.stringify(content);
  if (fillings.get(parent) === key) return;
  fillings.set(parent, key);
  parent.replaceChildren(...build());
}

/** @type {WeakMap<HTMLElement, string>} */
const fillings = new WeakMap();

/**
 * Marks the button whose value is `chosen` as pressed.
 * @param {HTMLElement} parent
 * @param {string | null} chosen
 */
export function press(parent, chosen) {
  for (const button of parent.querySelectorAll("button")) {
    if (button.hasAttribute("value")) button.ariaPressed = String(button.value === chosen);
  }
}

/**
 * Screen readers announce each assignment to a live region, so make none that changes nothing.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const element = find(id, HTMLElement);
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} color */
export function swatch(color) {
  const element = make("span", { className: "swatch" });
  element.style.background = color;
  return element;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(canvas, settings) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** @param {string} name */
export function spaced(name) {
  return name.replaceAll("_", " ");
}

const numbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

const LONGEST_NUMBER = 22;

/** @param {unknown} value A whole number that is too large for JavaScript comes as text. */
export function readable(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return numbers.format(value);
  const text = String(value ?? "none");
  if (!/^[1-9]\d{15,}$/.test(text)) return text;
  if (text.length <= LONGEST_NUMBER) return numbers.format(BigInt(text));
  return `${text[0]}.${text.slice(1, 5)}e${text.length - 1}`;
}
