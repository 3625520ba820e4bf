// Which part of a world the canvas shows. All lengths on screen are in device pixels.

/** @import {Bounds, Point, View} from "./protocol.js" */

const FARTHEST = 2 ** -24;
const CLOSEST = 400;
const LEAST_OPEN_SPAN = 60;

export class Camera {
  /** @type {Point} The point of the world in the middle of the canvas. */
  center = [0, 0];
  zoom = 1;
  /** Until the user moves it, the camera keeps the whole world in sight. */
  fitted = true;

  /** Pixels per cell: a whole number once cells are large enough for uneven ones to show. */
  get scale() {
    return this.zoom < 3 ? this.zoom : Math.floor(this.zoom);
  }

  /**
   * @param {Bounds} bounds
   * @param {boolean} bounded A world without edges gets room to spread.
   * @param {{width: number, height: number}} canvas
   */
  fit([x, y, width, height], bounded, canvas) {
    /** @param {number} side */
    const span = (side) => (bounded ? side : Math.max(LEAST_OPEN_SPAN, 2 * side));
    this.center = [x + width / 2, y + height / 2];
    this.#setZoom(Math.min(canvas.width / span(width), canvas.height / span(height)));
    this.fitted = true;
  }

  /**
   * @param {Bounds} bounds
   * @param {{width: number, height: number}} canvas
   */
  shows([x, y, width, height], canvas) {
    const [left, top] = this.toWorld([0, 0], canvas);
    const [right, bottom] = this.toWorld([canvas.width, canvas.height], canvas);
    return x >= left && y >= top && x + width <= right && y + height <= bottom;
  }

  /** @param {Point} pixels */
  pan([dx, dy]) {
    this.center = [this.center[0] - dx / this.scale, this.center[1] - dy / this.scale];
    this.fitted = false;
  }

  /**
   * Zooms, keeping the point under `pixel` where it is.
   * @param {number} factor
   * @param {Point} pixel
   * @param {{width: number, height: number}} canvas
   */
  zoomAt(factor, pixel, canvas) {
    const before = this.toWorld(pixel, canvas);
    this.#setZoom(this.zoom * factor);
    const after = this.toWorld(pixel, canvas);
    this.pan([(after[0] - before[0]) * this.scale, (after[1] - before[1]) * this.scale]);
  }

  /**
   * @param {Point} pixel
   * @param {{width: number, height: number}} canvas
   * @returns {Point}
   */
  toWorld([x, y], canvas) {
    const view = this.view(canvas);
    return [view.x + x / view.scale, view.y + y / view.scale];
  }

  /**
   * @param {{width: number, height: number}} canvas
   * @returns {View}
   */
  view({ width, height }) {
    const { scale } = this;
    // On whole pixels, so that cells stay sharp. Halves are common, so round away from them.
    const x = Math.floor(this.center[0] * scale - width / 2 + 0.25) / scale;
    const y = Math.floor(this.center[1] * scale - height / 2 + 0.25) / scale;
    return { x, y, width, height, scale };
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    this.zoom = Math.min(Math.max(zoom, FARTHEST), CLOSEST);
  }
}
