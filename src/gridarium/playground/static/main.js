// Wires the parts of the page to the server. Nothing here knows any particular world.

import { watchAppearance } from "./cards/appearance.js";
import { Charts } from "./cards/charts.js";
import { Controls } from "./cards/controls.js";
import { Files, saveFile } from "./cards/files.js";
import { Gallery } from "./cards/gallery.js";
import { Toolbox } from "./cards/toolbox.js";
import { Transport } from "./cards/transport.js";
import { fill, find, make, onClick, press, say } from "./common/dom.js";
import { showIcons } from "./common/icons.js";
import { showShortcuts, watchKeys } from "./common/keys.js";
import { showCopied } from "./common/sheet.js";
import { Pointer } from "./input/pointer.js";
import { shortcutsFor } from "./input/shortcuts.js";
import { loadPanels, newPanel } from "./panels.js";
import { addressed, isAddressNew, showAddress } from "./server/address.js";
import { connect } from "./server/connection.js";
import { paceFrames } from "./server/pacing.js";
import { Camera } from "./stage/camera.js";
import { showLabels } from "./stage/labels.js";
import { Stage } from "./stage/stage.js";

/** @import {Frame, Message, State} from "./protocol.js" */
/** @import {Panel} from "./panels.js" */
/** @typedef {{run: number, extent: string, camera: Camera, panel: Panel}} Memory */

const BUSY = "Working… Space stops a long job.";
const PREPARING = "is being compiled. This happens only once, and the other tabs still work.";
const CLOSED = "The connection is lost; trying again. Is the playground still running?";

/** @type {Map<string, Memory>} What the page keeps of each world, while another is shown. */
const memories = new Map();
/** @type {Memory | undefined} */
let current;
/** @type {string[]} */
let worlds = [];

const { send, act } = connect(receive);
const stage = new Stage(send);
const toolbox = new Toolbox(send, act, (tool) => {
  current?.panel.onTool?.(tool);
  stage.setPainting(tool !== "");
});
const transport = new Transport(send);
const pointer = new Pointer(stage, toolbox, send, () => transport.toggle());
const files = new Files(send, (text) => current?.panel.paste?.(text));
const [gallery, controls, charts] = [new Gallery(send), new Controls(send), new Charts()];
const frameArrived = paceFrames(
  () => send({ type: "ack" }),
  () => pointer.pour(),
);
const common = shortcutsFor(stage, toolbox, transport, pointer);
const shortcuts = () => [...common, ...(current?.panel.shortcuts ?? [])];

showIcons();
watchAppearance(() => charts.draw());
watchKeys(shortcuts);
onClick({ help: () => showShortcuts(shortcuts()), problem: () => say("problem", "") });
stage.overlay = (context, view) => current?.panel.overlay?.(context, view);
addEventListener("hashchange", () => send(addressed(worlds) ?? { type: "ack" }));

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "hello":
      return greet(message);
    case "state":
      return showState(message);
    case "frame":
      return showFrame(message);
    case "preparing":
      current = undefined;
      stage.blank();
      press(find("tabs", HTMLElement), message.world);
      document.body.classList.add("preparing");
      return say("status", `The ${message.world} world ${PREPARING}`);
    case "busy":
      transport.setBusy(message.busy);
      return document.body.matches(".preparing") || say("status", message.busy ? BUSY : "");
    case "problem":
      return controls.complain(message.setting, message.text) || say("problem", message.text);
    case "recipe":
      return showCopied(message.text, message.note);
    case "file":
      return saveFile(message);
    case "closed":
      transport.setBusy(false);
      return say("status", message.reason ? `Refused: ${message.reason}. Trying again.` : CLOSED);
  }
}

/** @param {Extract<Message, {type: "hello"}>} hello */
async function greet(hello) {
  const isSameVisit = hello.visit === sessionStorage.getItem("visit");
  if (!isSameVisit) memories.clear();
  [worlds, current] = [hello.worlds, undefined];
  fill(find("tabs", HTMLElement), worlds, () =>
    worlds.map((name) =>
      make("button", { value: name, onclick: () => send({ type: "show", name }) }, name),
    ),
  );
  say("status", "");
  await loadPanels(hello.panels);
  const start = (!isSameVisit || isAddressNew()) && addressed(worlds);
  send(start || { type: "show", name: hello.shown });
}

/** @param {State} state */
function showState(state) {
  if (document.body.matches(".preparing")) say("status", "");
  document.body.classList.remove("preparing");
  const [before, memory] = [current, remember(state)];
  const { element, bar, tools = [] } = memory.panel;
  current = memory;

  press(find("tabs", HTMLElement), state.world);
  if (memory !== before)
    document.querySelector("#tabs [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  say("about", state.about);
  say("problem", "");
  showAddress(state);
  for (const part of [gallery, transport, controls, charts, files]) part.show(state);
  toolbox.show(state, tools);
  if (memory === before) return;
  find("panel", HTMLElement).replaceChildren(...(element ? [element] : []));
  find("bar", HTMLElement).replaceChildren(...(bar ? [bar] : []));
  stage.showWorld(state, memory.camera);
}

/**
 * A new run gets a new panel. It keeps the camera if its grid is the same.
 * @param {State} state
 */
function remember(state) {
  const { world, run, bounds, bounded } = state;
  const old = memories.get(world);
  if (old?.run === run) return old;
  const extent = bounded ? String(bounds) : `open ${run}`;
  const camera = old?.extent === extent ? old.camera : new Camera();
  const choose = (/** @type {string} */ tool) => toolbox.choose(tool);
  const panel = newPanel(state, { send, act, choose, redraw: () => stage.draw() });
  const memory = { run, extent, camera, panel };
  memories.set(world, memory);
  return memory;
}

/** @param {Frame} frame */
function showFrame(frame) {
  frameArrived(frame);
  if (!current) return;
  current.panel.add?.(frame.samples, frame.afresh);
  for (const part of [stage, transport, charts]) part.showFrame(frame);
  showLabels(frame);
  if (frame.gallery) gallery.fetchPictures();
}
