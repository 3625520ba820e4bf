// The family tree of the rabbits, drawn as it usually is for Fibonacci's question. Each row is a
// turn, and has a dot for each pair. A pair's line goes straight down, and its young branch off it.

/** @import {Helpers} from "../../playground/static/panels.js" */

/** @typedef {[id: number, parents: number | null, age: number]} Pair */
/** @typedef {{turn: number, tree: Pair[] | null}} Overlay */
/** @typedef {{id: number, born: number, column: number, parent: Branch | null}} Branch */

const SVG = "http://www.w3.org/2000/svg";
const WIDTH = 300;
const MARGIN = 22;
const ROW = 17;
const LARGEST_DOT = 5;
const MOST_ROWS = 20;
/** The colours of a pair at age 0, at age 1, and later. */
const [NEWBORN, YOUNG, GROWN] = ["#f08c28", "#3fae5a", "#3b8fe0"];

export class Tree {
  #picture = svg("svg", { id: "family-tree", role: "img" });
  #lastShown = "";
  #note;
  #onChoose;

  /**
   * @param {Helpers} helpers
   * @param {(id: number) => void} onChoose It is given the id of the male of a clicked pair.
   */
  constructor({ make }, onChoose) {
    this.#onChoose = onChoose;
    this.#note = make("p", { className: "hint" });
    const title = make("summary", {}, "Family tree");
    this.element = make("details", { open: true, hidden: true }, title, this.#picture, this.#note);
  }

  /** @param {Overlay | null} overlay */
  show(overlay) {
    const toShow = JSON.stringify(overlay);
    if (toShow === this.#lastShown) return;
    this.#lastShown = toShow;
    this.element.hidden = overlay === null;
    if (overlay === null) return;

    const { turn, tree } = overlay;
    this.#draw(turn, branchesOf(tree ?? [], turn));
    this.#note.textContent = tree
      ? "Each row is a turn, and each dot a living pair. Orange pairs are newborn, green ones " +
        "were born on the turn before, and blue ones are older. Click a pair to follow it."
      : "There are now too many pairs to draw.";
  }

  /**
   * @param {number} turn
   * @param {Branch[]} branches
   */
  #draw(turn, branches) {
    const firstTurn = Math.max(
      Math.min(turn, ...branches.map(({ born }) => born)),
      turn - MOST_ROWS + 1,
    );
    const gap = (WIDTH - MARGIN) / Math.max(branches.length, 1);
    const xOf = (/** @type {Branch} */ { column }) => MARGIN + (column + 0.5) * gap;
    const yOf = (/** @type {number} */ row) => (Math.max(row, firstTurn) - firstTurn + 0.5) * ROW;

    const lines = [];
    const dots = [];
    for (const branch of branches) {
      const { id, born, parent } = branch;
      const fork = parent ? `M${xOf(parent)} ${yOf(born - 1)}L` : "M";
      lines.push(`${fork}${xOf(branch)} ${yOf(born)}V${yOf(turn)}`);
      for (let row = Math.max(born, firstTurn); row <= turn; row++) {
        const pairsInRow = branches.filter((other) => other.born <= row).length;
        const r = Math.min(LARGEST_DOT, (0.4 * (WIDTH - MARGIN)) / pairsInRow + 0.3);
        const fill = [NEWBORN, YOUNG][row - born] ?? GROWN;
        const dot = svg("circle", { cx: xOf(branch), cy: yOf(row), r, fill });
        dot.addEventListener("click", () => this.#onChoose(id));
        dots.push(dot);
      }
    }

    const rows = branches.length === 0 ? 0 : turn - firstTurn + 1;
    const labels = Array.from({ length: rows }, (_, index) => {
      const label = svg("text", { x: 0, y: yOf(firstTurn + index) + 4 });
      label.textContent = String(firstTurn + index);
      return label;
    });
    const path = svg("path", { d: lines.join(""), "stroke-width": Math.min(1, gap / 4) });
    this.#picture.setAttribute("viewBox", `0 0 ${WIDTH} ${rows * ROW}`);
    this.#picture.ariaLabel = `The family tree of ${branches.length} pairs, up to turn ${turn}`;
    this.#picture.replaceChildren(path, ...dots, ...labels);
  }
}

/**
 * The pairs from left to right. Each is followed by its young, the latest first, so no lines cross.
 * @param {Pair[]} pairs
 * @param {number} turn
 */
function branchesOf(pairs, turn) {
  const living = new Set(pairs.map(([id]) => id));
  /** @type {Branch[]} */
  const branches = [];

  /**
   * @param {Pair} pair
   * @param {Branch | null} parent
   */
  function place([id, , age], parent) {
    const branch = { id, born: turn - age, column: branches.length, parent };
    branches.push(branch);
    const young = pairs.filter(([, parents]) => parents === id);
    for (const pair of young.reverse()) place(pair, branch);
  }

  for (const pair of pairs) {
    if (!living.has(pair[1] ?? 0)) place(pair, null);
  }
  return branches;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
