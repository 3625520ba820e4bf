// When to ask the server for its next frame.
//
// If frames come quickly, asking as each is painted gives every paint a new one. If they are slow,
// the next is asked for at once, so that it is made while this one is painted; but no more than
// that. A hidden page paints none, so it soon stops asking and the server rests.

/** @import {Frame} from "../protocol.js" */

const BYTES_PER_MILLISECOND = 150_000; // to send and to draw, roughly
const QUICK = 9; // milliseconds

/**
 * @param {() => void} ask
 * @param {() => void} onPaint
 * @returns {(frame: Frame) => void} To be called for each.
 */
export function paceFrames(ask, onPaint) {
  let [unpainted, usualEffort] = [0, 0];

  return ({ effort, content }) => {
    usualEffort += (effort + content.length / BYTES_PER_MILLISECOND - usualEffort) / 8;
    const asksAtOnce = unpainted++ === 0 && usualEffort > QUICK;
    if (asksAtOnce) ask();
    requestAnimationFrame(() => {
      unpainted--;
      onPaint();
      if (!asksAtOnce) ask();
    });
  };
}
