// html_links.js: links, also into a later report; searching; and the Back button.
"use strict";
const assert = require("node:assert/strict");
const { browser, names, selected, fragment, frameAt } = require("./html_reader.js");

/** The first frame under main is call_other_namesake's, and under that is a namesake. */
async function zoomFitsALaterRun() {
  const zoomed = () => browser.text("#flame-status");
  await browser.open("shapes.html", "#event=heap-allocations");
  await browser.click("#flame-canvas", { ...frameAt(3), clicks: 2 });
  assert.match(await zoomed(), /^namesake: 7 /);
  await browser.open("rerun.html", await fragment());
  assert.match(await zoomed(), /^namesake: 14 /);
  assert.match(await browser.text(".where"), /second\.cc/);
  await browser.open("rerun.html", "#event=heap-allocations&zoom=main&zoom=absent&zoom=worker");
  assert.match(await zoomed(), /^main: /);
}

async function linksTellNamesakesApart() {
  for (const [caller, file] of [
    ["main", "first.cc"],
    ["call_other_namesake()", "second.cc"],
  ]) {
    await browser.open("shapes.html", `#function=${caller}&event=heap-bytes&thread=shapes`);
    await browser.click("[data-key=calls]");
    /** @type {string[]} */
    const links = await browser.each(".callees a[title='namesake()']", "match.hash");
    await browser.open("shapes.html", links[0]);
    assert.match(await selected(), /^namesake/);
    assert.ok((await browser.text(".where")).includes(file));
    assert.match(await browser.text("#event :checked"), /^heap-bytes/);
    assert.match(await browser.text("#thread :checked"), /main\)/);
    assert.deepEqual(await browser.texts("[aria-sort]"), ["calls"]);
  }
}

async function searchFindsWhatIsShown() {
  await browser.open("shapes.html", "#search=scan_string");
  const [[name], place] = [await names(), await browser.text(".row .place")];
  assert.match(name, /<\.\.\.>::scan_string/);
  assert.match(place, /^first\.cc:\d+$/);
  for (const search of [name, place, "lexer<…>::scan_string(…"]) {
    await browser.open("shapes.html", `#${new URLSearchParams({ search })}`);
    assert.deepEqual(await names(), [name], search);
  }
}

async function backUndoesASearch() {
  await browser.open("page.html");
  const all = await names();
  await browser.press("/", "f", "i", "b");
  assert.deepEqual(await names(), ["fib"]);
  await browser.back();
  assert.deepEqual(await names(), all);
}

module.exports = [
  zoomFitsALaterRun,
  linksTellNamesakesApart,
  searchFindsWhatIsShown,
  backUndoesASearch,
];
