// The side panel's settings. Each gets a control, made from what the server says of that setting.
// The page checks no values: it sends what was typed, and the server answers with any error.

import { fill, find, make } from "../common/dom.js";
import { spaced } from "../common/text.js";

/** @import {Control, Send, State} from "../protocol.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** A setting with a wider range than this gets only a field, and no slider. */
const WIDEST_SLIDER_RANGE = 100;
const SLIDER_STEPS_FOR_FRACTIONS = 100;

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
    const names = controls.map(({ name }) => name);
    fill(this.#parent, [world, names], () => {
      this.#rows = new Map(controls.map((control) => [control.name, new Row(control, this.#send)]));
      return Array.from(this.#rows.values(), (row) => row.element);
    });
    for (const { name, value } of controls) this.#rows.get(name)?.showValue(value);
  }

  /**
   * Whether a setting has a control.
   * @param {string} setting
   */
  has(setting) {
    return this.#rows.has(setting);
  }

  /**
   * Shows a message under a setting's control, until that next shows a value.
   * @param {string} setting
   * @param {string} text
   */
  showError(setting, text) {
    this.#rows.get(setting)?.showError(text);
  }
}

/** A row holds one setting's label, its field, perhaps a slider, and room for an error. */
class Row {
  #error = make("p", { className: "error", role: "alert" });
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
    const sendValue = (value) => send({ type: "change", name, value });

    this.#field = fieldFor(control);
    this.#field.id = `setting-${name}`;
    this.#watchField(sendValue);
    this.#slider = sliderFor(control);
    if (this.#slider) this.#watchSlider(this.#slider, sendValue);

    const effect = live ? "Takes effect at once." : "Starts the run again.";
    this.element = make("div", { className: "control", title: `${help} ${effect}` });
    this.element.append(make("label", { htmlFor: this.#field.id }, spaced(name)));
    if (this.#slider) this.element.append(this.#slider);
    this.element.append(this.#field, this.#error);
  }

  /**
   * Shows the server's value, unless the user is in the middle of typing another.
   * @param {unknown} value
   */
  showValue(value) {
    if (this.#isBeingTyped) return;
    const text = String(value ?? "");
    this.#error.textContent = "";
    if (isCheckbox(this.#field)) this.#field.checked = value === true;
    else this.#field.value = text;
    if (this.#slider) this.#slider.value = text;
  }

  /** @param {string} text */
  showError(text) {
    this.#error.textContent = text;
    this.#error.scrollIntoView({ block: "nearest" });
  }

  /** @param {(value: unknown) => void} sendValue */
  #watchField(sendValue) {
    const field = this.#field;
    field.oninput = () => {
      this.#isBeingTyped = true;
    };
    field.onchange = () => {
      this.#isBeingTyped = false;
      sendValue(valueIn(field));
    };
    field.onkeydown = (event) => {
      if (event.key === "Enter" && field.type === "text") field.blur();
    };
  }

  /**
   * The field follows the slider as it is dragged, and the value is sent when it is let go.
   * @param {HTMLInputElement} slider
   * @param {(value: unknown) => void} sendValue
   */
  #watchSlider(slider, sendValue) {
    slider.oninput = () => {
      this.#field.value = slider.value;
    };
    slider.onchange = () => sendValue(slider.value);
  }
}

/**
 * @param {Control} control
 * @returns {Field}
 */
function fieldFor({ kind, choices }) {
  if (kind === "choice") {
    const options = choices.map((choice) => new Option(choice));
    return make("select", {}, ...options);
  }
  if (kind === "bool") return make("input", { type: "checkbox" });
  return make("input", { type: "text", spellcheck: false, autocomplete: "off" });
}

/**
 * A slider for a setting whose range is short enough, and null for any other.
 * @param {Control} control
 */
function sliderFor({ name, kind, low, high }) {
  if (low === null || typeof high !== "number") return null;
  const range = high - low;
  if (range > WIDEST_SLIDER_RANGE) return null;
  const step = kind === "int" ? 1 : range / SLIDER_STEPS_FOR_FRACTIONS;
  return make("input", {
    type: "range",
    ariaLabel: `${spaced(name)} slider`,
    min: String(low),
    max: String(high),
    step: String(step),
  });
}

/**
 * What a field holds. An empty field gives null, which leaves the setting unset.
 * @param {Field} field
 */
function valueIn(field) {
  if (isCheckbox(field)) return field.checked;
  const text = field.value.trim();
  return text === "" ? null : text;
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & {type: "checkbox"}}
 */
function isCheckbox(field) {
  return field.type === "checkbox";
}
