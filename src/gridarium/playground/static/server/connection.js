// The websocket. It connects again when it drops, and finds the same worlds.

/** @import {Act, Message, Send} from "../protocol.js" */

const MOST_MEGABYTES = 32;
const TOO_LARGE = `That file is over ${MOST_MEGABYTES} MB, the playground's limit.`;
const FIRST_WAIT = 300;
const LONGEST_WAIT = 5000;
const HEARTBEAT = 60_000;

/**
 * @param {(message: Message) => void} receive
 * @returns {{send: Send, act: Act}}
 */
export function connect(receive) {
  const page = String(Math.random());
  /** @type {Map<number, (value: unknown) => void>} */
  const asked = new Map();
  let lastTicket = 0;
  let wait = FIRST_WAIT;
  let inOrder = Promise.resolve();
  let socket = open();

  function open() {
    const query = new URLSearchParams({ visit: sessionStorage.getItem("visit") ?? "", page });
    const opened = new WebSocket(`ws://${location.host}/socket?${query}`);
    opened.binaryType = "arraybuffer";
    opened.onmessage = ({ data }) => {
      inOrder = inOrder.then(async () => deliver(await read(data))).catch(reportError);
    };
    opened.onclose = ({ reason }) => {
      for (const resolve of asked.values()) resolve(undefined);
      receive({ type: "closed", reason });
      setTimeout(reopen, wait);
      wait = Math.min(2 * wait, LONGEST_WAIT);
    };
    return opened;
  }

  function reopen() {
    if (document.hidden) document.addEventListener("visibilitychange", reopen, { once: true });
    else socket = open();
  }

  /** @param {Message} message */
  function deliver(message) {
    if (message.type === "answer") {
      asked.get(message.ticket)?.(message.value);
      asked.delete(message.ticket);
    }
    receive(message);
    if (message.type === "hello") {
      sessionStorage.setItem("visit", message.visit);
      wait = FIRST_WAIT;
    }
  }

  /** @type {Send} */
  function send(command, file) {
    if (socket.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify(command);
    if (!file) socket.send(text);
    else if (file.size <= MOST_MEGABYTES * 2 ** 20) socket.send(new Blob([text, "\n", file]));
    else receive({ type: "problem", text: TOO_LARGE, setting: null });
  }

  /** @type {Act} */
  function act(name, given = {}) {
    send({ type: "act", name, arguments: given, ticket: ++lastTicket });
    return new Promise((resolve) => asked.set(lastTicket, resolve));
  }

  // The server forgets a page that it has not heard from for long.
  setInterval(() => document.hidden || send({ type: "point", cell: null }), HEARTBEAT);
  return { send, act };
}

/**
 * @param {string | ArrayBuffer} data
 * @returns {Promise<Message>}
 */
async function read(data) {
  if (typeof data === "string") return JSON.parse(data);
  const length = new DataView(data).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
  const content = new Uint8Array(data, 4 + length);
  if (!header.packed) return { ...header, content };
  const stream = new Blob([content]).stream().pipeThrough(new DecompressionStream("deflate"));
  return { ...header, content: new Uint8Array(await new Response(stream).arrayBuffer()) };
}
