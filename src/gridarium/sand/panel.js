// The playground's panel for this world: the key to the colours of the thermal view.

/** @import {CreatePanel} from "../playground/static/panels.js" */
/** @import {State} from "../playground/static/protocol.js" */

/** @typedef {[degrees: number, color: string]} Stop */

/** @type {CreatePanel} */
export function createPanel({ make }) {
  const bar = make("div", { id: "thermal-key", className: "card", hidden: true });
  Object.assign(bar.style, { padding: "6px 10px", width: "min(360px, 86vw)", fontSize: "12px" });

  /** @param {State} state */
  function show(state) {
    const stops = /** @type {{stops: Stop[]} | null} */ (state.panel)?.stops ?? [];
    bar.hidden = stops.length === 0;
    bar.replaceChildren(scaleOf(stops));
  }

  /** @param {Stop[]} stops Each has an equal share of the width, and its colour in the middle. */
  function scaleOf(stops) {
    const middle = (/** @type {number} */ index) => (100 * (index + 0.5)) / stops.length;
    const colors = stops.map(([, color], index) => `${color} ${middle(index)}%`);
    const strip = make("div");
    strip.style.cssText = "height: 10px; border-radius: 3px; margin-bottom: 2px";
    strip.style.background = `linear-gradient(to right, ${colors.join(", ")})`;

    const labels = make("div", {}, ...stops.map(([degrees]) => make("span", {}, `${degrees}°`)));
    labels.style.cssText = "display: grid; grid-auto-flow: column; grid-auto-columns: 1fr";
    labels.style.textAlign = "center";
    const ariaLabel = "The colours of the thermal view, from icy blue for cold to white for hot";
    return make("div", { role: "img", ariaLabel }, strip, labels);
  }

  return { bar, show };
}
