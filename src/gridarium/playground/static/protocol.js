// The shapes of the server's messages. playground/protocol.py has the page's.

/** @typedef {[x: number, y: number, width: number, height: number]} Bounds */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {Record<string, number>} Sample The step, and the stats at that step. */
/** @typedef {{x: number, y: number, width: number, height: number, scale: number}} View */
/** @typedef {{title: string, x: string, series: Record<string, string>}} Chart */
/** @typedef {{name: string, label: string, color: number[], about: string, repeats: boolean}} Tool */
/** @typedef {(command: {type: string} & Record<string, unknown>) => void} Send */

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
  return (command) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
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
