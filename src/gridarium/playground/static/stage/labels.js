// The words around the canvas: the readout, the notice, and what the pointer is over.

import { fill, find, make, readable, say, spaced } from "../common/dom.js";

/** @import {Frame} from "../protocol.js" */

/** @param {Frame} frame */
export function showLabels({ readout, notice, pointed }) {
  const list = find("readout", HTMLElement);
  const names = Object.keys(readout);
  fill(list, names, () =>
    names.map((name) =>
      make("div", {}, make("dt", {}, spaced(name)), make("dd", { id: `readout-${name}` })),
    ),
  );
  for (const name of names) say(`readout-${name}`, readable(readout[name]));
  say("notice", notice);
  say("pointed", pointed ? describe(pointed) : "");
}

/** @param {NonNullable<Frame["pointed"]>} pointed */
function describe({ cell, facts }) {
  const lines = Object.entries(facts).flatMap(([name, value]) =>
    [value].flat().map((item) => `${spaced(name)}: ${inWords(item)}`),
  );
  return [`x ${cell[0]}, y ${cell[1]}`, ...lines].join("\n");
}

/** @param {unknown} value */
function inWords(value) {
  if (typeof value !== "object" || value === null) return readable(value);
  return Object.entries(value)
    .map(([name, item]) => (typeof item === "string" ? item : `${spaced(name)} ${readable(item)}`))
    .join(", ");
}
