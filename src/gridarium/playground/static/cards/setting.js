// One setting's row: its label, its field, perhaps a slider, its help and any error.
// The page checks no values: it sends what was typed, and the server answers with any error.
//
// Over a slow link, states keep arriving that know nothing of what the user is doing now. So the
// row shows the server's value only when that overwrites nothing newer.

import { make } from "../common/dom.js";
import { spaced } from "../common/text.js";

/** @import {Control, Send} from "../protocol.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** A setting with a wider range than this gets only a field, and no slider. */
const WIDEST_SLIDER_RANGE = 100;
const SLIDER_STEPS_FOR_FRACTIONS = 100;

export class SettingRow {
  #error = make("p", { className: "error", role: "alert" });
  /** This is the server's latest value, as text. */
  #text = "";
  /** Whether the user has typed or dragged a value that has not been sent yet. */
  #isBeingEdited = false;
  /** This many changes have been sent that the server has yet to take or refuse. */
  #unansweredChanges = 0;
  /** Whether the message on show is about a change that a later one has overtaken. */
  #isErrorOutOfDate = false;
  #field;
  #slider;
  #sendValue;

  /**
   * @param {Control} control
   * @param {Send} send
   */
  constructor(control, send) {
    const { name, help, live, several } = control;
    // A list that has been emptied is meant to be empty, and not to go back to its preset's value.
    const whenEmpty = several ? "" : null;
    this.#sendValue = (/** @type {unknown} */ value) =>
      send({ type: "change", name, value: value ?? whenEmpty });
    this.#field = fieldFor(control);
    this.#field.id = `setting-${name}`;
    this.#field.name = name;
    this.#slider = sliderFor(control);
    this.#watchField();
    if (this.#slider) this.#watchSlider(this.#slider);

    const title = `${help} ${live ? "Takes effect at once." : "Starts the run again."}`;
    const label = make("label", { htmlFor: this.#field.id }, spaced(name));
    const inputs = this.#slider ? [this.#slider, this.#field] : [this.#field];
    const hint = make("p", { className: "hint", id: `hint-${name}` }, title);
    this.#error.id = `error-${name}`;
    for (const input of inputs) {
      input.setAttribute("aria-describedby", `${this.#error.id} ${hint.id}`);
    }
    this.element = make(
      "div",
      { className: "control", title },
      label,
      ...inputs,
      this.#error,
      hint,
    );
  }

  /**
   * Takes the value that a state brings.
   * @param {unknown} value
   * @param {boolean} isAnotherRun
   */
  showValue(value, isAnotherRun) {
    const text = String(value ?? "");
    const isNews = text !== this.#text || isAnotherRun;
    this.#text = text;
    // With no news of this setting, refused text stays, and so does its message.
    if (!this.#isAheadOfServer && (isNews || !this.#hasError)) this.#reset();
  }

  /** @param {string} message An error or a warning. */
  showError(message) {
    this.#error.textContent = message;
    const folder = this.element.closest("details");
    if (folder) folder.open = true;
    this.element.scrollIntoView({ block: "nearest" });
  }

  get #isAheadOfServer() {
    return this.#isBeingEdited || this.#unansweredChanges > 0;
  }

  get #hasError() {
    return this.#error.textContent !== "";
  }

  get #showsServerValue() {
    return String(valueIn(this.#field) ?? "") === this.#text;
  }

  /** Shows the server's value, with no message. */
  #reset() {
    this.#isBeingEdited = false;
    this.#clearError();
    this.#fillField();
    this.#placeSlider();
  }

  #fillField() {
    if (isCheckbox(this.#field)) this.#field.checked = this.#text === "true";
    else if (this.#field.value !== this.#text) this.#field.value = this.#text;
  }

  #placeSlider() {
    if (this.#slider) this.#slider.value = this.#text;
  }

  #clearError() {
    this.#error.textContent = "";
    this.#field.ariaInvalid = null;
    this.#isErrorOutOfDate = false;
  }

  /** Sends what the user has entered, unless it is no change. */
  async #commit() {
    if (!this.#isBeingEdited) return;
    this.#isBeingEdited = false;
    if (this.#showsServerValue && !this.#isAheadOfServer) {
      this.#reset();
      return;
    }
    this.#clearError();
    this.#unansweredChanges += 1;
    const isTaken = await this.#sendValue(valueIn(this.#field));
    this.#unansweredChanges -= 1;

    if (!this.#isAheadOfServer) this.#showOutcome(isTaken);
    else if (!isTaken) this.#isErrorOutOfDate = true;
  }

  /**
   * Shows how the last change turned out. Refused text stays beside its message, to be put right,
   * and everything else goes to the value that applies.
   * @param {boolean} isTaken
   */
  #showOutcome(isTaken) {
    if (isTaken && this.#isErrorOutOfDate) this.#clearError();
    const keepsText = !isTaken && this.#hasError && this.#field.type === "text";
    if (keepsText) this.#field.ariaInvalid = "true";
    else this.#fillField();
    this.#placeSlider();
  }

  #watchField() {
    const field = this.#field;
    field.oninput = () => {
      this.#isBeingEdited = true;
    };
    field.onchange = () => this.#commit();
    field.onblur = () => this.#commit();
    field.onkeydown = ({ key }) => {
      if (key === "Enter") this.#commit();
      if (key === "Escape" && this.#unansweredChanges === 0) this.#reset();
    };
  }

  /**
   * The field follows the slider as it is dragged, and the value is sent when it is let go.
   * @param {HTMLInputElement} slider
   */
  #watchSlider(slider) {
    slider.oninput = () => {
      this.#isBeingEdited = true;
      this.#field.value = slider.value;
    };
    slider.onchange = () => this.#commit();
    // A slider that is dragged back to where it began reports no change.
    slider.onpointerup = () => this.#commit();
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
  if (kind === "text") return null; // The range of a tuple is for each of its numbers.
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
