// The canvas. It keeps the last picture, so panning and zooming show at once and the server's
// next frame only fills in the detail.

import { Camera } from "./camera.js";
import { contextOf, make } from "./dom.js";

/** @import {Bounds, Frame, Point, Send, State, View} from "./protocol.js" */

const LEAST_SCALE_FOR_LINES = 12;

export class Stage {
  camera = new Camera();
  #picture = make("canvas");
  /** @type {View | null} */
  #pictureView = null;
  /** @type {Bounds} */
  #bounds = [0, 0, 1, 1];
  #bounded = true;
  #painting = false;
  #send;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Send} send
   */
  constructor(canvas, send) {
    this.canvas = canvas;
    this.#send = send;
    new ResizeObserver(() => this.#resize()).observe(canvas);
  }

  /**
   * @param {State} state
   * @param {Camera} camera
   */
  showWorld({ bounds, bounded }, camera) {
    this.camera = camera;
    this.#bounds = bounds;
    this.#bounded = bounded;
    this.#resize();
  }

  /** @param {Frame} frame */
  showFrame({ view, pixels, bounds }) {
    this.#pictureView = view;
    this.#bounds = bounds;
    if (view) this.#store(view, pixels);
    const follows = this.camera.fitted && !this.#bounded && !this.#painting && bounds[2] > 0;
    if (follows && !this.camera.shows(bounds, this.canvas)) this.fit();
    else this.#draw();
  }

  /** @param {boolean} painting Whether a tool is in hand, which shows the cells' outlines. */
  setPainting(painting) {
    this.#painting = painting;
    this.canvas.classList.toggle("painting", painting);
    this.#draw();
  }

  fit() {
    this.camera.fit(this.#bounds, this.#bounded, this.canvas);
    this.#moved();
  }

  /** @param {Point} pixels */
  pan(pixels) {
    this.camera.pan(pixels);
    this.#moved();
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] The middle, if left out.
   */
  zoom(factor, pixel = [this.canvas.width / 2, this.canvas.height / 2]) {
    this.camera.zoomAt(factor, pixel, this.canvas);
    this.#moved();
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  cellAt(pixel) {
    const [x, y] = this.camera.toWorld(pixel, this.canvas);
    return [Math.floor(x), Math.floor(y)];
  }

  #resize() {
    const { width, height } = this.canvas.getBoundingClientRect();
    this.canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
    this.canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
    if (this.camera.fitted) this.fit();
    else this.#moved();
  }

  #moved() {
    this.#draw();
    this.#send({ type: "view", ...this.camera.view(this.canvas) });
  }

  /**
   * @param {View} view
   * @param {Uint8Array} rgb
   */
  #store({ width, height }, rgb) {
    const image = new ImageData(width, height);
    const rgba = image.data;
    for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
      rgba[to] = rgb[from];
      rgba[to + 1] = rgb[from + 1];
      rgba[to + 2] = rgb[from + 2];
      rgba[to + 3] = 255;
    }
    if (this.#picture.width !== width || this.#picture.height !== height) {
      Object.assign(this.#picture, { width, height });
    }
    contextOf(this.#picture).putImageData(image, 0, 0);
  }

  #draw() {
    const context = contextOf(this.canvas);
    const view = this.camera.view(this.canvas);
    const source = this.#pictureView;
    context.clearRect(0, 0, view.width, view.height);
    if (!source) return;
    const enlarge = view.scale / source.scale;
    const left = Math.round((source.x - view.x) * view.scale);
    const top = Math.round((source.y - view.y) * view.scale);
    const [width, height] = [source.width * enlarge, source.height * enlarge];
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#picture, left, top, width, height);

    if (!this.#painting || view.scale < LEAST_SCALE_FOR_LINES || source.scale !== 1) return;
    context.fillStyle = "#8883";
    for (let x = 0; x < source.width; x++) context.fillRect(left + x * enlarge, top, 1, height);
    for (let y = 0; y < source.height; y++) context.fillRect(left, top + y * enlarge, width, 1);
  }
}
