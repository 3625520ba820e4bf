// The last run of one world, which its charts show as faint lines behind those of the present run.

/** @import {Sample, State} from "../../protocol.js" */

/**
 * @typedef {object} LastRun
 * @property {Sample[]} samples They cover all of it, though thinly if it was long.
 * @property {boolean} isAlike Whether it had the same preset, and so may well share the axes.
 */

const MOST_SAMPLES = 10_000;
/** A slider that is dragged starts many brief runs, which should not push out a real one. */
const SAMPLES_IN_A_REAL_RUN = 20;

export class History {
  #present = new Trace(-1, null);
  /** @type {Trace | null} */
  #last = null;

  /** @param {State} state */
  follow({ run, preset }) {
    if (run === this.#present.run) return;
    const enough = Math.min(SAMPLES_IN_A_REAL_RUN, this.#last?.samples.length ?? 2);
    if (this.#present.samples.length >= enough) this.#last = this.#present;
    this.#present = new Trace(run, preset);
    if (this.#last?.run === run) this.#last = null; // Undo has come back to it.
  }

  /** @param {Sample[]} samples */
  add(samples) {
    for (const sample of samples) this.#present.add(sample);
  }

  /** @returns {LastRun | null} */
  get lastRun() {
    if (this.#last === null) return null;
    return { samples: this.#last.samples, isAlike: this.#last.preset === this.#present.preset };
  }
}

/** One run's samples. They are taken ever further apart, so that its beginning is never lost. */
class Trace {
  /** @type {Sample[]} */
  samples = [];
  #stride = 1;
  #offered = 0;

  /**
   * @param {number} run
   * @param {string | null} preset
   */
  constructor(run, preset) {
    this.run = run;
    this.preset = preset;
  }

  /** @param {Sample} sample */
  add(sample) {
    // After a jump back or an edit, the same steps come again.
    while (Number(this.samples.at(-1)?.step) >= Number(sample.step)) this.samples.pop();
    if (this.#offered % this.#stride === 0) this.samples.push(sample);
    this.#offered += 1;
    if (this.samples.length > MOST_SAMPLES) {
      this.samples = this.samples.filter((_, index) => index % 2 === 0);
      this.#stride *= 2;
    }
  }
}

/**
 * The part of the last run that goes with the samples on a chart. While the chart has room, that
 * reaches some way ahead of them, to show what there is to compare with.
 * @param {LastRun} lastRun
 * @param {Sample[]} shown There is at least one.
 * @param {number} most The number of samples that fill the chart.
 */
export function partBeside({ samples, isAlike }, shown, most) {
  const first = Number(shown[0].step);
  const span = Number(shown[shown.length - 1].step) - first;
  const gap = span / (shown.length - 1) || 1;
  const countAhead = Math.min(most - shown.length, shown.length + SAMPLES_IN_A_REAL_RUN);
  const last = first + span + (isAlike ? gap * countAhead : 0);
  return samples.filter(({ step }) => Number(step) >= first && Number(step) <= last);
}
