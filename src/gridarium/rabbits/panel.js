// The playground's panel for this world: the pairs that were counted, beside Fibonacci's numbers.
// It only compares. The model itself knows nothing of the sequence.

/** @import {CreatePanel} from "../playground/static/panels.js" */

/**
 * How far the counts have been compared with the sequence.
 * @typedef {object} Comparison
 * @property {number} turn The turn whose count comes next.
 * @property {number} expected The sequence's number for that turn.
 * @property {number} previous Its number for the turn before.
 * @property {boolean} haveParted Whether a count has differed, which ends the comparison.
 */

/** @returns {Comparison} */
function newComparison() {
  return { turn: 1, expected: 1, previous: 0, haveParted: false };
}

/** @type {CreatePanel} */
export function createPanel({ make, readable, state }) {
  const sequenceHeading = make("th", {}, "Fibonacci");
  const headings = make("tr", {}, make("th", {}, "Turn"), make("th", {}, "Pairs"), sequenceHeading);
  const rows = make("tbody");
  const table = make("table", { hidden: true }, make("thead", {}, headings), rows);
  const verdict = make("p", { id: "fibonacci" }, "Restart to compare from the first turn.");
  const title = make("summary", {}, "Fibonacci's rabbits");
  // Where foxes are the subject, their chart needs the room, so the panel starts closed.
  const hasFoxes = state.controls.some(({ name, value }) => name === "foxes" && value);
  const element = make("details", { open: !hasFoxes }, title, table, verdict);

  let comparison = newComparison();

  /**
   * Add a row for the next turn, on which this many pairs were counted.
   * @param {number} pairs
   */
  function compare(pairs) {
    // A start with several pairs multiplies the whole sequence.
    if (comparison.turn === 1 && pairs > 1) {
      comparison.expected = pairs;
      sequenceHeading.textContent = `${readable(pairs)} × Fibonacci`;
    }
    const { turn, expected, previous } = comparison;
    const haveParted = pairs !== expected;

    const cells = [turn, pairs, expected].map((number) => make("td", {}, readable(number)));
    rows.append(make("tr", { className: haveParted ? "error" : "" }, ...cells));
    table.hidden = false;
    verdict.textContent = haveParted
      ? `They part on turn ${turn}: ${readable(pairs)} pairs, not ${readable(expected)}.`
      : "So far, each count is the sum of the two before it.";

    comparison = { turn: turn + 1, expected: previous + expected, previous: expected, haveParted };
  }

  return {
    element,
    add(samples, afresh) {
      const hasRestarted = afresh && samples[0]?.turn === 1;
      if (hasRestarted) {
        comparison = newComparison();
        rows.replaceChildren();
      }
      for (const { turn, pairs } of samples) {
        if (turn === comparison.turn && !comparison.haveParted) {
          compare(pairs);
        }
      }
    },
  };
}
