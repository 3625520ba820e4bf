// What a world may add to the page. A world's folder can hold one module, panel.js, for what the
// generic page cannot do. It exports `createPanel`, which is given `Helpers` and returns a `Panel`.
// If some of the world's files need each other, it also exports `joinFiles`.

import { showAnswer } from "./common/answers.js";
import { ColorKey } from "./common/color-key.js";
import { contextOf, make } from "./common/dom.js";
import { copy, showCopied } from "./common/sheet.js";
import { readable } from "./common/text.js";

/** @import {Act, Frame, Point, Sample, Send, State, View} from "./protocol.js" */

/**
 * @typedef {object} Panel A world's additions to the page. They last for one run.
 * @property {HTMLElement} [element] It is shown in the side panel.
 * @property {HTMLElement} [bar] It floats over the world.
 * @property {{names: string[], element: HTMLElement}} [controls] The controls of these settings go
 *   in this element, and not among the others.
 * @property {PanelTool[]} [tools]
 * @property {Shortcut[]} [shortcuts]
 * @property {(samples: Sample[], afresh: boolean) => void} [add] It is given each frame's stats.
 * @property {(state: State) => void} [show] It is given each state of its run, the first included.
 * @property {(frame: Frame) => void} [showFrame] It is given each frame, before that is drawn.
 * @property {(tool: string) => void} [onTool] It is told which tool is in hand.
 * @property {(text: string) => boolean} [paste] It is offered pasted text, and says if it took it.
 * @property {(context: CanvasRenderingContext2D, view: View) => void} [overlay] It draws on top.
 */

/**
 * @typedef {object} PanelTool A tool that the panel works itself, unlike the server's brushes.
 * @property {string} name
 * @property {string} label
 * @property {string} about
 * @property {string} path Its picture, drawn like those in common/icons.js.
 * @property {(cell: Point) => void} [press]
 * @property {(cell: Point) => void} [drag]
 * @property {(cell: Point) => void} [release]
 * @property {(cell: Point | null) => void} [hover]
 */

/**
 * @typedef {object} Shortcut A key and what it does. The page's own have this shape too.
 * @property {string[]} keys Each is named as input/keys.js does, like "n" or "ctrl+shift+z".
 * @property {string} [shown] How the help names the keys, if not by the first of them.
 * @property {string} does
 * @property {(key: string) => void} run
 */

/**
 * @typedef {object} Page What a panel may ask of the page.
 * @property {Send} send
 * @property {Act} act
 * @property {(tool: string) => void} choose It puts a tool in hand.
 * @property {(cell: Point) => void} bringIntoSight It pans, if a cell is out of sight.
 * @property {() => void} redraw It draws the canvas again, with the panel's overlay.
 */

/** @typedef {typeof UTILITIES & Page & {state: State}} Helpers */
/** @typedef {(helpers: Helpers) => Panel} CreatePanel */
/** @typedef {(files: File[]) => Promise<File | null>} JoinFiles It gives null if they are not its. */

const UTILITIES = { ColorKey, contextOf, make, readable, showAnswer, copy, showCopied };

/** @type {Map<string, CreatePanel>} */
const creators = new Map();
/** @type {Set<JoinFiles>} */
const joiners = new Set();

/**
 * Fetches the panel.js of each of these worlds.
 * @param {string[]} worlds
 */
export async function loadPanels(worlds) {
  await Promise.all(worlds.map(loadPanel));
}

/** @param {string} world */
async function loadPanel(world) {
  const { createPanel, joinFiles } = await import(`./panels/${world}.js`);
  creators.set(world, createPanel);
  if (joinFiles) joiners.add(joinFiles);
}

/**
 * Files that were brought together: as one file if any world can join them, and else as they are.
 * @param {File[]} files
 */
export async function joinedByAPanel(files) {
  for (const joinFiles of joiners) {
    const joined = await joinFiles(files);
    if (joined) return [joined];
  }
  return files;
}

/**
 * The panel for a new run. It is empty if the world has no panel.js.
 * @param {State} state
 * @param {Page} page
 * @returns {Panel}
 */
export function newPanel(state, page) {
  const createPanel = creators.get(state.world);
  if (!createPanel) return {};
  return createPanel({ ...UTILITIES, ...page, state });
}
