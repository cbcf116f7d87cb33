// report.js: the data that html.c writes into the page. A table is an object of columns, an id is
// an index into them, and null is an absent id or an unknown figure.
"use strict";

/** @typedef {(number | null)[]} Column */

/**
 * Under --diff. `significant` is 1 where the change is beyond sampling error.
 * @typedef {{ delta: Column, significant: number[] }} Changes
 */

/**
 * What was measured, in all threads or in one. The outer index of a Column[] is the event.
 * @typedef {object} Figures
 * @property {number | null} calls
 * @property {number[]} whole By event: what percentages are of.
 * @property {{ calls: Column, seqs: Column, self: Column[], total: Column[],
 *              selfError: Column[], totalError: Column[] }} functions
 * @property {{ calls: Column, seqs: Column, total: Column[] }} arcs
 * @property {number[][]} nodeSelf By event and node.
 */

/**
 * @typedef {object} ProfileEvent
 * @property {string} name
 * @property {string} unit
 * @property {boolean} exact
 * @property {number} samples
 * @property {number} overhead
 * @property {number | null} delta
 * @property {number} significant
 */

/**
 * What the figures of one thread are derived from.
 * @typedef {object} ByThread
 * @property {{ parent: Column, node: number[], arc: Column }} frames
 * @property {{ thread: number[], frame: number[], event: number[], value: number[],
 *              error: number[] }} samples
 * @property {{ thread: number[], arc: number[], calls: number[], pairSeqs: number[],
 *              calleeSeqs: number[] }} calls
 */

/**
 * @typedef {object} Listing
 * @property {number} function
 * @property {string} remark Why the text is missing or doubtful, or "".
 * @property {{ line: number[], text: (string | null)[], file: Column, calls: Column, executions: Column,
 *              self: Column[], waiting: Column[] }} lines
 */

/**
 * @typedef {object} ReportData
 * @property {{ command: string, hooks: string[], processes: number, threads: number,
 *              wallSeconds: number | null, cpuSeconds: number | null }} summary
 * @property {string[]} notes
 * @property {ProfileEvent[]} events
 * @property {{ name: string, tid: number, pid: number, calls: number | null }[]} threads
 * @property {{ name: string, isProgram: boolean }[]} images
 * @property {string[]} files
 * @property {{ name: string[], label: (string | null)[], image: Column, file: Column,
 *              line: number[] }} functions A label is null where it is the name.
 * @property {number[]} rows The functions that the filters keep, in their order.
 * @property {string} sort The column that they are ordered by, or "".
 * @property {{ caller: Column, callee: number[] }} arcs
 * @property {{ parent: Column, function: number[], kept: number[] }} nodes Parents have lower ids.
 *   `kept` is 0 for a stack that the filters leave out.
 * @property {Figures} figures
 * @property {ByThread | null} byThread
 * @property {{ baseCalls: number | null, status: ("new" | "gone" | null)[], calls: Changes,
 *              seqs: Changes, self: Changes[], total: Changes[] } | null} diff
 * @property {Listing[]} listings
 */

/** @type {ReportData} */
const report = JSON.parse(byId("report").textContent ?? "");

/** @param {number} id */
function functionLabel(id) {
  return report.functions.label[id] ?? report.functions.name[id];
}

/** @param {number} id */
function functionImage(id) {
  const image = report.functions.image[id];
  return image === null ? null : report.images[image];
}

/**
 * "file:line", or "" without debug information.
 * @param {number} id
 */
function functionSource(id) {
  const file = report.functions.file[id];
  return file === null ? "" : `${report.files[file]}:${report.functions.line[id]}`;
}

/**
 * The shortest useful hint at where a function is.
 * @param {number} id
 */
function functionPlace(id) {
  const image = functionImage(id);
  if (image && !image.isProgram) return image.name;
  return baseName(functionSource(id));
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Column} column */
function anyKnown(column) {
  return column.some((value) => value !== null);
}

/**
 * Which functions a search finds, by id. Letter case is ignored, and * matches anything.
 * @param {string} search
 */
function searchFunctions(search) {
  const parts = search.toLowerCase().split("*");
  /** @param {string} text */
  const holdsParts = (text) => {
    const lower = text.toLowerCase();
    let at = 0;
    return parts.every((part) => {
      const found = lower.indexOf(part, at);
      at = found + part.length;
      return found >= 0;
    });
  };
  // A place must be named in full: "duk" should not find all of duktape.c.
  /** @param {string} place */
  const isPlace = (place) => place.toLowerCase().replace(/:\d+$/, "") === search.toLowerCase();
  return report.functions.name.map((name, id) => holdsParts(name) || isPlace(functionPlace(id)));
}
