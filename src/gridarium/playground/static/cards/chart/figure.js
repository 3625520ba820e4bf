// One chart: its title and buttons, its plot and its legend. It is the same element when enlarged.

import { make } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { needsLogarithms } from "./axes.js";
import { partBeside } from "./history.js";
import { Legend } from "./legend.js";
import { Plot } from "./plot.js";
import { Reader } from "./reader.js";
import { columnsOf, timesOf } from "./values.js";

/** @import {Chart, Sample} from "../../protocol.js" */
/** @import {LastRun} from "./history.js" */
/** @import {Content} from "./plot.js" */

const ENLARGE_ICON = "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6";

export class Figure {
  #plot = new Plot();
  #reader = new Reader(this.#plot.canvas, () => this.#draw());
  #scaleButton = make("button", { className: "scale" }, "Log scale");
  #sizeButton = make("button");
  #lastRunButton = make("button", { className: "last-run", hidden: true }, "Last run");
  /** @type {LastRun | null} */
  #lastRun = null;
  #wantsLastRun = true;
  #fitsItsAxes;
  /** @type {Sample[]} */
  #samples = [];
  /** @type {boolean | null} Until the user chooses a scale, the values decide. */
  #wantsLogarithms = null;
  #isEnlarged = false;
  #isInSight = false;
  #chart;
  #clock;
  #legend;

  /**
   * @param {Chart} chart
   * @param {string} clock What the world calls its steps.
   * @param {(figure: Figure) => void} onResize It is called to enlarge the figure, or shrink it.
   * @param {HTMLElement} [chooser] The controls of a chart whose stats the user chooses.
   */
  constructor(chart, clock, onResize, chooser) {
    this.#fitsItsAxes = chooser !== undefined;
    this.#chart = chart;
    this.#clock = clock;
    this.#legend = new Legend(chart.series, () => this.#draw());

    const { canvas } = this.#plot;
    canvas.ariaLabel = `Chart: ${chart.title}`;
    this.#reader.slider.ariaLabel = `Read the chart: ${chart.title}`;
    this.#scaleButton.title = "Give 1, 10, 100 and so on equal room, so that small numbers show";
    this.#scaleButton.onclick = () => this.#switchScale();
    this.#lastRunButton.title = "Show the run before this one as faint lines";
    this.#lastRunButton.onclick = () => this.#switchLastRun();
    this.#sizeButton.onclick = () => onResize(this);
    this.#showSizeButton();

    const title = make("h2", {}, chart.title);
    const buttons = [this.#lastRunButton, this.#scaleButton, this.#sizeButton];
    const top = make("div", { className: "row" }, title, ...buttons);
    const plot = make("div", { className: "plot" }, canvas, this.#reader.slider, this.#reader.box);
    this.element = make("figure", { className: "chart" }, top, plot, this.#legend.element);
    if (chooser) top.after(chooser);

    new ResizeObserver(() => this.show(this.#samples, this.#lastRun)).observe(canvas);
    new IntersectionObserver((changes) => {
      this.#isInSight = changes[changes.length - 1].isIntersecting;
      this.#draw();
    }).observe(canvas);
  }

  get isEnlarged() {
    return this.#isEnlarged;
  }

  set isEnlarged(isEnlarged) {
    if (isEnlarged === this.#isEnlarged) return;
    this.#isEnlarged = isEnlarged;
    this.#showSizeButton();
    this.#reader.letGo();
  }

  focus() {
    this.#sizeButton.focus();
  }

  /**
   * Turns to other stats.
   * @param {Chart} chart
   */
  change(chart) {
    const legend = new Legend(chart.series, () => this.#draw());
    this.#legend.element.replaceWith(legend.element);
    this.#legend = legend;
    this.#chart = chart;
    const names = Object.keys(chart.series).join(", ");
    this.#plot.canvas.ariaLabel = `Chart: ${names} against ${chart.x}`;
    this.show(this.#samples, this.#lastRun);
  }

  /**
   * @param {Sample[]} samples
   * @param {LastRun | null} lastRun
   */
  show(samples, lastRun) {
    this.#lastRun = lastRun;
    this.#lastRunButton.hidden = lastRun === null;
    this.#lastRunButton.ariaPressed = String(this.#wantsLastRun);
    this.#samples = samples.slice(-this.#chart.recent);
    if (samples.length === 0 || !this.element.isConnected) return;
    this.#legend.show(this.#samples, getComputedStyle(this.element).backgroundColor);
    this.#draw();
  }

  #draw() {
    if (!this.#isInSight || this.#samples.length === 0 || !this.element.isConnected) return;
    const content = this.#content();
    this.#scaleButton.ariaPressed = String(content.isLogarithmic);
    const places = this.#plot.draw(content);
    const chosen = this.#reader.show(this.#samples, this.#timeName, content, places);
    if (chosen !== null) this.#plot.mark(chosen, places, content.lines);
  }

  /** The world's own word for the time, if that is one of its stats. */
  get #timeName() {
    return this.#clock in this.#samples[0] ? this.#clock : "step";
  }

  /** @returns {Content} */
  #content() {
    const samples = this.#samples;
    const { lines, stressed } = this.#legend;
    const xName = this.#chart.x === "step" ? this.#timeName : this.#chart.x;
    const isAgainstTime = xName === this.#timeName;
    const x = isAgainstTime ? timesOf(xName, samples) : columnsOf([xName], samples);
    const names = lines.map(({ name }) => name);
    const y = columnsOf(names, samples);
    const isLogarithmic = this.#wantsLogarithms ?? needsLogarithms(y);
    const isLarge = this.#isEnlarged;
    // Huge values are drawn from an origin or a power of ten, which the last run would not share.
    const isPlain = !("origin" in x) && x.shift === 0 && y.shift === 0;
    const faint = isPlain ? this.#faintLines(xName, names) : null;
    const isFitted = this.#fitsItsAxes && !isAgainstTime;
    return { xName, isAgainstTime, isFitted, x, y, faint, lines, stressed, isLogarithmic, isLarge };
  }

  /**
   * @param {string} xName
   * @param {string[]} names
   * @returns {Content["faint"]}
   */
  #faintLines(xName, names) {
    if (this.#lastRun === null || !this.#wantsLastRun) return null;
    const { recent } = this.#chart;
    const samples =
      xName === this.#timeName
        ? partBeside(this.#lastRun, this.#samples, recent)
        : this.#lastRun.samples.slice(-recent);
    const x = columnsOf([xName], samples);
    const y = columnsOf(names, samples);
    if (x.shift !== 0 || y.shift !== 0) return null;
    return { x, y, widensAxes: this.#lastRun.isAlike };
  }

  #switchLastRun() {
    this.#wantsLastRun = !this.#wantsLastRun;
    this.show(this.#samples, this.#lastRun);
  }

  #switchScale() {
    this.#wantsLogarithms = this.#scaleButton.ariaPressed !== "true";
    this.#draw();
  }

  #showSizeButton() {
    const button = this.#sizeButton;
    button.ariaLabel = `${this.#isEnlarged ? "Shrink" : "Enlarge"} the chart: ${this.#chart.title}`;
    button.title = this.#isEnlarged ? "Put it back (Esc)" : "Enlarge";
    button.replaceChildren(icon(this.#isEnlarged ? "close" : ENLARGE_ICON));
  }
}
