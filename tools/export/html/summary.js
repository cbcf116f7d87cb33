// summary.js: the command, the figures of what is chosen, and the notes.
"use strict";

function callsFact() {
  const calls = shown.figures.calls;
  if (calls === null) return null;
  const base = shown.diff?.baseCalls ?? calls;
  const change = base === calls ? null : changeInFull("", { delta: [calls - base], error: [0] }, 0);
  const bound = report.functions.inexact.includes(1) ? "≥" : "";
  const hooks = report.summary.hooks.map((hook) => (hook === "patch" ? "patching the code" : hook));
  return fact("Calls", bound + countText(calls), {
    className: "exact",
    remarks: [change ?? `counted by ${hooks.join(" and ")}`],
  });
}

function eventFact() {
  const id = state.event;
  if (report.events.length === 0) return null;
  const { name, unit, exact, run } = report.events[id];
  const { whole, samples, overhead } = shown.figures;
  const isPart = shown.figures !== report.figures || whole[id] !== run;
  const basis = exact ? "exact" : countOf(Math.round(samples[id]), "sample");
  return fact(name + (overhead[id] ? " in the program" : ""), quantityText(unit, whole[id]), {
    remarks: [
      changeInFull(unit, shown.diff?.whole, id),
      whole[id] !== null && isPart && run > 0 && !report.figures.shrinkage[id]
        ? `${percentText(whole[id], run)} of the run`
        : null,
      whole[id] === null ? null : basis,
    ],
  });
}

function overheadFact() {
  const { overhead, whole } = shown.figures;
  const id = state.event;
  if (!overhead[id]) return null;
  const { name, unit } = report.events[id];
  const share = percentText(overhead[id], sumOf([overhead[id], whole[id]]));
  return fact(`${name} in cprof`, quantityText(unit, overhead[id]), {
    remarks: [`${share}, left out`],
  });
}

/**
 * @param {string} label
 * @param {number | null} seconds
 */
function clockFact(label, seconds) {
  return seconds === null ? null : fact(label, quantityText("seconds", seconds));
}

function runFacts() {
  const { processes, threads, wallSeconds, cpuSeconds, pausedSeconds } = report.summary;
  const { thread, during } = state;
  if (thread !== null || during)
    return [
      thread === null || during
        ? null
        : clockFact("CPU time", report.threads[thread].cpuSeconds || null),
      thread === null ? null : fact("Percentages are of thread", threadName(thread)),
      during && fact(thread === null ? "Percentages are of seconds" : "Seconds", rangeText(during)),
    ];
  return [
    clockFact("CPU time", cpuSeconds),
    clockFact("Wall time", wallSeconds),
    clockFact("Paused", pausedSeconds || null),
    processes > 1 ? fact("Processes", countText(processes)) : null,
    fact("Threads", countText(threads)),
  ];
}

function comparisonNote() {
  if (!report.base) return null;
  const { command, path, threads } = report.base;
  const thread = state.thread === null ? null : threads[threadInBase(state.thread)];
  let which = "";
  if (thread !== null)
    which = thread
      ? ` This thread is compared with its ${thread.name} (${thread.tid}).`
      : " It has no such thread.";
  return (
    `Compared with ${path}, a profile of ${command.trim()}.${which} Δ is the change from it; ` +
    "one in parentheses is within sampling error (twice its ±)."
  );
}

function filterNote() {
  const [rows, all] = [report.rows.length, report.functions.name.length];
  const effect =
    rows < all
      ? `: ${countText(rows)} of ${countOf(all, "function")}, and the stacks that hold one`
      : "";
  return report.filters || effect ? `Filtered by ${report.filters || "name"}${effect}.` : null;
}

function thinningNote() {
  const resolution = state.during && report.timeline?.resolution;
  if (!resolution) return null;
  const spacing = quantityText("seconds", resolution);
  return `The timeline was thinned to about one sample every ${spacing}. Raise CPROF_TIMELINE_MB for more.`;
}

function startSummary() {
  const { command } = report.summary;
  document.title = `${command} – cprof`;
  byId("command").textContent = byId("command").title = command;
  observe([...SLICE, "event"], () => {
    fill(byId("facts"), [callsFact(), eventFact(), overheadFact(), ...runFacts(), timedFact()]);
    const notes = [comparisonNote(), filterNote(), thinningNote(), ...report.notes].filter(Boolean);
    fill(
      byId("notes"),
      notes.map((note) => element("li", "", note)),
    );
    byId("notes").hidden = notes.length === 0;
  });
}
