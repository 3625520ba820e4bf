// The playground's panel for this world: the sample, which can be drawn on, and a way to bring one.

/** @import {CreatePanel, Helpers} from "../playground/static/panels.js" */

const BLANK_SIDE = 16;
const BLANK_COLOR = "#f4efe2";
const FILE_KINDS = "image/*,.zip,.tmx,.json,.npy";

let brushColor = "#2b2d42";

/** @type {CreatePanel} */
export function createPanel(helpers) {
  const { make, contextOf, send, state } = helpers;
  const canvas = make("canvas", { className: "pixels", ariaLabel: "The sample. Draw on it." });
  const picker = make("input", { type: "color", value: brushColor, ariaLabel: "Colour" });
  const hint = "Draw on the sample and the world starts again. Right-click picks up a colour.";
  const palette = make("span", { className: "chips" });
  const editor = make(
    "div",
    { hidden: !state.inset },
    canvas,
    make("div", { className: "chips" }, picker, palette),
    make("p", { className: "hint" }, hint),
  );
  const context = contextOf(canvas, { willReadFrequently: true });

  /** @param {string} color */
  function pickUp(color) {
    picker.value = brushColor = color;
  }
  picker.oninput = () => pickUp(picker.value);

  const image = make("img", { src: state.inset });
  image.onload = () => {
    Object.assign(canvas, { width: image.width, height: image.height });
    context.drawImage(image, 0, 0);
    for (const color of colorsOf(context.getImageData(0, 0, image.width, image.height))) {
      const button = make("button", {
        ariaLabel: `Draw in ${color}`,
        onclick: () => pickUp(color),
      });
      Object.assign(button.style, { background: color, width: "28px" });
      palette.append(button);
    }
  };

  /** @param {Record<string, unknown>} settings */
  function useDrawing(settings) {
    canvas.toBlob((file) => file && send({ type: "open", name: "drawing.png", settings }, file));
  }
  watchStrokes(canvas, context, pickUp, () => useDrawing(inherited(state)));

  const blank = make("button", {}, "Blank sample");
  blank.onclick = () => {
    Object.assign(canvas, { width: BLANK_SIDE, height: BLANK_SIDE });
    context.fillStyle = BLANK_COLOR;
    context.fillRect(0, 0, BLANK_SIDE, BLANK_SIDE);
    useDrawing({ size: "96x64" });
  };

  const sources = make("div", { className: "chips" }, blank, ...uploader(helpers));
  return { element: make("div", {}, make("h2", {}, "Sample"), editor, sources) };
}

/**
 * A drawing takes over the settings of the run on show.
 * @param {Helpers["state"]} state
 */
function inherited({ controls }) {
  return Object.fromEntries(controls.map(({ name, value }) => [name, value]));
}

/** @param {Helpers} helpers */
function uploader({ make, send }) {
  const file = make("input", { type: "file", accept: FILE_KINDS, hidden: true });
  const tileSize = make("input", { type: "text", placeholder: "tile size", size: 7 });
  tileSize.title = tileSize.ariaLabel = "For a picture of a map: the size of its tiles, like 16";
  file.onchange = () => {
    const [chosen] = file.files ?? [];
    const settings = { tile_size: tileSize.value.trim() || null };
    if (chosen) send({ type: "open", name: chosen.name, settings }, chosen);
    file.value = "";
  };
  const title = "A picture, or a .zip of a tileset or a Tiled map with its pictures";
  return [make("button", { title, onclick: () => file.click() }, "Upload…"), file, tileSize];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2D} context
 * @param {(color: string) => void} onPick
 * @param {() => void} onDone
 */
function watchStrokes(canvas, context, onPick, onDone) {
  /** @type {number[] | null} */
  let last = null;

  /** @param {PointerEvent} event */
  function pixelOf({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
    return [
      Math.floor((clientX - box.left - box.width / 2) / scale + canvas.width / 2),
      Math.floor((clientY - box.top - box.height / 2) / scale + canvas.height / 2),
    ];
  }

  /** @param {PointerEvent} event */
  function draw(event) {
    const [[x0, y0], [x, y]] = [last ?? pixelOf(event), pixelOf(event)];
    const steps = Math.max(Math.abs(x - x0), Math.abs(y - y0), 1);
    context.fillStyle = brushColor;
    for (let i = 0; i <= steps; i++) {
      const [across, down] = [x0 + ((x - x0) * i) / steps, y0 + ((y - y0) * i) / steps];
      context.fillRect(Math.round(across), Math.round(down), 1, 1);
    }
    last = [x, y];
  }

  canvas.onpointerdown = (event) => {
    const [x, y] = pixelOf(event);
    if (event.button !== 0) return onPick(colorsOf(context.getImageData(x, y, 1, 1))[0]);
    canvas.setPointerCapture(event.pointerId);
    draw(event);
  };
  canvas.onpointermove = (event) => last && draw(event);
  canvas.onpointerup = canvas.onpointercancel = () => {
    if (last) onDone();
    last = null;
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
}

/**
 * The first few colours of a picture, like "#40a4df".
 * @param {ImageData} image
 */
function colorsOf({ data }) {
  const colors = new Set();
  for (let at = 0; at < data.length && colors.size < 12; at += 4) {
    const parts = [...data.subarray(at, at + 3)].map((part) => part.toString(16).padStart(2, "0"));
    colors.add(`#${parts.join("")}`);
  }
  return [...colors];
}
