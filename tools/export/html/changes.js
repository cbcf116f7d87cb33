// changes.js: changes from a base profile, of the whole run or of one thread.
"use strict";

/**
 * Whether a change is beyond two standard deviations, as in diff.h.
 * @param {Changes} changes
 * @param {number} id
 */
function isSignificant({ delta, error }, id) {
  return Math.abs(delta[id] ?? 0) > 2 * error[id];
}

/**
 * @param {string} unit
 * @param {Changes} changes
 * @param {number} id
 */
function changeMark(unit, changes, id) {
  const delta = changes.delta[id];
  if (delta === null) return null;
  const text = deltaText(unit, delta);
  if (isSignificant(changes, id)) return element("span", delta > 0 ? "worse" : "better", text);
  return element("span", "faint", delta ? `(${text})` : text);
}

/**
 * The change with its error.
 * @param {string} unit
 * @param {Changes | undefined} changes
 * @param {number} id
 */
function changeInFull(unit, changes, id) {
  const mark = changes && changeMark(unit, changes, id);
  if (!mark) return null;
  const error = changes.error[id] ? ` ± ${quantityText(unit, changes.error[id])}` : null;
  return element("span", "change", "Δ ", mark, error);
}

/**
 * The base's thread that has the same name, and the same place among its namesakes; or -1.
 * @param {number} thread
 */
function threadInBase(thread) {
  return threadKeys(report.base?.threads ?? []).indexOf(THREAD_KEYS[thread]);
}

/**
 * @typedef {[values: Column, errors?: Column, period?: number]} Side
 * @param {Changes} ofRun Says which can be known.
 * @param {Side} now
 * @param {Side} before
 * @returns {Changes}
 */
function changesBetween(ofRun, now, before) {
  const delta = ofRun.delta.map((known, id) => {
    const [first, second] = [before[0][id], now[0][id]];
    return known === null || first === null || second === null ? null : second - first;
  });
  // No samples is no proof of no time: that side is as unsure as one sample.
  /** @type {(side: Side, id: number) => number} */
  const unsure = ([values, errors, period], id) => (values[id] ? errors?.[id] : period) ?? 0;
  const error = delta.map((_, id) =>
    now[0][id] || before[0][id] ? Math.hypot(unsure(now, id), unsure(before, id)) : 0,
  );
  return { delta, error };
}

/**
 * @param {Figures} now The thread's.
 * @param {number} thread
 * @returns {Diff | null}
 */
function threadChanges(now, thread) {
  const { base, diff } = report;
  if (!diff || !base?.stacks) return null;
  const before = threadFigures(base.stacks, base.threads, threadInBase(thread));
  /** @param {"self" | "total"} name */
  const sampled = (name) =>
    report.events.map(({ period }, event) => {
      /** @type {(figures: Figures, period: number) => Side} */
      const side = ({ functions }, period) => [
        functions[name][event],
        functions[`${name}Error`][event],
        period,
      ];
      return changesBetween(
        diff[name][event],
        side(now, period),
        side(before, base.periods[event]),
      );
    });
  /** @type {(figures: Figures) => Side} */
  const whole = ({ whole, functions }) => [
    whole,
    functions.selfError.map((errors) => Math.sqrt(sumOf(errors.map((error) => (error ?? 0) ** 2)))),
  ];
  return {
    baseCalls: diff.baseCalls === null ? null : before.calls,
    whole: changesBetween(diff.whole, whole(now), whole(before)),
    status: diff.status,
    calls: changesBetween(diff.calls, [now.functions.calls], [before.functions.calls]),
    seqs: changesBetween(diff.seqs, [now.functions.seqs], [before.functions.seqs]),
    self: sampled("self"),
    total: sampled("total"),
  };
}
