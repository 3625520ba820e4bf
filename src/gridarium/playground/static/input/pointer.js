// Mouse and touch on the canvas: a click pauses, a drag pans or uses the tool in hand, and the wheel
// or two fingers zoom. A "pixel" here is a place on the canvas, in device pixels.

/** @import {Phase, Toolbox} from "../cards/toolbox.js" */
/** @import {Point, Send} from "../protocol.js" */
/** @import {Stage} from "../stage/stage.js" */

/**
 * What the buttons or fingers that are down are doing:
 * - "click": nothing yet. It is a click if it is let go, and becomes "pan" if it moves.
 * - "pan": moving the world, and with two fingers zooming it too.
 * - "waiting": about to use the tool, unless a second finger comes down first.
 * - "tool": using the tool in hand.
 * @typedef {"click" | "pan" | "waiting" | "tool"} Gesture
 */

const MAIN_BUTTON = 0;
/** A click may wander by this many CSS pixels. */
const CLICK_SLACK = 5;
const WAIT_FOR_A_SECOND_FINGER_MS = 40;
const PIXELS_PER_WHEEL_LINE = 30;
const ZOOM_PER_WHEEL_PIXEL = 0.002;
const TRACKPAD_PINCH_GAIN = 5;

export class Pointer {
  /** @type {Map<number, Point>} Where each finger or button that is down last was, by its id. */
  #down = new Map();
  /** @type {Gesture | null} */
  #gesture = null;
  #stage;
  #toolbox;
  #send;
  #onClick;

  /**
   * @param {Stage} stage
   * @param {Toolbox} toolbox
   * @param {Send} send
   * @param {() => void} onClick It is called for a click with no tool in hand.
   */
  constructor(stage, toolbox, send, onClick) {
    this.#stage = stage;
    this.#toolbox = toolbox;
    this.#send = send;
    this.#onClick = onClick;
    const { canvas } = stage;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = (event) => this.#release(event);
    canvas.onpointercancel = (event) => this.#release(event);
    canvas.onpointerleave = () => this.#pointAt(null);
    canvas.onwheel = (event) => this.#zoomByWheel(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
  }

  /** Uses a held brush again, if it is one that pours. The page calls this for each frame. */
  pour() {
    if (this.#gesture === "tool" && this.#toolbox.repeats) this.#useTool("drag", this.#heldPixel);
  }

  /** Does for the keyboard what a click in the middle of the view would do. */
  clickInTheMiddle() {
    if (this.#toolbox.hasToolInHand) {
      const { middle } = this.#stage;
      this.#useTool("press", middle);
      this.#useTool("release", middle);
    } else {
      this.#onClick();
    }
  }

  /** While a tool is being used, just one finger or button is down, and this is where. */
  get #heldPixel() {
    const [pixel] = this.#down.values();
    return pixel;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#down.set(event.pointerId, pixelOf(event));
    this.#stage.canvas.setPointerCapture(event.pointerId);
    this.#gesture = this.#gestureBegunBy(event);
    if (event.pointerType === "touch") {
      setTimeout(() => this.#beginStrokeIfWaiting(), WAIT_FOR_A_SECOND_FINGER_MS);
    } else {
      this.#beginStrokeIfWaiting();
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {Gesture}
   */
  #gestureBegunBy(event) {
    // The other buttons, and two fingers, pan even when a tool is in hand.
    if (event.button !== MAIN_BUTTON || this.#down.size > 1) return "pan";
    return this.#toolbox.hasToolInHand ? "waiting" : "click";
  }

  #beginStrokeIfWaiting() {
    if (this.#gesture !== "waiting") return;
    this.#gesture = "tool";
    this.#useTool("press", this.#heldPixel);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pixel = pixelOf(event);
    this.#pointAt(this.#stage.cellAt(pixel));

    const last = this.#down.get(event.pointerId);
    if (!last || this.#gesture === "waiting") return;
    const isNear = distance(pixel, last) < CLICK_SLACK * devicePixelRatio;
    if (this.#gesture === "click" && isNear) return;

    this.#down.set(event.pointerId, pixel);
    if (this.#gesture === "tool") {
      this.#useTool("drag", last, pixel);
      return;
    }
    this.#gesture = "pan";
    const otherFinger = this.#fingerOtherThan(event.pointerId);
    if (otherFinger) this.#pinch(last, pixel, otherFinger);
    else this.#stage.pan(difference(pixel, last));
  }

  /** @param {number} pointerId */
  #fingerOtherThan(pointerId) {
    for (const [id, pixel] of this.#down) {
      if (id !== pointerId) return pixel;
    }
    return null;
  }

  /**
   * Keeps the world under two fingers, as nearly as can be, when one of them has moved.
   * @param {Point} from
   * @param {Point} to
   * @param {Point} stillFinger
   */
  #pinch(from, to, stillFinger) {
    const oldSpread = Math.max(distance(from, stillFinger), 1);
    const newSpread = Math.max(distance(to, stillFinger), 1);
    const factor = newSpread / oldSpread;
    this.#stage.zoom(factor, stillFinger);

    // Zooming cannot follow a finger that moves sideways, so the two share what is left over.
    const [oldX, oldY] = difference(from, stillFinger);
    const [newX, newY] = difference(to, stillFinger);
    const leftOverX = newX - oldX * factor;
    const leftOverY = newY - oldY * factor;
    this.#stage.pan([leftOverX / 2, leftOverY / 2]);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#down.has(event.pointerId)) return;
    const isCancelled = event.type === "pointercancel";
    if (!isCancelled) this.#beginStrokeIfWaiting(); // A quick tap ends before the wait does.
    if (this.#gesture === "tool") this.#useTool("release", pixelOf(event));
    if (this.#gesture === "click" && !isCancelled) this.#onClick();
    this.#down.delete(event.pointerId);
    if (this.#down.size === 0) this.#gesture = null;
  }

  /** @param {WheelEvent} event */
  #zoomByWheel(event) {
    event.preventDefault();
    let pixels = event.deltaY;
    if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) pixels *= PIXELS_PER_WHEEL_LINE;
    // A pinch on a trackpad arrives as a small turn of the wheel with Ctrl held.
    if (event.ctrlKey) pixels *= TRACKPAD_PINCH_GAIN;
    this.#stage.zoom(Math.exp(-pixels * ZOOM_PER_WHEEL_PIXEL), pixelOf(event));
  }

  /** @param {Point | null} cell */
  #pointAt(cell) {
    this.#send({ type: "point", cell });
    this.#toolbox.hover(cell);
  }

  /**
   * @param {Phase} phase
   * @param {Point} from
   * @param {Point} [to] It is left out if the pointer has not moved.
   */
  #useTool(phase, from, to = from) {
    const start = this.#stage.cellAt(from);
    const end = this.#stage.cellAt(to);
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
 * @returns {Point}
 */
function difference(a, b) {
  return [a[0] - b[0], a[1] - b[1]];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(...difference(a, b));
}
