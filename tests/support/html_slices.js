// html_slices.js: one thread or a range of time, which the page sums by itself.
"use strict";
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { browser, names, fragment, cells, assertFigures } = require("./html_reader.js");

/** The header's first figures, the table, and the selected function's pane with its source. */
async function reading() {
  const rows = await cells();
  const facts = (await browser.texts("#facts .fact")).slice(0, 2);
  return {
    facts,
    rows: [rows.work, rows.fib, rows.second],
    pane: await browser.texts("#detail > *"),
  };
}

async function threadReadsAsItsOwnReport() {
  for (const event of ["cpu", "heap-bytes"])
    for (const name of ["work", "second"]) {
      await browser.open("second.html", `#function=${name}&event=${event}`);
      const expected = await reading();
      await browser.open("page.html", `#function=${name}&event=${event}&thread=second`);
      assert.deepEqual(await reading(), expected);
    }
  await assertFigures("second.json");
  const rows = await cells();
  assert.deepEqual([rows.fib.calls, rows.second["total %"]], ["177", "100.0%"]);
  assert.ok(!(await names()).includes("main"));
  assert.match(await browser.text("#facts"), /^Calls179.*1\.95 MiB[\d.]+% of the run/);
  assert.match(await browser.text(".hottest"), /1\.95 MiB in callees/);
}

async function threadsOfOneNameDiffer() {
  await browser.open("shapes.html", "#thread=shapes~3&event=heap-bytes&function=worker(void*)");
  const titles = (await browser.texts("#thread option")).slice(1);
  assert.equal(new Set(titles).size, 3);
  assert.match(titles[0], /^shapes \(\d+, main\), [\d.]+ m?s CPU, most in \w+/);
  assert.match(await browser.text(".hottest"), /the worker's line.*8\.00 KiB self/);
}

async function threadIsComparedWithTheBases() {
  await browser.open("second-diff.html");
  const expected = (await cells()).work;
  await browser.open("diff.html", "#thread=second");
  assert.deepEqual((await cells()).work, expected);
  assert.equal((await cells()).fib["Δ calls"], "0");
  for (const [thread, change] of [
    ["shapes~2", "0"],
    ["shapes~3", "+16.0 KiB"],
  ]) {
    await browser.open("shapes-diff.html", `#thread=${thread}&event=heap-bytes`);
    assert.equal((await cells())["worker(void*)"]["Δ self"], change);
  }
}

async function changesAreOrderedByTheEvent() {
  await browser.open("shapes-diff.html", "#event=heap-bytes");
  assert.equal((await names())[0], "worker(void*)");
  await browser.press("e");
  assert.match((await names())[0], /^namesake/);
}

async function rangeIsThatOfDuring() {
  const during = `#during=${readFileSync("range", "utf8")}`;
  await browser.open("shapes.html", during);
  /** @type {{ name: string, self: { wall: number }, total: { wall: number } }[]} */
  const expected = JSON.parse(readFileSync("during.json", "utf8")).functions;
  const page = await browser.evaluate("({ ...shown.figures.functions, ...report.functions })");
  const rows = expected.filter(({ name, total }) => total.wall > 0 && name !== "namesake()");
  assert.ok(rows.length >= 2);
  for (const row of rows)
    for (const figure of /** @type {const} */ (["self", "total"])) {
      const actual = page[figure][1][page.name.indexOf(row.name)];
      assert.ok(Math.abs(actual - row[figure].wall) < 1e-6, `${figure} of ${row.name}`);
    }
  assert.ok(!(await browser.texts("#table-head > *")).includes("calls"));
  await browser.open("shapes.html", `${during}&event=heap-bytes`);
  assert.match(await browser.text("#flame-empty"), /heap-bytes has no times/);
}

async function draggingNarrowsToAPhase() {
  const phases = async () => (await names()).flatMap((name) => /scan_\w+/.exec(name) ?? []).sort();
  await browser.open("shapes.html", "#sort=total");
  assert.deepEqual(await phases(), ["scan_number", "scan_string"]);
  // In pixels: where the strips start, and well within each phase.
  const [left, first, second] = await browser.evaluate(`(() => {
    const { moments } = report.timeline, { x } = timeScale(report.timeline);
    const timesIn = (name) => moments.start.filter((_, at) => {
      for (let frame = moments.frame[at]; frame !== null; frame = report.stacks.frames.parent[frame])
        if (report.functions.name[report.stacks.frames.function[frame]].includes(name)) return true;
    }).sort((a, b) => a - b);
    return [0, ...["scan_string", "scan_number"].map(timesIn).map((all) => all[all.length >> 1])].map(x);
  })()`);
  await browser.drag("#timeline-canvas", left + 1, first);
  assert.deepEqual(await phases(), ["scan_string"]);
  await browser.drag("#timeline-canvas", (await browser.box("#timeline-canvas")).width - 1, second);
  assert.deepEqual(await phases(), ["scan_number"]);
  await browser.back();
  assert.deepEqual(await phases(), ["scan_string"]);
  await browser.click("#whole-run");
  await browser.click("#timeline-canvas", { down: 40 });
  assert.doesNotMatch(await fragment(), /during/);
  assert.match(await fragment(), /thread=shapes%7E2/);
}

module.exports = [
  threadReadsAsItsOwnReport,
  threadsOfOneNameDiffer,
  threadIsComparedWithTheBases,
  changesAreOrderedByTheEvent,
  rangeIsThatOfDuring,
  draggingNarrowsToAPhase,
];
