// The last frame's pixels. They are kept, so that panning and zooming show at once and the server's
// next frame only fills in the detail.

import { contextOf, make } from "../common/dom.js";

/** @import {Frame, View} from "../protocol.js" */

const OPAQUE = 0xff;

export class Picture {
  #canvas = make("canvas");
  #image = new ImageData(1, 1);
  /** @type {View | null} The part of the world that the pixels show. */
  #view = null;

  clear() {
    this.#view = null;
  }

  /**
   * Keeps a frame's pixels in place of the last one's.
   * @param {Frame} frame
   */
  take({ view, content }) {
    if (!view) {
      this.clear();
      return;
    }
    // A corner that is very far out comes as text.
    this.#view = { ...view, x: Number(view.x), y: Number(view.y) };
    this.#resize(view.width, view.height);
    copyPixels(content, this.#image);
    contextOf(this.#canvas).putImageData(this.#image, 0, 0);
  }

  /**
   * Draws the pixels where they belong in a view, which may have moved since they were made.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   */
  draw(context, view) {
    const source = this.#view;
    if (!source) return;
    const enlargement = view.scale / source.scale;
    const left = Math.round((source.x - view.x) * view.scale);
    const top = Math.round((source.y - view.y) * view.scale);
    const width = source.width * enlargement;
    const height = source.height * enlargement;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#canvas, left, top, width, height);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #resize(width, height) {
    if (this.#image.width === width && this.#image.height === height) return;
    this.#image = new ImageData(width, height);
    this.#canvas.width = width;
    this.#canvas.height = height;
  }
}

/**
 * Copies pixels of three bytes into an image, whose pixels have four. For speed, each is written as
 * one little-endian word.
 * @param {Uint8Array} rgb
 * @param {ImageData} image
 */
function copyPixels(rgb, image) {
  const words = new Uint32Array(image.data.buffer);
  for (let pixel = 0; pixel < words.length; pixel++) {
    const red = rgb[3 * pixel];
    const green = rgb[3 * pixel + 1];
    const blue = rgb[3 * pixel + 2];
    words[pixel] = (OPAQUE << 24) | (blue << 16) | (green << 8) | red;
  }
}
