// The last frame's pixels. They are kept, so that panning and zooming show at once and the server's
// next frame only fills in the detail.

import { contextOf, make } from "./dom.js";

/** @import {Frame, View} from "./protocol.js" */

const LEAST_SCALE_FOR_LINES = 12;

export class Picture {
  #canvas = make("canvas");
  #image = new ImageData(1, 1);
  /** @type {View | null} */
  #view = null;

  /** @param {Pick<Frame, "view" | "content">} frame */
  take({ view, content }) {
    this.#view = view && { ...view, x: Number(view.x), y: Number(view.y) };
    if (!view) return;
    const { width, height } = view;
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#canvas, { width, height });
    }
    const rgba = new Uint32Array(this.#image.data.buffer);
    for (let from = 0, to = 0; to < rgba.length; from += 3, to++) {
      rgba[to] = 0xff000000 | (content[from + 2] << 16) | (content[from + 1] << 8) | content[from];
    }
    contextOf(this.#canvas).putImageData(this.#image, 0, 0);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {boolean} outlined Whether to show where cells end, if they are large.
   */
  draw(context, view, outlined) {
    const source = this.#view;
    if (!source) return;
    const enlarge = view.scale / source.scale;
    const left = Math.round((source.x - view.x) * view.scale);
    const top = Math.round((source.y - view.y) * view.scale);
    const [width, height] = [source.width * enlarge, source.height * enlarge];
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#canvas, left, top, width, height);

    if (!outlined || view.scale < LEAST_SCALE_FOR_LINES || source.scale !== 1) return;
    context.fillStyle = "#8883";
    for (let x = 0; x < source.width; x++) context.fillRect(left + x * enlarge, top, 1, height);
    for (let y = 0; y < source.height; y++) context.fillRect(left, top + y * enlarge, width, 1);
  }
}
