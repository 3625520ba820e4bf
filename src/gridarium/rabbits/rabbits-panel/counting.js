// The pairs that were counted, beside Fibonacci's numbers.
// This only compares. The model itself knows nothing of the sequence.
//
// The sequence is the answer to two lessons, so it is named only when one of those has been run,
// or when the user asks.

/** @import {Helpers} from "../../playground/static/panels.js" */
/** @import {Sample} from "../../playground/static/protocol.js" */

const COUNTING_LESSONS = ["year", "fibonacci"];
const TURNS_IN_A_YEAR = 12;
/** No field has room for the sequence to last this long. */
const MOST_TURNS = 60;
const WITHOUT_TURN_1 = "Turn 1 is not on the charts. Go back to it, or start a lesson, to count.";

/** The pairs on turn 1, 2, 3 and so on, up to the turn on show or the first that has no sample. */
class Counts {
  /** @type {number[]} */
  pairs = [];
  turnOnShow = 0;

  /**
   * @param {Sample[]} samples
   * @param {boolean} afresh
   */
  add(samples, afresh) {
    // After an undo even the earliest turns may have gone differently, so none is kept.
    if (afresh) this.pairs = [];
    for (const { turn, pairs } of samples) {
      const leavesNoGap = turn <= this.pairs.length + 1;
      if (leavesNoGap && turn <= MOST_TURNS) this.pairs = [...this.pairs.slice(0, turn - 1), pairs];
      this.turnOnShow = turn;
    }
  }

  get areUpToDate() {
    return this.pairs.length === this.turnOnShow;
  }
}

/**
 * The sequence's number for each of the counts, up to the first count that differs from it.
 * A start with several pairs multiplies the whole sequence.
 * @param {number[]} counts
 */
function sequenceBeside(counts) {
  const sequence = [];
  let previous = 0;
  let expected = Math.max(counts[0], 1);
  for (const count of counts) {
    sequence.push(expected);
    if (count !== expected) break;
    [previous, expected] = [expected, previous + expected];
  }
  return sequence;
}

/** @param {Helpers} helpers */
export function createCounting({ make, readable, state }) {
  const isCountingLesson = COUNTING_LESSONS.includes(state.preset ?? "");
  const stepOfAnswer = isCountingLesson && state.lesson ? state.lesson.steps : Infinity;
  const counts = new Counts();
  let isComparing = false;
  let lastShown = "";

  const title = make("summary", {}, "Pairs, turn by turn");
  const table = make("table", { className: "sequence" });
  const verdict = make("p", { id: "fibonacci" });
  const toggle = make("button", { onclick: () => setComparing(!isComparing) }, "Show the pattern");
  const buttons = make("div", { className: "chips" }, toggle);
  // Elsewhere the first turns go by unasked, and their counts would give the lessons away.
  const element = make("details", { open: isCountingLesson }, title, table, verdict, buttons);

  /** @param {boolean} isWanted */
  function setComparing(isWanted) {
    isComparing = isWanted;
    title.textContent = isComparing ? "Fibonacci's rabbits" : "Pairs, turn by turn";
    toggle.textContent = isComparing ? "Hide the pattern" : "Show the pattern";
    show();
  }

  function show() {
    const toShow = JSON.stringify([counts.pairs, counts.areUpToDate, isComparing]);
    if (toShow === lastShown) return;
    lastShown = toShow;

    table.hidden = counts.pairs.length === 0;
    if (table.hidden) verdict.textContent = WITHOUT_TURN_1;
    else if (isComparing) showComparison();
    else showCounts();
  }

  function showCounts() {
    const year = counts.pairs.slice(0, TURNS_IN_A_YEAR);
    const rows = year.map((pairs, index) => row([index + 1, pairs]));
    fillTable(["Turn", "Pairs"], rows);
    const isCutShort = year.length < TURNS_IN_A_YEAR && !counts.areUpToDate;
    verdict.textContent = isCutShort ? whyCutShort() : "";
  }

  function showComparison() {
    const sequence = sequenceBeside(counts.pairs);
    const rows = sequence.map((expected, index) => row([index + 1, counts.pairs[index], expected]));
    const heading = sequence[0] > 1 ? `${readable(sequence[0])} × Fibonacci` : "Fibonacci";
    fillTable(["Turn", "Pairs", heading], rows);

    const last = sequence.length - 1;
    if (counts.pairs[last] !== sequence[last]) {
      const [pairs, expected] = [counts.pairs[last], sequence[last]].map(readable);
      const counted = pairs === "1" ? "1 pair" : `${pairs} pairs`;
      rows[last].className = "error";
      verdict.textContent = `They part on turn ${last + 1}: ${counted}, not ${expected}.`;
    } else if (counts.areUpToDate) {
      verdict.textContent = "So far, each count is the sum of the two before it.";
    } else {
      verdict.textContent = whyCutShort();
    }
  }

  function whyCutShort() {
    return `Turn ${counts.pairs.length + 1} went by uncounted. Restart, and take it more slowly.`;
  }

  /** @param {number[]} numbers */
  function row(numbers) {
    return make("tr", {}, ...numbers.map((number) => make("td", {}, readable(number))));
  }

  /**
   * @param {string[]} headings
   * @param {HTMLElement[]} rows
   */
  function fillTable(headings, rows) {
    const head = make("tr", {}, ...headings.map((heading) => make("th", {}, heading)));
    table.replaceChildren(make("thead", {}, head), make("tbody", {}, ...rows));
  }

  let hasBeenRun = false;
  return {
    element,
    /**
     * @param {Sample[]} samples
     * @param {boolean} afresh
     */
    add(samples, afresh) {
      if (samples.length === 0) return;
      counts.add(samples, afresh);
      if (!hasBeenRun && samples[samples.length - 1].step >= stepOfAnswer) {
        hasBeenRun = true;
        setComparing(true);
      }
      show();
    },
  };
}
