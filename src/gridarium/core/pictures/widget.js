// The page's half of the widget in widget.py.

const MOST_FRAMES_PER_SECOND = 20;

/**
 * The link to the kernel, as anywidget gives it to us.
 * @typedef {object} Model
 * @property {(name: string) => any} get
 * @property {(event: string, listener: (message: any) => void) => void} on
 * @property {(event: string, listener: (message: any) => void) => void} off
 * @property {(message: object) => void} send
 */

/** @param {string} label */
function makeButton(label) {
  const button = document.createElement("button");
  button.textContent = label;
  Object.assign(button.style, { margin: "6px 6px 0 0", width: "5em" });
  return button;
}

function makePicture() {
  const picture = new Image();
  picture.alt = "The world";
  Object.assign(picture.style, { display: "block", maxWidth: "100%", imageRendering: "pixelated" });
  return picture;
}

/**
 * Builds the widget in `el`, and returns the function that takes it down.
 * @param {{model: Model, el: HTMLElement}} widget
 */
function render({ model, el }) {
  const picture = makePicture();
  const play = makeButton("Play");
  const step = makeButton("Step");
  const caption = document.createElement("span");
  el.append(picture, play, step, caption);

  const framesPerSecond = Math.min(model.get("rate"), MOST_FRAMES_PER_SECOND);
  let isPlaying = false;
  let timer = 0;
  let nextFrameDue = 0;

  /** @param {boolean} playing */
  function setPlaying(playing) {
    isPlaying = playing;
    play.textContent = playing ? "Pause" : "Play";
    clearTimeout(timer);
    if (playing) askForFrame();
  }

  function askForFrame() {
    nextFrameDue = performance.now() + 1000 / framesPerSecond;
    model.send({ steps: Math.round(model.get("rate") / framesPerSecond) });
  }

  /** @param {{ended: boolean}} answer The kernel's word that the steps have been taken. */
  function carryOn({ ended }) {
    clearTimeout(timer);
    if (ended) setPlaying(false);
    if (isPlaying) timer = setTimeout(askForFrame, nextFrameDue - performance.now());
  }

  function showPicture() {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([model.get("picture")], { type: "image/png" }));
  }

  function showCaption() {
    caption.textContent = model.get("caption");
  }

  play.onclick = () => setPlaying(!isPlaying);
  step.onclick = () => {
    setPlaying(false);
    model.send({ steps: 1 });
  };
  // Each call names one event, because only Jupyter's own model takes several at once.
  const listeners = Object.entries({
    "change:picture": showPicture,
    "change:caption": showCaption,
    "msg:custom": carryOn,
  });
  for (const [event, listener] of listeners) model.on(event, listener);
  showPicture();
  showCaption();
  return () => {
    setPlaying(false);
    for (const [event, listener] of listeners) model.off(event, listener);
  };
}

export default { render };
