// The bar under the canvas: play, step, start over and speed.

import { find, readable, say } from "./dom.js";

/** @import {Send, State} from "./protocol.js" */

const FLAT_OUT = 1e9;
const RATES = [1, 2, 4, 8, 15, 30, 60, 120, 300, 1000, 3000, 10000, FLAT_OUT];

export class Transport {
  #running = false;
  #speed = find("speed", HTMLInputElement);
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    find("play", HTMLElement).onclick = () => this.toggle();
    for (const type of ["step", "restart", "randomize"]) {
      find(type, HTMLElement).onclick = () => send({ type });
    }
    this.#speed.max = String(RATES.length - 1);
    this.#speed.oninput = () =>
      send({ type: "rate", steps_per_second: RATES[this.#speed.valueAsNumber] });
  }

  toggle() {
    this.#running = !this.#running;
    this.#send({ type: this.#running ? "resume" : "pause" });
  }

  /** @param {State} state */
  show({ running, rate }) {
    this.#running = running;
    say("play", running ? "Pause" : "Play");
    say("speed-text", rate < FLAT_OUT ? `${readable(rate)} / s` : "flat out");
    // An answer to an earlier position must not pull the slider from under the pointer.
    if (!this.#speed.matches(":active")) {
      this.#speed.valueAsNumber = RATES.findIndex((option) => option >= rate);
    }
  }
}
