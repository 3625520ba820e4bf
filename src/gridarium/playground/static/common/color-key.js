// A key to a scale of colours, which floats over the world: a strip, with labels under it.

import { make } from "./dom.js";

/** @typedef {[value: number, color: string]} Stop */

export class ColorKey {
  /** @param {string} id */
  constructor(id) {
    this.element = make("div", { id, className: "card color-key", role: "img", hidden: true });
  }

  /**
   * Each stop has an equal share of the width, and its colour in the middle. With none it is hidden.
   * @param {string} title
   * @param {Stop[]} stops
   * @param {string} unit
   */
  show(title, stops, unit = "") {
    const middle = (/** @type {number} */ index) => (100 * (index + 0.5)) / stops.length;
    const colors = stops.map(([, color], index) => `${color} ${middle(index)}%`);
    const strip = make("i");
    strip.style.background = `linear-gradient(to right, ${colors.join(", ")})`;
    const labels = stops.map(([value]) => `${value}${unit}`);

    const { element } = this;
    element.hidden = stops.length === 0;
    element.ariaLabel = `The colours of ${title}, from ${labels[0]} to ${labels.at(-1)}`;
    element.style.setProperty("--stops", String(stops.length));
    const spans = labels.map((label) => make("span", {}, label));
    element.replaceChildren(make("b", {}, title), strip, ...spans);
  }
}
