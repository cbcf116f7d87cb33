// threads.js: titles that tell threads apart, though most have the same name.
"use strict";

/** By thread: the function with most samples of the first event, or else with most calls. */
function busiestFunctions() {
  const { stacks, threads } = report;
  /** @type {Map<number, number>[][]} By thread: amounts by function, of samples and of calls. */
  const sums = threads.map(() => [new Map(), new Map()]);
  /** @type {(amounts: Map<number, number>, id: number, more: number) => void} */
  const add = (amounts, id, more) => void amounts.set(id, (amounts.get(id) ?? 0) + more);
  const { frames, samples, calls } = stacks ?? {};
  samples?.thread.forEach((thread, at) => {
    const frame = samples.frame[at];
    if (frames && frame !== null && samples.event[at] === 0)
      add(sums[thread][0], frames.function[frame], samples.value[at]);
  });
  calls?.thread.forEach((thread, at) => add(sums[thread][1], calls.callee[at], calls.calls[at]));
  return sums.map(([sampled, called]) => {
    const ranked = [...(sampled.size > 0 ? sampled : called)].sort((a, b) => b[1] - a[1]);
    return ranked.length > 0 ? ranked[0][0] : null;
  });
}

/** @param {number} id */
function threadName(id) {
  const { name, tid, pid, threads } = report.threads[id];
  const process = report.summary.processes > 1 && tid !== pid ? ` of process ${pid}` : "";
  const which = tid ? `${tid}${tid === pid ? ", main" : ""}` : countOf(threads, "thread");
  return `${name} (${which}${process})`;
}

function threadTitles() {
  return busiestFunctions().map((busiest, id) => {
    const work = busiest === null ? "" : `, most in ${splitName(functionLabel(busiest)).own}`;
    const { cpuSeconds } = report.threads[id];
    return (
      threadName(id) + (cpuSeconds ? `, ${quantityText("seconds", cpuSeconds)} CPU` : "") + work
    );
  });
}
