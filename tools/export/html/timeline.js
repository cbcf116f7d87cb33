// timeline.js: a strip per thread that shows when it ran and when it was blocked. Dragging over the
// strips chooses a range of time.
"use strict";

const STRIP_HEIGHT = 16;
const AXIS_HEIGHT = 16;
const SHORTEST_DRAG = 4;

/**
 * @typedef {object} Strip
 * @property {number | null} thread Null for that of the live heap.
 * @property {string} name
 * @property {string} number A thread's id, or the most bytes.
 * @property {Float32Array} rising By interval, from 0 to 1: drawn up from the strip's bottom.
 * @property {Float32Array} blocked Drawn down from its top.
 */

const timeline = {
  scroller: byId("timeline"),
  canvas: findAs("timeline-canvas", HTMLCanvasElement),
  /** @type {Strip[]} */
  strips: [],
  /** @type {[from: number, to: number] | null} In pixels, while the pointer is down. */
  drag: null,
};

/** @param {string} name */
function eventNamed(name) {
  return report.events.findIndex((event) => event.name === name);
}

/**
 * By thread and interval: the share of the interval that an event's moments fill.
 * @param {Timeline} data
 * @param {number} event
 */
function loadsOf({ from, to, interval, moments }, event) {
  const count = Math.ceil((to - from) / interval);
  /** @type {Map<number, Float32Array>} */
  const loads = new Map();
  moments.thread.forEach((thread, at) => {
    if (moments.event[at] !== event) return;
    const load = loads.get(thread) ?? new Float32Array(count);
    loads.set(thread, load);
    let step = Math.floor((moments.start[at] - from) / interval);
    for (; step < count && from + step * interval <= moments.end[at]; step++) {
      const share = shareInRange(moments, at, [
        from + step * interval,
        from + (step + 1) * interval,
      ]);
      load[step] += (share * moments.value[at]) / interval;
    }
  });
  return loads;
}

/**
 * Without cpu, a thread runs whenever it is not blocked. A counter is drawn against its peak.
 * @param {Timeline} data
 */
function threadStrips(data) {
  const blocked = loadsOf(data, eventNamed("blocked"));
  const sampled = report.events.findIndex(({ exact, name }) => !exact && name !== "blocked");
  const event = [eventNamed("cpu"), eventNamed("wall"), sampled].find((id) => id >= 0) ?? -1;
  const running = loadsOf(data, event);
  const { name, unit } = report.events[event] ?? {};
  const peak = [...running.values()].reduce((most, load) => Math.max(most, ...load), 0);
  const seen = new Set(data.moments.thread);
  const none = new Float32Array(0);
  const strips = threadsInOrder(report.threads)
    .filter((thread) => seen.has(thread))
    .map((thread) => {
      const waits = blocked.get(thread) ?? none;
      const runs = (running.get(thread) ?? none).map((load, step) => {
        if (unit !== "seconds") return load / peak;
        return name === "wall" ? load - (waits[step] ?? 0) : load;
      });
      const { name: title, tid } = report.threads[thread];
      return { thread, name: title, number: tid ? String(tid) : "…", rising: runs, blocked: waits };
    });
  const runs = name === "cpu" || (name === "wall" && blocked.size > 0);
  fill(byId("timeline-legend"), [
    ...(name ? [swatch("var(--self-bar)"), runs ? "running" : name] : []),
    ...(blocked.size > 0 ? [swatch("var(--seqs-bar)"), "blocked"] : []),
  ]);
  return strips;
}

/**
 * The most that was live in each interval; no strip without heap-live.
 * @param {Timeline} data
 * @returns {Strip[]}
 */
function heapStrips({ from, to, interval, heap }) {
  const peak = heap.bytes.reduce((most, bytes) => Math.max(most, bytes), 0);
  const rising = new Float32Array(Math.ceil((to - from) / interval));
  heap.bytes.forEach((bytes, at) => {
    const end = Math.min(((heap.from[at + 1] ?? to) - from) / interval, rising.length);
    for (let step = Math.max(Math.floor((heap.from[at] - from) / interval), 0); step < end; step++)
      rising[step] = Math.max(rising[step], bytes / peak);
  });
  const number = quantityText("bytes", peak);
  return peak
    ? [{ thread: null, name: "live heap", number, rising, blocked: new Float32Array(0) }]
    : [];
}

function stripLabelWidth() {
  return Math.round(clamp(timeline.scroller.clientWidth / 6, 90, 150));
}

/**
 * Between seconds and pixels.
 * @param {Timeline} data
 */
function timeScale({ from, to }) {
  const left = stripLabelWidth();
  const perSecond = (timeline.scroller.clientWidth - left) / (to - from);
  return {
    perSecond,
    x: (/** @type {number} */ time) => left + (clamp(time, from, to) - from) * perSecond,
    time: (/** @type {number} */ x) => clamp(from + (x - left) / perSecond, from, to),
  };
}

/**
 * @param {Brush} brush
 * @param {Timeline} data
 * @param {number} place
 */
function paintStrip({ context, text, faint, accent, color }, data, place) {
  const { thread, name, number, rising, blocked } = timeline.strips[place];
  const scale = timeScale(data);
  const [left, height] = [stripLabelWidth(), STRIP_HEIGHT - 2];
  const bottom = AXIS_HEIGHT + place * STRIP_HEIGHT + height - timeline.scroller.scrollTop;
  const [runColor, blockColor] = [
    color(thread === null ? "--better" : "--self-bar"),
    color("--seqs-bar"),
  ];
  context.globalAlpha = state.thread === null || state.thread === thread ? 1 : 0.35;
  context.fillStyle = color("--hover");
  context.fillRect(left, bottom, timeline.scroller.clientWidth - left, -height);
  for (let step = 0; step < Math.max(rising.length, blocked.length); step++) {
    const [x, next] = [step, step + 1].map((at) =>
      Math.round(scale.x(data.from + at * data.interval)),
    );
    const runs = clamp(rising[step] ?? 0, 0, 1) * height;
    context.fillStyle = blockColor;
    context.fillRect(x, bottom - height, next - x, Math.min(blocked[step] ?? 0, 1) * height);
    context.fillStyle = runColor;
    context.fillRect(x, bottom, next - x, -runs);
  }
  const room = left - 12 - context.measureText(number).width;
  context.globalAlpha = 1;
  context.textAlign = "right";
  context.fillStyle = faint;
  context.fillText(number, left - 6, bottom - 3);
  context.textAlign = "left";
  context.fillStyle = thread !== null && state.thread === thread ? accent : text;
  context.fillText(
    cutToFit(name, (label) => context.measureText(label).width <= room),
    0,
    bottom - 3,
  );
}

/**
 * @param {Brush} brush
 * @param {Timeline} data
 */
function paintAxis({ context, faint, color }, data) {
  const scale = timeScale(data);
  const least = 70 / scale.perSecond;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const decimals = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
  context.fillStyle = color("--page");
  context.fillRect(0, 0, timeline.scroller.clientWidth, AXIS_HEIGHT);
  context.fillStyle = faint;
  for (
    let tick = Math.ceil(data.from / step);
    scale.x(tick * step) < scale.x(data.to) - 40;
    tick++
  ) {
    const x = Math.round(scale.x(tick * step));
    context.fillRect(x, 3, 1, AXIS_HEIGHT - 4);
    context.fillText(`${(tick * step).toFixed(decimals)} s`, x + 4, AXIS_HEIGHT - 4);
  }
}

/**
 * Veils the time that is not chosen.
 * @param {Brush} brush
 * @param {number[]} edges In pixels.
 */
function paintRange({ context, accent, color }, edges) {
  const { clientWidth, clientHeight } = timeline.scroller;
  const [left, from, to] = [stripLabelWidth(), Math.min(...edges), Math.max(...edges)];
  context.globalAlpha = 0.7;
  context.fillStyle = color("--page");
  context.fillRect(left, AXIS_HEIGHT, from - left, clientHeight);
  context.fillRect(to, AXIS_HEIGHT, clientWidth - to, clientHeight);
  context.globalAlpha = 1;
  context.strokeStyle = accent;
  context.strokeRect(from, AXIS_HEIGHT - 0.5, to - from, clientHeight - AXIS_HEIGHT);
}

/** @param {Timeline} data */
function paintTimeline(data) {
  const { canvas, scroller, strips, drag } = timeline;
  const { clientWidth, clientHeight, scrollTop } = scroller;
  const brush = clientWidth > stripLabelWidth() && freshBrush(canvas, clientWidth, clientHeight);
  if (!brush) return;
  const end = Math.min(strips.length, (scrollTop + clientHeight) / STRIP_HEIGHT);
  for (let place = Math.floor(scrollTop / STRIP_HEIGHT); place < end; place++)
    paintStrip(brush, data, place);
  paintAxis(brush, data);
  const edges = drag ?? state.during?.map(timeScale(data).x);
  if (edges) paintRange(brush, edges);
}
