// slices.js: the figures of one thread or a range of time, summed when it is chosen. They are the
// figures that cprof-report gives with --thread or --during.
"use strict";

/** @typedef {Required<Figures>} Slice */

/**
 * @param {Column} column
 * @param {number | null} id
 * @param {number} more
 */
function addKnown(column, id, more) {
  const value = id === null ? null : column[id];
  if (id !== null && value !== null) column[id] = value + more;
}

/**
 * Zero wherever the whole run's figure is known, and the slice's can be.
 * @param {boolean} counted Whether the slice's calls are known by function.
 * @param {boolean} timed Whether it is a range of time, of which nothing exact is known.
 * @returns {Slice}
 */
function emptySlice(counted, timed) {
  const { functions, arcs, nodeSelf, nodeCalls, whole } = report.figures;
  /** @type {(column: Column, known: boolean) => Column} */
  const zeros = (column, known) => column.map((value) => (value === null || !known ? null : 0));
  const measured = report.events.map(({ exact }) => !(exact && timed));
  /** @param {Column[]} columns */
  const byEvent = (columns) => columns.map((column, event) => zeros(column, measured[event]));
  /** @returns {number[]} */
  const byPlace = () => Array(report.placeCount).fill(0);
  return {
    calls: null,
    whole: measured.map((known) => (known ? 0 : null)),
    shrinkage: whole.map(() => 0),
    overhead: whole.map(() => 0),
    samples: whole.map(() => 0),
    functions: {
      calls: zeros(functions.calls, counted),
      seqs: zeros(functions.seqs, counted),
      self: byEvent(functions.self),
      total: byEvent(functions.total),
      selfError: byEvent(functions.selfError),
      totalError: byEvent(functions.totalError),
    },
    arcs: {
      calls: zeros(arcs.calls, counted),
      seqs: zeros(arcs.seqs, counted),
      total: byEvent(arcs.total),
    },
    nodeSelf: nodeSelf.map((column) => column.map(() => 0)),
    nodeCalls: timed ? null : nodeCalls && zeros(nodeCalls, true),
    places: { self: whole.map(byPlace), waiting: whole.map(byPlace), calls: byPlace() },
  };
}

/**
 * @param {Slice} slice
 * @param {Stacks} stacks
 * @param {number} thread
 */
function addThreadCalls({ functions, arcs, places, nodeCalls }, { calls, contexts }, thread) {
  calls?.thread.forEach((owner, at) => {
    if (owner !== thread) return;
    addKnown(arcs.calls, calls.arc[at], calls.calls[at]);
    addKnown(arcs.seqs, calls.arc[at], calls.pairSeqs[at]);
    addKnown(functions.calls, calls.callee[at], calls.calls[at]);
    addKnown(functions.seqs, calls.callee[at], calls.calleeSeqs[at]);
    addKnown(places.calls, calls.place[at], calls.calls[at]);
  });
  contexts.thread.forEach((owner, at) => {
    if (owner === thread && nodeCalls) addKnown(nodeCalls, contexts.node[at], contexts.calls[at]);
  });
}

/**
 * Tells whether a sample meets an id for the first time, so that recursion counts it once.
 * @param {number} count Of ids.
 * @returns {(id: number | null, sample: number) => boolean}
 */
function firstMeeting(count) {
  const last = new Int32Array(count).fill(-1);
  return (id, sample) => {
    if (id === null || last[id] === sample) return false;
    last[id] = sample;
    return true;
  };
}

/**
 * @param {Slice} slice
 * @param {Stacks["frames"]} frames
 * @param {Samples} samples
 * @param {(at: number) => number} shareOf How much of a sample is in the slice, from 0 to 1.
 */
function addSamples(slice, frames, samples, shareOf) {
  const { functions, arcs, places } = slice;
  const meetsFunction = firstMeeting(functions.calls.length);
  const meetsArc = firstMeeting(arcs.calls.length);
  const meetsPlace = firstMeeting(report.placeCount);
  samples.event.forEach((event, at) => {
    const share = shareOf(at);
    if (event === null || share === 0) return;
    const [value, variance] = [share * samples.value[at], share * samples.error[at] ** 2];
    let frame = samples.frame[at];
    if (frame === null) return addKnown(slice.overhead, event, value);
    slice.samples[event] += share * samples.hits[at];
    slice.shrinkage[event] -= Math.min(value, 0);
    addKnown(slice.whole, event, value);
    addKnown(slice.nodeSelf[event], frames.node[frame], value);
    addKnown(places.self[event], samples.place[at], value);
    addKnown(functions.self[event], frames.function[frame], value);
    addKnown(functions.selfError[event], frames.function[frame], variance);
    for (; frame !== null; frame = frames.parent[frame]) {
      const [id, place] = [frames.function[frame], frames.place[frame]];
      if (meetsFunction(id, at)) {
        addKnown(functions.total[event], id, value);
        addKnown(functions.totalError[event], id, variance);
      }
      for (const arc of [frames.arc[frame], frames.indirectArc[frame]])
        if (meetsArc(arc, at)) addKnown(arcs.total[event], arc, value);
      if (meetsPlace(place, at)) addKnown(places.waiting[event], place, value);
    }
  });
  for (const column of [...functions.selfError, ...functions.totalError])
    column.forEach((variance, id) => (column[id] = variance && Math.sqrt(variance)));
}

/**
 * @param {Stacks} stacks
 * @param {Thread[]} threads
 * @param {number} thread -1 for one that never ran.
 */
function threadFigures(stacks, threads, thread) {
  const { calls, overhead } = threads[thread] ?? { calls: 0, overhead: [] };
  // A merged profile may know how many calls a thread made, but not which.
  const slice = emptySlice(calls === 0 || stacks.calls !== null, false);
  addThreadCalls(slice, stacks, thread);
  addSamples(slice, stacks.frames, stacks.samples, (at) =>
    Number(stacks.samples.thread[at] === thread),
  );
  return { ...slice, calls, overhead };
}

/**
 * @param {Timeline["moments"]} moments
 * @param {number} at
 * @param {TimeRange} range
 */
function shareInRange(moments, at, [from, to]) {
  const [start, end] = [moments.start[at], moments.end[at]];
  if (start === end) return Number(from <= start && start < to);
  return Math.max(Math.min(end, to) - Math.max(start, from), 0) / (end - start);
}

/**
 * @param {Stacks} stacks
 * @param {Timeline} timeline
 * @param {TimeRange} range
 * @param {number | null} thread
 */
function rangeFigures({ frames }, { moments }, range, thread) {
  const slice = emptySlice(false, true);
  addSamples(slice, frames, moments, (at) =>
    thread === null || moments.thread[at] === thread ? shareInRange(moments, at, range) : 0,
  );
  return slice;
}
