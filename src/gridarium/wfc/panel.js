// Wfc's panel in the playground: the sample, which can be drawn on, and buttons to bring another.
// After each stroke the drawing is sent to the server as a file, and the world starts again from it.

/** @import {CreatePanel, Helpers} from "../playground/static/panels.js" */

/** @typedef {{x: number, y: number}} Pixel A pixel of the sample. */
/** @typedef {Record<string, unknown>} Settings */

const HINT = "Draw on the sample and the world starts again. Right-click picks up a colour.";
const BLANK_SIDE = 16;
const BLANK_COLOR = "#f4efe2";
const BLANK_SETTINGS = { size: "96x64" };
const FILE_KINDS = "image/*,.zip,.tmx,.json,.npy";
const MOST_SWATCHES = 12;
const BYTES_PER_PIXEL = 4;
const MAIN_BUTTON = 0;

// Each run gets a new panel, and the colour outlasts it.
let brushColor = "#2b2d42";

/** @type {CreatePanel} */
export function createPanel(helpers) {
  const { make, contextOf } = helpers;
  const canvas = make("canvas", { className: "pixels", ariaLabel: "The sample. Draw on it." });
  const context = contextOf(canvas, { willReadFrequently: true });
  const editor = createEditor(helpers, context);
  const sources = make(
    "div",
    { className: "chips" },
    createBlankButton(helpers, context),
    ...createUploadControls(helpers),
  );
  return { element: make("div", {}, make("h2", {}, "Sample"), editor, sources) };
}

/**
 * The sample with its colours, ready to be drawn on. It is hidden if the sample is no picture.
 * @param {Helpers} helpers
 * @param {CanvasRenderingContext2D} context
 */
function createEditor(helpers, context) {
  const { make, state } = helpers;
  const { canvas } = context;
  const picker = make("input", { type: "color", value: brushColor, ariaLabel: "Colour" });
  const palette = make("span", { className: "chips" });

  /** @param {string} color */
  function pickUp(color) {
    brushColor = color;
    picker.value = color;
  }
  picker.oninput = () => pickUp(picker.value);

  const sample = make("img", { src: state.inset });
  sample.onload = () => {
    canvas.width = sample.width;
    canvas.height = sample.height;
    context.drawImage(sample, 0, 0);
    const colors = firstColorsOf(context.getImageData(0, 0, canvas.width, canvas.height));
    palette.append(...colors.map((color) => createSwatch(helpers, color, pickUp)));
  };

  watchStrokes(context, pickUp, () => sendDrawing(helpers, canvas, settingsOnShow(state)));

  return make(
    "div",
    { hidden: !state.inset },
    canvas,
    make("div", { className: "chips" }, picker, palette),
    make("p", { className: "hint" }, HINT),
  );
}

/**
 * A button that picks up one colour.
 * @param {Helpers} helpers
 * @param {string} color
 * @param {(color: string) => void} onPick
 */
function createSwatch({ make }, color, onPick) {
  const button = make("button", { ariaLabel: `Draw in ${color}`, onclick: () => onPick(color) });
  button.style.background = color;
  button.style.width = "28px";
  return button;
}

/**
 * A button that starts the world from an empty drawing.
 * @param {Helpers} helpers
 * @param {CanvasRenderingContext2D} context
 */
function createBlankButton(helpers, context) {
  const { canvas } = context;
  const button = helpers.make("button", {}, "Blank sample");
  button.onclick = () => {
    canvas.width = BLANK_SIDE;
    canvas.height = BLANK_SIDE;
    context.fillStyle = BLANK_COLOR;
    context.fillRect(0, 0, BLANK_SIDE, BLANK_SIDE);
    sendDrawing(helpers, canvas, BLANK_SETTINGS);
  };
  return button;
}

/**
 * The button that uploads a sample, its hidden file input, and a box for the size of a map's tiles.
 * @param {Helpers} helpers
 */
function createUploadControls({ make, send }) {
  const about = "For a picture of a map: the size of its tiles, like 16";
  const tileSize = make("input", {
    type: "text",
    placeholder: "tile size",
    size: 7,
    title: about,
    ariaLabel: about,
  });

  const chooser = make("input", { type: "file", accept: FILE_KINDS, hidden: true });
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    if (file) {
      const settings = { tile_size: tileSize.value.trim() || null };
      send({ type: "open", name: file.name, settings }, file);
    }
    chooser.value = ""; // Otherwise the same file could not be chosen twice running.
  };

  const title = "A picture, or a .zip of a tileset or a Tiled map with its pictures";
  const button = make("button", { title, onclick: () => chooser.click() }, "Upload…");
  return [button, chooser, tileSize];
}

/**
 * Start the world again, with the canvas as its sample.
 * @param {Helpers} helpers
 * @param {HTMLCanvasElement} canvas
 * @param {Settings} settings
 */
function sendDrawing({ send }, canvas, settings) {
  canvas.toBlob((file) => {
    if (file) send({ type: "open", name: "drawing.png", settings }, file);
  });
}

/**
 * The settings of the present run, which a drawing takes over.
 * @param {Helpers["state"]} state
 * @returns {Settings}
 */
function settingsOnShow({ controls }) {
  return Object.fromEntries(controls.map(({ name, value }) => [name, value]));
}

/**
 * Let the main button draw on the canvas, and any other button pick up a colour from it.
 * @param {CanvasRenderingContext2D} context
 * @param {(color: string) => void} onPick
 * @param {() => void} onStrokeEnd
 */
function watchStrokes(context, onPick, onStrokeEnd) {
  const { canvas } = context;
  /** @type {Pixel | null} Where the stroke has got to, while there is one. */
  let last = null;

  /** @param {Pixel} pixel */
  function drawTo(pixel) {
    drawLine(context, last ?? pixel, pixel);
    last = pixel;
  }

  function endStroke() {
    if (last) onStrokeEnd();
    last = null;
  }

  canvas.onpointerdown = (event) => {
    const pixel = pixelUnder(event, canvas);
    if (event.button === MAIN_BUTTON) {
      canvas.setPointerCapture(event.pointerId);
      drawTo(pixel);
    } else {
      const [color] = firstColorsOf(context.getImageData(pixel.x, pixel.y, 1, 1));
      onPick(color);
    }
  };
  canvas.onpointermove = (event) => {
    if (last) drawTo(pixelUnder(event, canvas));
  };
  canvas.onpointerup = endStroke;
  canvas.onpointercancel = endStroke;
  canvas.oncontextmenu = (event) => event.preventDefault();
}

/**
 * The pixel under the pointer. The canvas is shown centred in its box, as large as will fit.
 * @param {PointerEvent} event
 * @param {HTMLCanvasElement} canvas
 * @returns {Pixel}
 */
function pixelUnder(event, canvas) {
  const box = canvas.getBoundingClientRect();
  const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
  const rightOfCenter = (event.clientX - box.left - box.width / 2) / scale;
  const belowCenter = (event.clientY - box.top - box.height / 2) / scale;
  return {
    x: Math.floor(canvas.width / 2 + rightOfCenter),
    y: Math.floor(canvas.height / 2 + belowCenter),
  };
}

/**
 * Draw a line in whole pixels. The canvas's own lines are smoothed, which would add new colours.
 * @param {CanvasRenderingContext2D} context
 * @param {Pixel} from
 * @param {Pixel} to
 */
function drawLine(context, from, to) {
  const across = to.x - from.x;
  const down = to.y - from.y;
  const steps = Math.max(Math.abs(across), Math.abs(down), 1);
  context.fillStyle = brushColor;
  for (let step = 0; step <= steps; step++) {
    const x = from.x + Math.round((across * step) / steps);
    const y = from.y + Math.round((down * step) / steps);
    context.fillRect(x, y, 1, 1);
  }
}

/**
 * The first few different colours in a picture, each like "#40a4df".
 * @param {ImageData} image
 */
function firstColorsOf({ data }) {
  /** @type {Set<string>} */
  const colors = new Set();
  for (let at = 0; at < data.length && colors.size < MOST_SWATCHES; at += BYTES_PER_PIXEL) {
    const rgb = [...data.subarray(at, at + 3)];
    const digits = rgb.map((channel) => channel.toString(16).padStart(2, "0"));
    colors.add(`#${digits.join("")}`);
  }
  return [...colors];
}
