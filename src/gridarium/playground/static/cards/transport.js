// The bar under the world: play, step, the timeline and the speed; and undo.

import { find, onClick, readable, say } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** @import {Frame, Send, State} from "../protocol.js" */

const FRAMES_PER_SECOND = 60;
const SLOW_RATES = [1, 2, 4, 8, 15, 30];
const MOST_DOUBLINGS = { bounded: 12, open: 48 };

export class Transport {
  #running = false;
  #isBusy = false;
  #speed = find("speed", HTMLInputElement);
  #timeline = find("timeline", HTMLInputElement);
  #go = find("go", HTMLInputElement);
  #isScrubbing = false;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    onClick({
      play: () => this.toggle(),
      slower: () => this.speedUp(-1),
      faster: () => this.speedUp(1),
    });
    for (const type of ["step", "back", "restart", "randomize", "undo", "redo"]) {
      onClick({ [type]: () => send({ type }) });
    }
    this.#speed.oninput = () => this.speedUp(0);
    this.#timeline.oninput = () => send({ type: "go", to: this.#timeline.valueAsNumber });
    this.#timeline.onpointerdown = () => {
      this.#isScrubbing = true;
    };
    this.#timeline.onpointerup = this.#timeline.onpointercancel = () => {
      this.#isScrubbing = false;
    };
    this.#go.onkeydown = ({ key }) => {
      if (key === "Enter" && this.#go.value.trim()) send({ type: "go", to: this.#go.value });
      if (key === "Enter" || key === "Escape") this.#go.blur();
    };
    this.#go.onfocus = () => this.#go.select();
  }

  toggle() {
    this.#running = !(this.#running || this.#isBusy);
    this.#send({ type: this.#running ? "resume" : "pause" });
    this.#showButton();
  }

  /** @param {boolean} isBusy During a long job, the button stops that. */
  setBusy(isBusy) {
    this.#isBusy = isBusy;
    this.#showButton();
  }

  #showButton() {
    const play = find("play", HTMLElement);
    const label = this.#running || this.#isBusy ? "Pause" : "Play";
    if (play.ariaLabel !== label) play.replaceChildren(icon(label.toLowerCase()));
    play.ariaLabel = label;
  }

  /** @param {number} doublings */
  speedUp(doublings) {
    this.#speed.valueAsNumber += doublings;
    this.#send({ type: "rate", steps_per_second: rateAt(this.#speed.valueAsNumber) });
  }

  askWhere() {
    this.#go.focus();
  }

  /** @param {State} state */
  show({ running, rate, bounded, clock, undo, redo }) {
    this.#running = running;
    this.#showButton();

    const doublings = Math.round(Math.log2(rate / FRAMES_PER_SECOND));
    say("speed-text", doublings > 7 ? `2^${doublings} / frame` : `${readable(rate)} / s`);
    this.#speed.max = String(SLOW_RATES.length + MOST_DOUBLINGS[bounded ? "bounded" : "open"]);
    // An answer to an earlier position must not pull the slider from under the pointer.
    if (!this.#speed.matches(":active")) this.#speed.valueAsNumber = SLOW_RATES.length + doublings;

    this.#go.placeholder = this.#go.ariaLabel = `Go to ${clock}`;
    this.#go.title = "A number like 1103, 1e6 or 2^40, and then Enter (G)";
    for (const [id, what] of Object.entries({ undo, redo })) {
      const title = what ? `${id === "undo" ? "Undo" : "Redo"} ${what}` : "";
      Object.assign(find(id, HTMLButtonElement), { disabled: !what, title });
    }
  }

  /** @param {Frame} frame */
  showFrame({ timeline }) {
    const share = timeline ?? 1;
    if (!this.#isScrubbing && this.#timeline.valueAsNumber !== share) {
      this.#timeline.valueAsNumber = share;
    }
  }
}

/** @param {number} position Of the slider. Past the slow rates, each is twice the last. */
function rateAt(position) {
  return SLOW_RATES[position] ?? FRAMES_PER_SECOND * 2 ** (position - SLOW_RATES.length);
}
