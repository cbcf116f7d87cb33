// latency.js: how long a timed function's calls took, and which were the slowest.
"use strict";

const HISTOGRAM_BINS = 36;
const LATENCY_FIGURES = /** @type {const} */ (["min", "p50", "p90", "p99", "max"]);

/** @param {number | null} seconds */
function secondsText(seconds) {
  return quantityText("seconds", seconds);
}

/**
 * Joins the bars into bins that each span the same ratio of times.
 * @param {Latency["bars"]} bars From the quickest; not empty.
 */
function latencyBins(bars) {
  const least = Math.max(bars[0].from, 1e-9);
  const span = Math.log(Math.max(bars[bars.length - 1].to / least, 2));
  const bins = Array.from({ length: HISTOGRAM_BINS }, () => ({ from: Infinity, to: 0, calls: 0 }));
  for (const { from, to, calls } of bars) {
    const place = (Math.log(Math.max((from + to) / 2, least) / least) / span) * HISTOGRAM_BINS;
    const bin = bins[Math.min(Math.floor(place), HISTOGRAM_BINS - 1)];
    Object.assign(bin, { from: Math.min(bin.from, from), to, calls: bin.calls + calls });
  }
  return { bins, ticks: [0, 0.5, 1].map((share) => least * Math.exp(span * share)) };
}

/**
 * Both scales are logarithmic, so that a rare slow call shows beside thousands of quick ones.
 * @param {Latency["bars"]} bars
 */
function histogram(bars) {
  const { bins, ticks } = latencyBins(bars);
  const most = Math.max(...bins.map(({ calls }) => calls));
  const columns = bins.map(({ from, to, calls }) => {
    const column = element("div", "");
    column.style.height = `${(100 * Math.log1p(calls)) / Math.log1p(most)}%`;
    if (calls)
      column.title = `${countOf(calls, "call")}: ${secondsText(from)} to ${secondsText(to)}`;
    return column;
  });
  const labels = ticks.map((tick) => element("span", "", secondsText(tick)));
  return element(
    "figure",
    "histogram faint",
    element("figcaption", "", `The highest bar is ${countOf(most, "call")}; log scales.`),
    element("div", "bins", ...columns),
    element("div", "ticks", ...labels),
  );
}

/** @param {Latency} latency */
function percentileTable({ figures, baseFigures }) {
  /** @type {(title: string, row: Latency["figures"]) => Child} */
  const line = (title, row) =>
    row &&
    element(
      "tr",
      "",
      element("td", "faint", baseFigures && title),
      ...LATENCY_FIGURES.map((name) => element("td", "number", secondsText(row[name]))),
    );
  const titles = ["", ...LATENCY_FIGURES].map((name) => element("th", "number", name));
  const head = element("tr", "", ...titles);
  return element("table", "percentiles", head, line("now", figures), line("base", baseFigures));
}

/**
 * Narrows the page to a call's thread and time.
 * @param {Latency["slowest"][number]} call
 */
function showCallButton({ seconds, start, tid }) {
  const thread = report.byThread ? report.threads.findIndex((other) => other.tid === tid) : -1;
  const [from, to] = [start, start + seconds].map((time) => Number(time.toFixed(9)));
  const button = element("button", "", "Show what it did");
  button.onclick = () =>
    choose({
      during: [from, to],
      thread: thread < 0 ? null : thread,
      event: eventNamed("wall") < 0 ? state.event : eventNamed("wall"),
      zoom: [],
    });
  return button;
}

/** @param {Latency["slowest"][number]} call */
function slowCall(call) {
  const { seconds, start, tid, stack } = call;
  const when = element("span", "faint", ` at ${start.toFixed(3)} s in thread ${tid}`);
  const frames = stack.map((id) => element("div", "named", functionLink(id))).reverse();
  const hasSamples = report.timeline && report.events.some(({ period }) => seconds >= period);
  return element(
    "details",
    "slow-call",
    element("summary", "", element("b", "", secondsText(seconds)), when),
    ...frames,
    hasSamples ? showCallButton(call) : null,
  );
}

/** @param {number} id */
function latencySection(id) {
  const latency = report.latencies.find((candidate) => candidate.function === id);
  if (!latency) return null;
  const { calls, unreturned, bars, slowest } = latency;
  const remarks = [
    countOf(calls, "timed call"),
    unreturned ? `${countText(unreturned)} never returned` : "",
    shown.figures === report.figures ? "" : "in the whole run",
  ];
  const heading = element("h3", "", "Latency ");
  heading.append(element("span", "faint", remarks.filter(Boolean).join(", ")));
  if (bars.length === 0) return element("div", "latency", heading);
  return element(
    "div",
    "latency",
    heading,
    percentileTable(latency),
    histogram(bars),
    element("h3", "", "Slowest calls"),
    ...slowest.map(slowCall),
  );
}

/**
 * Of the whole run.
 * @param {"p50" | "p99"} name
 * @param {number} rank
 * @returns {TableColumn}
 */
function latencyColumn(name, rank) {
  /** @type {Column} */
  const values = report.functions.name.map(() => null);
  if (shown.figures === report.figures)
    for (const latency of report.latencies)
      values[latency.function] = latency.figures?.[name] ?? null;
  /** @param {number} id */
  const cell = (id) => numberCell(secondsText(values[id]));
  return { key: name, title: name, rank, widest: widestText("seconds", values), values, cell };
}

/** Leads to the function whose timed calls took longest, and lists the others after it. */
function timedFact() {
  if (report.latencies.length === 0) return null;
  const button = element("button", "", countOf(report.latencies.length, "function"));
  button.id = "show-timed";
  button.onclick = () =>
    choose({
      function: report.latencies[0].function,
      sort: "p99",
      thread: null,
      during: null,
      search: "",
    });
  return fact("Timed", button);
}
