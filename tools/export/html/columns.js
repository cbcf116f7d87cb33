// columns.js: the columns of the table of functions, for the chosen event and thread.
"use strict";

/**
 * @typedef {object} TableColumn
 * @property {string} key
 * @property {string} title
 * @property {number} rank Where there is no room for all, the lowest come first.
 * @property {string} widest No text in it is wider.
 * @property {Column} values By function: what the column sorts by.
 * @property {(id: number) => HTMLElement} cell
 */

/**
 * @param {Child} content
 * @param {string} [className]
 */
function numberCell(content, className = "") {
  const quiet = content === UNKNOWN || content === "0" || content === "0.0%";
  return element("div", `number ${quiet ? "faint" : className}`, content);
}

/**
 * @param {string} unit
 * @param {Column} values
 */
function widestText(unit, values) {
  const sign = values.some((value) => value !== null && value < 0) ? "−" : "";
  const largest = values.reduce(
    (/** @type {number} */ most, value) => Math.max(most, Math.abs(value ?? 0)),
    1000,
  );
  if (unit === "seconds") return sign + (largest > 1000 ? `${countText(largest)} ms` : "0.00 ms");
  return sign + (unit === "bytes" ? "0.00 MiB" : countText(largest));
}

/**
 * @param {string} key
 * @param {string} title
 * @param {number} rank
 * @param {Column} values In the event's unit.
 * @returns {TableColumn}
 */
function amountColumn(key, title, rank, values, className = "") {
  /** @param {number} id */
  const cell = (id) => numberCell(eventText(values[id]), className);
  return { key, title, rank, widest: widestText(eventUnit(), values), values, cell };
}

/**
 * @param {"self" | "total"} key
 * @param {number} rank
 * @param {Column} values
 * @returns {TableColumn}
 */
function shareColumn(key, rank, values) {
  const whole = eventWhole();
  // What shrank may be many times what grew.
  const percents = values.map((value) => (value && whole > 0 ? (100 * value) / whole : 0));
  const widest = `${widestText("", percents).replace("1,000", "000")}.0%`;
  /** @param {number} id */
  const cell = (id) => withBar(numberCell(percentText(values[id], whole)), key, percents[id] / 100);
  return { key: `${key}-share`, title: `${key} %`, rank, widest, values, cell };
}

/**
 * @param {"calls" | "seqs"} key
 * @param {string} title
 * @param {number} rank
 * @returns {TableColumn}
 */
function countColumn(key, title, rank) {
  const values = shown.figures.functions[key];
  /** @param {number} id */
  const cell = (id) =>
    withBar(
      numberCell(key === "calls" ? callsText(id, values[id]) : countText(values[id]), "exact"),
      "seqs",
      (values[id] ?? 0) / (shown.figures.calls ?? 0),
    );
  const bound = report.functions.inexact.includes(1) ? "≥" : "";
  return { key, title, rank, widest: bound + widestText("", values), values, cell };
}

/**
 * Sorts by the size of the change. One within sampling error ranks as none.
 * @param {string} name
 * @param {number} rank
 * @param {string} unit
 * @param {Changes | undefined} changes
 * @returns {TableColumn[]}
 */
function changeColumns(name, rank, unit, changes) {
  if (!changes) return [];
  const values = changes.delta.map(
    (delta, id) => delta && (isSignificant(changes, id) ? Math.abs(delta) : 0),
  );
  const size = widestText(unit, changes.delta).replace("−", "");
  const widest = changes.error.some(Boolean) ? `(+${size})` : `+${size}`;
  /** @param {number} id */
  const cell = (id) => numberCell(changeMark(unit, changes, id) ?? UNKNOWN);
  return [{ key: `delta-${name}`, title: `Δ ${name}`, rank, widest, values, cell }];
}

/** All but the name. Those that nothing measured are left out. */
function figureColumns() {
  const { calls, self, total, selfError } = shown.figures.functions;
  const { diff } = shown;
  const perCall = ofEvent(self).map((value, id) => {
    const count = calls[id];
    return count && value && !report.functions.inexact[id] ? value / count : null;
  });
  const errors = diff ? (diff.self[state.event]?.error ?? []) : ofEvent(selfError);
  const columns = [
    shareColumn("self", diff ? 5 : 0, ofEvent(self)),
    amountColumn("self", "self", 3, ofEvent(self)),
    ...changeColumns("self", 0, eventUnit(), diff?.self[state.event]),
    amountColumn("error", "±", diff ? 3 : 6, errors.some(Boolean) ? errors : [], "faint"),
    shareColumn("total", diff ? 6 : 1, ofEvent(total)),
    amountColumn("total", "total", diff ? 8 : 4, ofEvent(total)),
    ...changeColumns("total", 8, eventUnit(), diff?.total[state.event]),
    countColumn("calls", "calls", 2),
    ...changeColumns("calls", 1, "", diff?.calls),
    latencyColumn("p50", diff ? 9 : 2),
    latencyColumn("p99", diff ? 9 : 2),
    countColumn("seqs", "call_seqs", diff ? 7 : 5),
    ...changeColumns("call_seqs", 4, "", diff?.seqs),
    amountColumn("per-call", "self/call", 7, diff ? [] : perCall, "faint"),
  ];
  return columns.filter(({ values }) => anyKnown(values));
}

/**
 * Deals the columns into sets that each fit `room`, so that no number is ever cut or out of sight
 * of its function's name.
 * @param {TableColumn[]} columns
 * @param {number[]} widths
 * @param {number} room
 */
function columnSets(columns, widths, room) {
  /** @type {number[][]} */
  const sets = [];
  let left = 0;
  for (const at of [...columns.keys()].sort((a, b) => columns[a].rank - columns[b].rank)) {
    if (widths[at] > left) {
      sets.push([]);
      left = room;
    }
    sets[sets.length - 1].push(at);
    left -= widths[at];
  }
  return sets.map((set) => set.sort((a, b) => a - b));
}
