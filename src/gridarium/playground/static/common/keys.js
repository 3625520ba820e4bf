// Keyboard shortcuts, and the sheet that lists them.

import { isTyping, make } from "./dom.js";
import { showSheet } from "./sheet.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys As `event.key` in lower case, after "ctrl+" or "ctrl+shift+" if need be.
 * @property {string} [shown] How the sheet names the keys, if not by the first.
 * @property {string} does
 * @property {(key: string) => void} run
 */

/** @param {() => Shortcut[]} shortcuts The first that has a key gets it. */
export function watchKeys(shortcuts) {
  document.addEventListener("keydown", (event) => {
    const held = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
    // AltGr, which some keyboards need for [ and ], arrives as Ctrl and Alt.
    const key = (event.getModifierState("AltGraph") ? "" : held) + event.key.toLowerCase();
    const shortcut = shortcuts().find(({ keys }) => keys.includes(key));
    if (!shortcut || belongsToControl(event) || document.querySelector("dialog[open]")) return;
    if (event.altKey && /^[a-z]/.test(key)) return;
    event.preventDefault();
    if (!(event.repeat && key === " ")) shortcut.run(key);
  });
  // A control that was clicked lets go of the keyboard, or Space would press it again.
  document.addEventListener("click", ({ target, detail }) => {
    const control = target instanceof Element && target.closest("button, summary, [type=checkbox]");
    if (detail && control instanceof HTMLElement) control.blur();
  });
}

/** @param {KeyboardEvent} event */
function belongsToControl(event) {
  const { target, key } = event;
  if (isTyping(event) || !(target instanceof Element)) return true;
  if (key === "c" && String(getSelection())) return true;
  if (target.matches("[type=range]")) return key.startsWith("Arrow");
  return target.matches("button, summary, input") && (key === " " || key === "Enter");
}

/** @param {Shortcut[]} shortcuts */
export function showShortcuts(shortcuts) {
  const gestures = [
    ["Click", "Pause and resume, with no tool in hand"],
    ["Drag", "Pan; with a tool in hand, use the right button or two fingers"],
    ["Wheel, pinch", "Zoom"],
    ["Drop a file, Ctrl V", "Open it in the world that reads it"],
  ];
  const keys = shortcuts.map(({ keys, shown, does }) => [shown ?? keys[0].toUpperCase(), does]);
  const rows = [...gestures, ...keys].map(([how, what]) =>
    make("tr", {}, make("td", {}, make("kbd", {}, how)), make("td", {}, what)),
  );
  showSheet("Shortcuts", make("table", {}, ...rows));
}
