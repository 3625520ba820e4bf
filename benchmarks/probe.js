// Put into the page before it loads, to time what a user would see.

const seen = { frames: 0, state: null, stateTime: 0 };
const nextPaint = () => new Promise(requestAnimationFrame);
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      if (typeof data !== "string") seen.frames++;
      else if (data.startsWith('{"type": "state"')) {
        Object.assign(seen, { state: JSON.parse(data), stateTime: performance.now() });
      }
    });
  }
};

window.probe = {
  async ready() {
    while (seen.frames < 2 && !(seen.frames && !seen.state.running)) await sleep(50);
    // At least one step to a frame, so that each frame has something new.
    while (seen.state.rate < 60) {
      document.getElementById("faster").click();
      await sleep(200);
    }
    await sleep(1000);
  },

  /** How many of the browser's paints had a new frame, in a second. */
  async framesPerSecond(seconds) {
    const began = await nextPaint();
    let [painted, last, now] = [0, seen.frames, began];
    while (now - began < 1000 * seconds) {
      now = await nextPaint();
      if (seen.frames > last) painted++;
      last = seen.frames;
    }
    return (1000 * painted) / (now - began);
  },

  /** From the next press to the paint at which the pixel under it has a tool's colour. */
  async strokeDelay(tool) {
    const { color } = seen.state.tools.find(({ name }) => name === tool);
    const stage = document.getElementById("stage");
    const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const press = await new Promise((resolve) => addEventListener("pointerdown", resolve));
    while (true) {
      await nextPaint();
      pixel.drawImage(stage, -press.clientX, -press.clientY);
      const { data } = pixel.getImageData(0, 0, 1, 1);
      if (color.every((part, i) => Math.abs(part - data[i]) < 25)) {
        return performance.now() - press.timeStamp;
      }
    }
  },

  /** From Space, a while after `start` set a long job going, until the server has stopped. */
  async pauseDelay(start) {
    start();
    await sleep(700 + 300 * Math.random());
    const began = performance.now();
    document.getElementById("play").click();
    while (seen.stateTime < began) await sleep(1);
    return seen.stateTime - began;
  },

  goTo(text) {
    const field = Object.assign(document.getElementById("go"), { value: text });
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  },
};
