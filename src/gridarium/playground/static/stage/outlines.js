// The faint lines between cells, which help the user to aim while a tool is in hand.

/** @import {Bounds, View} from "../protocol.js" */

/** Cells of fewer CSS pixels than this get no lines. */
const LEAST_CELL_SIZE = 12;
const LINE_COLOR = "#8883";

/**
 * Draws the lines, if the cells are large enough.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {Bounds | null} grid The world's bounds, which begin at (0, 0), or null if it has no edges.
 */
export function outlineCells(context, view, grid) {
  const { scale } = view;
  if (scale < LEAST_CELL_SIZE * devicePixelRatio) return;
  const [, , columns, rows] = grid ?? [];
  const [left, right] = spanOfLines(view.x, view.width, scale, columns);
  const [top, bottom] = spanOfLines(view.y, view.height, scale, rows);

  context.fillStyle = LINE_COLOR;
  for (let x = left; x < right; x += scale) context.fillRect(x, top, 1, bottom - top);
  for (let y = top; y < bottom; y += scale) context.fillRect(left, y, right - left, 1);
}

/**
 * The pixel of the first line along one axis, and the pixel at which the lines stop.
 * @param {number} viewStart The place where the view begins, in cells.
 * @param {number} viewPixels
 * @param {number} scale
 * @param {number | undefined} gridCells It is undefined for a world without edges.
 */
function spanOfLines(viewStart, viewPixels, scale, gridCells) {
  let firstCell = Math.floor(viewStart);
  let end = viewPixels;
  if (gridCells !== undefined) {
    firstCell = Math.max(firstCell, 0);
    end = Math.min(end, (gridCells - viewStart) * scale);
  }
  return [Math.round((firstCell - viewStart) * scale), end];
}
