// The two ways to go to another step: the timeline's slider, and the field beside it.

import { find } from "../common/dom.js";

/** @import {Frame, Send, State} from "../protocol.js" */

export class Timeline {
  #slider = find("timeline", HTMLInputElement);
  #field = find("go", HTMLInputElement);
  #isSliderHeld = false;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.#watchSlider();
    this.#watchField();
  }

  focusField() {
    this.#field.focus();
  }

  /** @param {State} state */
  show({ clock }) {
    const label = `Go to ${clock}`;
    this.#field.placeholder = label;
    this.#field.ariaLabel = label;
    this.#field.title = "A number like 1103, 1e6 or 2^40, and then Enter (G)";
  }

  /** @param {Frame} frame */
  showFrame({ timeline }) {
    const share = timeline ?? 1;
    if (!this.#isSliderHeld && this.#slider.valueAsNumber !== share) {
      this.#slider.valueAsNumber = share;
    }
  }

  #watchSlider() {
    const letGo = () => {
      this.#isSliderHeld = false;
    };
    this.#slider.onpointerdown = () => {
      this.#isSliderHeld = true;
    };
    this.#slider.onpointerup = letGo;
    this.#slider.onpointercancel = letGo;
    this.#slider.oninput = () => this.#send({ type: "go", to: this.#slider.valueAsNumber });
  }

  #watchField() {
    const field = this.#field;
    field.onfocus = () => field.select();
    field.onkeydown = ({ key }) => {
      const isEmpty = field.value.trim() === "";
      if (key === "Enter" && !isEmpty) this.#send({ type: "go", to: field.value });
      if (key === "Enter" || key === "Escape") field.blur();
    };
  }
}
