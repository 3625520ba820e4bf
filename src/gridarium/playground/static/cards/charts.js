// The live charts. This collects the samples that frames bring, and gives each chart its place: in
// the side panel, or enlarged beside the world. The parts of one chart are in chart/.

import { find, isTyping, make } from "../common/dom.js";
import { Figure } from "./chart/figure.js";
import { History } from "./chart/history.js";
import { PhasePlot } from "./chart/phase.js";

/** @import {Chart, Frame, Sample, State} from "../protocol.js" */

const MOST_SAMPLES = 5000;
/** The charts are drawn no more often than this, however fast the frames come. */
const REDRAW_MS = 80;

export class Charts {
  #sidePlace = find("charts", HTMLElement);
  #largePlace = make("section", { id: "enlarged", className: "card", ariaLabel: "Enlarged chart" });
  /** @type {Map<string, Figure>} Every world's figures, which remember what the user chose. */
  #allFigures = new Map();
  /** @type {Map<string, {history: History, phase: PhasePlot}>} What is kept for each world. */
  #extrasByWorld = new Map();
  /** @type {Chart[]} */
  #charts = [];
  #clock = "step";
  /** @type {Figure[]} */
  #figures = [];
  /** @type {Sample[]} */
  #samples = [];
  #world = "";
  #isRedrawPending = false;

  constructor() {
    find("clear", HTMLElement).after(this.#largePlace);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    document.addEventListener("keydown", (event) => this.#shrinkOnEscape(event));
  }

  /** @param {State} state */
  show(state) {
    const { world, charts, clock } = state;
    if (world !== this.#world) this.#samples = [];
    this.#world = world;
    this.#charts = charts;
    this.#clock = clock;
    this.#extras.history.follow(state);
    this.#arrange();
  }

  #arrange() {
    const charts = this.#charts;
    const { phase } = this.#extras;
    const figures = charts.map((chart) => this.#figureFor(chart, this.#clock));
    if (phase.isOpen) figures.push(phase.figure);
    const areTheSame =
      figures.length === this.#figures.length &&
      figures.every((figure, index) => figure === this.#figures[index]);
    if (areTheSame) return;
    this.#figures = figures;
    this.#placeFigures();

    // A paused run may bring no more samples. But those of an earlier run may lack some stats.
    const latest = this.#samples.at(-1) ?? {};
    const names = charts.flatMap(({ series }) => Object.keys(series));
    if (names.every((name) => name in latest)) this.draw();
  }

  /** @param {Frame} frame */
  showFrame({ samples, afresh }) {
    if (afresh) this.#samples = [];
    if (samples.length === 0) return;

    this.#extras.history.add(samples);
    for (const sample of samples) {
      // After an edit, the step on show is sampled again.
      if (sample.step === this.#samples.at(-1)?.step) this.#samples.pop();
      this.#samples.push(sample);
    }
    this.#samples = this.#samples.slice(-MOST_SAMPLES);
    if (!this.#isRedrawPending) {
      this.#isRedrawPending = true;
      setTimeout(() => this.draw(), REDRAW_MS);
    }
  }

  draw() {
    this.#isRedrawPending = false;
    if (this.#samples.length === 0) return;
    // The figures keep this until the next drawing, while more samples are added to ours.
    const samples = [...this.#samples];
    const { history, phase } = this.#extras;
    if (phase.isOpen) phase.offer(Object.keys(samples[samples.length - 1]), this.#charts);
    for (const figure of this.#figures) figure.show(samples, history.lastRun);
  }

  get #extras() {
    const extras = this.#extrasByWorld.get(this.#world) ?? {
      history: new History(),
      phase: new PhasePlot(
        this.#clock,
        (figure) => this.#resize(figure),
        () => this.#switchPhasePlot(),
      ),
    };
    this.#extrasByWorld.set(this.#world, extras);
    return extras;
  }

  #switchPhasePlot() {
    const { phase } = this.#extras;
    phase.figure.isEnlarged = false;
    this.#arrange();
    phase.button.focus();
    if (phase.isOpen) phase.figure.element.scrollIntoView({ block: "start" });
  }

  /**
   * @param {Chart} chart
   * @param {string} clock
   */
  #figureFor(chart, clock) {
    const key = JSON.stringify([this.#world, chart, clock]);
    const figure =
      this.#allFigures.get(key) ?? new Figure(chart, clock, (figure) => this.#resize(figure));
    this.#allFigures.set(key, figure);
    return figure;
  }

  /** Only one figure is enlarged at a time. */
  get #enlarged() {
    return this.#figures.find((figure) => figure.isEnlarged);
  }

  #placeFigures() {
    const enlarged = this.#enlarged;
    const small = this.#figures.filter((figure) => figure !== enlarged);
    for (const figure of small) figure.isEnlarged = false;
    const buttons = this.#figures.length > 0 ? [this.#extras.phase.button] : [];
    this.#sidePlace.replaceChildren(...small.map((figure) => figure.element), ...buttons);
    this.#largePlace.replaceChildren(...(enlarged ? [enlarged.element] : []));
  }

  /**
   * Enlarges a figure, or puts it back if it is enlarged.
   * @param {Figure} chosen
   */
  #resize(chosen) {
    const hadFocus = chosen.element.contains(document.activeElement);
    for (const figure of this.#figures) figure.isEnlarged = figure === chosen && !figure.isEnlarged;
    this.#placeFigures();
    if (hadFocus) chosen.focus();
  }

  /**
   * Escape is left to the world's canvas, a dialog or a field while one of those has the focus.
   * @param {KeyboardEvent} event
   */
  #shrinkOnEscape(event) {
    if (event.key !== "Escape" || !this.#enlarged || isTyping(event)) return;
    if (event.target instanceof Element && event.target.closest("#stage, dialog")) return;
    this.#resize(this.#enlarged);
  }
}
