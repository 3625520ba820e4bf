// Following one animal: a ring around it and each of its living relatives, and a card about them.
//
// A click asks the server for the animal that is near a cell, and from then on for it by its id.

/** @import {Helpers, PanelTool} from "../../playground/static/panels.js" */
/** @import {Frame, Point, View} from "../../playground/static/protocol.js" */

/**
 * @typedef {object} Animal A row of the world's table of animals.
 * @property {number} id
 * @property {string} species
 * @property {number} x
 * @property {number} y
 * @property {number} age
 * @property {string} sex
 * @property {number} health
 * @property {number} mother
 * @property {number} father
 * @property {string} relation What it is to the one that is followed.
 */

/** @typedef {{animal: Animal, traits: Record<string, number>, relatives: Animal[]}} Family */

const RING_COLOR = "#ffe433";
const [PARENT, SIBLING, YOUNG] = ["#ff5fd2", "#5fe3ff", "#b6ff5f"];
/** @type {Record<string, string>} */
const COLOR_OF_RELATION = {
  mate: "#ffffff",
  mother: PARENT,
  father: PARENT,
  sister: SIBLING,
  brother: SIBLING,
  daughter: YOUNG,
  son: YOUNG,
};
const MOST_BUTTONS = 16;
const LONGEST_TRAIL = 60;
const LEAST_RING_CSS_PIXELS = 7;

export class Following {
  #lens = "";
  #hasAsked = false;
  /** @type {Family | null} As it was last seen. */
  #family = null;
  #isAlive = false;
  /** @type {Point[]} */
  #trail = [];
  #lastShown = "";
  #helpers;

  /** @type {PanelTool} */
  tool = {
    name: "follow",
    label: "Follow",
    about: "Click an animal to follow it, and to see its family.",
    path: "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12M12 2v6M12 16v6M2 12h6M16 12h6",
    press: ([x, y]) => this.#look(`near ${Math.max(x, 0)},${Math.max(y, 0)}`),
  };

  /** @param {Helpers} helpers */
  constructor(helpers) {
    this.#helpers = helpers;
    this.element = helpers.make("section", { id: "followed", ariaLabel: "The followed animal" });
  }

  /** @param {number} id */
  follow(id) {
    this.#look(`id ${id}`);
  }

  /** A new connection, or a visit to another tab, loses the lens. */
  askAgain() {
    this.#hasAsked = false;
  }

  /** @param {Frame} frame */
  showFrame({ lens, seen }) {
    if (lens !== this.#lens) {
      if (!this.#hasAsked) this.#ask(this.#lens);
      return;
    }
    this.#isAlive = seen !== null;
    if (seen) this.#take(seen);
    if (lens.startsWith("near")) this.#ask(seen ? `id ${seen.animal.id}` : "");
    this.#showCard();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   */
  draw(context, view) {
    if (!this.#family || !this.#isAlive) return;
    const { animal, relatives } = this.#family;
    const radius = Math.max(0.62 * view.scale, LEAST_RING_CSS_PIXELS * devicePixelRatio);
    const pixelOf = (/** @type {Point} */ [x, y]) =>
      /** @type {Point} */ ([(x + 0.5 - view.x) * view.scale, (y + 0.5 - view.y) * view.scale]);

    context.save();
    context.beginPath();
    for (const cell of this.#trail) context.lineTo(...pixelOf(cell));
    strokeWithOutline(context, RING_COLOR, 1.5);
    for (const { x, y, relation } of relatives) {
      drawRing(context, pixelOf([x, y]), 0.75 * radius, COLOR_OF_RELATION[relation], 2);
    }
    drawRing(context, pixelOf([animal.x, animal.y]), radius, RING_COLOR, 3);
    context.restore();
  }

  /** @param {string} lens */
  #look(lens) {
    this.#family = null;
    this.#trail = [];
    this.#ask(lens);
    this.#showCard();
    this.#helpers.redraw();
  }

  /** @param {string} lens */
  #ask(lens) {
    this.#lens = lens;
    this.#hasAsked = true;
    this.#helpers.send({ type: "lens", text: lens });
  }

  /** @param {Family} family */
  #take(family) {
    const { x, y, age } = family.animal;
    const earlier = this.#family?.animal;
    if (earlier && age < earlier.age) this.#trail = []; // The run has been wound back.
    if (earlier?.x !== x || earlier?.y !== y) {
      this.#trail = [...this.#trail.slice(-LONGEST_TRAIL), [x, y]];
      if (earlier) this.#helpers.bringIntoSight([x, y]);
    }
    this.#family = family;
  }

  #showCard() {
    const { make } = this.#helpers;
    const family = this.#family;
    const facts = family ? this.#factsOf(family) : "";
    const relatives = family?.relatives.slice(0, MOST_BUTTONS) ?? [];
    // To rebuild the buttons with every frame would take them from under a click.
    const toShow = JSON.stringify([family?.animal.id, relatives.map(({ id }) => id)]);
    if (toShow !== this.#lastShown) {
      const isNew = this.element.childElementCount === 0;
      this.#lastShown = toShow;
      const buttons = relatives.map((relative) => this.#buttonFor(relative));
      const stop = make("button", { onclick: () => this.#look("") }, "Stop following");
      const chips = make("div", { className: "chips" }, ...buttons, stop);
      const title = family && `${family.animal.species.replaceAll("_", " ")} ${family.animal.id}`;
      this.element.replaceChildren(...(title ? [make("h2", {}, title), make("p"), chips] : []));
      if (isNew && title) this.element.scrollIntoView({ block: "nearest" });
    }
    const paragraph = this.element.querySelector("p");
    if (paragraph) paragraph.textContent = facts;
  }

  /** @param {Family} family */
  #factsOf({ animal, traits, relatives }) {
    if (!this.#isAlive)
      return `It is not alive on this turn. It was last seen at age ${animal.age}.`;
    const inherited = Object.entries(traits).map(
      ([trait, value]) => `${trait} ${value.toFixed(2)}`,
    );
    const own = [`A ${animal.sex} of age ${animal.age}`, `health ${animal.health}`, ...inherited];
    const parents =
      animal.mother < 0
        ? "It was not born here."
        : `Its mother is ${animal.mother}, and its father ${animal.father}.`;
    const count =
      relatives.length === 1 ? "1 close relative is" : `${relatives.length} close relatives are`;
    return `${own.join(", ")}. ${parents} ${count} alive.`;
  }

  /** @param {Animal} relative */
  #buttonFor({ id, relation }) {
    const button = this.#helpers.make("button", {}, `${relation} ${id}`);
    button.style.boxShadow = `inset 4px 0 ${COLOR_OF_RELATION[relation]}`;
    button.onclick = () => this.follow(id);
    return button;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} middle
 * @param {number} radius
 * @param {string} color
 * @param {number} cssWidth
 */
function drawRing(context, [x, y], radius, color, cssWidth) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  strokeWithOutline(context, color, cssWidth);
}

/**
 * Strokes the path over a dark outline, so that it shows on any ground.
 * @param {CanvasRenderingContext2D} context
 * @param {string} color
 * @param {number} cssWidth
 */
function strokeWithOutline(context, color, cssWidth) {
  context.strokeStyle = "#000a";
  context.lineWidth = (cssWidth + 2) * devicePixelRatio;
  context.stroke();
  context.strokeStyle = color;
  context.lineWidth = cssWidth * devicePixelRatio;
  context.stroke();
}
