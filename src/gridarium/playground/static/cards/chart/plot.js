// A chart's picture: its axes and lines on a canvas. Lengths here are in CSS pixels. They follow
// the size of the type, which charts.css chooses to suit the screen.

import { contextOf, make } from "../../common/dom.js";
import { readable, spaced } from "../../common/text.js";
import { evenAxis, fittedAxis, logarithmicAxis, timeAxis } from "./axes.js";

/** @import {Point} from "../../protocol.js" */
/** @import {Axis} from "./axes.js" */
/** @import {Line} from "./legend.js" */
/** @import {Columns} from "./values.js" */

/**
 * @typedef {object} Content What a plot shows.
 * @property {string} xName
 * @property {boolean} isAgainstTime
 * @property {boolean} isFitted Whether the axes close in on the values, and need not hold zero.
 * @property {Columns & {origin?: unknown}} x
 * @property {Columns} y It has a column for each line.
 * @property {{x: Columns, y: Columns, widensAxes: boolean} | null} faint The last run's lines.
 * @property {Line[]} lines
 * @property {string | null} stressed
 * @property {boolean} isLogarithmic
 * @property {boolean} isLarge
 */

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

/**
 * @typedef {object} Places Where things lie on the canvas.
 * @property {number[]} xs Each sample's place across.
 * @property {number[][]} ys For each line, each sample's place down.
 * @property {Box} box The part between the axes.
 */

const GRID_COLOR = "#8883";
const UNSTRESSED_OPACITY = 0.2;
const LAST_RUN_OPACITY = 0.35;
/** Up to this many samples, each is marked with a dot. */
const MOST_DOTS = 30;
/** A plot that is this many ems wide has room for the lines' names at their ends. */
const EMS_FOR_NAMES = 36;
const LEADER_EMS = 1.5;
/** The ems around the axes' box, besides the labels on its left, and the fewest between rules. */
const SMALL_ROOM = { above: 0.6, below: 1.6, left: 0.6, row: 1.6, column: 4.5 };
const LARGE_ROOM = { above: 0.8, below: 3, left: 2.2, row: 2, column: 5 };

export class Plot {
  canvas = make("canvas", { role: "img" });
  #context = contextOf(this.canvas);
  #em = 0;
  #textColor = "";

  /**
   * @param {Content} content
   * @returns {Places}
   */
  draw(content) {
    this.#clear();
    const { box, xAxis, yAxis } = this.#layOut(content);
    this.#drawYAxis(yAxis, box);
    this.#drawXAxis(xAxis, box, content);
    if (content.isLarge) this.#drawTitleOfY(content, box);
    this.#drawLastRun(content, xAxis, yAxis, box);

    const { x, y, lines } = content;
    const xs = x.columns[0].map((value) => across(value, xAxis, box));
    const ys = y.columns.map((column) => column.map((value) => down(value, yAxis, box)));
    for (const [index, line] of lines.entries()) this.#drawLine(xs, ys[index], line, content);
    if (this.#hasNames(content)) this.#drawNames(lines, ys, box);
    return { xs, ys, box };
  }

  /**
   * Marks one sample, with an upright rule and a ring on each line.
   * @param {number} index
   * @param {Places} places
   * @param {Line[]} lines
   */
  mark(index, { xs, ys, box }, lines) {
    this.#context.fillStyle = this.#textColor;
    this.#context.fillRect(Math.round(xs[index]), box.top, 1, box.bottom - box.top);
    for (const [line, { pen }] of lines.entries()) {
      this.#drawDot([xs[index], ys[line][index]], 0.42 * this.#em, this.#textColor);
      this.#drawDot([xs[index], ys[line][index]], 0.3 * this.#em, pen.color);
    }
  }

  /**
   * The axes, with as many ticks as there is room for, and the box that their labels leave.
   * @param {Content} content
   */
  #layOut(content) {
    const { faint, lines, isLarge } = content;
    const x = faint?.widensAxes ? together(content.x, faint.x) : content.x;
    const y = faint?.widensAxes ? together(content.y, faint.y) : content.y;
    const plainAxis = content.isFitted ? fittedAxis : evenAxis;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const em = this.#em;
    const room = isLarge ? LARGE_ROOM : SMALL_ROOM;

    const top = room.above * em;
    const bottom = height - room.below * em;
    const mostRows = Math.max(2, (bottom - top) / (room.row * em));
    const yAxis = (content.isLogarithmic ? logarithmicAxis : plainAxis)(y, mostRows);

    const left = this.#widestOf(yAxis.ticks.map(({ label }) => label)) + room.left * em;
    let right = width - 0.4 * em;
    if (this.#hasNames(content)) {
      const widestName = this.#widestOf(lines.map(({ name }) => spaced(name)));
      right -= LEADER_EMS * em + Math.min(widestName, width / 4);
    }
    const mostColumns = Math.max(2, (right - left) / (room.column * em));
    const xAxis = (content.isAgainstTime ? timeAxis : plainAxis)(x, mostColumns);
    return { box: { left, right, top, bottom }, xAxis, yAxis };
  }

  /** @param {Content} content */
  #hasNames({ isLarge, isAgainstTime, lines }) {
    const isWide = this.canvas.clientWidth > EMS_FOR_NAMES * this.#em;
    return isLarge && isWide && isAgainstTime && lines.length > 1;
  }

  #clear() {
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const pixelsAcross = Math.round(width * devicePixelRatio);
    const pixelsDown = Math.round(height * devicePixelRatio);
    if (canvas.width !== pixelsAcross) canvas.width = pixelsAcross;
    if (canvas.height !== pixelsDown) canvas.height = pixelsDown;

    const { color, fontSize, fontFamily } = getComputedStyle(canvas);
    this.#em = Number.parseFloat(fontSize);
    this.#textColor = color;
    const context = this.#context;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width + 1, height + 1);
    context.font = `${fontSize} ${fontFamily}`;
    context.textBaseline = "middle";
    context.lineJoin = "bevel";
  }

  /**
   * @param {Axis} axis
   * @param {Box} box
   */
  #drawYAxis(axis, box) {
    for (const { value, label } of axis.ticks) {
      const y = Math.round(down(value, axis, box));
      this.#context.fillStyle = value === 0 ? this.#textColor : GRID_COLOR;
      this.#context.fillRect(box.left, y, box.right - box.left, 1);
      this.#write(label, box.left - 0.5 * this.#em, y, "right");
    }
  }

  /**
   * @param {Content} content
   * @param {Box} box
   */
  #drawTitleOfY({ lines, isLogarithmic }, box) {
    const name = lines.length === 1 ? [spaced(lines[0].name)] : [];
    const scale = isLogarithmic ? ["logarithmic scale"] : [];
    this.#context.save();
    this.#context.translate(0.6 * this.#em, (box.top + box.bottom) / 2);
    this.#context.rotate(-Math.PI / 2);
    this.#write([...name, ...scale].join(", "), 0, 0, "center");
    this.#context.restore();
  }

  /**
   * A small plot has the axis's title at the end of the row of labels, and a large one below it.
   * @param {Axis} axis
   * @param {Box} box
   * @param {Content} content
   */
  #drawXAxis(axis, box, { xName, x: { origin }, isLarge }) {
    const em = this.#em;
    const title = spaced(xName) + (origin === undefined ? "" : ` ${readable(origin)} +`);
    const row = box.bottom + em;
    let freeFrom = 0;
    if (isLarge) {
      this.#write(title, (box.left + box.right) / 2, row + 1.3 * em, "center");
    } else {
      this.#write(title, 0, row, "left");
      freeFrom = this.#widestOf([title]) + em / 2;
    }

    for (const { value, label } of axis.ticks) {
      const x = Math.round(across(value, axis, box));
      this.#context.fillStyle = GRID_COLOR;
      this.#context.fillRect(x, box.top, 1, box.bottom - box.top + 0.3 * em);
      const halfWidth = this.#widestOf([label]) / 2;
      const middle = Math.min(x, this.canvas.clientWidth - halfWidth);
      if (middle - halfWidth < freeFrom) continue;
      this.#write(label, middle, row, "center");
      freeFrom = middle + halfWidth + em / 2;
    }
  }

  /**
   * @param {Content} content
   * @param {Axis} xAxis
   * @param {Axis} yAxis
   * @param {Box} box
   */
  #drawLastRun({ faint, lines, isAgainstTime }, xAxis, yAxis, box) {
    if (faint === null) return;
    const context = this.#context;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top - 1, box.right - box.left, box.bottom - box.top + 2);
    context.clip();
    context.globalAlpha = LAST_RUN_OPACITY;
    context.lineWidth = this.#em / 9;
    context.setLineDash([]);
    // Two paths cross again and again, so a paler colour would not tell them apart.
    const isGray = !isAgainstTime && lines.length === 1;
    const xs = faint.x.columns[0].map((value) => across(value, xAxis, box));
    for (const [index, { pen }] of lines.entries()) {
      const ys = faint.y.columns[index].map((value) => down(value, yAxis, box));
      context.strokeStyle = isGray ? this.#textColor : pen.color;
      this.#stroke(xs, ys);
    }
    context.restore();
  }

  /**
   * Joins some points, with a gap wherever a value is not a number.
   * @param {number[]} xs
   * @param {number[]} ys
   */
  #stroke(xs, ys) {
    const context = this.#context;
    context.beginPath();
    for (const [index, y] of ys.entries()) {
      const followsAGap = Number.isNaN(xs[index - 1]) || Number.isNaN(ys[index - 1]);
      if (followsAGap) context.moveTo(xs[index], y);
      else context.lineTo(xs[index], y);
    }
    context.stroke();
  }

  /**
   * Draws a line, with a dot on its last point.
   * @param {number[]} xs
   * @param {number[]} ys
   * @param {Line} line
   * @param {Content} content
   */
  #drawLine(xs, ys, { name, pen }, { stressed, isAgainstTime }) {
    const context = this.#context;
    // A line that is not against time crosses itself again and again, so it is thinner.
    const width = this.#em / (isAgainstTime ? 6 : 10);
    context.globalAlpha = stressed === null || stressed === name ? 1 : UNSTRESSED_OPACITY;
    context.strokeStyle = pen.color;
    context.lineWidth = width;
    context.setLineDash(pen.dashes.map((dash) => dash * width));
    this.#stroke(xs, ys);

    const firstDot = xs.length <= MOST_DOTS ? 0 : xs.length - 1;
    for (let index = firstDot; index < xs.length; index++) {
      this.#drawDot([xs[index], ys[index]], this.#em / 4, pen.color);
    }
    context.globalAlpha = 1;
  }

  /**
   * Leads each line on to its name, unless other names have taken all the room near its end.
   * @param {Line[]} lines
   * @param {number[][]} ys
   * @param {Box} box
   */
  #drawNames(lines, ys, box) {
    const context = this.#context;
    const em = this.#em;
    const ends = lines
      .map((line, index) => ({ ...line, y: ys[index].at(-1) ?? NaN }))
      .filter(({ y }) => !Number.isNaN(y))
      .sort((one, other) => one.y - other.y);

    context.setLineDash([]);
    let freeFrom = 0;
    for (const { name, pen, y } of ends) {
      const row = Math.max(y, freeFrom);
      if (row > y + 4 * em || row > box.bottom) continue;
      context.strokeStyle = pen.color;
      context.beginPath();
      context.moveTo(box.right, y);
      context.lineTo(box.right + (LEADER_EMS - 0.3) * em, row);
      context.stroke();
      this.#write(spaced(name), box.right + LEADER_EMS * em, row, "left");
      freeFrom = row + em;
    }
  }

  /**
   * @param {Point} middle
   * @param {number} radius
   * @param {string} color
   */
  #drawDot([x, y], radius, color) {
    this.#context.fillStyle = color;
    this.#context.beginPath();
    this.#context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#context.fill();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   */
  #write(text, x, y, align) {
    this.#context.fillStyle = this.#textColor;
    this.#context.textAlign = align;
    this.#context.fillText(text, x, y);
  }

  /** @param {string[]} texts */
  #widestOf(texts) {
    return Math.max(0, ...texts.map((text) => this.#context.measureText(text).width));
  }
}

/**
 * All the values that one axis must hold.
 * @param {Columns} one
 * @param {Columns} other
 * @returns {Columns}
 */
function together(one, other) {
  return { columns: [...one.columns, ...other.columns], shift: one.shift };
}

/**
 * @param {number} value
 * @param {Axis} axis
 * @param {Box} box
 */
function across(value, axis, { left, right }) {
  return left + axis.shareOf(value) * (right - left);
}

/**
 * @param {number} value
 * @param {Axis} axis
 * @param {Box} box
 */
function down(value, axis, { top, bottom }) {
  return bottom - axis.shareOf(value) * (bottom - top);
}
