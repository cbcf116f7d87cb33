// html_reader.js: the browser that the command line names, and what a reader sees in it.
"use strict";
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { Browser } = require("./browser.js");
const { Chromium } = require("./chromium.js");
const { Firefox } = require("./firefox.js");

const FRAME_HEIGHT = 19;
const browser = new Browser(
  process.argv[2] === "firefox" ? new Firefox("firefox") : new Chromium("chromium"),
);

const names = () => browser.texts("#table-rows .name");
const selected = async () => (await browser.texts("#detail h2"))[0];
const fragment = () => browser.evaluate("location.hash");
const picture = () => browser.evaluate("document.querySelector('#flame-canvas').toDataURL()");

/** The table as it reads: by function, then by heading. */
async function cells() {
  const [headings, texts] = [
    await browser.texts("#table-head > *"),
    await browser.texts(".row > div"),
  ];
  const rows = (await names()).map((name, row) => [
    name,
    Object.fromEntries(headings.map((title, at) => [title, texts[row * headings.length + at]])),
  ]);
  return Object.fromEntries(rows);
}

/**
 * The page's figures are those of a JSON report.
 * @param {string} path
 */
async function assertFigures(path) {
  const { functions, arcs } = JSON.parse(readFileSync(path, "utf8"));
  const page = await browser.evaluate("({ ...report, figures: shown.figures })");
  /** @type {(actual: number | null, expected: number | null, what: string) => void} */
  const assertNear = (actual, expected, what) =>
    assert.ok(
      actual === null || expected === null
        ? actual === expected
        : Math.abs(actual - expected) < 1e-8,
      `${what}: ${actual}, not ${expected}`,
    );
  /** @type {Map<number | null, number | null>} */
  const ids = new Map([[null, null]]);
  for (const row of functions) {
    const id = page.functions.name.indexOf(row.name);
    const { calls, seqs, self, total, totalError } = page.figures.functions;
    ids.set(row.id, id);
    assert.deepEqual([calls[id], seqs[id]], [row.calls, row.call_seqs], row.name);
    assertNear(self[0][id], row.self.cpu, `self of ${row.name}`);
    assertNear(total[0][id], row.total.cpu, `total of ${row.name}`);
    assertNear(totalError[0][id], row.total_error.cpu, `error of ${row.name}`);
  }
  for (const arc of arcs) {
    const id = page.arcs.callee.findIndex(
      (/** @type {number} */ callee, /** @type {number} */ at) =>
        callee === ids.get(arc.callee) && page.arcs.caller[at] === ids.get(arc.caller),
    );
    const { calls, seqs, total } = page.figures.arcs;
    assert.deepEqual([calls[id], seqs[id]], [arc.calls, arc.call_seqs]);
    assertNear(total[0][id], arc.total.cpu, `total of arc ${id}`);
  }
  assert.ok(functions.length >= 3 && arcs.length >= 3);
}

/**
 * Where to point for the leftmost frame at a depth of the flame graph.
 * @param {number} depth
 */
function frameAt(depth) {
  return { right: 30, down: (depth + 0.5) * FRAME_HEIGHT };
}

module.exports = { browser, names, selected, fragment, picture, cells, frameAt, assertFigures };
