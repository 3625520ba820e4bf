// When to ask the server for its next frame, which the page does by acknowledging the last.
//
// If frames come quickly, asking as each is painted gives every paint a new one. If they are slow,
// the next is asked for at once, so that it is made while this one is painted; but no more than
// that. A hidden page paints none, so it soon stops asking and the server rests.

/** @import {Frame, Send} from "../protocol.js" */

/** This is roughly how fast a frame's pixels are sent and drawn. */
const BYTES_PER_MS = 150_000;
/** A frame that takes longer than this to make and deliver is slow. */
const SLOW_MS = 9;
const FRAMES_AVERAGED = 8;

export class FramePacer {
  #unpaintedFrames = 0;
  /** This is a running average of the time that a frame takes. */
  #usualMs = 0;
  #send;
  #onPaint;

  /**
   * @param {Send} send
   * @param {() => void} onPaint It is called as each frame is painted.
   */
  constructor(send, onPaint) {
    this.#send = send;
    this.#onPaint = onPaint;
  }

  /**
   * Arranges to acknowledge a frame that has just arrived, either now or when it is painted.
   * @param {Frame} frame
   */
  noteArrival({ effort, content }) {
    const frameMs = effort + content.length / BYTES_PER_MS;
    this.#usualMs += (frameMs - this.#usualMs) / FRAMES_AVERAGED;

    const asksAtOnce = this.#usualMs > SLOW_MS && this.#unpaintedFrames === 0;
    if (asksAtOnce) this.#send({ type: "ack" });
    this.#unpaintedFrames += 1;
    requestAnimationFrame(() => {
      this.#unpaintedFrames -= 1;
      this.#onPaint();
      if (!asksAtOnce) this.#send({ type: "ack" });
    });
  }
}
