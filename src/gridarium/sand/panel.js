// The playground's panel for this world: the switch for the thermal view, and the key to its colours.

/** @import {CreatePanel} from "../playground/static/panels.js" */
/** @import {Stop} from "../playground/static/common/color-key.js" */

/** @type {CreatePanel} */
export function createPanel({ make, ColorKey }) {
  const element = make("div");
  const key = new ColorKey("thermal-key");
  return {
    element,
    bar: key.element,
    controls: { names: ["thermal"], element },
    show(state) {
      const stops = /** @type {{stops: Stop[]} | null} */ (state.panel)?.stops ?? [];
      key.show("temperature", stops, "°");
    },
  };
}
