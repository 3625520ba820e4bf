// The keyboard shortcuts that every world has. A world's panel may add more.

import { clickTab } from "../cards/tabs.js";
import { find } from "../common/dom.js";

/** @import {Timeline} from "../cards/timeline.js" */
/** @import {Toolbox} from "../cards/toolbox.js" */
/** @import {Shortcut} from "../panels.js" */
/** @import {Point} from "../protocol.js" */
/** @import {Stage} from "../stage/stage.js" */
/** @import {Pointer} from "./pointer.js" */

const PAN_CSS_PIXELS = 40;
const LEAST_PAN_PIXELS = 2;
/** @type {Record<string, Point>} The world moves against the arrow, to show what lies that way. */
const PAN_OF_ARROW = {
  arrowleft: [1, 0],
  arrowright: [-1, 0],
  arrowup: [0, 1],
  arrowdown: [0, -1],
};

/**
 * The shortcuts, in the order in which the help lists them.
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 * @param {Timeline} timeline
 * @param {Pointer} pointer
 * @returns {Shortcut[]}
 */
export function commonShortcuts(stage, toolbox, timeline, pointer) {
  /**
   * Pans the world. With a tool in hand it moves by one cell, so that the keyboard can draw.
   * @param {string} arrow
   */
  function pan(arrow) {
    const oneCell = Math.max(stage.camera.scale, LEAST_PAN_PIXELS);
    const pixels = toolbox.hasToolInHand ? oneCell : PAN_CSS_PIXELS * devicePixelRatio;
    const [dx, dy] = PAN_OF_ARROW[arrow];
    stage.pan([dx * pixels, dy * pixels]);
  }

  return [
    { keys: [" "], shown: "Space", does: "Pause and resume", run: clickOn("play") },
    { keys: ["n", "."], does: "One step", run: clickOn("step") },
    { keys: ["b", ","], does: "One step back", run: clickOn("back") },
    { keys: ["["], does: "Half the speed", run: clickOn("slower") },
    { keys: ["]"], does: "Twice the speed", run: clickOn("faster") },
    { keys: ["g"], does: "Go to a step", run: () => timeline.focusField() },
    { keys: ["r"], does: "Start again at random", run: clickOn("randomize") },
    { keys: ["ctrl+z"], shown: "Ctrl Z", does: "Undo", run: clickOn("undo") },
    { keys: ["ctrl+y", "ctrl+shift+z"], shown: "Ctrl Y", does: "Redo", run: clickOn("redo") },
    { keys: ["d"], does: "Pick up the brush, or put it down", run: () => toolbox.toggle() },
    { keys: ["escape"], shown: "Esc", does: "Put the tool down", run: () => toolbox.putDown() },
    {
      keys: ["enter"],
      shown: "Enter",
      does: "Use the tool in the middle",
      run: () => pointer.clickInTheMiddle(),
    },
    { keys: Object.keys(PAN_OF_ARROW), shown: "Arrows", does: "Pan", run: pan },
    { keys: ["+", "="], does: "Zoom in", run: clickOn("zoom-in") },
    { keys: ["-"], does: "Zoom out", run: clickOn("zoom-out") },
    { keys: ["f"], does: "Fit the whole world", run: clickOn("fit") },
    { keys: ["l"], does: "Follow a pattern without edges", run: clickOn("follow") },
    { keys: ["1", "2", "3", "4", "5"], shown: "1 2 3 4", does: "Another world", run: showTab },
    { keys: ["o"], does: "Open a file", run: clickOn("open") },
    { keys: ["s"], does: "Download, or copy as code", run: clickOn("export") },
    { keys: ["p"], does: "Show or hide the side panel", run: clickOn("explore") },
    { keys: ["?"], does: "This sheet", run: clickOn("help") },
  ];
}

/**
 * A function that clicks the button with this id.
 * @param {string} id
 */
function clickOn(id) {
  return () => find(id, HTMLElement).click();
}

/** @param {string} digit */
function showTab(digit) {
  clickTab(Number(digit) - 1);
}
