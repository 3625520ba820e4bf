// The shapes of the server's messages. playground/protocol.py has the page's.

/** @typedef {[x: number, y: number, width: number, height: number]} Bounds */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {Record<string, number>} Sample The step, and the stats at that step. */
/** @typedef {{x: number, y: number, width: number, height: number, scale: number}} View */
/** @typedef {{title: string, x: string, series: Record<string, string>}} Chart */
/** @typedef {{name: string, label: string, color: number[], about: string, repeats: boolean, icon: string}} Tool */
/** @typedef {(command: {type: string} & Record<string, unknown>, file?: Blob) => void} Send */

/**
 * @typedef {object} Control One setting.
 * @property {string} name
 * @property {"bool" | "int" | "float" | "choice" | "size" | "text"} kind
 * @property {string} help
 * @property {number | null} low
 * @property {number | string | null} high
 * @property {string[]} choices
 * @property {boolean} live
 * @property {unknown} value
 */

/**
 * @typedef {object} State What changes only when the user does something.
 * @property {"state"} type
 * @property {string} world
 * @property {number} run A new number whenever the world starts over.
 * @property {string} about
 * @property {boolean} running
 * @property {number} rate
 * @property {Bounds} bounds
 * @property {boolean} bounded
 * @property {Control[]} controls
 * @property {{name: string, description: string}[]} presets
 * @property {string | null} preset
 * @property {Tool[]} tools
 * @property {string | null} tool
 * @property {number} brush
 * @property {string} inset A picture of what it started from, or nothing.
 * @property {{name: string, label: string}[]} actions
 * @property {Chart[]} charts
 */

/**
 * @typedef {object} Frame
 * @property {"frame"} type
 * @property {View | null} view Null when none of the world is in sight.
 * @property {Uint8Array} pixels RGB.
 * @property {Bounds} bounds
 * @property {Record<string, unknown>} readout
 * @property {string} notice
 * @property {Sample[]} samples
 * @property {{cell: Point, facts: Record<string, unknown>} | null} pointed
 */

/**
 * @typedef {State | Frame
 *   | {type: "hello", worlds: string[], first: string, panels: string[]}
 *   | {type: "busy", busy: boolean}
 *   | {type: "problem", text: string, setting: string | null}
 *   | {type: "closed"}} Message
 */

const MOST_MEGABYTES = 32;
const TOO_LARGE = `That file is over ${MOST_MEGABYTES} MB, the playground's limit.`;

/**
 * Opens the websocket, and returns the function that sends a command down it.
 * @param {(message: Message) => void} receive
 * @returns {Send}
 */
export function connect(receive) {
  const socket = new WebSocket(`ws://${location.host}/socket`);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) =>
    receive(typeof data === "string" ? JSON.parse(data) : unpackFrame(data));
  socket.onclose = () => receive({ type: "closed" });
  return (command, file) => {
    if (socket.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify(command);
    if (!file) socket.send(text);
    else if (file.size <= MOST_MEGABYTES * 2 ** 20) socket.send(new Blob([text, "\n", file]));
    else receive({ type: "problem", text: TOO_LARGE, setting: null });
  };
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Frame}
 */
function unpackFrame(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  return { ...header, type: "frame", pixels: new Uint8Array(buffer, 4 + length) };
}
