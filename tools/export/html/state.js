// state.js: what the reader has chosen. It lives in the URL, so links and the Back button work.
"use strict";

/**
 * @typedef {object} State
 * @property {number | null} function
 * @property {number} event
 * @property {number | null} thread
 * @property {TimeRange | null} during
 * @property {number[]} zoom The functions from the top of the flame graph to the frame.
 * @property {boolean} inverted
 * @property {string} width Of the flame graph's frames: "event" or "call_seqs".
 * @property {string} search
 * @property {string} sort A column's key, after a minus sign if reversed.
 * @property {string} color A coloring's key.
 */

/** @type {State} */
const DEFAULT_STATE = {
  function: null,
  event: 0,
  thread: null,
  during: null,
  zoom: [],
  inverted: report.inverted,
  width: report.figures.whole.some(Boolean) ? "event" : "call_seqs",
  search: "",
  sort: "",
  color: "",
};

/** @type {(keyof State)[]} What decides the figures. */
const SLICE = ["thread", "during"];

let state = DEFAULT_STATE;

/** What follows from the state. */
const shown = {
  figures: report.figures,
  /** @type {boolean[] | null} By function; null without a search. */
  found: null,
  diff: report.diff,
};

/** @type {{ keys: (keyof State)[], update: () => void }[]} */
const observers = [];

/**
 * Calls `update` at the start, and whenever one of these parts of the state changes.
 * @param {(keyof State)[]} keys
 * @param {() => void} update
 */
function observe(keys, update) {
  observers.push({ keys, update });
}

/**
 * Seconds as FROM..TO, of which either may be left out.
 * @param {string} text
 * @returns {TimeRange | null}
 */
function parseRange(text) {
  const [from, to, more] = text.split("..").map((part) => part.trim());
  /** @type {TimeRange} */
  const range = [Number(from), to === "" ? Infinity : Number(to)];
  return more === undefined && range[0] >= 0 && range[0] < range[1] ? range : null;
}

/** @param {TimeRange} range */
function rangeText([from, to]) {
  return `${from}..${to === Infinity ? "" : to}`;
}

/** @returns {State} */
function stateFromUrl() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const event = report.events.findIndex(({ name }) => name === fields.get("event"));
  const thread = THREAD_KEYS.findIndex((key) => key === fields.get("thread"));
  const zoom = fields.getAll("zoom").map((key) => functionKeys.ids.get(key) ?? -1);
  return {
    function: functionKeys.ids.get(fields.get("function") ?? "") ?? null,
    event: Math.max(event, 0),
    thread: report.byThread && thread >= 0 ? thread : null,
    during: report.timeline && parseRange(fields.get("during") ?? ""),
    zoom: zoom.includes(-1) ? zoom.slice(0, zoom.indexOf(-1)) : zoom,
    inverted: (fields.get("inverted") ?? String(report.inverted)) === "true",
    width: fields.get("width") ?? DEFAULT_STATE.width,
    search: fields.get("search") ?? "",
    sort: fields.get("sort") ?? "",
    color: fields.get("color") ?? "",
  };
}

/** @param {State} chosen */
function urlFor(chosen) {
  const fields = new URLSearchParams();
  if (chosen.function !== null) fields.set("function", functionKeys.keys[chosen.function]);
  if (chosen.event > 0) fields.set("event", report.events[chosen.event].name);
  if (chosen.thread !== null) fields.set("thread", THREAD_KEYS[chosen.thread]);
  if (chosen.during) fields.set("during", rangeText(chosen.during));
  for (const key of /** @type {const} */ (["inverted", "width", "search", "sort", "color"]))
    if (chosen[key] !== DEFAULT_STATE[key]) fields.set(key, String(chosen[key]));
  for (const id of chosen.zoom) fields.append("zoom", functionKeys.keys[id]);
  return `#${fields}`;
}

function sumSlice() {
  const { stacks, threads, timeline, figures, diff } = report;
  const { thread, during } = state;
  if (stacks && timeline && during) shown.figures = rangeFigures(stacks, timeline, during, thread);
  else shown.figures = stacks && thread !== null ? threadFigures(stacks, threads, thread) : figures;
  shown.diff = thread === null ? diff : threadChanges(shown.figures, thread);
}

/**
 * @param {State} next
 * @param {boolean} [everything] Also update what has not changed.
 */
function showState(next, everything = false) {
  const before = state;
  /** @param {keyof State} key */
  const changed = (key) => everything || String(before[key]) !== String(next[key]);
  state = next;
  if (SLICE.some(changed)) sumSlice();
  if (changed("search"))
    shown.found = next.search.trim() ? searchFunctions(next.search.trim()) : null;
  for (const { keys, update } of observers) if (keys.some(changed)) update();
}

/**
 * @param {Partial<State>} change
 * @param {"step" | "adjust"} [kind] Only a step is worth going back to.
 */
function choose(change, kind = "step") {
  showState({ ...state, ...change });
  const url = urlFor(state);
  if (url === location.hash) return;
  try {
    history[kind === "step" ? "pushState" : "replaceState"](null, "", url);
  } catch {
    // Browsers limit how fast history may change, and forbid it in a sandboxed frame.
  }
}

/**
 * The chosen event's column; an empty one in a profile without events.
 * @template Value
 * @param {Value[][]} columns
 */
function ofEvent(columns) {
  return columns[state.event] ?? [];
}

/** What percentages are of: where some figures are negative, the growth. */
function eventWhole() {
  return sumOf([shown.figures.whole[state.event], shown.figures.shrinkage[state.event]]);
}

function eventUnit() {
  return report.events[state.event]?.unit ?? "";
}

/** @param {number | null} value */
function eventText(value) {
  return quantityText(eventUnit(), value);
}
