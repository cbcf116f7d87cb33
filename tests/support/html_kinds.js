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
  assert.match(await browser.text("#facts"), /^Calls≥[\d,]+counted by patching the code/);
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

async function framesHaveTheirOwnCalls() {
  await browser.open("contexts.html", "#width=call_seqs");
  await browser.click("#flame-canvas", frameAt(4));
  assert.match(await browser.text("#tooltip"), /^leaf.*This stack, calls280.*from anywhere292/);
  await browser.open("contexts.html", "#width=call_seqs&zoom=main&zoom=left");
  assert.match(await browser.text("#flame-status"), /^left: 14 calls/);
  await browser.click("#flame-canvas", frameAt(3));
  assert.match(await browser.text("#tooltip"), /^shared.*stack, calls1This stack, call_seqs13/);
  await browser.open("contexts.html", "#zoom=main&zoom=sorter");
  await browser.click("#flame-canvas", frameAt(2));
  assert.match(await browser.text("#tooltip"), /^sorter.*This stack([\d.]+ ms).*per call\1/);
}

async function timedCallsAreShown() {
  await browser.open("live.html");
  await browser.click("#show-timed");
  assert.equal(await selected(), "request");
  assert.match(await browser.text(".latency h3"), /30 timed calls/);
  /** @type {number[]} */
  const bars = await browser.each(".bins [title]", "parseInt(match.title)");
  assert.equal(
    bars.reduce((sum, calls) => sum + calls),
    30,
  );
  const slowest = await browser.texts(".slow-call");
  assert.equal(slowest.length, 10);
  for (const call of slowest.slice(0, 3))
    assert.match(call, /^(\d{3} ms|[\d.]+ s) at .*requestmain/);
  await browser.click(".slow-call summary");
  await browser.click(".slow-call button");
  assert.match(await browser.text("#event :checked"), /^wall/);
  const rows = await cells();
  assert.ok(parseFloat(rows.request["total %"]) > 50 && !rows.sorter);
  await browser.open("live-diff.html");
  assert.match(await browser.text("#table-head"), /calls\W*Δ calls/);
}

async function stripsShowHeapAndLoad() {
  await browser.open("live.html");
  const [heap, thread] = await browser.evaluate(`timeline.strips.map((strip) => ({
    ...strip, seconds: [strip.rising, strip.blocked].map((loads) => sumOf([...loads]) * report.timeline.interval),
    middle: strip.rising[strip.rising.length >> 1],
  }))`);
  assert.equal(heap.name, "live heap");
  assert.ok(heap.middle > 0.2);
  const [running, blocked] = thread.seconds;
  assert.ok(running > 0.03 && running < 0.12, `running for ${running} s`);
  assert.ok(blocked > 0.2, `blocked for ${blocked} s`);
  assert.equal(await browser.text("#timeline-legend"), "runningblocked");
}

module.exports = [
  framesHaveTheirOwnCalls,
  timedCallsAreShown,
  stripsShowHeapAndLoad,
  lowerBoundsAreMarked,
  indirectArcsAreLabelled,
  shrinkageIsNegative,
];
