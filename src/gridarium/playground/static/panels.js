// A world may bring one module, panel.js, for what the generic page cannot do.

import { showAnswer } from "./common/answers.js";
import { contextOf, make, readable } from "./common/dom.js";
import { copy, showCopied } from "./common/sheet.js";

/** @import {Act, Point, Sample, Send, State, View} from "./protocol.js" */
/** @import {Shortcut} from "./common/keys.js" */

/**
 * @typedef {object} PanelTool A tool that is no brush. Its functions are given a cell.
 * @property {string} name
 * @property {string} label
 * @property {string} about
 * @property {string} path Its picture, as in icons.js.
 * @property {(cell: Point) => void} [press]
 * @property {(cell: Point) => void} [drag]
 * @property {(cell: Point) => void} [release]
 * @property {(cell: Point | null) => void} [hover]
 */

/**
 * @typedef {object} Panel It lasts for one run.
 * @property {HTMLElement} [element] For the side panel.
 * @property {HTMLElement} [bar] Floats over the world.
 * @property {PanelTool[]} [tools]
 * @property {Shortcut[]} [shortcuts]
 * @property {(samples: Sample[], afresh: boolean) => void} [add]
 * @property {(tool: string) => void} [onTool]
 * @property {(text: string) => boolean} [paste] Whether it took the text.
 * @property {(context: CanvasRenderingContext2D, view: View) => void} [overlay]
 */

/**
 * @typedef {object} Page What the page does for a panel.
 * @property {Send} send
 * @property {Act} act
 * @property {(tool: string) => void} choose
 * @property {() => void} redraw
 */

/** @typedef {typeof COMMON & Page & {state: State}} Helpers */
/** @typedef {(helpers: Helpers) => Panel} CreatePanel */

const COMMON = { contextOf, make, readable, showAnswer, copy, showCopied };

/** @type {Map<string, CreatePanel>} */
const creators = new Map();

/** @param {string[]} worlds Those that have a panel. */
export async function loadPanels(worlds) {
  const load = async (/** @type {string} */ world) =>
    creators.set(world, (await import(`/panels/${world}.js`)).createPanel);
  await Promise.all(worlds.map(load));
}

/**
 * @param {State} state
 * @param {Page} page
 * @returns {Panel}
 */
export function newPanel(state, page) {
  return creators.get(state.world)?.({ ...COMMON, ...page, state }) ?? {};
}
