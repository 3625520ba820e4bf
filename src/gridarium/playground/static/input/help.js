// The sheet that lists the gestures and the keyboard's shortcuts.

import { make } from "../common/dom.js";
import { showSheet } from "../common/sheet.js";

/** @import {Shortcut} from "../panels.js" */

const GESTURES = [
  { shown: "Click", does: "Pause and resume, with no tool in hand" },
  { shown: "Drag", does: "Pan; with a tool in hand, use the right button or two fingers" },
  { shown: "Wheel, pinch", does: "Zoom" },
  { shown: "Drop a file, Ctrl V", does: "Open it in the world that reads it" },
];

/** @param {Shortcut[]} shortcuts */
export function showHelp(shortcuts) {
  const gestureRows = GESTURES.map(({ shown, does }) => row(shown, does));
  const keyRows = shortcuts.map(({ keys, shown, does }) =>
    row(shown ?? keys[0].toUpperCase(), does),
  );
  showSheet("Shortcuts", make("table", {}, ...gestureRows, ...keyRows));
}

/**
 * @param {string} how
 * @param {string} what
 */
function row(how, what) {
  const keyCell = make("td", {}, make("kbd", {}, how));
  return make("tr", {}, keyCell, make("td", {}, what));
}
