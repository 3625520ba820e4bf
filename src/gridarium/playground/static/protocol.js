// The shapes of the server's messages. playground/protocol.py has the page's.
// A whole number too large for JavaScript comes as text.

/** @typedef {[x: number, y: number, width: number, height: number]} Bounds */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {Record<string, number>} Sample The step, and the stats at that step. */
/** @typedef {{x: number, y: number, width: number, height: number, scale: number}} View */
/** @typedef {{title: string, x: string, series: Record<string, string>}} Chart */
/** @typedef {{name: string, label: string, color: number[], about: string, repeats: boolean, icon: string}} Tool */
/** @typedef {{name: string, description: string}} Choice */
/** @typedef {(command: {type: string} & Record<string, unknown>, file?: Blob) => void} Send */
/** @typedef {(action: string, given?: Record<string, unknown>) => Promise<any>} Act Undefined if it failed. */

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
 * @property {string} about The world's rules.
 * @property {string} description What it started from.
 * @property {boolean} finishes Whether it works towards an end.
 * @property {string} clock What its steps are called.
 * @property {boolean} running
 * @property {number} rate
 * @property {Bounds} bounds
 * @property {boolean} bounded
 * @property {number[] | null} backdrop The colour beyond the bounds, in a world without edges.
 * @property {Control[]} controls
 * @property {Record<string, unknown>} address The settings that an address must hold.
 * @property {Choice[]} presets
 * @property {string | null} preset
 * @property {Tool[]} tools
 * @property {string | null} tool
 * @property {number} brush
 * @property {string} inset A picture of what it started from, or nothing.
 * @property {{name: string, label: string}[]} actions
 * @property {Chart[]} charts
 * @property {Choice[]} downloads
 * @property {string | null} undo What would be undone.
 * @property {string | null} redo
 */

/**
 * @typedef {object} Frame
 * @property {"frame"} type
 * @property {View | null} view Null when none of the world is in sight.
 * @property {Uint8Array} content RGB.
 * @property {Bounds} bounds
 * @property {Record<string, unknown>} readout
 * @property {string} notice
 * @property {number | null} timeline How far along it is; null if it has no length yet.
 * @property {Sample[]} samples
 * @property {boolean} afresh Whether the samples replace all earlier ones.
 * @property {number} effort The milliseconds that the server spent on it.
 * @property {boolean} gallery Whether the presets' pictures can be had.
 * @property {{cell: Point, facts: Record<string, unknown>} | null} pointed
 */

/**
 * @typedef {State | Frame
 *   | {type: "hello", visit: string, worlds: string[], shown: string, panels: string[]}
 *   | {type: "preparing", world: string}
 *   | {type: "busy", busy: boolean}
 *   | {type: "problem", text: string, setting: string | null}
 *   | {type: "answer", ticket: number, value?: unknown}
 *   | {type: "recipe", text: string, note: string}
 *   | {type: "file", name: string, content: Uint8Array<ArrayBuffer>}
 *   | {type: "closed", reason: string}} Message
 */

export {};
