// The canvas, and the buttons that move its camera.

import { contextOf, find, onClick } from "../common/dom.js";
import { Camera } from "./camera.js";
import { outlineCells, Picture } from "./picture.js";

/** @import {Bounds, Frame, Point, Send, State, View} from "../protocol.js" */
/** @import {Screen} from "./camera.js" */

const ZOOM_STEP = 1.5;
const FARTHEST = 1e280;
const READOUT_HEIGHT = 42; // CSS pixels

export class Stage {
  canvas = find("stage", HTMLCanvasElement);
  camera = new Camera();
  /** @type {(context: CanvasRenderingContext2D, view: View) => void} Draws over the world. */
  overlay = () => {};
  #clear = find("clear", HTMLElement);
  #picture = new Picture();
  /** @type {Screen} */
  #screen = { width: 1, height: 1, clear: [0, 0, 1, 1] };
  /** @type {Bounds} */
  #bounds = [0, 0, 1, 1];
  #bounded = true;
  #painting = false;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    const observer = new ResizeObserver(() => this.#resize());
    for (const element of [this.canvas, this.#clear]) observer.observe(element);
    addEventListener("resize", () => this.#resize()); // Also for a move to a denser screen.
    onClick({
      fit: () => this.fit(),
      follow: () => this.follow(),
      "zoom-in": () => this.zoomBy(1),
      "zoom-out": () => this.zoomBy(-1),
    });
  }

  /** @returns {Point} The pixel that the camera looks at. */
  get middle() {
    const [x, y, width, height] = this.#screen.clear;
    return [x + width / 2, y + height / 2];
  }

  /**
   * @param {State} state
   * @param {Camera} camera
   */
  showWorld({ bounds, bounded, backdrop }, camera) {
    if (camera !== this.camera) this.blank();
    this.camera = camera;
    this.#bounds = asNumbers(bounds);
    this.#bounded = bounded;
    this.canvas.style.background = backdrop ? `rgb(${backdrop})` : "";
    find("follow", HTMLElement).hidden = bounded;
    this.#resize();
  }

  blank() {
    this.#picture.take({ view: null, content: new Uint8Array() });
    this.draw();
  }

  /** @param {Frame} frame */
  showFrame(frame) {
    const [before, bounds] = [this.#bounds, asNumbers(frame.bounds)];
    this.#picture.take(frame);
    this.#bounds = bounds;
    const { mode } = this.camera;
    const hasMoved = !this.#painting && bounds[2] > 0 && String(bounds) !== String(before);
    if (hasMoved && mode === "fit" && !this.#isFitted()) this.fit();
    else if (hasMoved && mode === "follow") this.#aim();
    else this.draw();
  }

  /** @param {boolean} painting Whether a tool is in hand, which shows the cells' outlines. */
  setPainting(painting) {
    this.#painting = painting;
    this.canvas.classList.toggle("painting", painting);
    this.draw();
  }

  fit() {
    this.camera.fit(this.#bounds, this.#bounded, this.#screen);
    this.#moved();
  }

  follow() {
    if (this.#bounded) return;
    this.camera.mode = this.camera.mode === "follow" ? "free" : "follow";
    this.#aim();
  }

  /** @param {Point} pixels */
  pan(pixels) {
    this.camera.pan(pixels);
    this.#moved();
  }

  /** @param {number} steps */
  zoomBy(steps) {
    this.zoom(ZOOM_STEP ** steps, this.middle);
  }

  /**
   * @param {number} factor
   * @param {Point} pixel
   */
  zoom(factor, pixel) {
    this.camera.zoomAt(factor, pixel, this.#screen);
    this.#moved();
  }

  /**
   * @param {Point} pixel
   * @returns {Point | null} Null where cells are too far out for the page to tell apart.
   */
  cellAt(pixel) {
    const [x, y] = this.camera.toWorld(pixel, this.#screen).map(Math.floor);
    return Number.isSafeInteger(x) && Number.isSafeInteger(y) ? [x, y] : null;
  }

  draw() {
    const context = contextOf(this.canvas);
    const view = this.camera.view(this.#screen);
    context.clearRect(0, 0, view.width, view.height);
    this.#picture.draw(context, view);
    if (this.#painting) outlineCells(context, view, this.#bounded ? this.#bounds : null);
    this.overlay(context, view);
  }

  /** Whether all of it is in sight, and not as a speck. */
  #isFitted() {
    const snug = new Camera();
    snug.fit(this.#bounds, this.#bounded, this.#screen);
    return this.camera.shows(this.#bounds, this.#screen) && snug.zoom < 8 * this.camera.zoom;
  }

  #aim() {
    this.camera.aimAt(this.#bounds);
    this.#moved();
  }

  #resize() {
    const [whole, clear] = [this.canvas, this.#clear].map((each) => each.getBoundingClientRect());
    const [width, height, x, y, across, down] = [
      ...[whole.width, whole.height, clear.x, clear.y + READOUT_HEIGHT],
      ...[clear.width, clear.height - READOUT_HEIGHT],
    ].map((length) => Math.max(1, Math.round(length * devicePixelRatio)));
    if (width !== this.canvas.width || height !== this.canvas.height) {
      Object.assign(this.canvas, { width, height });
    }
    this.#screen = { width, height, clear: [x, y, across, down] };
    if (this.camera.mode === "fit") this.fit();
    else this.#moved();
  }

  #moved() {
    this.draw();
    for (const mode of ["fit", "follow"]) {
      find(mode, HTMLElement).ariaPressed = String(this.camera.mode === mode);
    }
    this.#send({ type: "view", ...this.camera.view(this.#screen) });
  }
}

/**
 * @param {Bounds} bounds
 * @returns {Bounds}
 */
function asNumbers(bounds) {
  const [x, y, width, height] = bounds.map((each) =>
    Math.max(-FARTHEST, Math.min(Number(each), FARTHEST)),
  );
  return [x, y, width, height];
}
