// Mouse and touch on the canvas: a click pauses, a drag pans or uses the tool in hand, and the wheel
// or two fingers zoom.

/** @import {Point, Send} from "../protocol.js" */
/** @import {Stage} from "../stage/stage.js" */
/** @import {Toolbox} from "../cards/toolbox.js" */

const CLICK_SLACK = 5; // CSS pixels that a click may wander
const WAIT_FOR_A_SECOND_FINGER = 40; // milliseconds
const PIXELS_PER_WHEEL_LINE = 30;
const ZOOM_PER_PIXEL = 0.002;
const TRACKPAD_PINCH_GAIN = 5;

export class Pointer {
  /** @type {Map<number, Point>} Where each finger or button that is down last was. */
  #down = new Map();
  /** @type {"click" | "pan" | "waiting" | "tool" | null} */
  #gesture = null;
  #stage;
  #toolbox;
  #send;
  #onClick;

  /**
   * @param {Stage} stage
   * @param {Toolbox} toolbox
   * @param {Send} send
   * @param {() => void} onClick
   */
  constructor(stage, toolbox, send, onClick) {
    this.#stage = stage;
    this.#toolbox = toolbox;
    this.#send = send;
    this.#onClick = onClick;
    const { canvas } = stage;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
    canvas.onpointerleave = () => this.#point(null);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      const lines = event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1;
      const pixels = event.deltaY * lines * (event.ctrlKey ? TRACKPAD_PINCH_GAIN : 1);
      stage.zoom(Math.exp(-pixels * ZOOM_PER_PIXEL), pixelOf(event));
    };
  }

  /** To be called for each frame, so that a held brush goes on pouring. */
  pour() {
    if (this.#gesture === "tool" && this.#toolbox.repeats)
      this.#use("drag", ...this.#down.values());
  }

  /** Uses the tool in the middle of the view, for the keyboard. */
  dab() {
    const { middle } = this.#stage;
    if (this.#toolbox.tool)
      for (const phase of /** @type {const} */ (["press", "release"])) this.#use(phase, middle);
    else this.#onClick();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#down.set(event.pointerId, pixelOf(event));
    this.#stage.canvas.setPointerCapture(event.pointerId);
    // The other buttons, and two fingers, pan even when a tool is in hand.
    if (event.button !== 0 || this.#down.size > 1) this.#gesture = "pan";
    else this.#gesture = this.#toolbox.tool ? "waiting" : "click";
    if (event.pointerType !== "touch") this.#beginStroke();
    else setTimeout(() => this.#beginStroke(), WAIT_FOR_A_SECOND_FINGER);
  }

  #beginStroke() {
    if (this.#gesture !== "waiting") return;
    this.#gesture = "tool";
    this.#use("press", ...this.#down.values());
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [pixel, last] = [pixelOf(event), this.#down.get(event.pointerId)];
    this.#point(this.#stage.cellAt(pixel));
    if (!last || this.#gesture === "waiting") return;
    const isNear = distance(pixel, last) < CLICK_SLACK * devicePixelRatio;
    if (this.#gesture === "click" && isNear) return;
    this.#down.set(event.pointerId, pixel);
    if (this.#gesture === "tool") return this.#use("drag", last, pixel);

    this.#gesture = "pan";
    const other = [...this.#down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      // The world stays under both fingers: zoom about the one that is still.
      const factor = Math.max(distance(pixel, other), 1) / Math.max(distance(last, other), 1);
      this.#stage.zoom(factor, other);
      const zoomed = [0, 1].map((axis) => other[axis] + (last[axis] - other[axis]) * factor);
      this.#stage.pan([(pixel[0] - zoomed[0]) / 2, (pixel[1] - zoomed[1]) / 2]);
    } else this.#stage.pan([pixel[0] - last[0], pixel[1] - last[1]]);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#down.has(event.pointerId)) return;
    if (event.type === "pointerup") this.#beginStroke();
    if (this.#gesture === "tool") this.#use("release", pixelOf(event));
    if (this.#gesture === "click" && event.type === "pointerup") this.#onClick();
    this.#down.delete(event.pointerId);
    if (!this.#down.size) this.#gesture = null;
  }

  /** @param {Point | null} cell */
  #point(cell) {
    this.#send({ type: "point", cell });
    this.#toolbox.hover(cell);
  }

  /**
   * @param {"press" | "drag" | "release"} phase
   * @param {...Point} pixels Where it was, and where it is if it has moved.
   */
  #use(phase, ...pixels) {
    const [start, end = start] = pixels.map((pixel) => this.#stage.cellAt(pixel));
    if (start && end) this.#toolbox.use(phase, start, end);
  }
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pixelOf({ clientX, clientY }) {
  return [clientX * devicePixelRatio, clientY * devicePixelRatio];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
