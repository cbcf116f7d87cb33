// table.js: the table of functions. Only the rows in view exist as elements.
"use strict";

const ROW_HEIGHT = 24;

const table = {
  scroller: byId("table"),
  /** @type {TableColumn[]} */
  columns: [],
  /** @type {number[]} The functions listed, in order. */
  rows: [],
};

/** @param {number} id */
function ranInThread(id) {
  const { calls, self, total } = shown.figures.functions;
  return Boolean(calls[id]) || [...self, ...total].some((column) => column[id]);
}

/** The order of the rows: the command line's, until the reader chooses another. */
function sortOrder() {
  const asListed = state.event === 0 && state.thread === null;
  const sort = state.sort || (asListed || report.sort === "name" ? report.sort : "self");
  return {
    key: sort.replace(/^-/, ""),
    reversed: sort.startsWith("-"),
    asListed: asListed && !state.sort,
  };
}

/** @param {number[]} rows */
function sortRows(rows) {
  const { key, reversed, asListed } = sortOrder();
  const sign = reversed ? -1 : 1;
  const values = table.columns.find((column) => column.key === key)?.values;
  const names = report.functions.name;
  if (asListed) return;
  if (key === "name")
    rows.sort((a, b) => sign * (names[a] < names[b] ? -1 : Number(names[a] > names[b])));
  else if (values)
    rows.sort((a, b) => {
      const [first, second] = [values[a], values[b]];
      if (first === null || second === null)
        return Number(first === null) - Number(second === null);
      return sign * (second - first);
    });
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

/** @param {number} id */
function nameCell(id) {
  const status = shown.diff?.status[id];
  const cell = element(
    "div",
    "",
    swatch(coloring.color(id)),
    element("span", "name", functionLabel(id)),
    status ? element("b", status === "new" ? "worse" : "better", ` ${status}`) : null,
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
  const cells = [nameCell(id), ...table.columns.map(({ cell }) => cell(id))];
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
  scroller.setAttribute("aria-activedescendant", `function-${state.function}`);
}

function rebuildTable() {
  const listed = state.thread === null ? report.rows : report.rows.filter(ranInThread);
  table.rows = listed.filter((id) => shown.found?.[id] ?? true);
  sortRows(table.rows);
  const widths = table.columns.map(({ width }) => `${width}px`).join(" ");
  table.scroller.style.setProperty("--columns", `minmax(190px, 1fr) ${widths}`);
  table.scroller.setAttribute("aria-rowcount", String(table.rows.length + 1));
  table.scroller.scrollTop = 0;
  byId("table-extent").style.height = `${table.rows.length * ROW_HEIGHT}px`;
  fill(byId("table-head"), [
    headingButton("name", "function"),
    ...table.columns.map(({ key, title }) => headingButton(key, title)),
  ]);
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
  observe(["event", "thread"], () => (table.columns = figureColumns()));
  observe(["event", "thread", "search", "sort"], rebuildTable);
  observe(["function"], revealSelectedRow);
  observe(["event", "thread", "search", "sort", "function", "color"], paintTable);
  byId("table-rows").onclick = (click) => {
    const row = click.target instanceof Element ? click.target.closest(".row") : null;
    if (!row) return;
    // Not ondblclick: the first click replaces the row that it landed on.
    if (click.detail === 2) zoomToSelection();
    else choose({ function: table.rows[Number(row.getAttribute("aria-rowindex")) - 2] });
  };
  scroller.onscroll = paintTable;
  new ResizeObserver(paintTable).observe(scroller);
}
