// Which part of a world the canvas shows. All lengths on screen are in device pixels.

/** @import {Bounds, Point, View} from "../protocol.js" */

/**
 * @typedef {object} Screen
 * @property {number} width
 * @property {number} height
 * @property {Bounds} clear The part of the canvas that nothing covers.
 */

const FARTHEST = 1e-280;
const CLOSEST = 400;
const LEAST_OPEN_SPAN = 40;
const ROOM_TO_SPREAD = 1.5;
const FINEST_DETAIL = 2 ** -40; // as a share of a coordinate, which is only a double

export class Camera {
  /** @type {Point} The point of the world in the middle of the clear part. */
  center = [0, 0];
  zoom = 1;
  /** @type {"fit" | "follow" | "free"} Fitting lasts until the user moves it. */
  mode = "fit";

  /** Pixels per cell: a whole number once cells are large enough for uneven ones to show. */
  get scale() {
    return this.zoom < 3 * devicePixelRatio ? this.zoom : Math.floor(this.zoom);
  }

  /**
   * @param {Bounds} bounds
   * @param {boolean} bounded A world without edges gets room to spread.
   * @param {Screen} screen
   */
  fit(bounds, bounded, { clear }) {
    const [, , width, height] = bounds;
    /** @param {number} side */
    const span = (side) => (bounded ? side : Math.max(LEAST_OPEN_SPAN, ROOM_TO_SPREAD * side));
    this.aimAt(bounds);
    this.#setZoom(Math.min(clear[2] / span(width), clear[3] / span(height)));
    this.mode = "fit";
  }

  /** @param {Bounds} bounds */
  aimAt([x, y, width, height]) {
    this.center = [x + width / 2, y + height / 2];
    this.#setZoom(this.zoom);
  }

  /**
   * @param {Bounds} bounds
   * @param {Screen} screen
   */
  shows([x, y, width, height], { clear }) {
    const [across, down] = [clear[2] / this.scale / 2, clear[3] / this.scale / 2];
    const [left, top] = [this.center[0] - across, this.center[1] - down];
    return x >= left && y >= top && x + width <= left + 2 * across && y + height <= top + 2 * down;
  }

  /** @param {Point} pixels */
  pan([dx, dy]) {
    this.center = [this.center[0] - dx / this.scale, this.center[1] - dy / this.scale];
    this.mode = "free";
  }

  /**
   * Zooms, keeping the point under `pixel` where it is, unless it is following.
   * @param {number} factor
   * @param {Point} pixel
   * @param {Screen} screen
   */
  zoomAt(factor, pixel, screen) {
    const before = this.toWorld(pixel, screen);
    this.#setZoom(this.zoom * factor);
    if (this.mode === "follow") return;
    const after = this.toWorld(pixel, screen);
    this.pan([(after[0] - before[0]) * this.scale, (after[1] - before[1]) * this.scale]);
  }

  /**
   * @param {Point} pixel
   * @param {Screen} screen
   * @returns {Point}
   */
  toWorld([x, y], screen) {
    const view = this.view(screen);
    return [view.x + x / view.scale, view.y + y / view.scale];
  }

  /**
   * @param {Screen} screen
   * @returns {View}
   */
  view({ width, height, clear }) {
    const { scale } = this;
    // On whole pixels, so that cells stay sharp. Halves are common, so round away from them.
    const x = Math.floor(this.center[0] * scale - clear[0] - clear[2] / 2 + 0.25) / scale;
    const y = Math.floor(this.center[1] * scale - clear[1] - clear[3] / 2 + 0.25) / scale;
    return { x, y, width, height, scale };
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    const finest = Math.max(...this.center.map(Math.abs)) * FINEST_DETAIL;
    this.zoom = Math.max(Math.min(zoom, CLOSEST, CLOSEST / finest), FARTHEST);
  }
}
