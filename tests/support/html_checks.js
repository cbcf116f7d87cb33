// html_checks.js: the table, the flame graph and the source, on a C program.
"use strict";
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const {
  browser,
  names,
  selected,
  fragment,
  picture,
  cells,
  frameAt,
  assertFigures,
} = require("./html_reader.js");

async function tableSortsAndSearches() {
  await browser.open("page.html");
  await assertFigures("page.json");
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
  await browser.back();
  assert.equal(await selected(), "work");
}

async function flameGraphZooms() {
  await browser.open("page.html", "#event=heap-bytes");
  const third = frameAt(2);
  await browser.click("#flame-canvas", third);
  assert.equal(await selected(), "ping");
  assert.match((await browser.texts("#tooltip"))[0], /^ping.*calls, from anywhere3/);
  await browser.press("ArrowUp");
  assert.equal(await selected(), "main");
  await browser.press("ArrowRight");
  assert.equal(await selected(), "second");
  await browser.press("Enter");
  await browser.click("#flame-canvas", third);
  assert.equal(await selected(), "work");
  await browser.press("Escape");
  assert.doesNotMatch(await fragment(), /zoom/);
  await browser.click("#flame-canvas", { ...third, clicks: 2 });
  assert.match((await browser.texts("#flame-status"))[0], /^ping: /);
}

async function eventsAndThemes() {
  await browser.open("page.html");
  await browser.press("e");
  assert.equal((await cells()).clear.self, "1.00 MiB");
  const withoutSelf = Object.values(await cells()).filter((row) => row.self === "0");
  const shares = withoutSelf.map((row) => parseFloat(row["total %"]));
  assert.ok(shares[0] > 0);
  assert.deepEqual(
    shares,
    [...shares].sort((a, b) => b - a),
  );
  const background = () => browser.evaluate("getComputedStyle(document.body).backgroundColor");
  const before = [await background(), await picture()];
  await browser.press("t");
  assert.notEqual(await background(), before[0]);
  assert.notEqual(await picture(), before[1]);
  const chosen = await background();
  await browser.open("page.html");
  assert.equal(await background(), chosen);
  await browser.press("t");
}

async function changesAreShown() {
  await browser.open("diff.html", "#color=delta-calls");
  const rows = await cells();
  assert.equal(rows.fib["Δ calls"], "+1,220");
  assert.match(rows.only_after.function, / new/);
  assert.match(rows.only_before.function, / gone/);
  assert.match(
    await browser.text("#notes"),
    /Compared with cprof\.out, a profile of \.\/exported\..*parentheses/,
  );
  assert.match(rows.work["±"], /^[\d.]+ ms$/);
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
    await browser.settle();
    assert.equal(await selected(), name);
  }
  assert.match((await browser.texts(".where"))[0], /<img src=x>/);
  assert.match((await browser.texts("#thread"))[0], /<\/script>/);
  assert.deepEqual(await browser.texts("img"), []);
}

async function flameGraphInverts() {
  await browser.open("inverted.html", "#event=heap-bytes");
  const path = [];
  for (const depth of [1, 2, 3]) {
    await browser.click("#flame-canvas", frameAt(depth));
    path.push(await selected());
  }
  assert.deepEqual(path.slice(0, 2), ["work", "ping"]);
  assert.match(path[2], /^(main|pong)$/);
  await browser.click("#flame-canvas", frameAt(2));
  assert.match(await browser.text("#tooltip"), /Self, on this path2\.93 MiB/);
  await browser.press("i");
  await browser.click("#flame-canvas", frameAt(1));
  assert.equal(await selected(), "main");
}

async function filtersAndOverheadAreNoted() {
  await browser.open("filtered.html");
  assert.match(await browser.text("#notes"), /Filtered by --function fib: 1 of \d+ functions/);
  await browser.open("second.html");
  assert.match(await browser.text("#notes"), /Filtered by --thread second\./);
  await browser.open("page.html");
  assert.doesNotMatch(await browser.text("#notes"), /Filtered|distort/);
  await browser.open("busy.html");
  assert.match(await browser.text("#notes"), /overhead is large enough to distort the times/);
}

async function absentColumnDoesNotSort() {
  await browser.open("page.html", "#sort=-error&event=heap-bytes");
  assert.deepEqual((await names()).slice(0, 2), ["work", "clear"]);
  assert.deepEqual(await browser.texts("[aria-sort]"), ["self"]);
}

module.exports = [
  tableSortsAndSearches,
  selectionIsInTheUrl,
  flameGraphZooms,
  flameGraphInverts,
  eventsAndThemes,
  changesAreShown,
  sparePagesWork,
  longListingsAreFolded,
  namesStayText,
  filtersAndOverheadAreNoted,
  absentColumnDoesNotSort,
];
