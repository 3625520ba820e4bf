// One chart: its title, its lines on a canvas, and its legend. Lengths here are in CSS pixels.

import { contextOf, make, swatch } from "../common/dom.js";
import { readable, spaced } from "../common/text.js";

/** @import {Chart, Point, Sample} from "../protocol.js" */

/**
 * @typedef {object} Series One stat on a chart.
 * @property {string} name
 * @property {string} color
 * @property {HTMLElement} entry Its place in the legend, which holds a swatch and the label.
 * @property {HTMLElement} label
 */

/** @typedef {{left: number, right: number, bottom: number, top: number}} Ranges The axes' ends. */

/** There is a row of labels above the lines, and another below them. */
const LABEL_HEIGHT = 14;
const FONT_SIZE = 10;
const SIDE_MARGIN = 3;
const LINE_WIDTH = 1.4;
const DOT_RADIUS = 2.5;
const RULE_COLOR = "#8884";
/** From this size up, a label is written with an exponent. */
const HUGE = 1e15;
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export class Plot {
  #canvas = make("canvas", { role: "img" });
  /** This is the name of the stat along the horizontal axis. */
  #xName;
  /** @type {Series[]} */
  #series;

  /** @param {Chart} chart */
  constructor(chart) {
    this.#xName = chart.x;
    this.#canvas.ariaLabel = `Chart: ${chart.title}`;
    this.#series = Object.entries(chart.series).map(([name, color]) => {
      const label = make("span");
      const entry = make("span", {}, swatch(color), label);
      return { name, color, entry, label };
    });
    const title = make("h2", {}, chart.title);
    const legend = make("figcaption", {}, ...this.#series.map(({ entry }) => entry));
    this.element = make("figure", {}, title, this.#canvas, legend);
  }

  /** @param {Sample[]} samples There is at least one. */
  draw(samples) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const context = this.#clearedContext(width, height);
    const shown = this.#seriesWorthShowing(samples);
    const xs = valuesOf(this.#xName, samples);
    const lines = shown.map(({ name }) => valuesOf(name, samples));
    const ranges = rangesOf(xs, lines);

    this.#drawAxes(context, ranges, width, height);
    for (const [index, ys] of lines.entries()) {
      const pixels = ys.map((y, sample) => pixelOf([xs[sample], y], ranges, width, height));
      drawLine(context, pixels, shown[index].color);
    }
    this.#showLegend(shown, samples[samples.length - 1]);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #clearedContext(width, height) {
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const context = contextOf(this.#canvas);
    context.scale(devicePixelRatio, devicePixelRatio);
    return context;
  }

  /**
   * The series that are not zero throughout, or only the first if all of them are.
   * @param {Sample[]} samples
   */
  #seriesWorthShowing(samples) {
    const nonzero = this.#series.filter(({ name }) => samples.some((sample) => sample[name]));
    return nonzero.length > 0 ? nonzero : this.#series.slice(0, 1);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Ranges} ranges
   * @param {number} width
   * @param {number} height
   */
  #drawAxes(context, { left, right, top }, width, height) {
    context.fillStyle = RULE_COLOR;
    context.fillRect(0, LABEL_HEIGHT, width, 1);
    context.fillRect(0, height - LABEL_HEIGHT, width, 1);

    context.fillStyle = getComputedStyle(this.#canvas).color;
    context.font = `${FONT_SIZE}px system-ui, sans-serif`;
    context.fillText(labelFor(top, SHORT.format), 0, FONT_SIZE);
    context.fillText(labelFor(left, readable), 0, height - 1);
    context.textAlign = "right";
    context.fillText(`${spaced(this.#xName)} ${labelFor(right, readable)}`, width, height - 1);
  }

  /**
   * @param {Series[]} shown
   * @param {Sample} latest
   */
  #showLegend(shown, latest) {
    for (const series of this.#series) series.entry.hidden = !shown.includes(series);
    for (const { name, label } of shown) {
      label.textContent = `${spaced(name)} ${readable(latest[name])}`;
    }
  }
}

/**
 * @param {string} name
 * @param {Sample[]} samples
 */
function valuesOf(name, samples) {
  return samples.map((sample) => Number(sample[name]));
}

/**
 * Ranges that hold all the values. Each is at least 1 long, and the vertical one includes 0.
 * @param {number[]} xs
 * @param {number[][]} lines
 * @returns {Ranges}
 */
function rangesOf(xs, lines) {
  const left = Math.min(...xs);
  const right = Math.max(left + 1, ...xs);
  const bottom = Math.min(0, ...lines.map((ys) => Math.min(...ys)));
  const top = Math.max(bottom + 1, ...lines.map((ys) => Math.max(...ys)));
  return { left, right, bottom, top };
}

/**
 * Where a pair of values lies on a canvas of this width and height.
 * @param {Point} values
 * @param {Ranges} ranges
 * @param {number} width
 * @param {number} height
 * @returns {Point}
 */
function pixelOf([x, y], { left, right, bottom, top }, width, height) {
  const shareAcross = (x - left) / (right - left);
  const shareUp = (y - bottom) / (top - bottom);
  const innerWidth = width - 2 * SIDE_MARGIN;
  const innerHeight = height - 2 * LABEL_HEIGHT;
  const floor = height - LABEL_HEIGHT;
  return [SIDE_MARGIN + shareAcross * innerWidth, floor - shareUp * innerHeight];
}

/**
 * Draws a line through the pixels, with a dot on the last.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} pixels
 * @param {string} color
 */
function drawLine(context, pixels, color) {
  context.strokeStyle = color;
  context.lineWidth = LINE_WIDTH;
  context.lineJoin = "round";
  context.beginPath();
  for (const [x, y] of pixels) context.lineTo(x, y);
  context.stroke();

  const [lastX, lastY] = pixels[pixels.length - 1];
  context.fillStyle = color;
  context.beginPath();
  context.arc(lastX, lastY, DOT_RADIUS, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {number} value
 * @param {(value: number) => string} format It writes any value that is not huge.
 */
function labelFor(value, format) {
  return value < HUGE ? format(value) : value.toExponential(2);
}
