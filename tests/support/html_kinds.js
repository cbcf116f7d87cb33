// html_kinds.js: figures that need care: bounds, negative ones, contexts and timed calls.
"use strict";
const assert = require("node:assert/strict");
const { browser, selected, cells, frameAt } = require("./html_reader.js");

async function lowerBoundsAreMarked() {
  if (process.arch !== "x64") return console.log("skipped: the program is for x86-64");
  await browser.open("bounds.html", "#search=room&function=no_room");
  const rows = await cells();
  assert.deepEqual([rows.no_room.calls, rows.roomy.calls[0] === "≥"], ["≥20,000", false]);
  assert.match(await browser.text("#detail dl"), /≥20,000/);
  assert.match(await browser.text("#facts"), /^Calls≥/);
}

async function indirectArcsAreLabelled() {
  await browser.open("sorted.html", "#function=compare");
  const callers = await browser.texts(".callers .named");
  assert.ok(callers.includes("sorter (indirect)") && callers.length === 2, String(callers));
}

async function shrinkageIsNegative() {
  await browser.open("growth.html", "#event=heap-live");
  const { grows, shrinks } = await cells();
  assert.deepEqual([grows.self, grows["self %"]], ["256 KiB", "100.0%"]);
  assert.deepEqual([shrinks.self, shrinks["self %"]], ["−1.00 MiB", "−400.0%"]);
  assert.match(await browser.text("#facts"), /heap-live−768 KiB/);
  assert.match(await browser.text("#flame-status"), /Only growth.*−1\.00 MiB/);
  await browser.click("#flame-canvas", { ...frameAt(2), right: 800 });
  assert.equal(await selected(), "grows");
}

module.exports = [lowerBoundsAreMarked, indirectArcsAreLabelled, shrinkageIsNegative];
