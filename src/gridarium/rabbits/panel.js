// The playground's panel for this world: the count of pairs, the family tree, an animal that is
// followed, and the key to the colours of a trait.

import { createCounting } from "./rabbits-panel/counting.js";
import { Following } from "./rabbits-panel/following.js";
import { Tree } from "./rabbits-panel/tree.js";

/** @import {CreatePanel} from "../playground/static/panels.js" */
/** @import {Stop} from "../playground/static/common/color-key.js" */

/** @typedef {{countsPairs: boolean, key: {title: string, stops: Stop[]} | null}} SetUp */

/** @type {CreatePanel} */
export function createPanel(helpers) {
  const { make, ColorKey } = helpers;
  const counting = createCounting(helpers);
  const following = new Following(helpers);
  const tree = new Tree(helpers, (id) => following.follow(id));
  const key = new ColorKey("trait-key");
  const colorControl = make("div");

  return {
    element: make("div", {}, following.element, colorControl, counting.element, tree.element),
    bar: key.element,
    controls: { names: ["color_by"], element: colorControl },
    tools: [following.tool],
    add: counting.add,
    show(state) {
      const setUp = /** @type {SetUp} */ (state.panel);
      counting.element.hidden = !setUp.countsPairs;
      key.show(setUp.key?.title ?? "", setUp.key?.stops ?? []);
      following.askAgain();
    },
    showFrame(frame) {
      following.showFrame(frame);
      tree.show(frame.overlay);
    },
    overlay: (context, view) => following.draw(context, view),
  };
}
