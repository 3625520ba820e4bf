// The phase plot: a chart of any stat against any other, which the user opens and chooses.

import { fill, make } from "../../common/dom.js";
import { spaced } from "../../common/text.js";
import { Figure } from "./figure.js";

/** @import {Chart} from "../../protocol.js" */

const TITLE = "Phase plot";
const USUAL_COLOR = "#3b8fe0";

export class PhasePlot {
  button = make("button", { className: "phase-switch" });
  isOpen = false;
  #y = make("select", { ariaLabel: "Stat up the side" });
  #x = make("select", { ariaLabel: "Stat along the foot" });
  /** @type {Chart[]} */
  #worldsCharts = [];
  #chosenFor = "";

  /**
   * @param {string} clock
   * @param {(figure: Figure) => void} onResize
   * @param {() => void} onSwitch It is called when the plot has been opened or closed.
   */
  constructor(clock, onResize, onSwitch) {
    const chooser = make("div", { className: "chooser" }, this.#y, "against", this.#x);
    const blank = { title: TITLE, x: "step", series: {}, recent: 1 };
    this.figure = new Figure(blank, clock, onResize, chooser);
    this.#x.onchange = () => this.#showChoice();
    this.#y.onchange = () => this.#showChoice();
    this.button.onclick = () => {
      this.isOpen = !this.isOpen;
      this.#showButton();
      onSwitch();
    };
    this.#showButton();
  }

  /**
   * Offers the stats that the run has. What was chosen stays, if it is still among them.
   * @param {string[]} names
   * @param {Chart[]} charts The world's own, which give the colours and the first choice.
   */
  offer(names, charts) {
    this.#worldsCharts = charts;
    const charted = charts.flatMap(({ series }) => Object.keys(series));
    const others = names.filter((name) => name !== "step");
    const likely = [...new Set([...charted.filter((name) => names.includes(name)), ...others])];
    const [usualX, usualY] = likely.length > 1 ? likely : ["step", likely[0] ?? "step"];
    offerIn(this.#x, names, usualX);
    offerIn(this.#y, names, usualY);
    this.#showChoice();
  }

  #showChoice() {
    const name = this.#y.value;
    const color = this.#worldsCharts.find(({ series }) => name in series)?.series[name];
    const recent = Math.max(1, ...this.#worldsCharts.map((chart) => chart.recent));
    const series = { [name]: color ?? USUAL_COLOR };
    const chart = { title: TITLE, x: this.#x.value, series, recent };
    if (JSON.stringify(chart) === this.#chosenFor) return;
    this.#chosenFor = JSON.stringify(chart);
    this.figure.change(chart);
  }

  #showButton() {
    this.button.textContent = this.isOpen
      ? "Close the phase plot"
      : "Plot one stat against another";
  }
}

/**
 * @param {HTMLSelectElement} menu
 * @param {string[]} names
 * @param {string} usual
 */
function offerIn(menu, names, usual) {
  const chosen = names.includes(menu.value) ? menu.value : usual;
  fill(menu, names, () => names.map((value) => make("option", { value }, spaced(value))));
  if (menu.value !== chosen) menu.value = chosen;
}
