// The theme, and whether the side panel is out.

import { find, onClick } from "../common/dom.js";

/** @param {() => void} onChange */
export function watchAppearance(onChange) {
  const { dataset } = document.documentElement;
  const side = find("side", HTMLElement);

  /** @param {boolean} isOut */
  function showPanel(isOut) {
    side.hidden = !isOut;
    find("explore", HTMLElement).ariaPressed = String(isOut);
  }

  dataset.theme = localStorage.getItem("theme") ?? "";
  showPanel(matchMedia("(min-width: 761px)").matches);
  onClick({
    explore() {
      showPanel(Boolean(side.hidden));
      onChange();
    },
    theme() {
      const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      dataset.theme = (dataset.theme || usual) === "dark" ? "light" : "dark";
      localStorage.setItem("theme", dataset.theme === usual ? "" : dataset.theme);
      onChange();
    },
  });
}
