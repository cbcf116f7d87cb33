// summary.js: the command, the run's figures and the notes.
"use strict";

/**
 * @param {string} unit
 * @param {number | null} delta
 * @param {number} significant
 */
function changeMark(unit, delta, significant) {
  if (delta === null) return null;
  const tone = !significant ? "faint" : delta > 0 ? "worse" : "better";
  const text = deltaText(unit, delta);
  return element("span", tone, delta && !significant ? `(${text})` : text);
}

function callsFact() {
  const calls = report.figures.calls;
  if (calls === null) return null;
  const base = report.diff?.baseCalls ?? null;
  const change = base === null || base === calls ? null : changeMark("", calls - base, 1);
  return fact("Calls", countText(calls), { className: "exact", remarks: [change, "counted"] });
}

/**
 * @param {ProfileEvent} event
 * @param {number} id
 */
function eventFact(event, id) {
  const basis = event.exact ? "exact" : countOf(event.samples, "sample");
  const change = changeMark(event.unit, event.delta, event.significant);
  const value = quantityText(event.unit, report.figures.whole[id]);
  return fact(event.name + (event.overhead ? " in the program" : ""), value, {
    remarks: [change, basis],
  });
}

function overheadFact() {
  const id = report.events.findIndex((event) => event.overhead > 0);
  if (id < 0) return null;
  const { name, unit, overhead } = report.events[id];
  const share = percentText(overhead, overhead + report.figures.whole[id]);
  return fact(`${name} in cprof`, quantityText(unit, overhead), {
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

function startSummary() {
  const { command, hooks, processes, threads, wallSeconds, cpuSeconds } = report.summary;
  document.title = `${command} – cprof`;
  byId("command").textContent = byId("command").title = command;
  fill(byId("facts"), [
    callsFact(),
    ...report.events.map(eventFact),
    overheadFact(),
    clockFact("CPU time", cpuSeconds),
    clockFact("Wall time", wallSeconds),
    processes > 1 ? fact("Processes", countText(processes)) : null,
    fact("Threads", countText(threads)),
    fact("Hooks", hooks.join(", ") || "none"),
  ]);
  fill(
    byId("notes"),
    report.notes.map((note) => element("li", "", note)),
  );
  byId("notes").hidden = report.notes.length === 0;
}
