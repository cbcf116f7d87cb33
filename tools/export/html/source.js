// source.js: the selected function's source, with what each line cost.
"use strict";

/**
 * The figures that some line has.
 * @param {Listing["lines"]} lines
 */
function listingColumns(lines) {
  const columns = [
    { title: "self", values: ofEvent(lines.self), text: eventText, className: "" },
    { title: "in calls", values: ofEvent(lines.waiting), text: eventText, className: "" },
    { title: "calls made", values: lines.calls, text: countText, className: "exact" },
    { title: "runs", values: lines.executions, text: countText, className: "exact" },
  ];
  return columns.filter(({ values }) => values.some(Boolean));
}

/** @param {Listing["lines"]} lines */
function listingTable(lines) {
  const columns = listingColumns(lines);
  const [self, waiting] = [ofEvent(lines.self), ofEvent(lines.waiting)];
  const costs = lines.line.map((_, at) => (self[at] ?? 0) + (waiting[at] ?? 0));
  const highest = costs.reduce((most, cost) => Math.max(most, cost), 0);
  const body = element("tbody", "");
  lines.line.forEach((line, at) => {
    const file = lines.file[at];
    const newFile = at > 0 && file !== lines.file[at - 1];
    if (newFile || (at > 0 && line !== lines.line[at - 1] + 1)) {
      const gap = element(
        "td",
        "faint code",
        newFile && file !== null ? `⋮ ${report.files[file]}` : "⋮",
      );
      gap.colSpan = columns.length + 2;
      body.append(element("tr", "", gap));
    }
    const figures = columns.map(({ values, text, className }) =>
      element("td", `number ${className}`, values[at] ? text(values[at]) : ""),
    );
    const number = element("td", "number faint", line ? String(line) : UNKNOWN);
    const row = element("tr", "", ...figures, number, element("td", "code", lines.text[at]));
    if (costs[at] > 0) row.style.setProperty("--heat", `${15 + (85 * costs[at]) / highest}%`);
    if (costs[at] > 0 && costs[at] === highest) row.className = "hottest";
    body.append(row);
  });
  const titles = [...columns.map(({ title }) => title), "line", ""];
  const head = element("tr", "", ...titles.map((title) => element("th", "number", title)));
  return element("div", "listing", element("table", "", element("thead", "", head), body));
}

/** @param {number} id */
function sourceSection(id) {
  const listing = report.listings.find((candidate) => candidate.function === id);
  const scope = state.thread === null ? null : element("span", "faint", " of all threads");
  const absence =
    report.functions.file[id] === null
      ? "There is no debug information for it. Compile with -g."
      : "Left out to keep this page small. Use cprof-report --annotate.";
  const remark = listing ? listing.remark : absence;
  return element(
    "div",
    "",
    element("h3", "", "Source", scope),
    remark ? element("p", "empty", remark) : null,
    listing?.lines.line.length ? listingTable(listing.lines) : null,
  );
}

function revealHottestLine() {
  const row = document.querySelector(".hottest");
  const listing = row?.closest(".listing");
  if (row instanceof HTMLElement && listing) listing.scrollTop = row.offsetTop - 120;
}
