// A world may bring one module, panel.js, for what the generic page cannot show.

import { make, readable } from "./dom.js";

/** @import {Sample} from "./protocol.js" */
/** @typedef {{element: HTMLElement, add: (sample: Sample) => void}} Panel It lasts for one run. */
/** @typedef {(helpers: {make: typeof make, readable: typeof readable}) => Panel} CreatePanel */

/** @type {Map<string, CreatePanel>} */
const creators = new Map();

/** @param {string[]} worlds Those that have a panel. */
export async function loadPanels(worlds) {
  for (const world of worlds)
    creators.set(world, (await import(`/panels/${world}.js`)).createPanel);
}

/** @param {string} world */
export function newPanel(world) {
  return creators.get(world)?.({ make, readable });
}
