// What an action answered: its description, its plain values, and each list of records as a table.

import { make, readable, spaced } from "./dom.js";
import { showSheet } from "./sheet.js";

/**
 * @param {string} title
 * @param {unknown} answer
 */
export function showAnswer(title, answer) {
  if (answer === undefined || answer === null) return;
  const isRecord = typeof answer === "object" && !Array.isArray(answer);
  const { description = "", ...rest } = /** @type {Record<string, unknown>} */ (
    isRecord ? answer : { description: answer }
  );
  const entries = Object.entries(rest).filter(([, value]) => value !== null);
  const plain = entries.filter(([, value]) => !Array.isArray(value));
  const lists = entries.flatMap(([, value]) =>
    Array.isArray(value) && value.length ? [value] : [],
  );
  showSheet(
    title,
    make("p", { className: "lead" }, String(description)),
    make("table", {}, ...plain.map(([name, value]) => row("td", [spaced(name), value]))),
    ...lists.map((records) =>
      make(
        "table",
        {},
        row("th", Object.keys(records[0]).map(spaced)),
        ...records.map((record) => row("td", Object.values(record))),
      ),
    ),
  );
}

/**
 * @param {"td" | "th"} tag
 * @param {unknown[]} values
 */
function row(tag, values) {
  return make("tr", {}, ...values.map((value) => make(tag, {}, readable(value ?? ""))));
}
