// The world's brushes and actions, and which tool is in hand.

import { showAnswer } from "../common/answers.js";
import { fill, find, make, press, say, swatch } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** @import {Act, Point, Send, State} from "../protocol.js" */
/** @import {PanelTool} from "../panels.js" */

export class Toolbox {
  /** Empty when dragging pans and a click pauses. */
  tool = "";
  #usualTool = "";
  #world = "";
  /** @type {State["tools"]} */
  #brushes = [];
  /** @type {PanelTool[]} */
  #panelTools = [];
  /** @type {Map<string, {tool: string, radius: number}>} What was in hand in the other worlds. */
  #putAside = new Map();
  #buttons = find("tools", HTMLElement);
  #size = find("brush", HTMLInputElement);
  #send;
  #act;
  #onChoose;

  /**
   * @param {Send} send
   * @param {Act} act
   * @param {(tool: string) => void} onChoose
   */
  constructor(send, act, onChoose) {
    this.#send = send;
    this.#act = act;
    this.#onChoose = onChoose;
    this.#size.oninput = () => this.choose(this.tool);
  }

  get repeats() {
    return this.#brushes.some(({ name, repeats }) => name === this.tool && repeats);
  }

  /**
   * @param {State} state
   * @param {PanelTool[]} panelTools
   */
  show({ world, tools, actions, tool, brush, finishes }, panelTools) {
    fill(this.#buttons, [world, tools], () => [
      this.#button("", "Drag to move; a click pauses.", icon("pan"), "Pan"),
      ...tools.map(({ name, label, about, color, icon }) =>
        icon
          ? this.#button(name, about, make("img", { src: icon, alt: label }))
          : this.#button(name, about, swatch(`rgb(${color})`), label),
      ),
      ...panelTools.map(({ name, label, about, path }) =>
        this.#button(name, about, icon(path), label),
      ),
    ]);
    fill(find("actions", HTMLElement), [actions, finishes], () => [
      ...(finishes
        ? [make("button", { onclick: () => this.#send({ type: "finish" }) }, "Finish")]
        : []),
      ...actions.map(({ name, label }) =>
        make("button", { onclick: async () => showAnswer(label, await this.#act(name)) }, label),
      ),
    ]);
    if (world !== this.#world) this.#buttons.scrollTo(0, 0);
    this.#putAside.set(this.#world, { tool: this.tool, radius: this.#size.valueAsNumber });
    const hand = this.#putAside.get(world) ?? { tool: tool ?? "", radius: brush };
    [this.#world, this.#brushes, this.#panelTools] = [world, tools, panelTools];
    this.#size.valueAsNumber = hand.radius;
    const names = [...tools, ...panelTools].map(({ name }) => name);
    if (!names.includes(this.#usualTool)) this.#usualTool = names[0] ?? "";
    this.choose(names.includes(hand.tool) ? hand.tool : "");
  }

  /** Picks up the brush that was last used, or puts it down. */
  toggle() {
    this.choose(this.tool ? "" : this.#usualTool);
  }

  /** @param {string} tool */
  choose(tool) {
    const isBrush = this.#brushes.some(({ name }) => name === tool);
    this.tool = tool;
    if (isBrush) this.#usualTool = tool;
    press(this.#buttons, tool);
    find("brush-row", HTMLElement).hidden = !isBrush;
    say("brush-text", `${2 * this.#size.valueAsNumber + 1} wide`);
    this.#onChoose(tool);
  }

  /**
   * @param {"press" | "drag" | "release"} phase
   * @param {Point} start
   * @param {Point} end
   */
  use(phase, start, end) {
    const { tool } = this;
    const radius = this.#size.valueAsNumber;
    if (this.#panelTool) this.#panelTool[phase]?.(end);
    else if (tool && phase !== "release") {
      this.#send({ type: "paint", tool, start, end, radius, begins: phase === "press" });
    }
  }

  /** @param {Point | null} cell */
  hover(cell) {
    this.#panelTool?.hover?.(cell);
  }

  get #panelTool() {
    return this.#panelTools.find(({ name }) => name === this.tool);
  }

  /**
   * @param {string} value
   * @param {string} title
   * @param {...(Node | string)} label
   */
  #button(value, title, ...label) {
    return make("button", { value, title, onclick: () => this.choose(value) }, ...label);
  }
}
