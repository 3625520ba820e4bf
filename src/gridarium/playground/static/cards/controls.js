// A control for each setting, made from what the server says of it. The server checks the values.

import { fill, find, make, spaced } from "../common/dom.js";

/** @import {Control, Send, State} from "../protocol.js" */

const WIDEST_SLIDER_RANGE = 100;

export class Controls {
  #parent = find("controls", HTMLElement);
  /** @type {Map<string, Row>} */
  #rows = new Map();
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {State} state */
  show({ world, controls }) {
    fill(this.#parent, [world, ...controls.map(({ name }) => name)], () => {
      this.#rows = new Map(controls.map((control) => [control.name, new Row(control, this.#send)]));
      return [...this.#rows.values()].map((row) => row.element);
    });
    for (const { name, value } of controls) this.#rows.get(name)?.show(value);
  }

  /**
   * Shows a message under a setting's control, and says whether there is one.
   * @param {string | null} setting
   * @param {string} text
   */
  complain(setting, text) {
    const row = this.#rows.get(setting ?? "");
    if (row) {
      row.error.textContent = text;
      row.error.scrollIntoView({ block: "nearest" });
    }
    return row !== undefined;
  }
}

class Row {
  error = make("p", { className: "error", role: "alert" });
  #field;
  #slider;
  #isBeingTyped = false;

  /**
   * @param {Control} control
   * @param {Send} send
   */
  constructor(control, send) {
    const { name, help, live } = control;
    /** @param {unknown} value */
    const change = (value) => send({ type: "change", name, value });

    const field = fieldFor(control);
    field.id = `setting-${name}`;
    field.oninput = () => {
      this.#isBeingTyped = true;
    };
    field.onchange = () => {
      this.#isBeingTyped = false;
      change(isCheckbox(field) ? field.checked : field.value.trim() || null);
    };
    field.onkeydown = (event) => {
      if (event.key === "Enter" && field.type === "text") field.blur();
    };
    this.#field = field;

    const slider = sliderFor(control);
    if (slider) {
      slider.oninput = () => {
        field.value = slider.value;
      };
      slider.onchange = () => change(slider.value);
    }
    this.#slider = slider;

    const title = `${help} ${live ? "Takes effect at once." : "Starts the run again."}`;
    const label = make("label", { htmlFor: field.id }, spaced(name));
    const inputs = slider ? [slider, field] : [field];
    this.element = make("div", { className: "control", title }, label, ...inputs, this.error);
  }

  /** @param {unknown} value */
  show(value) {
    if (this.#isBeingTyped) return;
    const text = String(value ?? "");
    this.error.textContent = "";
    if (isCheckbox(this.#field)) this.#field.checked = value === true;
    else this.#field.value = text;
    if (this.#slider) this.#slider.value = text;
  }
}

/**
 * @param {Control} control
 * @returns {HTMLInputElement | HTMLSelectElement}
 */
function fieldFor({ kind, choices }) {
  if (kind === "choice") {
    const select = make("select");
    select.append(...choices.map((choice) => new Option(choice)));
    return select;
  }
  if (kind === "bool") return make("input", { type: "checkbox" });
  return make("input", { type: "text", spellcheck: false, autocomplete: "off" });
}

/** @param {Control} control */
function sliderFor({ name, kind, low, high }) {
  if (low === null || typeof high !== "number" || high - low > WIDEST_SLIDER_RANGE) return null;
  const step = kind === "int" ? 1 : (high - low) / 100;
  const range = { min: String(low), max: String(high), step: String(step) };
  return make("input", { type: "range", ariaLabel: `${spaced(name)} slider`, ...range });
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @returns {field is HTMLInputElement & {type: "checkbox"}}
 */
function isCheckbox(field) {
  return field.type === "checkbox";
}
