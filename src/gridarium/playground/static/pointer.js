// Mouse and touch on the canvas: a click pauses, a drag pans or paints, the wheel zooms.

/** @import {Point, Send} from "./protocol.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Toolbox} from "./toolbox.js" */

const CLICK_SLACK = 4; // CSS pixels that a click may wander
const PIXELS_PER_WHEEL_LINE = 30;
const ZOOM_PER_PIXEL = 0.002;

/**
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 * @param {Send} send
 * @param {() => void} onClick
 * @returns {() => void} To be called for each frame, so that a held brush goes on pouring.
 */
export function watchPointer(stage, toolbox, send, onClick) {
  const { canvas } = stage;
  /** @type {{id: number, last: Point, paints: boolean, isClick: boolean} | null} */
  let gesture = null;

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  function pixelOf(event) {
    const { left, top } = canvas.getBoundingClientRect();
    return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  function paint(from, to) {
    if (!toolbox.tool) return;
    const [start, end] = [stage.cellAt(from), stage.cellAt(to)];
    send({ type: "paint", tool: toolbox.tool, start, end, radius: toolbox.radius });
  }

  canvas.onpointerdown = (event) => {
    if (gesture) return;
    // The other buttons pan even when a tool is in hand.
    const primary = event.button === 0;
    const paints = primary && toolbox.tool !== "";
    gesture = { id: event.pointerId, last: pixelOf(event), paints, isClick: primary && !paints };
    canvas.setPointerCapture(event.pointerId);
    if (paints) paint(gesture.last, gesture.last);
  };

  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    send({ type: "point", cell: stage.cellAt(pixel) });
    if (gesture?.id !== event.pointerId) return;
    const [dx, dy] = [pixel[0] - gesture.last[0], pixel[1] - gesture.last[1]];
    if (gesture.isClick && Math.hypot(dx, dy) < CLICK_SLACK * devicePixelRatio) return;
    if (gesture.paints) paint(gesture.last, pixel);
    else stage.pan([dx, dy]);
    gesture = { ...gesture, last: pixel, isClick: false };
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (gesture?.id !== event.pointerId) return;
    if (gesture.isClick && event.type === "pointerup") onClick();
    gesture = null;
  };

  canvas.onpointerleave = () => send({ type: "point", cell: null });
  canvas.oncontextmenu = (event) => event.preventDefault();

  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
    stage.zoom(Math.exp(-pixels * ZOOM_PER_PIXEL), pixelOf(event));
  };

  return () => {
    if (gesture?.paints && toolbox.repeats) paint(gesture.last, gesture.last);
  };
}
