// table.js: the table of functions. Only the rows in view exist as elements.
"use strict";

const ROW_HEIGHT = 24;
const ROW_PADDING = 20;

const table = {
  scroller: byId("table"),
  /** @type {TableColumn[]} */
  columns: [],
  /** @type {number[]} By column, in pixels. */
  widths: [],
  /** @type {number[][]} The columns that are shown together. */
  sets: [],
  set: 0,
  /** @type {number[]} The functions listed, in order. */
  rows: [],
};

/** @param {number} id */
function ranInSlice(id) {
  const { calls, self, total } = shown.figures.functions;
  const changes = shown.diff ? [shown.diff.calls, ...shown.diff.total, ...shown.diff.self] : [];
  return [calls, ...self, ...total, ...changes.map(({ delta }) => delta)].some(
    (column) => column[id],
  );
}

/** @param {string} sort */
function canSortBy(sort) {
  const wanted = sort.replace(/^-/, "");
  return wanted === "name" || table.columns.some(({ key }) => key === wanted);
}

/** The order of the rows: the command line's, until the reader chooses another. */
function sortOrder() {
  const isAsWritten = state.event === 0 && shown.figures === report.figures;
  const asListed = isAsWritten && !canSortBy(state.sort) && !(report.diff && !report.sort);
  const defaults = asListed ? [] : ["delta-self", "self", "delta-calls", "calls"];
  const sort = [state.sort, report.sort, ...defaults].find(canSortBy) ?? "";
  return { key: sort.replace(/^-/, ""), reversed: sort.startsWith("-"), asListed };
}

/**
 * What is unknown comes last either way.
 * @param {number[]} rows
 * @param {string} wanted A column's key.
 * @param {number} sign 1 for largest first.
 */
function sortByColumn(rows, wanted, sign) {
  const values = table.columns.find(({ key }) => key === wanted)?.values;
  if (!values) return;
  rows.sort((a, b) => {
    const [first, second] = [values[a], values[b]];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return sign * (second - first);
  });
}

/** @param {number[]} rows */
function sortRows(rows) {
  const { key, reversed, asListed } = sortOrder();
  const sign = reversed ? -1 : 1;
  const names = report.functions.name;
  if (asListed) return;
  // These settle ties: most functions have no self, and most changes are within sampling error.
  sortByColumn(rows, "total", 1);
  sortByColumn(rows, "delta-calls", 1);
  if (key === "name") rows.sort((a, b) => sign * textOrder(names[a], names[b]));
  else sortByColumn(rows, key, sign);
}

/**
 * @param {string} key
 * @param {string} title
 */
function headingButton(key, title) {
  const order = sortOrder();
  const button = element("button", "number", title);
  button.dataset.key = key;
  button.setAttribute("role", "columnheader");
  if (order.key === key)
    button.setAttribute(
      "aria-sort",
      order.reversed === (key === "name") ? "descending" : "ascending",
    );
  button.onclick = () => {
    choose({ sort: order.key === key && !order.reversed ? `-${key}` : key }, "adjust");
    table.scroller.querySelector("button[aria-sort]")?.closest("button")?.focus();
  };
  return button;
}

function shownColumns() {
  return (table.sets[table.set] ?? []).map((at) => table.columns[at]);
}

/** Lets the browser say how wide each column's heading and widest text are. */
function measureColumns() {
  const probes = table.columns.map(({ title, widest }) =>
    element("div", "row probe", numberCell(widest), element("b", "", `${title} ↓`)),
  );
  table.scroller.append(...probes);
  table.widths = probes.map((probe) => probe.offsetWidth + 1);
  for (const probe of probes) probe.remove();
}

/** @param {number} set */
function showColumnSet(set) {
  table.set = set;
  const widths = (table.sets[set] ?? []).map((at) => `${table.widths[at]}px`).join(" ");
  table.scroller.style.setProperty("--columns", `minmax(0, 1fr) ${widths}`);
  fill(byId("table-head"), [
    headingButton("name", "function"),
    ...shownColumns().map(({ key, title }) => headingButton(key, title)),
  ]);
  const others = table.columns.length - shownColumns().length;
  byId("more-columns").hidden = others === 0;
  byId("more-columns").textContent = `${countOf(others, "other column")} ›`;
}

/** Shows the set that the rows are sorted by. */
function fitColumns() {
  const width = table.scroller.clientWidth - ROW_PADDING;
  table.sets = columnSets(table.columns, table.widths, width - clamp(width / 3.3, 150, 300));
  const sorted = table.columns.findIndex(({ key }) => key === state.sort.replace(/^-/, ""));
  showColumnSet(
    Math.max(
      table.sets.findIndex((set) => set.includes(sorted)),
      0,
    ),
  );
}

/** @param {number} id */
function nameCell(id) {
  const status = shown.diff?.status[id];
  const cell = element(
    "div",
    "named",
    swatch(coloring.color(id)),
    nameElement(id),
    status ? element("b", `remark ${status === "new" ? "worse" : "better"}`, ` ${status}`) : null,
    element("span", "faint place", functionPlace(id)),
  );
  cell.title = report.functions.name[id];
  return cell;
}

/**
 * @param {number} id
 * @param {number} place
 */
function tableRow(id, place) {
  const cells = [nameCell(id), ...shownColumns().map(({ cell }) => cell(id))];
  const row = element("div", "row", ...cells);
  for (const cell of cells) cell.setAttribute("role", "gridcell");
  row.id = `function-${id}`;
  row.setAttribute("role", "row");
  row.setAttribute("aria-rowindex", String(place + 2));
  row.setAttribute("aria-selected", String(id === state.function));
  return row;
}

function paintTable() {
  const { scroller, rows } = table;
  const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
  const inView = rows.slice(first, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1);
  byId("table-rows").style.transform = `translateY(${first * ROW_HEIGHT}px)`;
  fill(
    byId("table-rows"),
    inView.map((id, at) => tableRow(id, first + at)),
  );
  fitNames(byId("table-rows"));
  scroller.setAttribute("aria-activedescendant", `function-${state.function}`);
}

function rebuildTable() {
  const listed = shown.figures === report.figures ? report.rows : report.rows.filter(ranInSlice);
  table.rows = listed.filter((id) => shown.found?.[id] ?? true);
  sortRows(table.rows);
  table.scroller.setAttribute("aria-rowcount", String(table.rows.length + 1));
  table.scroller.scrollTop = 0;
  byId("table-extent").style.height = `${table.rows.length * ROW_HEIGHT}px`;
  fitColumns();
  const all = countText(listed.length);
  byId("table-status").textContent = shown.found
    ? `${countText(table.rows.length)} of ${all} match`
    : all;
}

function revealSelectedRow() {
  const { scroller, rows } = table;
  const place = rows.indexOf(state.function ?? -1);
  const least = (place + 2) * ROW_HEIGHT - scroller.clientHeight;
  if (place >= 0) scroller.scrollTop = clamp(scroller.scrollTop, least, place * ROW_HEIGHT);
}

/** @param {number} by Rows; negative is up. */
function moveInTable(by) {
  const { rows } = table;
  const place = clamp(rows.indexOf(state.function ?? -1) + by, 0, rows.length - 1);
  if (rows.length > 0) choose({ function: rows[place] }, "adjust");
}

function startTable() {
  const { scroller } = table;
  observe([...SLICE, "event"], () => {
    table.columns = figureColumns();
    measureColumns();
  });
  observe([...SLICE, "event", "search", "sort"], rebuildTable);
  observe(["function"], revealSelectedRow);
  observe([...SLICE, "event", "search", "sort", "function", "color"], paintTable);
  byId("more-columns").onclick = () => {
    showColumnSet((table.set + 1) % table.sets.length);
    paintTable();
  };
  byId("table-rows").onclick = (click) => {
    const row = click.target instanceof Element ? click.target.closest(".row") : null;
    if (!row) return;
    // Not ondblclick: the first click replaces the row that it landed on.
    if (click.detail === 2) zoomToSelection();
    else choose({ function: table.rows[Number(row.getAttribute("aria-rowindex")) - 2] });
  };
  scroller.onscroll = paintTable;
  let width = 0;
  new ResizeObserver(() => {
    if (width !== scroller.clientWidth) fitColumns();
    width = scroller.clientWidth;
    paintTable();
  }).observe(scroller);
}
