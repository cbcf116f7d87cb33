// detail.js: the selected function's figures, callers and callees.
"use strict";

const ARCS_AT_FIRST = 7;
const ARCS_AT_A_TIME = 200;

/**
 * @param {"self" | "total"} name
 * @param {number} id
 */
function amountFact(name, id) {
  const { functions } = shown.figures;
  const value = ofEvent(functions[name])[id];
  if (value === undefined) return null;
  const error = ofEvent(functions[`${name}Error`])[id];
  const remarks = [
    error ? `± ${eventText(error)}` : null,
    changeInFull(eventUnit(), shown.diff?.[name][state.event], id),
  ];
  const share = value === null ? "" : ` · ${percentText(value, eventWhole())}`;
  return fact(name + share, eventText(value), { remarks });
}

/**
 * @param {"calls" | "seqs"} name
 * @param {string} title
 * @param {number} id
 */
function countFact(name, title, id) {
  const { functions, calls: allCalls } = shown.figures;
  const [count, calls] = [functions[name][id], functions.calls[id]];
  if (!anyKnown(functions[name])) return null;
  if (count === null) return fact(title, UNKNOWN, { className: "faint", remarks: ["not counted"] });
  const changes = shown.diff?.[name];
  const remarks = [
    name === "seqs" && calls ? `${quantityText("", count / calls)} per call` : null,
    changes?.delta[id] ? changeInFull("", changes, id) : null,
  ];
  const label = `${title} · ${percentText(count, allCalls ?? 0)} of all calls`;
  const text = name === "calls" ? callsText(id, count) : countText(count);
  return fact(label, text, { className: "exact", remarks });
}

/** @param {number} id */
function wholeName(id) {
  const name = report.functions.name[id];
  if (functionLabel(id).startsWith(name)) return null;
  return element(
    "details",
    "",
    element("summary", "faint", "Whole name"),
    element("code", "", name),
  );
}

/** @param {number} id */
function detailHeading(id) {
  const where = [functionSource(id), functionImage(id)?.name].filter(Boolean).join(" · ");
  return element(
    "div",
    "",
    element("h2", "", nameElement(id)),
    element("p", "where faint", where),
    wholeName(id),
    element(
      "dl",
      "",
      countFact("calls", "calls", id),
      countFact("seqs", "call_seqs", id),
      amountFact("self", id),
      amountFact("total", id),
    ),
  );
}

/**
 * The arcs that have the function at one end and ran in the chosen thread, largest first.
 * @param {Column} ends
 * @param {number} id
 */
function arcsAt(ends, id) {
  const { calls, seqs, total } = shown.figures.arcs;
  const isWhole = shown.figures === report.figures;
  const arcs = [];
  for (let arc = ends.indexOf(id); arc >= 0; arc = ends.indexOf(id, arc + 1))
    if (isWhole || calls[arc] || total.some((column) => column[arc])) arcs.push(arc);
  for (const column of [calls, seqs, ofEvent(total)])
    arcs.sort((a, b) => (column[b] ?? 0) - (column[a] ?? 0));
  return arcs;
}

/** @param {number | null} id */
function functionLink(id) {
  if (id === null) return element("span", "faint", "(start of a thread)");
  const link = element("a", "", nameElement(id));
  link.title = report.functions.name[id];
  link.dataset.function = String(id);
  link.href = urlFor({ ...state, function: id });
  link.onclick = (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    choose({ function: id });
  };
  return link;
}

/** @returns {[title: string, counts: Column][]} Those that the run has. */
function countedByArc() {
  const { calls, seqs } = shown.figures.arcs;
  /** @type {[string, Column][]} */
  const columns = [
    ["calls", calls],
    ["call_seqs", seqs],
  ];
  return columns.filter(([, counts]) => anyKnown(counts));
}

/**
 * @param {number} arc
 * @param {number | null} other The function at its other end.
 * @param {number} id
 */
function arcRow(arc, other, id) {
  const { arcs, functions } = shown.figures;
  const total = ofEvent(arcs.total)[arc] ?? null;
  const whole = ofEvent(functions.total)[id] ?? ofEvent(functions.self)[id] ?? 0;
  const kind = report.arcs.indirect[arc] ? "indirect" : other === id && "itself";
  const remark = kind ? element("span", "faint remark", ` (${kind})`) : null;
  return element(
    "tr",
    "",
    element("td", "", element("div", "named", functionLink(other), remark)),
    ...countedByArc().map(([, counts]) =>
      element("td", `number ${counts[arc] === null ? "faint" : "exact"}`, countText(counts[arc])),
    ),
    withBar(element("td", "number", eventText(total)), "total", (total ?? 0) / whole),
  );
}

/**
 * @param {"caller" | "callee"} side
 * @param {number} id
 */
function arcTable(side, id) {
  const arcs = arcsAt(report.arcs[side === "caller" ? "callee" : "caller"], id);
  if (arcs.length === 0) return element("p", "empty", `No ${side}s were recorded.`);
  const titles = [countOf(arcs.length, side), ...countedByArc().map(([title]) => title), "total"];
  const head = element("tr", "", ...titles.map((title) => element("th", "number", title)));
  const body = element("tbody", "");
  const more = element("button", "");
  /** @param {number} count */
  const extend = (count) => {
    for (const arc of arcs.slice(body.rows.length, body.rows.length + count))
      body.append(arcRow(arc, report.arcs[side][arc], id));
    more.hidden = body.rows.length === arcs.length;
    more.textContent = `${countText(arcs.length - body.rows.length)} more`;
  };
  extend(ARCS_AT_FIRST);
  more.onclick = () => {
    extend(ARCS_AT_A_TIME);
    fitNames(body);
  };
  return element(
    "div",
    `arcs ${side}s`,
    element("table", "", element("thead", "", head), body),
    more,
  );
}

function showDetail() {
  const id = state.function;
  const pane = byId("detail");
  if (id === null) return fill(pane, [element("p", "empty", "No function to show.")]);
  const hadFocus = pane.contains(document.activeElement);
  fill(pane, [
    detailHeading(id),
    latencySection(id),
    arcTable("caller", id),
    arcTable("callee", id),
    sourceSection(id),
  ]);
  fitNames(pane);
  if (hadFocus) pane.focus({ preventScroll: true });
  revealHottestLine();
}

function startDetail() {
  const pane = byId("detail");
  new ResizeObserver(() => fitNames(pane)).observe(pane);
  pane.addEventListener("toggle", () => fitNames(pane), { capture: true });
  observe([...SLICE, "function", "event"], showDetail);
  observe(["zoom", "inverted", "width", "search", "sort", "color"], () => {
    for (const link of pane.querySelectorAll("a"))
      link.href = urlFor({ ...state, function: Number(link.dataset.function) });
  });
}
