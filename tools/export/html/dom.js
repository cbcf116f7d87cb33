// dom.js: builds the page. Strings only ever become text nodes, so a name cannot become markup.
"use strict";

/** @typedef {Node | string | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children Null ones are left out.
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) if (child !== null) made.append(child);
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
function findAs(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}`);
  return found;
}

/** @param {string} id */
function byId(id) {
  return findAs(id, HTMLElement);
}

/**
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child !== null) parent.append(child);
}

/**
 * Draws a bar under the cell's text.
 * @param {HTMLElement} cell
 * @param {"self" | "total" | "seqs"} kind
 * @param {number} share From 0 to 1.
 */
function withBar(cell, kind, share) {
  if (!(share > 0)) return cell;
  cell.classList.add("bar");
  cell.style.setProperty("--bar", `var(--${kind}-bar)`);
  cell.style.setProperty("--share", `${100 * Math.min(share, 1)}%`);
  return cell;
}

/** @param {string} color */
function swatch(color) {
  const square = element("span", "swatch");
  square.style.background = color;
  return square;
}

/**
 * A labelled figure, for a <dl>.
 * @param {string} label
 * @param {Child} value
 * @param {{ className?: string, remarks?: Child[] }} [look]
 */
function fact(label, value, { className = "", remarks = [] } = {}) {
  const smalls = remarks.map((remark) => (remark ? element("small", "faint", remark) : null));
  return element(
    "div",
    "fact",
    element("dt", "", label),
    element("dd", className, value, ...smalls),
  );
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context
 * @property {string} text
 * @property {string} faint
 * @property {string} accent
 * @property {(variable: string) => string} color Any other of the theme.
 */

/**
 * Clears a canvas, and gives it a size in CSS pixels and the theme's font.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @returns {Brush | null}
 */
function freshBrush(canvas, width, height) {
  const context = canvas.getContext("2d");
  if (!context) return null;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const style = getComputedStyle(canvas);
  /** @param {string} variable */
  const color = (variable) => style.getPropertyValue(variable);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11.5px ${style.fontFamily}`;
  return {
    context,
    text: color("--text"),
    faint: color("--faint"),
    accent: color("--accent"),
    color,
  };
}

/**
 * The same in every locale.
 * @param {string} first
 * @param {string} second
 */
function textOrder(first, second) {
  return first < second ? -1 : Number(first > second);
}
