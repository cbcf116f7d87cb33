// html_page.js: uses the pages that html-page.sh wrote, as a reader would.
"use strict";
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { Browser } = require("./browser.js");

const FRAME_HEIGHT = 19;
const browser = new Browser("chromium");

const names = () => browser.texts("#table-rows .name");
const selected = async () => (await browser.texts("#detail h2"))[0];
const fragment = () => browser.evaluate("location.hash");
const picture = () => browser.evaluate("document.querySelector('canvas').toDataURL()");

/** The table as it reads: by function, then by heading. */
async function cells() {
  const [headings, texts] = [
    await browser.texts("#table-head *"),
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
    assert.equal(actual?.toFixed(8), expected?.toFixed(8), what);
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

async function tableSortsAndSearches() {
  await browser.open("page.html");
  await assertFigures("report.json");
  assert.equal(await selected(), (await names())[0]);
  const { fib } = await cells();
  assert.deepEqual([fib.calls, fib.call_seqs], ["2,150", "2,150"]);
  await browser.click("[data-key=calls]");
  assert.deepEqual((await names()).slice(0, 2), ["fib", "work"]);
  await browser.click("[data-key=calls]");
  assert.equal((await cells())[(await names())[0]].calls, "1");
  const plain = await picture();
  await browser.press("/", "P", "*", "n", "g");
  assert.deepEqual((await names()).sort(), ["ping", "pong"]);
  assert.notEqual(await picture(), plain);
  await browser.press("Enter");
  assert.equal(await selected(), (await names())[0]);
  await browser.press("j");
  assert.equal(await selected(), (await names())[1]);
  await browser.press("Escape");
  assert.ok((await names()).includes("fib"));
}

async function selectionIsInTheUrl() {
  await browser.open("page.html", "#function=work&zoom=junk&event=none&thread=99&sort=-");
  assert.deepEqual((await browser.texts(".callers td")).slice(0, 3), ["ping", "3", "3"]);
  assert.match((await browser.texts(".hottest"))[0], /the hot line/);
  await browser.click(".callers a");
  assert.equal(await selected(), "ping");
  assert.match(await fragment(), /^#function=ping/);
  assert.deepEqual((await browser.texts(".callees a")).sort(), ["pong", "work"]);
  await browser.evaluate(
    "new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })",
  );
  assert.equal(await selected(), "work");
}

async function flameGraphZooms() {
  await browser.open("page.html", "#event=heap-bytes");
  const third = { right: 30, down: 2.5 * FRAME_HEIGHT };
  await browser.click("canvas", third);
  assert.equal(await selected(), "ping");
  assert.match((await browser.texts("#tooltip"))[0], /^ping.*calls, from anywhere3/);
  await browser.press("ArrowUp");
  assert.equal(await selected(), "main");
  await browser.press("ArrowRight");
  assert.equal(await selected(), "second");
  await browser.press("Enter");
  await browser.click("canvas", third);
  assert.equal(await selected(), "work");
  await browser.press("Escape");
  assert.doesNotMatch(await fragment(), /zoom/);
  await browser.click("canvas", { ...third, clicks: 2 });
  assert.match((await browser.texts("#flame-status"))[0], /^ping: /);
}

async function eventsThreadsAndThemes() {
  await browser.open("page.html");
  await browser.press("e");
  assert.equal((await cells()).clear.self, "1.00 MiB");
  const background = () => browser.evaluate("getComputedStyle(document.body).backgroundColor");
  const before = [await background(), await picture()];
  await browser.press("t");
  assert.notEqual(await background(), before[0]);
  assert.notEqual(await picture(), before[1]);
  const option = (await browser.texts("#thread option")).findIndex((t) => t.startsWith("second"));
  await browser.open("page.html", `#thread=${option - 1}`);
  await assertFigures("second.json");
  assert.equal((await cells()).fib.calls, "177");
  assert.ok(!(await names()).includes("main"));
}

async function changesAreShown() {
  await browser.open("diff.html", "#color=delta-calls");
  const rows = await cells();
  assert.equal(rows.fib["Δ calls"], "+1,220");
  assert.match(rows.only_after.function, / new/);
  assert.match(rows.only_before.function, / gone/);
  const swatches = "[...document.querySelectorAll('.row .swatch')].map((s) => s.style.background)";
  const [colors, order] = [await browser.evaluate(swatches), await names()];
  /** @param {string} name */
  const redness = (name) => {
    const [red, green] = colors[order.indexOf(name)].match(/\d+/g);
    return Math.trunc((red - green) / 20);
  };
  assert.deepEqual(["fib", "work", "only_before"].map(redness).map(Math.sign), [1, -0, -1]);
}

async function sparePagesWork() {
  await browser.open("filtered.html");
  assert.deepEqual(await names(), ["fib"]);
  await browser.open("unsampled.html");
  assert.match((await browser.texts("#flame-empty"))[0], /^No .*samples/);
  assert.equal((await cells()).fib.calls, "2,150");
  await browser.press("f", "ArrowDown", "Enter", "e", "t");
}

/** main has 2,002 lines, and all but its first and last make a call. */
async function longListingsAreFolded() {
  const numbers = async () => (await browser.texts(".line .number")).map(Number);
  const unfold = () => browser.evaluate("document.querySelector('button.gap').click()");
  await browser.open("long.html", "#function=main");
  assert.equal((await numbers()).length, 109);
  assert.deepEqual(await browser.texts("button.gap"), ["Show 500 of 1,893 lines"]);
  for (let click = 0; click < 3; click++) await unfold();
  assert.deepEqual(await browser.texts("button.gap"), ["Show 393 lines"]);
  await unfold();
  const everyLine = Array.from({ length: 2002 }, (_, at) => at + 2);
  assert.deepEqual(await numbers(), everyLine);
}

async function namesStayText() {
  await browser.open("names.html");
  const expected = readFileSync("names.expected", "utf8").trimEnd().split("\n");
  const whole = await browser.evaluate(
    "[...document.querySelectorAll('.row > [title]')].map((c) => c.title)",
  );
  for (const name of expected) {
    assert.ok(whole.includes(name), name);
    await browser.evaluate(
      `location.hash = "function=" + ${JSON.stringify(encodeURIComponent(name))}`,
    );
    assert.equal(await selected(), name);
  }
  assert.match((await browser.texts(".where"))[0], /<img src=x>/);
  assert.match((await browser.texts("#thread"))[0], /<\/script>/);
  assert.deepEqual(await browser.texts("img"), []);
}

async function main() {
  await browser.start();
  try {
    await tableSortsAndSearches();
    await selectionIsInTheUrl();
    await flameGraphZooms();
    await eventsThreadsAndThemes();
    await changesAreShown();
    await sparePagesWork();
    await longListingsAreFolded();
    await namesStayText();
    assert.deepEqual(browser.problems, []);
  } finally {
    await browser.close();
  }
}

// Fails also if the browser dies and leaves nothing to wait for.
process.exitCode = 1;
void main().then(() => (process.exitCode = 0));
