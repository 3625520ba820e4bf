// The presets, each with a picture that its world has drawn.

import { fill, find, make, press, say } from "../common/dom.js";

/** @import {Send, State} from "../protocol.js" */

const BLANK = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>";

export class Gallery {
  #parent = find("presets", HTMLElement);
  #world = "";
  #hasPictures = false;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {State} state */
  show({ world, presets, preset, description }) {
    fill(this.#parent, world, () => {
      [this.#world, this.#hasPictures] = [world, false];
      return presets.map(({ name, description }) => {
        const onclick = () => this.#send({ type: "preset", name });
        const picture = make("img", { src: BLANK, alt: "", loading: "lazy" });
        return make("button", { value: name, title: description, onclick }, picture, name);
      });
    });
    press(this.#parent, preset);
    say("description", description);
  }

  /** Once the world is compiled, or asking for them would hold up the one that is running. */
  fetchPictures() {
    if (this.#hasPictures) return;
    this.#hasPictures = true;
    for (const button of this.#parent.querySelectorAll("button")) {
      const path = [this.#world, button.value].map(encodeURIComponent).join("/");
      button.querySelector("img")?.setAttribute("src", `/thumbnails/${path}.png`);
    }
  }
}
