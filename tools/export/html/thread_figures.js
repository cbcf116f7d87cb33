// thread_figures.js: one thread's figures, summed when it is chosen, since a thousand threads'
// worth would not fit in a page. They are the figures that cprof-report --thread gives.
"use strict";

/**
 * Zero wherever the figure is known for all threads together.
 * @param {Column} column
 * @returns {Column}
 */
function zerosLike(column) {
  return column.map((value) => (value === null ? null : 0));
}

/**
 * @param {Column} column
 * @param {number} id
 * @param {number} more
 */
function addKnown(column, id, more) {
  const value = column[id];
  if (value !== null) column[id] = value + more;
}

/**
 * @param {Figures} figures
 * @param {ByThread} data
 * @param {number} thread
 */
function addThreadCalls({ functions, arcs }, { calls }, thread) {
  calls.thread.forEach((owner, at) => {
    if (owner !== thread) return;
    const arc = calls.arc[at];
    addKnown(arcs.calls, arc, calls.calls[at]);
    addKnown(arcs.seqs, arc, calls.pairSeqs[at]);
    addKnown(functions.calls, report.arcs.callee[arc], calls.calls[at]);
    addKnown(functions.seqs, report.arcs.callee[arc], calls.calleeSeqs[at]);
  });
}

/**
 * Leaves variances in the error columns.
 * @param {Figures} figures
 * @param {ByThread} data
 * @param {number} thread
 */
function addThreadSamples({ functions, arcs, nodeSelf }, { frames, samples }, thread) {
  // The last sample credited to each, so that recursion counts a sample once.
  const functionSeen = new Int32Array(functions.calls.length).fill(-1);
  const arcSeen = new Int32Array(arcs.calls.length).fill(-1);
  samples.thread.forEach((owner, at) => {
    if (owner !== thread) return;
    const [event, value, variance] = [samples.event[at], samples.value[at], samples.error[at] ** 2];
    const node = frames.node[samples.frame[at]];
    nodeSelf[event][node] += value;
    addKnown(functions.self[event], report.nodes.function[node], value);
    addKnown(functions.selfError[event], report.nodes.function[node], variance);
    /** @type {number | null} */
    let frame = samples.frame[at];
    for (; frame !== null; frame = frames.parent[frame]) {
      const id = report.nodes.function[frames.node[frame]];
      const arc = frames.arc[frame];
      if (functionSeen[id] !== at) {
        addKnown(functions.total[event], id, value);
        addKnown(functions.totalError[event], id, variance);
      }
      functionSeen[id] = at;
      if (arc === null || arcSeen[arc] === at) continue;
      addKnown(arcs.total[event], arc, value);
      arcSeen[arc] = at;
    }
  });
}

/**
 * @param {ByThread} data
 * @param {number} thread
 * @returns {Figures}
 */
function threadFigures(data, thread) {
  const { functions, arcs, nodeSelf, whole } = report.figures;
  const calls = report.threads[thread].calls;
  // A merged profile may know how many calls a thread made, but not which.
  const callsKnown = calls === 0 || data.calls.thread.includes(thread);
  /** @param {Column} column */
  const counts = (column) => (callsKnown ? zerosLike(column) : column.map(() => null));
  const figures = {
    calls,
    whole,
    functions: {
      calls: counts(functions.calls),
      seqs: counts(functions.seqs),
      self: functions.self.map(zerosLike),
      total: functions.total.map(zerosLike),
      selfError: functions.selfError.map(zerosLike),
      totalError: functions.totalError.map(zerosLike),
    },
    arcs: { calls: counts(arcs.calls), seqs: counts(arcs.seqs), total: arcs.total.map(zerosLike) },
    nodeSelf: nodeSelf.map((column) => column.map(() => 0)),
  };
  addThreadCalls(figures, data, thread);
  addThreadSamples(figures, data, thread);
  for (const column of [...figures.functions.selfError, ...figures.functions.totalError])
    column.forEach((variance, id) => (column[id] = variance && Math.sqrt(variance)));
  return figures;
}
