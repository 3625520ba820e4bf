// The npm port of WaveFunctionCollapse, tried again at each contradiction. The job comes as JSON on
// standard input. Prints the seconds for each finished output.

import { readFileSync } from "node:fs";
import wfc from "wavefunctioncollapse";

const { pixels, width, height, n, symmetry, size, outputs } = JSON.parse(readFileSync(0, "utf8"));

function finishOne() {
  const data = Uint8Array.from(pixels);
  const model = new wfc.OverlappingModel(data, width, height, n, size, size, true, true, symmetry);
  while (!model.generate(Math.random));
}

finishOne();
const began = performance.now();
for (let i = 0; i < outputs; i++) finishOne();
console.log((performance.now() - began) / 1000 / outputs);
