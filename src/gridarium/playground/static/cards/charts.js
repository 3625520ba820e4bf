// The side panel's live charts. This collects the samples that frames bring, and plot.js draws them.

import { fill, find } from "../common/dom.js";
import { Plot } from "./plot.js";

/** @import {Frame, Sample, State} from "../protocol.js" */

const MOST_SAMPLES = 1200;
/** The charts are drawn no more often than this, however fast the frames come. */
const REDRAW_MS = 80;

export class Charts {
  #parent = find("charts", HTMLElement);
  /** @type {Plot[]} */
  #plots = [];
  /** @type {Sample[]} */
  #samples = [];
  #isRedrawPending = false;

  /** @param {State} state */
  show({ charts }) {
    fill(this.#parent, charts, () => {
      this.#plots = charts.map((chart) => new Plot(chart));
      return this.#plots.map((plot) => plot.element);
    });
  }

  /** @param {Frame} frame */
  showFrame({ samples, afresh }) {
    if (afresh) this.#samples = [];
    if (samples.length === 0) return;

    // After an edit, the step on show is sampled again.
    const earlier = this.#samples.filter(({ step }) => step !== samples[0].step);
    this.#samples = [...earlier, ...samples].slice(-MOST_SAMPLES);
    if (!this.#isRedrawPending) {
      this.#isRedrawPending = true;
      setTimeout(() => this.draw(), REDRAW_MS);
    }
  }

  draw() {
    this.#isRedrawPending = false;
    const isInSight = this.#parent.clientWidth > 0;
    if (!isInSight || this.#samples.length === 0) return;
    for (const plot of this.#plots) plot.draw(this.#samples);
  }
}
