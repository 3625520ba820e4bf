// The sheet that shows the answer of a world's action, such as Life's Identify.

import { make } from "./dom.js";
import { showSheet } from "./sheet.js";
import { readable, spaced } from "./text.js";

/**
 * Shows an answer, if there is one: its description, then a table of its plain values, and then a
 * table for each of its lists of records.
 * @param {string} title
 * @param {unknown} answer
 */
export function showAnswer(title, answer) {
  if (answer === undefined || answer === null) return;
  const { description = "", ...facts } = asRecord(answer);

  const plainRows = [];
  const listTables = [];
  for (const [name, value] of Object.entries(facts)) {
    if (Array.isArray(value)) {
      if (value.length > 0) listTables.push(tableOf(value));
    } else if (value !== null) {
      plainRows.push(row("td", [spaced(name), value]));
    }
  }
  const lead = make("p", { className: "lead" }, String(description));
  showSheet(title, lead, make("table", {}, ...plainRows), ...listTables);
}

/**
 * The answer itself if it is a record. Any other answer is taken to be only a description.
 * @param {unknown} answer
 * @returns {Record<string, unknown>}
 */
function asRecord(answer) {
  const isRecord = typeof answer === "object" && !Array.isArray(answer);
  return isRecord ? { ...answer } : { description: answer };
}

/** @param {Record<string, unknown>[]} records */
function tableOf(records) {
  const headings = row("th", Object.keys(records[0]).map(spaced));
  const rows = records.map((record) => row("td", Object.values(record)));
  return make("table", {}, headings, ...rows);
}

/**
 * @param {"td" | "th"} tag
 * @param {unknown[]} values
 */
function row(tag, values) {
  const cells = values.map((value) => make(tag, {}, readable(value ?? "")));
  return make("tr", {}, ...cells);
}
