// report.js: the data that html.c writes into the page. A table is an object of columns, an id is
// an index into them, and null is an absent id or an unknown figure.
"use strict";

/** @typedef {(number | null)[]} Column */

/**
 * What was measured, in the whole run or a slice of it. The outer index of a Column[] is the event.
 * @typedef {object} Figures
 * @property {number | null} calls
 * @property {Column} whole By event.
 * @property {number[]} shrinkage By event: the size of its negative samples.
 * @property {Column} overhead By event.
 * @property {number[]} samples By event.
 * @property {{ calls: Column, seqs: Column, self: Column[], total: Column[],
 *              selfError: Column[], totalError: Column[] }} functions
 * @property {{ calls: Column, seqs: Column, total: Column[] }} arcs
 * @property {number[][]} nodeSelf By event and node.
 * @property {Column | null} nodeCalls By node, if calling contexts were counted.
 * @property {{ self: number[][], waiting: number[][], calls: number[] }} [places] Only of a slice.
 */

/**
 * @typedef {object} ProfileEvent
 * @property {string} name
 * @property {string} unit
 * @property {boolean} exact
 * @property {number} period What one sample stands for.
 * @property {number} run Its whole in all threads, whatever the filters.
 */

/**
 * @typedef {object} Thread
 * @property {string} name
 * @property {number} tid 0 if it stands for several.
 * @property {number} pid
 * @property {number} threads How many it stands for.
 * @property {number | null} calls
 * @property {number} cpuSeconds
 * @property {number[]} overhead By event.
 */

/**
 * @typedef {{ thread: number[], frame: Column, place: Column, event: Column, value: number[],
 *             hits: number[], error: number[] }} Samples
 */

/**
 * In seconds from the start of the run. A moment's value is spread evenly over its time, and the
 * frame of overhead is null.
 * @typedef {object} Timeline
 * @property {number} from
 * @property {number} to
 * @property {number} interval Long enough to hold several samples.
 * @property {number} resolution Between samples, if they were thinned; else 0.
 * @property {{ from: number[], bytes: number[] }} heap Live bytes, each until the next.
 * @property {Samples & { start: number[], end: number[] }} moments
 */

/** @typedef {[from: number, to: number]} TimeRange */

/**
 * What the figures of a slice are summed from. A place is a source line of a function.
 * @typedef {object} Stacks
 * @property {{ parent: Column, function: number[], node: Column, arc: Column, indirectArc: Column,
 *              place: Column }} frames
 * @property {Samples} samples
 * @property {{ thread: number[], callee: number[], arc: Column, place: Column, calls: number[],
 *              pairSeqs: number[], calleeSeqs: number[] } | null} calls
 * @property {{ thread: number[], node: number[], calls: number[] }} contexts
 */

/** @typedef {{ delta: Column, error: number[] }} Changes */

/**
 * @typedef {object} Diff
 * @property {number | null} baseCalls
 * @property {Changes} whole By event.
 * @property {("new" | "gone" | null)[]} status
 * @property {Changes} calls
 * @property {Changes} seqs
 * @property {Changes[]} self
 * @property {Changes[]} total
 */

/**
 * Of a timed function, in seconds.
 * @typedef {object} Latency
 * @property {number} function
 * @property {number} calls That returned.
 * @property {number} unreturned
 * @property {Percentiles | null} figures
 * @property {Percentiles | null} baseFigures
 * @property {{ from: number, to: number, calls: number }[]} bars
 * @property {{ seconds: number, start: number, tid: number, stack: number[] }[]} slowest
 */

/** @typedef {{ min: number, p50: number, p90: number, p99: number, max: number }} Percentiles */

/**
 * @typedef {object} Listing
 * @property {number} function
 * @property {string} remark Why the text is missing or doubtful, or "".
 * @property {{ line: number[], text: (string | null)[], file: Column, place: Column, calls: Column,
 *              executions: Column, self: Column[], waiting: Column[] }} lines
 */

/**
 * @typedef {object} ReportData
 * @property {{ command: string, hooks: string[], processes: number, threads: number,
 *              wallSeconds: number | null, cpuSeconds: number | null,
 *              pausedSeconds: number | null }} summary
 * @property {string[]} notes
 * @property {string} filters The options that narrowed the report, or "".
 * @property {ProfileEvent[]} events
 * @property {Thread[]} threads
 * @property {{ name: string, isProgram: boolean }[]} images
 * @property {string[]} files
 * @property {{ name: string[], label: (string | null)[], image: Column, file: Column,
 *              line: number[], inexact: number[] }} functions A label is null where it is the name.
 *   `inexact` is 1 where the calls are a lower bound.
 * @property {number[]} rows The functions that the filters keep, in their order.
 * @property {string} sort The column that they are ordered by, or "".
 * @property {boolean} inverted The flame graph starts bottom-up.
 * @property {{ caller: Column, callee: number[], indirect: number[] }} arcs
 * @property {{ parent: Column, function: number[], kept: number[] }} nodes Parents have lower ids.
 *   `kept` is 0 for a stack that the filters leave out.
 * @property {Figures} figures
 * @property {Stacks | null} stacks
 * @property {boolean} byThread A thread can be chosen.
 * @property {Timeline | null} timeline
 * @property {{ command: string, path: string, periods: number[], threads: Thread[],
 *              stacks: Stacks | null } | null} base Its functions and events have the page's ids.
 * @property {Diff | null} diff
 * @property {Latency[]} latencies The largest total first.
 * @property {Listing[]} listings
 * @property {number} placeCount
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
  if (image && !image.isProgram) return functionLabel(id).includes(image.name) ? "" : image.name;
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
 * A count of a function's calls, with ≥ if some way into it was not counted.
 * @param {number} id
 * @param {number | null} calls
 */
function callsText(id, calls) {
  return (calls !== null && report.functions.inexact[id] ? "≥" : "") + countText(calls);
}
