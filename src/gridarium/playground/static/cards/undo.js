// The Undo and Redo buttons.

import { find, onClick } from "../common/dom.js";

/** @import {Send, State} from "../protocol.js" */

export class UndoButtons {
  #undo = find("undo", HTMLButtonElement);
  #redo = find("redo", HTMLButtonElement);

  /** @param {Send} send */
  constructor(send) {
    onClick({ undo: () => send({ type: "undo" }), redo: () => send({ type: "redo" }) });
  }

  /** @param {State} state */
  show({ undo, redo }) {
    showButton(this.#undo, "Undo", undo);
    showButton(this.#redo, "Redo", redo);
  }
}

/**
 * @param {HTMLButtonElement} button
 * @param {string} verb
 * @param {string | null} change What the button would undo or redo, if there is anything.
 */
function showButton(button, verb, change) {
  button.disabled = !change;
  button.title = change ? `${verb} ${change}` : "";
}
