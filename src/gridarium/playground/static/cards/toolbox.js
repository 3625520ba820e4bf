// The toolbar's tools, and which of them is in hand.
//
// A tool is either a "brush", which belongs to the world and paints cells on the server, or one
// that the world's panel works in the page. With no tool in hand, a drag pans and a click pauses.

import { fill, find, make, markPressed, setText, swatch } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** @import {Point, Send, State, Tool} from "../protocol.js" */
/** @import {PanelTool} from "../panels.js" */
/** @typedef {"press" | "drag" | "release"} Phase A stage in the use of a tool. */

const NO_TOOL = "";

export class Toolbox {
  #tool = NO_TOOL;
  /** This is the tool that `toggle` picks up. */
  #lastBrush = NO_TOOL;
  #world = "";
  /** @type {Tool[]} */
  #brushes = [];
  /** @type {PanelTool[]} */
  #panelTools = [];
  /** @type {Map<string, {tool: string, radius: number}>} What was last in hand in each world. */
  #handByWorld = new Map();
  #buttons = find("tools", HTMLElement);
  #radiusSlider = find("brush", HTMLInputElement);
  #send;
  #onChoose;

  /**
   * @param {Send} send
   * @param {(tool: string) => void} onChoose
   */
  constructor(send, onChoose) {
    this.#send = send;
    this.#onChoose = onChoose;
    this.#radiusSlider.oninput = () => this.choose(this.#tool);
  }

  get hasToolInHand() {
    return this.#tool !== NO_TOOL;
  }

  /** Whether the tool in hand goes on working while it is held still, as pouring sand does. */
  get repeats() {
    return this.#brushInHand?.repeats ?? false;
  }

  /**
   * @param {State} state
   * @param {PanelTool[]} panelTools
   */
  show(state, panelTools) {
    this.#handByWorld.set(this.#world, { tool: this.#tool, radius: this.#radius });
    const isAnotherWorld = state.world !== this.#world;
    this.#world = state.world;
    this.#brushes = state.tools;
    this.#panelTools = panelTools;

    fill(this.#buttons, [state.world, state.tools], () => this.#makeButtons());
    if (isAnotherWorld) this.#buttons.scrollTo(0, 0);

    const firstHand = { tool: state.tool ?? NO_TOOL, radius: state.brush };
    const hand = this.#handByWorld.get(state.world) ?? firstHand;
    const names = [...state.tools, ...panelTools].map(({ name }) => name);
    if (!names.includes(this.#lastBrush)) this.#lastBrush = names[0] ?? NO_TOOL;
    this.#radiusSlider.valueAsNumber = hand.radius;
    this.choose(names.includes(hand.tool) ? hand.tool : NO_TOOL);
  }

  /**
   * Puts a tool in hand.
   * @param {string} tool
   */
  choose(tool) {
    this.#tool = tool;
    const isBrush = this.#brushInHand !== undefined;
    if (isBrush) this.#lastBrush = tool;
    markPressed(this.#buttons, tool);
    find("brush-row", HTMLElement).hidden = !isBrush;
    setText("brush-text", `${2 * this.#radius + 1} wide`);
    this.#onChoose(tool);
  }

  putDown() {
    this.choose(NO_TOOL);
  }

  /** Puts down the tool in hand, or if there is none, picks up the brush that was last used. */
  toggle() {
    if (this.hasToolInHand) this.putDown();
    else this.choose(this.#lastBrush);
  }

  /**
   * Uses the tool in hand, which has just moved from one cell to another.
   * @param {Phase} phase
   * @param {Point} start
   * @param {Point} end
   */
  use(phase, start, end) {
    const panelTool = this.#panelToolInHand;
    if (panelTool) {
      panelTool[phase]?.(end);
    } else if (this.hasToolInHand && phase !== "release") {
      const begins = phase === "press";
      this.#send({ type: "paint", tool: this.#tool, start, end, radius: this.#radius, begins });
    }
  }

  /** @param {Point | null} cell */
  hover(cell) {
    this.#panelToolInHand?.hover?.(cell);
  }

  get #radius() {
    return this.#radiusSlider.valueAsNumber;
  }

  get #brushInHand() {
    return this.#brushes.find(({ name }) => name === this.#tool);
  }

  get #panelToolInHand() {
    return this.#panelTools.find(({ name }) => name === this.#tool);
  }

  #makeButtons() {
    const pan = this.#button(NO_TOOL, "Drag to move; a click pauses.", icon("pan"), "Pan");
    const brushes = this.#brushes.map((brush) => this.#brushButton(brush));
    const panelTools = this.#panelTools.map(({ name, about, path, label }) =>
      this.#button(name, about, icon(path), label),
    );
    return [pan, ...brushes, ...panelTools];
  }

  /** @param {Tool} brush */
  #brushButton({ name, label, about, color, icon: picture }) {
    if (picture) return this.#button(name, about, make("img", { src: picture, alt: label }));
    return this.#button(name, about, swatch(`rgb(${color})`), label);
  }

  /**
   * @param {string} tool
   * @param {string} title
   * @param {...(Node | string)} label
   */
  #button(tool, title, ...label) {
    return make("button", { value: tool, title, onclick: () => this.choose(tool) }, ...label);
  }
}
