// The one dialog, and copying text, which may need it.

import { find, make, say } from "./dom.js";

const dialog = find("sheet", HTMLDialogElement);
dialog.onclick = (event) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  const { clientX: x, clientY: y } = event;
  if (event.target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
};

/**
 * @param {string} title
 * @param {...Node} content
 */
export function showSheet(title, ...content) {
  say("sheet-title", title);
  find("sheet-body", HTMLElement).replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
}

export function closeSheet() {
  dialog.close();
}

/**
 * Copies text, and shows it. Over a network, a page may not write to the clipboard by itself.
 * @param {string} text
 * @param {string} [note]
 */
export async function showCopied(text, note = "") {
  const title = (await copy(text)) ? "Copied" : "Copy this";
  const rows = Math.min(text.split("\n").length + 1, 12);
  const field = make("textarea", { value: text, readOnly: true, rows, ariaLabel: "The text" });
  showSheet(title, field, make("p", { className: "hint" }, note));
  field.focus();
  field.select();
}

/**
 * Says whether it worked.
 * @param {string} text
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
