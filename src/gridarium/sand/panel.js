// The playground's panel for this world: the switch for the thermal view, and the key to its colours.

/** @import {CreatePanel} from "../playground/static/panels.js" */
/** @import {State} from "../playground/static/protocol.js" */

/** @typedef {[degrees: number, color: string]} Stop */

/** @type {CreatePanel} */
export function createPanel({ make }) {
  const element = make("div");
  const bar = make("div", { id: "thermal-key", className: "card color-key", hidden: true });
  bar.role = "img";
  bar.ariaLabel = "The colours of the thermal view, from icy blue for cold to white for hot";

  /** @param {State} state */
  function show(state) {
    const stops = /** @type {{stops: Stop[]} | null} */ (state.panel)?.stops ?? [];
    bar.hidden = stops.length === 0;
    const labels = stops.map(([degrees]) => make("span", {}, `${degrees}°`));
    bar.replaceChildren(stripOf(stops), ...labels);
    bar.style.setProperty("--stops", String(stops.length));
  }

  /** @param {Stop[]} stops Each has an equal share of the width, and its colour in the middle. */
  function stripOf(stops) {
    const middle = (/** @type {number} */ index) => (100 * (index + 0.5)) / stops.length;
    const colors = stops.map(([, color], index) => `${color} ${middle(index)}%`);
    const strip = make("i");
    strip.style.background = `linear-gradient(to right, ${colors.join(", ")})`;
    return strip;
  }

  return { element, bar, controls: { names: ["thermal"], element }, show };
}
