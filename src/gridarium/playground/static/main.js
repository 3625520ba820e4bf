// Wires the parts of the page to the server. Nothing here knows any particular world.

import { Camera } from "./camera.js";
import { Charts } from "./charts.js";
import { Controls } from "./controls.js";
import { fill, find, make, press, say } from "./dom.js";
import { watchKeys } from "./keys.js";
import { showLabels } from "./labels.js";
import { loadPanels, newPanel } from "./panels.js";
import { watchPointer } from "./pointer.js";
import { connect } from "./protocol.js";
import { Stage } from "./stage.js";
import { Toolbox } from "./toolbox.js";
import { Transport } from "./transport.js";

/** @import {Frame, Message, Sample, State} from "./protocol.js" */
/** @import {Panel} from "./panels.js" */
/** @typedef {{run: number, extent: string, camera: Camera, samples: Sample[], panel?: Panel}} Memory */

const MOST_SAMPLES = 1200;
const ZOOM_STEP = 1.5;
const BUSY = "Working… The first use of a world compiles its fast code, which takes a few seconds.";
const CLOSED = "The playground has stopped. Start it again, then reload this page.";

const send = connect(receive);
const stage = new Stage(find("stage", HTMLCanvasElement), send);
const toolbox = new Toolbox(send, (painting) => stage.setPainting(painting));
const transport = new Transport(send);
const controls = new Controls(send);
const charts = new Charts();

/** @type {Map<string, Memory>} What the page keeps of each world, while another is shown. */
const memories = new Map();
/** @type {Memory | undefined} */
let current;

find("fit", HTMLElement).onclick = () => stage.fit();
const pour = watchPointer(stage, toolbox, send, () => transport.toggle());
watchKeys({
  " ": () => transport.toggle(),
  n: () => send({ type: "step" }),
  r: () => send({ type: "randomize" }),
  d: () => toolbox.toggle(),
  f: () => stage.fit(),
  "+": () => stage.zoom(ZOOM_STEP),
  "=": () => stage.zoom(ZOOM_STEP),
  "-": () => stage.zoom(1 / ZOOM_STEP),
});

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "hello":
      find("tabs", HTMLElement).append(...message.worlds.map((name) => chooser("show", name)));
      say("status", "");
      return loadPanels(message.panels).then(() => send({ type: "show", name: message.first }));
    case "state":
      return showState(message);
    case "frame":
      return showFrame(message);
    case "busy":
      return say("status", message.busy ? BUSY : "");
    case "problem":
      return controls.complain(message.setting, message.text) || say("problem", message.text);
    case "closed":
      return say("status", CLOSED);
  }
}

/** @param {State} state */
function showState(state) {
  const presets = find("presets", HTMLElement);
  fill(presets, state.presets, () =>
    state.presets.map(({ name, description }) => chooser("preset", name, description)),
  );
  press(presets, state.preset);
  press(find("tabs", HTMLElement), state.world);
  say("preset-about", state.presets.find(({ name }) => name === state.preset)?.description ?? "");
  say("about", state.about);
  say("problem", "");
  transport.show(state);
  toolbox.show(state);
  controls.show(state);
  charts.show(state.charts);

  const memory = remember(state);
  if (memory !== current) {
    stage.showWorld(state, memory.camera);
    find("panel", HTMLElement).replaceChildren(...(memory.panel ? [memory.panel.element] : []));
  }
  current = memory;
  charts.draw(memory.samples);
}

/**
 * A new run gets empty charts. It keeps the camera if its grid is the same.
 * @param {State} state
 */
function remember(state) {
  const { world, run, bounds, bounded } = state;
  const old = memories.get(world);
  if (old?.run === run) return old;
  const extent = bounded ? String(bounds) : `open ${run}`;
  const camera = old?.extent === extent ? old.camera : new Camera();
  /** @type {Memory} */
  const memory = { run, extent, camera, samples: [], panel: newPanel(state, send) };
  memories.set(world, memory);
  return memory;
}

/** @param {Frame} frame */
function showFrame(frame) {
  const memory = current;
  for (const sample of frame.samples) memory?.panel?.add?.(sample);
  memory?.samples.push(...frame.samples);
  memory?.samples.splice(0, memory.samples.length - MOST_SAMPLES);
  stage.showFrame(frame);
  showLabels(frame);
  // A hidden page gets no animation frames, so it asks for no more and the server rests.
  requestAnimationFrame(() => {
    pour();
    send({ type: "ack" });
    if (memory && memory === current && frame.samples.length) charts.draw(memory.samples);
  });
}

/**
 * @param {"show" | "preset"} type
 * @param {string} name
 * @param {string} [title]
 */
function chooser(type, name, title = "") {
  return make("button", { value: name, title, onclick: () => send({ type, name }) }, name);
}
