// Files in and out: opened, dropped, pasted and downloaded.

import { find, isTyping, make, onClick } from "../common/dom.js";
import { closeSheet, showSheet } from "../common/sheet.js";

/** @import {Send, State} from "../protocol.js" */

export class Files {
  #chooser = find("file", HTMLInputElement);
  /** @type {State["downloads"]} */
  #downloads = [];
  #send;

  /**
   * @param {Send} send
   * @param {(text: string) => boolean | undefined} takeText Whether the world's panel took it.
   */
  constructor(send, takeText) {
    this.#send = send;
    onClick({ open: () => this.choose(), export: () => this.offer() });
    this.#chooser.onchange = () => {
      this.#open(this.#chooser.files);
      this.#chooser.value = "";
    };
    const { body } = document;
    body.ondragover = (event) => {
      event.preventDefault();
      body.classList.add("dropping");
    };
    body.ondragleave = () => body.classList.remove("dropping");
    body.ondrop = (event) => {
      event.preventDefault();
      body.classList.remove("dropping");
      this.#take(event.dataTransfer, takeText);
    };
    document.onpaste = (event) => isTyping(event) || this.#take(event.clipboardData, takeText);
  }

  /** @param {State} state */
  show({ downloads }) {
    this.#downloads = downloads;
  }

  choose() {
    this.#chooser.click();
  }

  offer() {
    /**
     * @param {string} type
     * @param {string} name
     * @param {...(Node | string)} label
     */
    const choice = (type, name, ...label) => {
      const onclick = () => {
        closeSheet();
        this.#send({ type, name });
      };
      return make("button", { onclick }, ...label);
    };
    const files = this.#downloads.map(({ name, description }) =>
      choice("download", name, make("b", {}, name), ` ${description}`),
    );
    const code = [
      choice("recipe", "command", "Copy as command"),
      choice("recipe", "python", "Copy as Python"),
    ];
    showSheet(
      "Download",
      make("div", { className: "choices" }, ...files),
      make("h2", {}, "Make it again"),
      make("div", { className: "choices" }, ...code),
      make("p", { className: "hint" }, "The address bar holds this set-up too."),
    );
  }

  /**
   * @param {DataTransfer | null} data
   * @param {(text: string) => boolean | undefined} takeText
   */
  #take(data, takeText) {
    const text = data?.getData("text/plain");
    if (data?.files.length) this.#open(data.files);
    else if (text && !takeText(text)) this.#open([new File([text], "pasted.rle")]);
  }

  /** @param {Iterable<File> | null} files */
  #open(files) {
    for (const file of files ?? []) this.#send({ type: "open", name: file.name }, file);
  }
}

/** @param {{name: string, content: Uint8Array<ArrayBuffer>}} file */
export function saveFile({ name, content }) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
