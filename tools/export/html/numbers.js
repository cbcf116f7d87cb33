// numbers.js: numbers as people read them. Null is a figure that nobody measured.
"use strict";

const UNKNOWN = "–";
const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number | null} count */
function countText(count) {
  return count === null ? UNKNOWN : GROUPED.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function countOf(count, noun) {
  return `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} value */
function threeDigits(value) {
  return value >= 99.95 ? countText(value) : value.toFixed(value >= 9.995 ? 1 : 2);
}

/**
 * @param {number} value In the first of `units`.
 * @param {number} step From each unit to the next.
 * @param {string[]} units
 */
function scaledText(value, step, units) {
  let unit = 0;
  for (; unit + 1 < units.length && value >= 999.5; unit++) value /= step;
  return `${unit === 0 && Number.isInteger(value) ? value : threeDigits(value)} ${units[unit]}`;
}

/**
 * @param {string} unit "seconds", "bytes", or anything that is counted.
 * @param {number | null} value
 * @returns {string}
 */
function quantityText(unit, value) {
  if (value === null) return UNKNOWN;
  if (value === 0) return "0";
  if (value < 0) return `−${quantityText(unit, -value)}`;
  if (unit === "seconds") return scaledText(value * 1e9, 1000, ["ns", "µs", "ms", "s"]);
  if (unit === "bytes") return scaledText(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
  return Number.isInteger(value) ? countText(value) : threeDigits(value);
}

/**
 * @param {number | null} part
 * @param {number} whole
 */
function percentText(part, whole) {
  if (part === null || whole <= 0) return UNKNOWN;
  if (part < 0) return `−${((-100 * part) / whole).toFixed(1)}%`;
  const percent = (100 * part) / whole;
  return part > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/**
 * @param {string} unit
 * @param {number | null} delta
 */
function deltaText(unit, delta) {
  return (delta !== null && delta > 0 ? "+" : "") + quantityText(unit, delta);
}

/**
 * Of what is known.
 * @param {(number | null)[]} values
 */
function sumOf(values) {
  return values.reduce((/** @type {number} */ sum, value) => sum + (value ?? 0), 0);
}
