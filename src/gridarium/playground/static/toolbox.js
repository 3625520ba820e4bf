// The world's brushes and actions, and which brush is in hand.

import { fill, find, make, press, say, swatch } from "./dom.js";

/** @import {Send, State} from "./protocol.js" */

export class Toolbox {
  /** Empty when dragging pans and a click pauses. */
  tool = "";
  #usualTool = "";
  #world = "";
  /** @type {State["tools"]} */
  #tools = [];
  /** @type {Map<string, {tool: string, radius: number}>} What was in hand in the other worlds. */
  #putAside = new Map();
  #buttons = find("tools", HTMLElement);
  #brush = find("brush", HTMLInputElement);
  #send;
  #onChoose;

  /**
   * @param {Send} send
   * @param {(painting: boolean) => void} onChoose
   */
  constructor(send, onChoose) {
    this.#send = send;
    this.#onChoose = onChoose;
    this.#brush.oninput = () => this.#choose(this.tool);
  }

  get radius() {
    return this.#brush.valueAsNumber;
  }

  get repeats() {
    return this.#tools.some(({ name, repeats }) => name === this.tool && repeats);
  }

  /** @param {State} state */
  show({ world, tools, actions, tool, brush }) {
    fill(this.#buttons, [tools, actions], () => [
      this.#button("", "Pan"),
      ...tools.map(({ name, label, color, icon }) =>
        icon
          ? this.#button(name, make("img", { src: icon, alt: label, title: label }))
          : this.#button(name, swatch(`rgb(${color})`), label),
      ),
      ...actions.map(({ name, label }) =>
        make("button", { onclick: () => this.#send({ type: "act", name }) }, label),
      ),
    ]);
    this.#putAside.set(this.#world, { tool: this.tool, radius: this.radius });
    const hand = this.#putAside.get(world) ?? { tool: tool ?? "", radius: brush };
    this.#world = world;
    this.#tools = tools;
    this.#brush.valueAsNumber = hand.radius;
    const names = tools.map(({ name }) => name);
    if (!names.includes(this.#usualTool)) this.#usualTool = names[0] ?? "";
    this.#choose(names.includes(hand.tool) ? hand.tool : "");
  }

  /** Picks up the brush that was last used, or puts it down. */
  toggle() {
    this.#choose(this.tool ? "" : this.#usualTool);
  }

  /**
   * @param {string} value
   * @param {...(Node | string)} label
   */
  #button(value, ...label) {
    const onclick = () => this.#choose(value === this.tool ? "" : value);
    return make("button", { value, onclick }, ...label);
  }

  /** @param {string} tool */
  #choose(tool) {
    this.tool = tool;
    this.#usualTool = tool || this.#usualTool;
    press(this.#buttons, tool);
    find("brush-row", HTMLElement).hidden = !tool;
    say("tool-about", this.#tools.find(({ name }) => name === tool)?.about ?? "");
    say("brush-text", `${2 * this.radius + 1} wide`);
    this.#onChoose(tool !== "");
  }
}
