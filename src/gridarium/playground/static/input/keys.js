// Deciding whether a key that was pressed is a shortcut, or is meant for the control in focus.
// The shortcuts themselves are in shortcuts.js and in the worlds' panels.

import { isTyping } from "../common/dom.js";

/** @import {Shortcut} from "../panels.js" */

const SPACE = " ";

/**
 * Starts to obey shortcuts. If two have the same key, the first gets it.
 * @param {() => Shortcut[]} currentShortcuts
 */
export function watchKeys(currentShortcuts) {
  document.addEventListener("keydown", (event) => onKey(event, currentShortcuts()));
  document.addEventListener("click", dropFocusAfterClick);
}

/**
 * @param {KeyboardEvent} event
 * @param {Shortcut[]} shortcuts
 */
function onKey(event, shortcuts) {
  const key = nameOfKey(event);
  const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
  if (!shortcut || belongsToControl(event)) return;
  if (document.querySelector("dialog[open]")) return;
  const belongsToBrowser = event.altKey && /^[a-z]/.test(key);
  if (belongsToBrowser) return;

  event.preventDefault();
  const isSpaceHeldDown = key === SPACE && event.repeat;
  if (!isSpaceHeldDown) shortcut.run(key);
}

/**
 * The key as a shortcut names it, such as "n", "ctrl+z" or "ctrl+shift+z".
 * @param {KeyboardEvent} event
 */
function nameOfKey(event) {
  const key = event.key.toLowerCase();
  // AltGr, which some keyboards need for [ and ], arrives as Ctrl and Alt.
  if (event.getModifierState("AltGraph")) return key;
  if (!event.ctrlKey && !event.metaKey) return key;
  return event.shiftKey ? `ctrl+shift+${key}` : `ctrl+${key}`;
}

/**
 * Whether the element in focus, or the selected text, has its own use for a key.
 * @param {KeyboardEvent} event
 */
function belongsToControl(event) {
  const { target, key } = event;
  if (isTyping(event) || !(target instanceof Element)) return true;
  const mayCopySelectedText = key === "c" && String(getSelection()) !== "";
  if (mayCopySelectedText) return true;
  if (target.matches("[type=range]")) return key.startsWith("Arrow");
  return target.matches("button, summary, input") && (key === SPACE || key === "Enter");
}

/**
 * Makes a control that was clicked let go of the keyboard, or Space would press it again.
 * @param {MouseEvent} click
 */
function dropFocusAfterClick({ target, detail: clickCount }) {
  const isByKeyboard = clickCount === 0;
  if (isByKeyboard || !(target instanceof Element)) return;
  const control = target.closest("button, summary, [type=checkbox]");
  if (control instanceof HTMLElement) control.blur();
}
