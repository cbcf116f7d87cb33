// columns.js: the columns of the table of functions, for the chosen event and thread.
"use strict";

/**
 * @typedef {object} TableColumn
 * @property {string} key
 * @property {string} title
 * @property {number} width In pixels.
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
 * Room for the largest count.
 * @param {Column} counts
 */
function countWidth(counts) {
  const largest = counts.reduce(
    (/** @type {number} */ most, n) => Math.max(most, Math.abs(n ?? 0)),
    0,
  );
  return Math.max(82, 20 + 7.5 * countText(largest).length);
}

/**
 * @param {"self" | "total"} key
 * @param {Column} values
 * @returns {TableColumn[]}
 */
function amountColumns(key, values) {
  const whole = eventWhole();
  /** @param {number} id */
  const share = (id) =>
    withBar(numberCell(percentText(values[id], whole)), key, (values[id] ?? 0) / whole);
  const width = eventUnit() === "seconds" || eventUnit() === "bytes" ? 70 : countWidth(values);
  return [
    { key: `${key}-share`, title: `${key} %`, width: 68, values, cell: share },
    { key, title: key, width, values, cell: (id) => numberCell(eventText(values[id])) },
  ];
}

/**
 * @param {string} key
 * @param {string} title
 * @param {Column} values
 * @returns {TableColumn}
 */
function countColumn(key, title, values) {
  /** @param {number} id */
  const cell = (id) =>
    withBar(
      numberCell(countText(values[id]), "exact"),
      "seqs",
      (values[id] ?? 0) / (shown.figures.calls ?? 0),
    );
  return { key, title, width: countWidth(values), values, cell };
}

/**
 * @param {string} key
 * @param {string} title
 * @param {Column} values In the event's unit.
 * @returns {TableColumn}
 */
function minorColumn(key, title, values) {
  return {
    key,
    title,
    width: 72,
    values,
    cell: (id) => numberCell(eventText(values[id]), "faint"),
  };
}

/**
 * Sorts by the size of the change.
 * @param {string} name
 * @param {string} unit
 * @param {Changes | undefined} changes
 * @returns {TableColumn[]}
 */
function changeColumns(name, unit, changes) {
  if (!changes) return [];
  const { delta, significant } = changes;
  const values = delta.map((change) => change && Math.abs(change));
  /** @param {number} id */
  const cell = (id) => numberCell(changeMark(unit, delta[id], significant[id]) ?? UNKNOWN);
  const width = unit === "seconds" ? 86 : countWidth(delta) + 10;
  return [{ key: `delta-${name}`, title: `Δ ${name}`, width, values, cell }];
}

/** All but the name. Those that nothing measured are left out. */
function figureColumns() {
  const { calls, seqs, self, total, selfError } = shown.figures.functions;
  const { diff } = shown;
  const perCall = ofEvent(self).map((value, id) => {
    const count = calls[id];
    return count && value ? value / count : null;
  });
  const errors = report.events[state.event]?.exact ? [] : ofEvent(selfError);
  const columns = [
    ...amountColumns("self", ofEvent(self)),
    ...(diff
      ? changeColumns("self", eventUnit(), diff.self[state.event])
      : [minorColumn("error", "±", errors)]),
    ...amountColumns("total", ofEvent(total)).slice(0, diff ? 1 : 2),
    countColumn("calls", "calls", calls),
    ...changeColumns("calls", "", diff?.calls),
    countColumn("seqs", "call_seqs", seqs),
    ...(diff
      ? changeColumns("call_seqs", "", diff.seqs)
      : [minorColumn("per-call", "self/call", perCall)]),
  ];
  return columns.filter(({ values }) => anyKnown(values));
}
