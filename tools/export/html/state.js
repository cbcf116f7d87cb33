// state.js: what the reader has chosen. It lives in the URL, so links and the Back button work.
"use strict";

/**
 * @typedef {object} State
 * @property {number | null} function
 * @property {number} event
 * @property {number | null} thread
 * @property {number | null} zoom A node.
 * @property {string} search
 * @property {string} sort A column's key, after a minus sign if reversed.
 * @property {string} color A coloring's key.
 */

/** @type {State} */
const DEFAULT_STATE = {
  function: report.rows[0] ?? null,
  event: 0,
  thread: null,
  zoom: null,
  search: "",
  sort: "",
  color: "",
};

let state = DEFAULT_STATE;

/** What follows from the state. */
const shown = {
  figures: report.figures,
  /** @type {boolean[] | null} By function; null without a search. */
  found: null,
  /** @type {ReportData["diff"]} Changes are of all threads together. */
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
 * @param {string | null} text
 * @param {number} count
 */
function parseId(text, count) {
  return text !== null && /^\d+$/.test(text) && Number(text) < count ? Number(text) : null;
}

/**
 * The functions of one name. The URL names a function, so it also fits a later report.
 * @param {string | null} wanted
 */
function namesakes(wanted) {
  return report.functions.name.flatMap((name, id) => (name === wanted ? [id] : []));
}

/** @returns {State} */
function stateFromUrl() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const event = report.events.findIndex(({ name }) => name === fields.get("event"));
  return {
    function:
      namesakes(fields.get("function"))[Number(fields.get("nth"))] ?? DEFAULT_STATE.function,
    event: Math.max(event, 0),
    thread: report.byThread && parseId(fields.get("thread"), report.threads.length),
    zoom: parseId(fields.get("zoom"), report.nodes.parent.length),
    search: fields.get("search") ?? "",
    sort: fields.get("sort") ?? "",
    color: fields.get("color") ?? "",
  };
}

/** @param {State} chosen */
function urlFor(chosen) {
  const fields = new URLSearchParams();
  if (chosen.function !== null) {
    const name = report.functions.name[chosen.function];
    const nth = namesakes(name).indexOf(chosen.function);
    fields.set("function", name);
    if (nth > 0) fields.set("nth", String(nth));
  }
  if (chosen.event > 0) fields.set("event", report.events[chosen.event].name);
  for (const key of /** @type {const} */ (["thread", "zoom", "search", "sort", "color"]))
    if (chosen[key] !== DEFAULT_STATE[key]) fields.set(key, String(chosen[key]));
  return `#${fields}`;
}

/**
 * @param {State} next
 * @param {boolean} [everything] Also update what has not changed.
 */
function showState(next, everything = false) {
  const before = state;
  /** @param {keyof State} key */
  const changed = (key) => everything || before[key] !== next[key];
  state = next;
  if (changed("thread")) {
    const { byThread } = report;
    shown.figures =
      byThread && next.thread !== null ? threadFigures(byThread, next.thread) : report.figures;
    shown.diff = next.thread === null ? report.diff : null;
  }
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

function eventWhole() {
  return shown.figures.whole[state.event] ?? 0;
}

function eventUnit() {
  return report.events[state.event]?.unit ?? "";
}

/** @param {number | null} value */
function eventText(value) {
  return quantityText(eventUnit(), value);
}
