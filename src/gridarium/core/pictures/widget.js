// The page's half of the widget in notebook.py.

const MOST_FRAMES_PER_SECOND = 20;

/**
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(event: string, listener: (message: any) => void) => void} on
 * @property {(event: string, listener: (message: any) => void) => void} off
 * @property {(message: object) => void} send
 */

/** @param {{model: Model, el: HTMLElement}} widget */
function render({ model, el }) {
  const [play, step] = [document.createElement("button"), document.createElement("button")];
  const [picture, caption] = [new Image(), document.createElement("span")];
  Object.assign(picture.style, { display: "block", maxWidth: "100%", imageRendering: "pixelated" });
  for (const part of [play, step])
    Object.assign(part.style, { margin: "6px 6px 0 0", width: "5em" });
  [picture.alt, step.textContent] = ["The world", "Step"];
  el.append(picture, play, step, caption);

  const frames = Math.min(model.get("rate"), MOST_FRAMES_PER_SECOND);
  let [isPlaying, timer, asked] = [false, 0, 0];

  /** @param {boolean} playing */
  function setPlaying(playing) {
    isPlaying = playing;
    play.textContent = playing ? "Pause" : "Play";
    clearTimeout(timer);
    if (playing) ask();
  }

  function ask() {
    asked = performance.now();
    model.send({ steps: Math.round(model.get("rate") / frames) });
  }

  /** @param {{ended: boolean}} answer */
  function goOn({ ended }) {
    clearTimeout(timer);
    if (ended) setPlaying(false);
    if (isPlaying) timer = setTimeout(ask, asked + 1000 / frames - performance.now());
  }

  function show() {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([model.get("picture")], { type: "image/png" }));
    caption.textContent = model.get("caption");
  }

  play.onclick = () => setPlaying(!isPlaying);
  step.onclick = () => {
    setPlaying(false);
    model.send({ steps: 1 });
  };
  const listeners = Object.entries({ "change:picture change:caption": show, "msg:custom": goOn });
  for (const [event, listener] of listeners) model.on(event, listener);
  setPlaying(false);
  show();
  return () => {
    setPlaying(false);
    for (const [event, listener] of listeners) model.off(event, listener);
  };
}

export default { render };
