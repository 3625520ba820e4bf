// The classic rule as a plain loop. Arguments: a file of cells, a byte each; the width; the steps.
// Prints the seconds that the steps took, and writes the last cells over the file.

import { readFileSync, writeFileSync } from "node:fs";

const [AIR, SAND] = [0, 1];

/**
 * @param {Uint8Array} cells
 * @param {number} width
 */
function step(cells, width) {
  for (let y = cells.length / width - 2; y >= 0; y--) {
    for (let x = 0; x < width; x++) {
      const at = y * width + x;
      if (cells[at] !== SAND) continue;
      let to = at + width;
      if (cells[to] !== AIR) {
        if (x > 0 && cells[to - 1] === AIR) to -= 1;
        else if (x < width - 1 && cells[to + 1] === AIR) to += 1;
        else continue;
      }
      cells[to] = SAND;
      cells[at] = AIR;
    }
  }
}

const [file, width, steps] = process.argv.slice(2);
const cells = new Uint8Array(readFileSync(file));
const warmUp = cells.slice();
for (let i = 0; i < 3; i++) step(warmUp, Number(width));

const began = performance.now();
for (let i = 0; i < Number(steps); i++) step(cells, Number(width));
console.log((performance.now() - began) / 1000);
writeFileSync(file, cells);
