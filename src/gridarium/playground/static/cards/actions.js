// The toolbar's buttons for a world's actions, such as Clear and Identify, and for Finish.

import { showAnswer } from "../common/answers.js";
import { fill, find, make } from "../common/dom.js";

/** @import {Act, Send, State} from "../protocol.js" */

export class Actions {
  #parent = find("actions", HTMLElement);
  #send;
  #act;

  /**
   * @param {Send} send
   * @param {Act} act
   */
  constructor(send, act) {
    this.#send = send;
    this.#act = act;
  }

  /** @param {State} state */
  show({ actions, finishes }) {
    fill(this.#parent, [actions, finishes], () => {
      const buttons = actions.map((action) => this.#actionButton(action));
      if (finishes) buttons.unshift(this.#finishButton());
      return buttons;
    });
  }

  /** @param {State["actions"][number]} action */
  #actionButton({ name, label }) {
    const onclick = async () => showAnswer(label, await this.#act(name));
    return make("button", { onclick }, label);
  }

  #finishButton() {
    const onclick = () => this.#send({ type: "finish" });
    return make("button", { onclick }, "Finish");
  }
}
