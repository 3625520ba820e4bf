// The last frame's pixels. They are kept, so that panning and zooming show at once and the server's
// next frame only fills in the detail.

import { contextOf, make } from "../common/dom.js";

/** @import {Bounds, Frame, View} from "../protocol.js" */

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
   */
  draw(context, view) {
    const source = this.#view;
    if (!source) return;
    const enlarge = view.scale / source.scale;
    const left = Math.round((source.x - view.x) * view.scale);
    const top = Math.round((source.y - view.y) * view.scale);
    const [width, height] = [source.width * enlarge, source.height * enlarge];
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#canvas, left, top, width, height);
  }
}

/**
 * Shows where cells end, if they are large.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Bounds | null} edges
 */
export function outlineCells(context, { x, y, width, height, scale }, edges) {
  if (scale < LEAST_SCALE_FOR_LINES * devicePixelRatio) return;
  const [left, top] = [Math.floor(x), Math.floor(y)].map((at) => (edges ? Math.max(at, 0) : at));
  const [x0, y0] = [Math.round((left - x) * scale), Math.round((top - y) * scale)];
  const x1 = edges ? Math.min(width, (edges[2] - x) * scale) : width;
  const y1 = edges ? Math.min(height, (edges[3] - y) * scale) : height;
  context.fillStyle = "#8883";
  for (let at = x0; at < x1; at += scale) context.fillRect(at, y0, 1, y1 - y0);
  for (let at = y0; at < y1; at += scale) context.fillRect(x0, at, x1 - x0, 1);
}
