// A chart's axes: where a value lies along one, and which values get a label.

/** @import {Columns} from "./values.js" */

/**
 * @typedef {object} Axis
 * @property {(value: number) => number} shareOf How far along it a value lies, from 0 to 1.
 * @property {{value: number, label: string}[]} ticks
 */

/** On a logarithmic axis, zero lies this many powers of ten before the first of them. */
const ROOM_FOR_ZERO = 0.5;
/** A logarithmic axis goes below 1 only while it then has no more powers of ten than this. */
const MOST_POWERS_FOR_FRACTIONS = 9;
/** A line that is this many times lower than another is hard to see on an even axis. */
const DWARFED = 20;
/** Values that differ by less than this share of their size differ only by rounding. */
const LEAST_VARIATION = 1e-6;

const IN_FULL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 12 });
const SHORT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 8 });

/**
 * An even axis from the first time to the last.
 * @param {Columns} times
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function timeAxis({ columns, shift }, mostTicks) {
  const { least, most } = extentOf(columns, Infinity, -Infinity);
  const end = most > least ? most : least + 1;
  const gap = gapBetweenTicks(end - least, mostTicks, columns);
  return evenAxisBetween(least, end, gap, shift);
}

/**
 * An even axis that holds zero and all the values, and ends on ticks.
 * @param {Columns} values
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function evenAxis({ columns, shift }, mostTicks) {
  const { least, most } = extentOf(columns, 0, 0);
  const end = most > least ? most : 1;
  const gap = gapBetweenTicks(end - least, mostTicks, columns);
  return evenAxisBetween(Math.floor(least / gap) * gap, Math.ceil(end / gap) * gap, gap, shift);
}

/**
 * An even axis that holds all the values with little to spare, and ends on ticks.
 * @param {Columns} values
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function fittedAxis(values, mostTicks) {
  const { columns, shift } = values;
  const { least, most } = extentOf(columns, Infinity, -Infinity);
  const varies = most - least > LEAST_VARIATION * Math.abs(most);
  if (!varies) return evenAxis(values, mostTicks);
  const gap = gapBetweenTicks(most - least, mostTicks, columns);
  return evenAxisBetween(Math.floor(least / gap) * gap, Math.ceil(most / gap) * gap, gap, shift);
}

/**
 * An axis on which each power of ten takes the same room. Zero has no logarithm, so the stretch
 * from there to the first power is even. Negative values mirror the positive ones.
 * @param {Columns} values
 * @param {number} mostTicks
 * @returns {Axis}
 */
export function logarithmicAxis({ columns, shift }, mostTicks) {
  const { least, most, nearestToZero } = extentOf(columns, 0, 0);
  const lastPower = Math.ceil(Math.log10(Math.max(most, -least) || 1));
  const powerOfSmallest = Math.floor(Math.log10(nearestToZero));
  const firstPower = Math.min(0, Math.max(powerOfSmallest, lastPower - MOST_POWERS_FOR_FRACTIONS));

  /** @param {number} value */
  function heightOf(value) {
    const size = Math.abs(value) / 10 ** firstPower;
    return Math.sign(value) * (size < 1 ? size * ROOM_FOR_ZERO : ROOM_FOR_ZERO + Math.log10(size));
  }
  const start = least < 0 ? -(10 ** lastPower) : 0;
  const end = most > 0 || least === 0 ? 10 ** lastPower : 0;
  const bottom = heightOf(start);
  const length = heightOf(end) - bottom;

  const powersPerTick = Math.ceil(length / mostTicks);
  const ticks = [0];
  for (let power = lastPower; power >= firstPower; power -= powersPerTick) {
    const crowdsZero = heightOf(10 ** power) < powersPerTick * ROOM_FOR_ZERO;
    if (!crowdsZero) ticks.push(10 ** power, -(10 ** power));
  }
  const ticksInRange = ticks.filter((value) => start <= value && value <= end);
  return {
    shareOf: (value) => (heightOf(value) - bottom) / length,
    ticks: labelled(ticksInRange, shift),
  };
}

/**
 * Whether at some time one line dwarfs another that is above zero.
 * @param {Columns} values
 */
export function needsLogarithms({ columns }) {
  if (columns.length < 2) return false;
  return columns[0].some((_, index) => {
    const sizes = columns.map((column) => Math.abs(column[index])).filter((size) => size > 0);
    return Math.max(...sizes) > DWARFED * Math.min(...sizes);
  });
}

/**
 * The least and greatest of all values and the two that are given, and the smallest size but zero.
 * @param {number[][]} columns
 * @param {number} least
 * @param {number} most
 */
function extentOf(columns, least, most) {
  let nearestToZero = Infinity;
  for (const column of columns) {
    for (const value of column) {
      if (value < least) least = value;
      if (value > most) most = value;
      if (value !== 0 && Math.abs(value) < nearestToZero) nearestToZero = Math.abs(value);
    }
  }
  return { least, most, nearestToZero };
}

/**
 * The least of 1, 2 or 5 times a power of ten that leaves few enough ticks. Counts get whole ones.
 * @param {number} length
 * @param {number} mostTicks
 * @param {number[][]} columns
 */
function gapBetweenTicks(length, mostTicks, columns) {
  const leastGap = length / mostTicks;
  if (leastGap < 1 && columns.every((column) => column.every(Number.isInteger))) return 1;
  const power = 10 ** Math.floor(Math.log10(leastGap));
  return power * ([1, 2, 5].find((factor) => power * factor >= leastGap) ?? 10);
}

/**
 * @param {number} start
 * @param {number} end
 * @param {number} gap
 * @param {number} shift
 * @returns {Axis}
 */
function evenAxisBetween(start, end, gap, shift) {
  const slack = 1e-9; // An end that is a multiple of the gap keeps its tick, however it is rounded.
  const first = Math.ceil(start / gap - slack);
  const count = Math.floor(end / gap + slack) - first + 1;
  const ticks = Array.from({ length: count }, (_, index) => (first + index) * gap);
  return { shareOf: (value) => (value - start) / (end - start), ticks: labelled(ticks, shift) };
}

/**
 * @param {number[]} values
 * @param {number} shift
 */
function labelled(values, shift) {
  const isShort = values.some((value) => Math.abs(value) >= 100_000);
  return values.map((value) => ({ value, label: labelOf(value, shift, isShort) }));
}

/**
 * A value in a form such as 2,500 or, if short, 2.5K; or as 2.5e30 if it is huge or tiny.
 * @param {number} value
 * @param {number} shift
 * @param {boolean} isShort
 */
function labelOf(value, shift, isShort) {
  if (value === 0) return "0";
  const isOrdinary = shift === 0 && Math.abs(value) >= 1e-4 && Math.abs(value) < 1e15;
  if (isOrdinary) return (isShort ? SHORT : IN_FULL).format(value);
  const [digits, exponent] = value.toExponential(8).split("e");
  return `${Number(digits)}e${Number(exponent) + shift}`;
}
