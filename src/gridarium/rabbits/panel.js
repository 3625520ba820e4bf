// The playground's panel for this world: the pairs that were counted, beside Fibonacci's numbers.
// It only compares. The model itself knows nothing of the sequence.

/** @import {CreatePanel} from "../playground/static/panels.js" */

/** @type {CreatePanel} */
export function createPanel({ make, readable, state }) {
  const heading = make("th", {}, "Fibonacci");
  const head = make("tr", {}, make("th", {}, "Turn"), make("th", {}, "Pairs"), heading);
  const rows = make("tbody");
  const table = make("table", { hidden: true }, make("thead", {}, head), rows);
  const verdict = make("p", { id: "fibonacci" }, "Restart to compare from the first turn.");
  // Where foxes are the subject, their chart needs the room.
  const open = !state.controls.some(({ name, value }) => name === "foxes" && value);
  const title = make("summary", {}, "Fibonacci's rabbits");
  const element = make("details", { open }, title, table, verdict);

  let nextTurn = 1;
  let [previous, expected] = [0, 1];
  let haveParted = false;

  /**
   * @param {number} turn
   * @param {number} pairs
   */
  function compare(turn, pairs) {
    if (turn === 1 && pairs > 1) {
      expected = pairs;
      heading.textContent = `${readable(pairs)} × Fibonacci`;
    }
    haveParted = pairs !== expected;
    const cells = [turn, pairs, expected].map((number) => make("td", {}, readable(number)));
    rows.append(make("tr", { className: haveParted ? "error" : "" }, ...cells));
    table.hidden = false;
    verdict.textContent = haveParted
      ? `They part on turn ${turn}: ${readable(pairs)} pairs, not ${readable(expected)}.`
      : "So far, each count is the sum of the two before it.";
    [previous, expected] = [expected, previous + expected];
    nextTurn = turn + 1;
  }

  return {
    element,
    add(samples, afresh) {
      if (afresh && samples[0]?.turn === 1) {
        [nextTurn, previous, expected, haveParted] = [1, 0, 1, false];
        rows.replaceChildren();
      }
      for (const { turn, pairs } of samples) {
        if (turn === nextTurn && !haveParted) compare(turn, pairs);
      }
    },
  };
}
