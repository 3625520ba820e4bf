// The shapes of the messages that the page receives. Those that it sends are defined in
// playground/protocol.py. A whole number that is too large for JavaScript comes as text.

/** @typedef {[x: number, y: number, width: number, height: number]} Bounds */
/** @typedef {[x: number, y: number]} Point */
/** @typedef {Record<string, number>} Sample The step, and the stats at that step. */
/** @typedef {{title: string, x: string, series: Record<string, string>, recent: number}} Chart */
/** @typedef {{name: string, label: string, color: number[], about: string, repeats: boolean, icon: string, group: string}} Tool */
/** @typedef {{name: string, description: string}} Choice */
/** @typedef {{type: string} & Record<string, unknown>} Command */

/**
 * @callback Send Sends a command. If the link is down, one that changes anything waits for it.
 * @param {Command} command
 * @param {Blob} [file]
 * @returns {Promise<boolean>} Whether it worked, once all that it brought about has been shown.
 */

/**
 * @callback Act Asks the world to do one of its actions.
 * @param {string} action
 * @param {Record<string, unknown>} [given] The action's arguments.
 * @param {{onSelection?: boolean}} [how] On the selection, the server adds the argument `box`.
 * @returns {Promise<any>} The action's answer, or undefined if it failed.
 */

/**
 * @typedef {object} View A picture of a part of a world.
 * @property {number} x The place of its top left corner, in cells.
 * @property {number} y
 * @property {number} width Its size in pixels.
 * @property {number} height
 * @property {number} scale Pixels per cell.
 * @property {import("./stage/projection.js").Projection | null} [projection] What draws on the stage
 *   is given this if the cells are not plain squares. The view then counts in its units.
 */

/**
 * @typedef {object} ProjectionFacts Where a world's cells lie. See `Projection` in core/parts.py.
 * @property {number} unit
 * @property {Point} size
 * @property {Point[]} outline
 * @property {Point} origin
 * @property {Point} across
 * @property {Point} down
 * @property {Point} shift
 * @property {number} first_shifted
 */

/**
 * @typedef {object} Hello The first message on a connection.
 * @property {"hello"} type
 * @property {string} visit The key with which the page can come back to its worlds.
 * @property {string[]} worlds
 * @property {string} shown The world that was last on show.
 * @property {string[]} panels The worlds that have a panel.js.
 * @property {number} file_bytes The size of the largest file that this user may send.
 * @property {boolean} isSameVisit Whether the page had this key before. The page adds this field.
 */

/**
 * @typedef {object} Welcome The answer to the page's greeting.
 * @property {"welcome"} type
 * @property {string[]} open The worlds for which the visit has a run.
 * @property {number} serial That of the last command which the visit has dealt with.
 * @property {Record<string, string>} given The signature of a world that was passed to `play`.
 * @property {number} messageBytes The limit on a command.
 * @property {number} keptBytes The limits on kept work.
 * @property {number} keptWorks
 */

/**
 * @typedef {object} Receipt
 * @property {"receipt"} type
 * @property {number} serial The server has dealt with all commands up to this one.
 * @property {number[]} worked Those since the last receipt that it did not refuse.
 */

/**
 * @typedef {object} KeptRecord What is new in the record of a run that is worth keeping.
 * @property {"record"} type
 * @property {"kept"} standing
 * @property {string} world
 * @property {string} work The name under which to keep it.
 * @property {string} title
 * @property {string | null} snapshotName
 * @property {Uint8Array<ArrayBuffer>} content Its start as a snapshot, or nothing if that is as before.
 * @property {number} unchanged How many of the edits that the page has are still its first.
 * @property {string[]} edits Those that follow them.
 * @property {number} editBytes The size of all its edits.
 * @property {string} place The step on show.
 */

/**
 * A run is "plain" if it has only a preset and settings, "undone" if Undo has just made it so,
 * and "unkept" if it cannot be kept.
 * @typedef {KeptRecord
 *   | {type: "record", standing: "plain" | "undone" | "unkept", world: string, work: string,
 *      reason?: string}
 * } RecordNews
 */

/**
 * @typedef {object} Link The link to the run on show.
 * @property {"link"} type
 * @property {Record<string, unknown>} fields
 * @property {string} lacks A sentence on what it leaves out, or nothing if it is whole.
 */

/**
 * @typedef {object} Control A setting that the page may change.
 * @property {string} name
 * @property {"bool" | "int" | "float" | "choice" | "size" | "text"} kind
 * @property {string} help
 * @property {number | null} low
 * @property {number | string | null} high
 * @property {string[]} choices
 * @property {boolean} live Whether a change takes effect at once, rather than starting over.
 * @property {boolean} several Whether it is a list, with commas between its parts.
 * @property {unknown} value
 */

/**
 * @typedef {object} State The facts about a world that change only when the user acts.
 * @property {"state"} type
 * @property {string} world
 * @property {boolean} isAnAnswer Whether a command brought it, and not the run going on.
 * @property {number} run A new number whenever the world starts over.
 * @property {string} about The world's rules.
 * @property {string} description What the run started from.
 * @property {{question: string, answer: string, steps: number} | null} lesson In its place, what
 *   to predict, and the answer that is told after so many steps.
 * @property {boolean} finishes Whether the world works towards an end.
 * @property {string} clock What the world calls its steps.
 * @property {boolean} running
 * @property {number} rate Steps per second.
 * @property {Bounds} bounds
 * @property {boolean} bounded Whether the world has edges.
 * @property {ProjectionFacts | null} projection
 * @property {number[] | null} backdrop The colour beyond the bounds, in a world without edges.
 * @property {Control[]} controls
 * @property {boolean} hasLaterEdits Whether the run has edits after the step on show.
 * @property {Bounds | null} selection
 * @property {Choice[]} presets
 * @property {string | null} preset
 * @property {Tool[]} tools
 * @property {string | null} tool The tool that is in hand at first.
 * @property {number} brush The brush's radius at first.
 * @property {string} inset A data URL with a picture of what the run started from. It may be empty.
 * @property {any} panel What the world tells its panel, in a form of that world's own.
 * @property {{name: string, label: string}[]} actions
 * @property {Chart[]} charts
 * @property {Choice[]} downloads
 * @property {string | null} undo What would be undone.
 * @property {string | null} redo What would be redone.
 */

/**
 * @typedef {object} Frame A picture of the world, and the numbers that change as it runs.
 * @property {"frame"} type
 * @property {View | null} view What the picture shows. It is null when no cell is in sight.
 * @property {Uint8Array} content The picture's pixels, as red, green and blue bytes.
 * @property {Bounds} bounds
 * @property {Record<string, unknown>} readout
 * @property {string} place The step on show, or the one that a replay is going back to, in digits.
 * @property {string} last The step at which the timeline ends, in digits.
 * @property {string} notice
 * @property {string} failure Why the run has no result, or nothing if it has not failed.
 * @property {string} lens What the world's panel has asked to see, or nothing.
 * @property {any} seen What the world shows through that lens, in a form of its own.
 * @property {any} overlay What the world's panel is to draw on top, in a form of that world's own.
 * @property {number | null} timeline The share of the way along it, or null if it has no length yet.
 * @property {Sample[]} samples
 * @property {boolean} afresh Whether the samples replace all earlier ones.
 * @property {number} effort The milliseconds that the server spent on this frame.
 * @property {boolean} gallery Whether the presets' pictures can be had.
 * @property {{cell: Point, facts: Record<string, unknown>} | null} pointed
 */

/**
 * Every message. All come from the server but "silence" and "closed", which are about the link.
 * @typedef {Hello | Welcome | State | Frame | Receipt | RecordNews | Link
 *   | {type: "silence", lasts: boolean}
 *   | {type: "preparing", world: string}
 *   | {type: "busy", busy: boolean}
 *   | {type: "problem", text: string, setting: string | null}
 *   | {type: "answer", ticket: number, value?: unknown}
 *   | {type: "news", text: string}
 *   | {type: "recipe", text: string, note: string}
 *   | {type: "file", name: string, content: Uint8Array<ArrayBuffer>}
 *   | {type: "refusal", reason: string}
 *   | {type: "closed", reason: string}} Message
 */

export {};
