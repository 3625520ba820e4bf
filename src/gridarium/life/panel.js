// Life's additions to the playground: a tool to select cells, and one to stamp patterns.
// The server does the editing. This file keeps the selection and the stamp, and draws them.

/** @import {CreatePanel, Helpers, PanelTool} from "../playground/static/panels.js" */
/** @import {Bounds, Point, View} from "../playground/static/protocol.js" */

/**
 * @typedef {object} Stamp A pattern that is ready to be placed.
 * @property {string} rle
 * @property {number} width
 * @property {number} height
 * @property {Bounds[]} runs Its runs of live cells, each as a box one cell high.
 */

const MARKER_COLOR = "#ffb84d";
const FAINT_MARKER_COLOR = `${MARKER_COLOR}22`;
const STRONG_MARKER_COLOR = `${MARKER_COLOR}cc`;
const MOST_RUNS_DRAWN = 20_000;
const PRESETS_WITHOUT_A_PATTERN = ["soup", "empty"];
const TURNS = { Rotate: "clockwise", "Flip ↔": "left-right", "Flip ↕": "up-down" };

/** The stamp outlasts a run, so that cells can be carried from one pattern to another. */
let stamp = readStamp("x = 3, y = 3\nbo$2bo$3o!");

/** @type {CreatePanel} */
export function createPanel(helpers) {
  const { make, act, choose, redraw, showAnswer, copy, showCopied } = helpers;
  /** @type {Bounds | null} The selection. */
  let box = null;
  /** @type {Point | null} The cell where the selection began, or over which the stamp hovers. */
  let anchor = null;
  let tool = "";

  const selectionBar = make(
    "div",
    { className: "chips", role: "toolbar", ariaLabel: "Selection" },
    button("Copy as RLE", copySelection),
    button("Use as stamp", useSelectionAsStamp),
    ...turnButtons(),
    button("Delete", clearSelection),
    button("Identify selection", identifySelection),
  );
  const menu = patternMenu(helpers, takeStamp);
  const stampBar = make("div", { className: "chips" }, menu, ...turnButtons());
  const bar = make("div", { className: "card", hidden: true }, selectionBar, stampBar);
  select(null);

  /**
   * @param {string} label
   * @param {() => unknown} onclick
   */
  function button(label, onclick) {
    return make("button", { onclick }, label);
  }

  function turnButtons() {
    return Object.entries(TURNS).map(([label, how]) => button(label, () => turn(how)));
  }

  /** @param {Bounds | null} selected */
  function select(selected) {
    box = selected;
    for (const button of selectionBar.querySelectorAll("button")) button.disabled = !box;
    redraw();
  }

  /** @param {Point | null} cell */
  function moveStampTo(cell) {
    anchor = cell;
    redraw();
  }

  /**
   * Make a pattern the stamp, and switch to the stamp tool.
   * @param {string} pattern A built-in name, or the text of a pattern in any format.
   * @param {string | null} [turn]
   */
  async function takeStamp(pattern, turn = null) {
    const rle = await act("as_stamp", { pattern, turn });
    if (rle) stamp = readStamp(rle);
    choose("stamp");
  }

  /**
   * Rotate or flip the stamp if that is the tool, or else the selection.
   * @param {string} how
   */
  async function turn(how) {
    if (tool === "stamp") {
      await takeStamp(stamp.rle, how);
    } else if (box) {
      const turnedBox = await act("turn", { box, how });
      select(turnedBox ?? box);
    }
  }

  async function copySelection() {
    if (!box) return;
    const rle = await act("rle", { box });
    if (!rle) return;
    stamp = readStamp(rle);
    const isOnClipboard = await copy(rle);
    if (!isOnClipboard) showCopied(rle);
  }

  async function useSelectionAsStamp() {
    const rle = await act("rle", { box });
    await takeStamp(rle ?? stamp.rle);
  }

  function clearSelection() {
    if (box) act("clear", { box });
  }

  async function identifySelection() {
    const answer = await act("identify", { box });
    showAnswer("Selection", answer);
  }

  /** @type {PanelTool} */
  const selectTool = {
    name: "select",
    label: "Select",
    about: "Drag a box round some cells, to copy, turn or identify them.",
    path: "M4 8V4h4M11 4h2M16 4h4v4M20 11v2M20 16v4h-4M13 20h-2M8 20H4v-4M4 13v-2",
    press(cell) {
      anchor = cell;
      select(null);
    },
    drag(cell) {
      select(anchor ? boxSpanning(anchor, cell) : null);
    },
  };

  /** @type {PanelTool} */
  const stampTool = {
    name: "stamp",
    label: "Stamp",
    about: "Click to add a pattern: a built-in one, or whatever was copied or pasted.",
    path: "M4 21h16M5 17v-4h5V9a3.5 3.5 0 1 1 4 0v4h5v4z",
    hover: moveStampTo,
    press: moveStampTo,
    release(cell) {
      const [x, y] = stampCornerFor(cell);
      act("stamp", { pattern: stamp.rle, x, y });
    },
  };

  return {
    bar,
    tools: [selectTool, stampTool],
    shortcuts: [
      { keys: ["m"], does: "Select cells", run: () => choose("select") },
      { keys: ["v"], does: "Stamp", run: () => choose("stamp") },
      { keys: ["ctrl+c"], shown: "Ctrl C", does: "Copy the selection as RLE", run: copySelection },
      { keys: ["t"], does: "Rotate the selection or the stamp", run: () => turn("clockwise") },
      { keys: ["x"], does: "Flip it left to right", run: () => turn("left-right") },
      { keys: ["y"], does: "Flip it upside down", run: () => turn("up-down") },
      {
        keys: ["delete", "backspace"],
        shown: "Delete",
        does: "Clear the selection",
        run: clearSelection,
      },
    ],
    onTool(chosen) {
      if (chosen !== tool) anchor = null;
      tool = chosen;
      selectionBar.hidden = tool !== "select";
      stampBar.hidden = tool !== "stamp";
      bar.hidden = selectionBar.hidden && stampBar.hidden;
      if (tool !== "select") select(null);
    },
    paste(text) {
      // With any other tool, the page opens pasted text as a new pattern.
      if (bar.hidden) return false;
      takeStamp(text);
      return true;
    },
    overlay(context, view) {
      if (box) drawOutline(context, view, box);
      if (tool === "stamp" && anchor) drawStamp(context, view, stampCornerFor(anchor));
    },
  };
}

/**
 * A menu of the built-in patterns, which goes back to its title after each choice.
 * @param {Helpers} helpers
 * @param {(name: string) => void} onChoice
 */
function patternMenu({ make, state }, onChoice) {
  const options = state.presets
    .filter(({ name }) => !PRESETS_WITHOUT_A_PATTERN.includes(name))
    .map(({ name }) => new Option(name));
  const title = new Option("Pattern…", "");
  const menu = make("select", { ariaLabel: "Pattern to stamp" }, title, ...options);
  menu.onchange = () => {
    onChoice(menu.value);
    menu.value = "";
    menu.blur();
  };
  return menu;
}

/**
 * The box that has two cells at opposite corners.
 * @param {Point} first
 * @param {Point} second
 * @returns {Bounds}
 */
function boxSpanning([x1, y1], [x2, y2]) {
  const width = Math.abs(x1 - x2) + 1;
  const height = Math.abs(y1 - y2) + 1;
  return [Math.min(x1, x2), Math.min(y1, y2), width, height];
}

/**
 * Where the stamp's top left cell is when its middle is on a cell.
 * @param {Point} middle
 * @returns {Point}
 */
function stampCornerFor([x, y]) {
  return [x - Math.floor(stamp.width / 2), y - Math.floor(stamp.height / 2)];
}

/**
 * The stamp for some RLE as the server writes it: a header on one line, and then plain runs.
 * @param {string} rle
 * @returns {Stamp}
 */
function readStamp(rle) {
  const endOfHeader = rle.indexOf("\n");
  const numbersInHeader = rle.slice(0, endOfHeader).match(/\d+/g) ?? [];
  const [width, height] = numbersInHeader.map(Number);
  /** @type {Bounds[]} */
  const runs = [];
  let x = 0;
  let y = 0;
  for (const [, digits, symbol] of rle.slice(endOfHeader).matchAll(/(\d*)([bo$])/g)) {
    const count = digits ? Number(digits) : 1;
    if (symbol === "$") {
      x = 0;
      y += count;
    } else {
      if (symbol === "o") runs.push([x, y, count, 1]);
      x += count;
    }
  }
  return { rle, width, height, runs };
}

/**
 * The pixels that a box of cells covers.
 * @param {View} view
 * @param {Bounds} box
 * @returns {Bounds}
 */
function inPixels({ x, y, scale }, [left, top, width, height]) {
  return [(left - x) * scale, (top - y) * scale, width * scale, height * scale];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Bounds} box
 */
function drawOutline(context, view, box) {
  context.fillStyle = FAINT_MARKER_COLOR;
  context.strokeStyle = MARKER_COLOR;
  context.lineWidth = 2;
  context.fillRect(...inPixels(view, box));
  context.strokeRect(...inPixels(view, box));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Point} corner
 */
function drawStamp(context, view, [left, top]) {
  drawOutline(context, view, [left, top, stamp.width, stamp.height]);
  context.fillStyle = STRONG_MARKER_COLOR;
  for (const [x, y, width, height] of stamp.runs.slice(0, MOST_RUNS_DRAWN)) {
    context.fillRect(...inPixels(view, [left + x, top + y, width, height]));
  }
}
