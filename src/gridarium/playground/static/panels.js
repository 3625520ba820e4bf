// A world may bring one module, panel.js, for what the generic page cannot show.

import { make, readable } from "./dom.js";

/** @import {Sample, Send, State} from "./protocol.js" */
/** @typedef {{element: HTMLElement, add?: (sample: Sample) => void}} Panel It lasts for one run. */
/** @typedef {{make: typeof make, readable: typeof readable, send: Send, state: State}} Helpers */
/** @typedef {(helpers: Helpers) => Panel} CreatePanel */

/** @type {Map<string, CreatePanel>} */
const creators = new Map();

/** @param {string[]} worlds Those that have a panel. */
export async function loadPanels(worlds) {
  for (const world of worlds)
    creators.set(world, (await import(`/panels/${world}.js`)).createPanel);
}

/**
 * @param {State} state
 * @param {Send} send
 */
export function newPanel(state, send) {
  return creators.get(state.world)?.({ make, readable, send, state });
}
