// The playground's panel for this world: selecting cells, and stamping patterns.

/** @import {CreatePanel, PanelTool} from "../playground/static/panels.js" */
/** @import {Bounds, Point, View} from "../playground/static/protocol.js" */
/** @typedef {{rle: string, size: Point, runs: number[][]}} Stamp A run is x, y and a length. */

const MARKER = "#ffb84d";
const NO_STAMPS = ["soup", "empty"];
const TURNS = { Rotate: "clockwise", "Flip ↔": "left-right", "Flip ↕": "up-down" };

/** @type {Stamp} It outlasts a run, so that cells can be carried from one pattern to another. */
let stamp = readStamp("x = 3, y = 3\nbo$2bo$3o!");

/** @type {CreatePanel} */
export function createPanel(helpers) {
  const { make, act, choose, redraw, showAnswer, copy, showCopied, state } = helpers;
  /** @type {Bounds | null} */
  let box = null;
  /** @type {Point | null} Where the selection began, or the stamp hovers. */
  let anchor = null;
  let tool = "";

  /**
   * @param {string} pattern
   * @param {string | null} [turn]
   */
  async function takeStamp(pattern, turn = null) {
    const rle = await act("as_stamp", { pattern, turn });
    if (rle) stamp = readStamp(rle);
    choose("stamp");
  }

  /** @param {string} how */
  async function turn(how) {
    if (tool === "stamp") await takeStamp(stamp.rle, how);
    else if (box) select((await act("turn", { box, how })) ?? box);
  }

  async function copySelection() {
    const rle = box && (await act("rle", { box }));
    if (!rle) return;
    stamp = readStamp(rle);
    if (!(await copy(rle))) showCopied(rle);
  }

  /** @param {Bounds | null} selected */
  function select(selected) {
    box = selected;
    for (const button of selectionBar.querySelectorAll("button")) button.disabled = !box;
    redraw();
  }

  /**
   * @param {string} label
   * @param {() => unknown} onclick
   */
  const button = (label, onclick) => make("button", { onclick }, label);
  const turnButtons = () =>
    Object.entries(TURNS).map(([label, how]) => button(label, () => turn(how)));
  const clear = () => box && act("clear", { box });
  const selectionBar = make(
    "div",
    { className: "chips", role: "toolbar", ariaLabel: "Selection" },
    button("Copy as RLE", copySelection),
    button("Use as stamp", async () => takeStamp((await act("rle", { box })) ?? stamp.rle)),
    ...turnButtons(),
    button("Delete", clear),
    button("Identify selection", async () =>
      showAnswer("Selection", await act("identify", { box })),
    ),
  );
  const names = state.presets.flatMap(({ name }) =>
    NO_STAMPS.includes(name) ? [] : new Option(name),
  );
  const menu = make(
    "select",
    { ariaLabel: "Pattern to stamp" },
    new Option("Pattern…", ""),
    ...names,
  );
  menu.onchange = () => {
    takeStamp(menu.value);
    menu.value = "";
    menu.blur();
  };
  const stampBar = make("div", { className: "chips" }, menu, ...turnButtons());
  const bar = make("div", { className: "card", hidden: true }, selectionBar, stampBar);
  select(null);

  /** @param {Point | null} cell */
  function moveTo(cell) {
    anchor = cell;
    redraw();
  }

  /** @type {PanelTool[]} */
  const tools = [
    {
      name: "select",
      label: "Select",
      about: "Drag a box round some cells, to copy, turn or identify them.",
      path: "M4 8V4h4M11 4h2M16 4h4v4M20 11v2M20 16v4h-4M13 20h-2M8 20H4v-4M4 13v-2",
      press(cell) {
        anchor = cell;
        select(null);
      },
      drag: (cell) => select(anchor && spanning(anchor, cell)),
    },
    {
      name: "stamp",
      label: "Stamp",
      about: "Click to add a pattern: a built-in one, or whatever was copied or pasted.",
      path: "M4 21h16M5 17v-4h5V9a3.5 3.5 0 1 1 4 0v4h5v4z",
      hover: moveTo,
      press: moveTo,
      release(cell) {
        const [x, y] = cornerAt(cell);
        act("stamp", { pattern: stamp.rle, x, y });
      },
    },
  ];

  return {
    bar,
    tools,
    shortcuts: [
      { keys: ["m"], does: "Select cells", run: () => choose("select") },
      { keys: ["v"], does: "Stamp", run: () => choose("stamp") },
      { keys: ["ctrl+c"], shown: "Ctrl C", does: "Copy the selection as RLE", run: copySelection },
      { keys: ["t"], does: "Rotate the selection or the stamp", run: () => turn("clockwise") },
      { keys: ["x"], does: "Flip it left to right", run: () => turn("left-right") },
      { keys: ["y"], does: "Flip it upside down", run: () => turn("up-down") },
      { keys: ["delete", "backspace"], shown: "Delete", does: "Clear the selection", run: clear },
    ],
    onTool(chosen) {
      if (chosen !== tool) [tool, anchor] = [chosen, null];
      [selectionBar.hidden, stampBar.hidden] = [tool !== "select", tool !== "stamp"];
      bar.hidden = selectionBar.hidden && stampBar.hidden;
      if (tool !== "select") select(null);
    },
    paste(text) {
      if (!bar.hidden) takeStamp(text);
      return !bar.hidden;
    },
    overlay(context, view) {
      if (box) outline(context, view, box);
      if (tool === "stamp" && anchor) drawStamp(context, view, cornerAt(anchor));
    },
  };
}

/**
 * @param {Point} a
 * @param {Point} b
 * @returns {Bounds}
 */
function spanning(a, b) {
  const [width, height] = [0, 1].map((axis) => Math.abs(a[axis] - b[axis]) + 1);
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), width, height];
}

/**
 * @param {Point} middle
 * @returns {Point}
 */
function cornerAt([x, y]) {
  return [x - Math.floor(stamp.size[0] / 2), y - Math.floor(stamp.size[1] / 2)];
}

/**
 * @param {string} rle As the server writes it.
 * @returns {Stamp}
 */
function readStamp(rle) {
  const [width, height] = rle.match(/\d+/g)?.map(Number) ?? [];
  const runs = [];
  let [x, y] = [0, 0];
  for (const [, digits, symbol] of rle.slice(rle.indexOf("\n")).matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    if (symbol === "o") runs.push([x, y, count]);
    [x, y] = symbol === "$" ? [0, y + count] : [x + count, y];
  }
  return { rle, size: [width, height], runs };
}

/**
 * @param {View} view
 * @param {number[]} cells
 * @returns {Bounds}
 */
function inPixels({ x, y, scale }, [left, top, width, height = 1]) {
  return [(left - x) * scale, (top - y) * scale, width * scale, height * scale];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Bounds} box
 */
function outline(context, view, box) {
  Object.assign(context, { fillStyle: `${MARKER}22`, strokeStyle: MARKER, lineWidth: 2 });
  context.fillRect(...inPixels(view, box));
  context.strokeRect(...inPixels(view, box));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Point} corner
 */
function drawStamp(context, view, [left, top]) {
  outline(context, view, [left, top, ...stamp.size]);
  context.fillStyle = `${MARKER}cc`;
  for (const [x, y, length] of stamp.runs.slice(0, 20_000)) {
    context.fillRect(...inPixels(view, [left + x, top + y, length]));
  }
}
