// The page's entry point. It makes the parts of the page, and hands each of the server's messages
// to the parts that it concerns. Nothing here knows any particular world.
//
// Each of these imports only those below it in the list:
//
//   input/       the pointer and the keyboard
//   stage/       the canvas on which the world is shown
//   cards/       the buttons, menus and charts around the canvas
//   panels.js    what a world's own panel.js may add to the page
//   kept/        the user's work, as it is kept in the browser
//   server/      the websocket, and the link in the address bar
//   common/      helpers for elements, text, icons and the dialog
//   protocol.js  the shapes of the server's messages

import { Actions } from "./cards/actions.js";
import { watchAppearance } from "./cards/appearance.js";
import { Charts } from "./cards/charts.js";
import { Controls } from "./cards/controls.js";
import { Gallery } from "./cards/gallery.js";
import { LaterEdits } from "./cards/later.js";
import { Lesson } from "./cards/lesson.js";
import { FileOpener } from "./cards/opening.js";
import { SaveMenu, saveFile } from "./cards/saving.js";
import { Speed } from "./cards/speed.js";
import {
  clearStatus,
  endPreparing,
  showBusy,
  showClosed,
  showPreparing,
  showSilence,
} from "./cards/status.js";
import { markTab, scrollToMarkedTab, showTabs } from "./cards/tabs.js";
import { Timeline } from "./cards/timeline.js";
import { Toolbox } from "./cards/toolbox.js";
import { Transport } from "./cards/transport.js";
import { UndoButtons } from "./cards/undo.js";
import { find, onClick, setText } from "./common/dom.js";
import { showIcons } from "./common/icons.js";
import { showCopied } from "./common/sheet.js";
import { showHelp } from "./input/help.js";
import { watchKeys } from "./input/keys.js";
import { Pointer } from "./input/pointer.js";
import { commonShortcuts } from "./input/shortcuts.js";
import { Keeper } from "./kept/keeper.js";
import { KeptList } from "./kept/list.js";
import { say } from "./kept/note.js";
import { loadPanels, newPanel } from "./panels.js";
import { commandInAddress, showAddress } from "./server/address.js";
import { Connection } from "./server/connection.js";
import { FramePacer } from "./server/pacing.js";
import { Camera } from "./stage/camera.js";
import { showLabels } from "./stage/labels.js";
import { Stage } from "./stage/stage.js";

/** @import {Frame, Hello, Message, State, Welcome} from "./protocol.js" */
/** @import {Panel} from "./panels.js" */

/**
 * @typedef {object} Run What the page keeps of a world's run, even while another world is shown.
 * @property {number} number The server's number for the run.
 * @property {string} grid Runs for which this is the same share a camera.
 * @property {Camera} camera
 * @property {Panel} panel
 */

/** @type {Map<string, Run>} The latest run of each world that has been shown. */
const runs = new Map();
/** @type {Run | undefined} */
let shownRun;
/** @type {Hello} The first message of the present connection. */
let hello;
/** @type {Promise<void>} It is fulfilled once this connection has asked for its first world. */
let beginning;

const { send, act } = new Connection(receive);
const keeper = new Keeper(send);
const stage = new Stage(send);
const toolbox = new Toolbox(send, onToolChosen);
const actions = new Actions(send, act);
const transport = new Transport(send);
const timeline = new Timeline(send);
const speed = new Speed(send);
const undoButtons = new UndoButtons(send);
const fileOpener = new FileOpener(send, offerTextToPanel);
const saveMenu = new SaveMenu(send);
const gallery = new Gallery(send);
const lesson = new Lesson();
const laterEdits = new LaterEdits(send);
const controls = new Controls(send);
const charts = new Charts();
const pacer = new FramePacer(send, () => toolbox.pour());
const shortcutsOfThePage = commonShortcuts(stage, toolbox, timeline);

new KeptList(keeper);
new Pointer(stage, toolbox, () => transport.togglePause());
showIcons();
watchAppearance(() => charts.draw());
watchKeys(allShortcuts);
fileOpener.watch();
onClick({ help: () => showHelp(allShortcuts()), problem: () => setText("problem", "") });
stage.overlay = (context, view) => shownRun?.panel.overlay?.(context, view);
addEventListener("hashchange", followAddress);

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "hello":
      hello = message;
      return;
    case "welcome":
      return begin(message);
    case "record":
      return keeper.takeRecord(message);
    case "link":
      showAddress(message);
      saveMenu.showLink(message);
      return keeper.takeLink(message);
    case "silence":
      return showSilence(message.lasts);
    case "state":
      return showState(message);
    case "frame":
      return showFrame(message);
    case "preparing":
      return waitForWorld(message.world);
    case "busy":
      transport.setBusy(message.busy);
      return showBusy(message.busy);
    case "problem":
      return showProblem(message.text, message.setting);
    case "news":
      return say("news", message.text);
    case "recipe":
      return showCopied(message.text, message.note);
    case "file":
      return saveFile(message);
    case "closed":
      transport.setBusy(false);
      return showClosed(message.reason);
  }
}

/** @param {Welcome} welcome */
async function begin(welcome) {
  if (!hello.isSameVisit) runs.clear();
  shownRun = undefined;
  beginning = loadPanels(hello.panels).then(() => keeper.begin(hello, welcome));
  showTabs(hello.worlds, chooseWorld);
  clearStatus();
  await beginning;
}

/** @param {string} world */
async function chooseWorld(world) {
  await beginning; // Otherwise the page's own first choice would come after the user's.
  await keeper.show(world);
}

function followAddress() {
  const command = commandInAddress(hello?.worlds ?? []);
  if (command) send(command);
}

/** @param {string} world */
function waitForWorld(world) {
  shownRun = undefined;
  stage.blank();
  markTab(world);
  showPreparing(world);
}

/** @param {State} state */
function showState(state) {
  endPreparing();
  const run = runFor(state);
  const isAnotherRun = run !== shownRun;
  shownRun = run;

  markTab(state.world);
  if (isAnotherRun) scrollToMarkedTab();
  setText("about", state.about);
  if (state.isAnAnswer) setText("problem", "");
  document.title = `${state.world[0].toUpperCase()}${state.world.slice(1)} · Gridarium`;
  keeper.showState(state);
  for (const card of [gallery, lesson, charts, saveMenu, actions]) card.show(state);
  controls.show(state, run.panel.controls);
  for (const card of [transport, timeline, speed, undoButtons, laterEdits]) card.show(state);
  stage.showBackdrop(state);
  toolbox.show(state, run.panel.tools ?? []);

  if (isAnotherRun) {
    showOnly("panel", run.panel.element);
    showOnly("bar", run.panel.bar);
    stage.showWorld(state, run.camera);
  }
  run.panel.show?.(state);
}

/**
 * The run that a state belongs to. A new run gets a new panel, but on the same grid it keeps the
 * camera of the one before.
 * @param {State} state
 * @returns {Run}
 */
function runFor(state) {
  const earlier = runs.get(state.world);
  if (earlier?.number === state.run) return earlier;

  const shape = JSON.stringify([state.bounds, state.projection]);
  const grid = state.bounded ? shape : `the open plane of run ${state.run}`;
  const camera = earlier?.grid === grid ? earlier.camera : new Camera();
  const panel = newPanel(state, {
    send,
    act,
    choose: (tool) => toolbox.choose(tool),
    bringIntoSight: (cell) => stage.bringIntoSight(cell),
    redraw: () => stage.draw(),
  });
  const run = { number: state.run, grid, camera, panel };
  runs.set(state.world, run);
  return run;
}

/**
 * Makes an element hold only this child, or nothing if there is none.
 * @param {string} id
 * @param {HTMLElement | undefined} child
 */
function showOnly(id, child) {
  const parent = find(id, HTMLElement);
  // To put back the same child would take the focus from it, and break a stroke on it.
  if (child?.parentNode === parent) return;
  if (child) parent.replaceChildren(child);
  else parent.replaceChildren();
}

/** @param {Frame} frame */
function showFrame(frame) {
  pacer.noteArrival(frame);
  if (!shownRun) return;
  shownRun.panel.add?.(frame.samples, frame.afresh);
  shownRun.panel.showFrame?.(frame);
  for (const part of [stage, timeline, charts, lesson, keeper]) part.showFrame(frame);
  showLabels(frame);
  if (frame.failure) showFailure(frame.failure);
  if (frame.gallery) gallery.fetchPictures();
}

/**
 * Shows a problem under the control of the setting that it is about, or else over the world.
 * @param {string} text
 * @param {string | null} setting
 */
function showProblem(text, setting) {
  if (setting !== null && controls.has(setting)) controls.showError(setting, text);
  else setText("problem", text);
}

/**
 * Keeps the cause of a run's failure in sight, unless a newer problem has its place.
 * @param {string} text
 */
function showFailure(text) {
  if (find("problem", HTMLElement).textContent === "") setText("problem", text);
}

/** @param {string} tool */
function onToolChosen(tool) {
  shownRun?.panel.onTool?.(tool);
  stage.setPainting(toolbox.hasToolInHand);
}

/**
 * Offers pasted text to the world's panel, and says whether that took it.
 * @param {string} text
 */
function offerTextToPanel(text) {
  return shownRun?.panel.paste?.(text) ?? false;
}

function allShortcuts() {
  return [...shortcutsOfThePage, ...(shownRun?.panel.shortcuts ?? [])];
}
