// source.js: the selected function's source, with what each line cost beneath it.
"use strict";

const LINES_OF_CONTEXT = 4;
const FEWEST_FOLDED_LINES = 12;
// Laying out rows is what takes time, and a generated function can have tens of thousands.
const MOST_MARKED_LINES = 100;
const MOST_LINES_UNFOLDED = 500;

/**
 * @param {Listing["lines"]} lines
 * @param {number} at
 */
function lineFigures(lines, at) {
  const [self, waiting] = [ofEvent(lines.self)[at], ofEvent(lines.waiting)[at]];
  const [calls, executions] = [lines.calls[at], lines.executions[at]];
  return [
    self ? element("span", "", `${eventText(self)} self`) : null,
    waiting ? element("span", "", `${eventText(waiting)} in callees`) : null,
    calls ? element("span", "exact", `makes ${countOf(calls, "call")}`) : null,
    executions ? element("span", "exact", `runs ${countOf(executions, "time")}`) : null,
  ].filter(Boolean);
}

/**
 * @param {Listing["lines"]} lines
 * @param {number} at
 * @param {number} heat From 0 to 1.
 */
function lineRow(lines, at, heat) {
  const text = lines.text[at] ?? "";
  const code = text.trimStart();
  const figures = lineFigures(lines, at);
  const row = element(
    "div",
    heat === 1 ? "line hottest" : "line",
    element("span", "number faint", String(lines.line[at] || UNKNOWN)),
    element("code", "indent", text.slice(0, text.length - code.length)),
    element("code", "", code),
    figures.length > 0 ? element("div", "costs", ...figures) : null,
  );
  if (heat > 0) row.style.setProperty("--heat", `${20 + 80 * heat}%`);
  return row;
}

/**
 * Rows for the lines from `start` to before `end`, with a heading wherever the file changes.
 * @param {Listing["lines"]} lines
 * @param {number[]} heats
 * @param {number} start
 * @param {number} end
 */
function lineRows(lines, heats, start, end) {
  const rows = new DocumentFragment();
  for (let at = start; at < end; at++) {
    const file = lines.file[at];
    if (at > 0 && file !== lines.file[at - 1])
      rows.append(element("div", "gap", file === null ? "On no line" : report.files[file]));
    rows.append(lineRow(lines, at, heats[at]));
  }
  return rows;
}

/**
 * The long stretches that are far from any marked line.
 * @param {boolean[]} marked
 */
function quietStretches(marked) {
  /** @type {[start: number, end: number][]} */
  const stretches = [];
  let start = LINES_OF_CONTEXT;
  for (let at = 0; at <= marked.length; at++) {
    if (at < marked.length && !marked[at]) continue;
    const end = at - LINES_OF_CONTEXT;
    if (end - start >= FEWEST_FOLDED_LINES) stretches.push([start, end]);
    start = at + 1 + LINES_OF_CONTEXT;
  }
  return stretches;
}

/**
 * Marks the lines with the highest costs, and after them those with the highest counts.
 * @param {Listing["lines"]} lines
 * @param {number[]} costs
 */
function markedLines(lines, costs) {
  const counts = costs.map((_, at) => (lines.calls[at] ?? 0) + (lines.executions[at] ?? 0));
  const ranked = [...costs.keys()].filter((at) => costs[at] || counts[at]);
  ranked.sort((a, b) => costs[b] - costs[a] || counts[b] - counts[a]);
  const marked = costs.map(() => false);
  for (const at of ranked.slice(0, MOST_MARKED_LINES)) marked[at] = true;
  return marked;
}

/**
 * A button that stands for the lines from `start` to before `end`.
 * @param {Listing["lines"]} lines
 * @param {number[]} heats
 * @param {number} start
 * @param {number} end
 * @returns {HTMLElement}
 */
function fold(lines, heats, start, end) {
  const stop = Math.min(end, start + MOST_LINES_UNFOLDED);
  const part = stop < end ? `${MOST_LINES_UNFOLDED} of ` : "";
  const hidesCosts = heats.slice(start, end).some(Boolean) ? ", some with costs" : "";
  const label = `Show ${part}${countOf(end - start, "line")}${hidesCosts}`;
  const button = element("button", "gap", label);
  button.onclick = () => {
    if (stop < end) button.after(fold(lines, heats, stop, end));
    button.replaceWith(lineRows(lines, heats, start, stop));
  };
  return button;
}

/** @param {Listing["lines"]} lines */
function listingBox(lines) {
  const [self, waiting] = [ofEvent(lines.self), ofEvent(lines.waiting)];
  const costs = lines.line.map((_, at) => Math.abs((self[at] ?? 0) + (waiting[at] ?? 0)));
  const highest = costs.reduce((most, cost) => Math.max(most, cost), 0);
  const heats = costs.map((cost) => cost && cost / highest);
  const marked = markedLines(lines, costs);
  const body = element("div", "");
  let next = 0;
  for (const [start, end] of quietStretches(marked)) {
    body.append(lineRows(lines, heats, next, start), fold(lines, heats, start, end));
    next = end;
  }
  body.append(lineRows(lines, heats, next, marked.length));
  const box = element("div", "listing", body);
  box.tabIndex = 0;
  return box;
}

/**
 * The lines with the costs of the chosen slice. Basic blocks are counted for the whole run only.
 * @param {Listing["lines"]} lines
 * @returns {Listing["lines"]}
 */
function linesInSlice(lines) {
  const { places } = shown.figures;
  if (!places) return lines;
  /** @param {number[]} byPlace */
  const byLine = (byPlace) => lines.place.map((place) => (place === null ? 0 : byPlace[place]));
  return {
    ...lines,
    self: places.self.map(byLine),
    waiting: places.waiting.map(byLine),
    calls: byLine(places.calls),
    executions: [],
  };
}

/** @param {number} id */
function sourceSection(id) {
  const listing = report.listings.find((candidate) => candidate.function === id);
  const absence =
    report.functions.file[id] === null
      ? "There is no debug information for it."
      : "Left out by a filter, or to keep this page small. See cprof-report --annotate.";
  const remark = listing ? listing.remark : absence;
  return element(
    "div",
    "",
    element("h3", "", "Source"),
    remark ? element("p", "empty", remark) : null,
    listing?.lines.line.length ? listingBox(linesInSlice(listing.lines)) : null,
  );
}

function revealHottestLine() {
  const row = document.querySelector(".hottest");
  const listing = row?.closest(".listing");
  if (row instanceof HTMLElement && listing) listing.scrollTop = row.offsetTop - 100;
}
