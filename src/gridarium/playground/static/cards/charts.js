// The live charts of a world's stats.

import { contextOf, fill, find, make, readable, spaced, swatch } from "../common/dom.js";

/** @import {Chart, Frame, Sample, State} from "../protocol.js" */

const LABEL_HEIGHT = 14;
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

const MOST_SAMPLES = 1200;
const REDRAW_WAIT = 80; // milliseconds

export class Charts {
  #parent = find("charts", HTMLElement);
  /** @type {Plot[]} */
  #plots = [];
  /** @type {Sample[]} */
  #samples = [];
  #isDue = false;

  /** @param {State} state */
  show({ charts }) {
    fill(this.#parent, charts, () => {
      this.#plots = charts.map((chart) => new Plot(chart));
      return this.#plots.map((plot) => plot.element);
    });
  }

  /** @param {Frame} frame */
  showFrame({ samples, afresh }) {
    const earlier = afresh ? [] : this.#samples.filter(({ step }) => step !== samples[0]?.step);
    this.#samples = [...earlier, ...samples].slice(-MOST_SAMPLES);
    if (!samples.length || this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => this.draw(), REDRAW_WAIT);
  }

  draw() {
    this.#isDue = false;
    if (!this.#samples.length || !this.#parent.clientWidth) return;
    for (const plot of this.#plots) plot.draw(this.#samples);
  }
}

class Plot {
  #canvas = make("canvas", { role: "img" });
  #chart;
  #series;

  /** @param {Chart} chart */
  constructor(chart) {
    this.#chart = chart;
    this.#canvas.ariaLabel = `Chart: ${chart.title}`;
    this.#series = Object.entries(chart.series).map(([name, color]) => {
      const legend = make("span");
      return { name, color, legend, key: make("span", {}, swatch(color), legend) };
    });
    const keys = this.#series.map(({ key }) => key);
    const [title, caption] = [make("h2", {}, chart.title), make("figcaption", {}, ...keys)];
    this.element = make("figure", {}, title, this.#canvas, caption);
  }

  /** @param {Sample[]} samples */
  draw(samples) {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = contextOf(canvas);
    context.scale(devicePixelRatio, devicePixelRatio);

    const xs = samples.map((sample) => Number(sample[this.#chart.x]));
    const seen = this.#series.filter(({ name }) => samples.some((sample) => sample[name]));
    const shown = seen.length ? seen : this.#series.slice(0, 1);
    for (const one of this.#series) one.key.hidden = !shown.includes(one);
    const lines = shown.map(({ name }) => samples.map((sample) => Number(sample[name])));
    const left = Math.min(...xs);
    const right = Math.max(left + 1, ...xs);
    const bottom = Math.min(0, ...lines.map((ys) => Math.min(...ys)));
    const top = Math.max(bottom + 1, ...lines.map((ys) => Math.max(...ys)));
    const floor = height - LABEL_HEIGHT;
    /** @type {(x: number, y: number) => [number, number]} */
    const place = (x, y) => [
      3 + ((x - left) / (right - left)) * (width - 6),
      floor - ((y - bottom) / (top - bottom)) * (floor - LABEL_HEIGHT),
    ];

    context.fillStyle = "#8884";
    for (const y of [LABEL_HEIGHT, floor]) context.fillRect(0, y, width, 1);
    context.fillStyle = getComputedStyle(canvas).color;
    context.font = "10px system-ui, sans-serif";
    context.fillText(top < 1e15 ? short.format(top) : along(top), 0, 10);
    context.fillText(along(left), 0, height - 1);
    context.textAlign = "right";
    context.fillText(`${spaced(this.#chart.x)} ${along(right)}`, width, height - 1);

    const last = samples.length - 1;
    context.lineWidth = 1.4;
    context.lineJoin = "round";
    shown.forEach(({ name, color, legend }, index) => {
      const ys = lines[index];
      context.strokeStyle = context.fillStyle = color;
      context.beginPath();
      for (let i = 0; i <= last; i++) context.lineTo(...place(xs[i], ys[i]));
      context.stroke();
      context.beginPath();
      context.arc(...place(xs[last], ys[last]), 2.5, 0, 2 * Math.PI);
      context.fill();
      legend.textContent = `${spaced(name)} ${readable(samples[last][name])}`;
    });
  }
}

/** @param {number} value */
function along(value) {
  return value < 1e15 ? readable(value) : value.toExponential(2);
}
