// The keys that every world has.

import { find } from "../common/dom.js";

/** @import {Shortcut} from "../common/keys.js" */
/** @import {Pointer} from "./pointer.js" */
/** @import {Stage} from "../stage/stage.js" */
/** @import {Toolbox} from "../cards/toolbox.js" */
/** @import {Transport} from "../cards/transport.js" */

const PAN_PIXELS = 40;
/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1] };

/**
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 * @param {Transport} transport
 * @param {Pointer} pointer
 * @returns {Shortcut[]}
 */
export function shortcutsFor(stage, toolbox, transport, pointer) {
  /** @param {string} id */
  const click = (id) => () => find(id, HTMLElement).click();

  /** @param {string} key With a tool in hand it moves by one cell, for drawing. */
  function pan(key) {
    const pixels = toolbox.tool ? Math.max(stage.camera.scale, 2) : PAN_PIXELS * devicePixelRatio;
    stage.pan([ARROWS[key][0] * pixels, ARROWS[key][1] * pixels]);
  }

  /** @param {string} key */
  function showTab(key) {
    find("tabs", HTMLElement).querySelectorAll("button")[Number(key) - 1]?.click();
  }

  return [
    { keys: [" "], shown: "Space", does: "Pause and resume", run: click("play") },
    { keys: ["n", "."], does: "One step", run: click("step") },
    { keys: ["b", ","], does: "One step back", run: click("back") },
    { keys: ["["], does: "Half the speed", run: click("slower") },
    { keys: ["]"], does: "Twice the speed", run: click("faster") },
    { keys: ["g"], does: "Go to a step", run: () => transport.askWhere() },
    { keys: ["r"], does: "Start again at random", run: click("randomize") },
    { keys: ["ctrl+z"], shown: "Ctrl Z", does: "Undo", run: click("undo") },
    { keys: ["ctrl+y", "ctrl+shift+z"], shown: "Ctrl Y", does: "Redo", run: click("redo") },
    { keys: ["d"], does: "Pick up the brush, or put it down", run: () => toolbox.toggle() },
    { keys: ["escape"], shown: "Esc", does: "Put the tool down", run: () => toolbox.choose("") },
    {
      keys: ["enter"],
      shown: "Enter",
      does: "Use the tool in the middle",
      run: () => pointer.dab(),
    },
    { keys: Object.keys(ARROWS), shown: "Arrows", does: "Pan", run: pan },
    { keys: ["+", "="], does: "Zoom in", run: click("zoom-in") },
    { keys: ["-"], does: "Zoom out", run: click("zoom-out") },
    { keys: ["f"], does: "Fit the whole world", run: click("fit") },
    { keys: ["l"], does: "Follow a pattern without edges", run: click("follow") },
    { keys: [..."12345"], shown: "1 2 3 4", does: "Another world", run: showTab },
    { keys: ["o"], does: "Open a file", run: click("open") },
    { keys: ["s"], does: "Download, or copy as code", run: click("export") },
    { keys: ["p"], does: "Show or hide the side panel", run: click("explore") },
    { keys: ["?"], does: "This sheet", run: click("help") },
  ];
}
