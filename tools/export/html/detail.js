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
  const changes = shown.diff?.[name][state.event];
  const remarks = [
    error ? `± ${eventText(error)}` : null,
    changes ? changeMark(eventUnit(), changes.delta[id], changes.significant[id]) : null,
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
  if (count === null) return fact(title, UNKNOWN, { className: "faint", remarks: ["not counted"] });
  const delta = shown.diff?.[name].delta[id];
  const remarks = [
    name === "seqs" && calls ? `${quantityText("", count / calls)} per call` : null,
    delta ? changeMark("", delta, 1) : null,
  ];
  const label = `${title} · ${percentText(count, allCalls ?? 0)} of all calls`;
  return fact(label, countText(count), { className: "exact", remarks });
}

/** @param {number} id */
function detailHeading(id) {
  const where = [functionSource(id), functionImage(id)?.name].filter(Boolean).join(" · ");
  return element(
    "div",
    "",
    element("h2", "", report.functions.name[id]),
    element("p", "where faint", where),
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
  const arcs = [];
  for (let arc = ends.indexOf(id); arc >= 0; arc = ends.indexOf(id, arc + 1))
    if (state.thread === null || calls[arc] || total.some((column) => column[arc])) arcs.push(arc);
  for (const column of [calls, seqs, ofEvent(total)])
    arcs.sort((a, b) => (column[b] ?? 0) - (column[a] ?? 0));
  return arcs;
}

/** @param {number | null} id */
function functionLink(id) {
  if (id === null) return element("span", "faint", "(start of a thread)");
  const link = element("a", "", functionLabel(id));
  link.title = report.functions.name[id];
  link.href = `#${new URLSearchParams({ function: link.title })}`;
  link.onclick = (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    choose({ function: id });
  };
  return link;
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
  return element(
    "tr",
    "",
    element(
      "td",
      "",
      functionLink(other),
      other === id ? element("span", "faint", " (itself)") : null,
    ),
    ...[arcs.calls[arc], arcs.seqs[arc]].map((count) =>
      element("td", `number ${count === null ? "faint" : "exact"}`, countText(count)),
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
  const titles = [countOf(arcs.length, side), "calls", "call_seqs", "total"];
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
  more.onclick = () => extend(ARCS_AT_A_TIME);
  return element(
    "div",
    `arcs ${side}s`,
    element("table", "", element("thead", "", head), body),
    more,
  );
}

function startDetail() {
  observe(["function", "event", "thread"], () => {
    const id = state.function;
    const pane = byId("detail");
    if (id === null) return fill(pane, [element("p", "empty", "No function was recorded.")]);
    fill(pane, [
      detailHeading(id),
      arcTable("caller", id),
      arcTable("callee", id),
      sourceSection(id),
    ]);
    revealHottestLine();
  });
}
