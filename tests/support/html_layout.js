// html_layout.js: long names and large numbers, on screens from a laptop's to a phone's.
"use strict";
const assert = require("node:assert/strict");
const { browser, selected, frameAt } = require("./html_reader.js");

const PHONE = { width: 390, height: 844 };
const SCREENS = [{ width: 1280, height: 800 }, { width: 1024, height: 700 }, PHONE];

/**
 * The texts that are cut, by their own box, their cell's or the table's.
 * @param {string} selector
 */
async function cutTexts(selector) {
  const edges =
    "[match.closest('.row > *'), table.scroller].map((box) => box.getBoundingClientRect().right)";
  const isCut = `match.scrollWidth > match.clientWidth || match.getBoundingClientRect().right > Math.min(...${edges}) + 0.5`;
  return (await browser.each(selector, `(${isCut}) && match.textContent`)).filter(Boolean);
}

async function nothingIsCut() {
  for (const screen of SCREENS) {
    await browser.open("shapes-diff.html", "#search=lexer", screen);
    assert.deepEqual((await browser.texts(".row .own")).sort(), [
      "operator<",
      "scan_number",
      "scan_string",
    ]);
    const seen = new Set();
    for (let turn = 0; turn < 6; turn++) {
      assert.deepEqual(await cutTexts(".row .number, .row .name"), []);
      for (const text of await browser.texts(".row .number")) seen.add(text);
      await browser.evaluate("document.querySelector('#more-columns').click()");
    }
    for (const text of ["+782,568", "1,782,568", "Δ self", "Δ call_seqs", "total %"])
      assert.ok(seen.has(text), text);
    assert.ok(await browser.evaluate("document.documentElement.scrollWidth <= innerWidth"));
  }
}

async function sourceFiguresWrap() {
  await browser.open("page.html", "#function=ping&event=heap-bytes", SCREENS[1]);
  await browser.evaluate("document.querySelector('.listing').style.width = '220px'");
  const edge = "match.closest('.listing').getBoundingClientRect().right";
  const areWhole = await browser.each(
    ".costs span",
    `match.getBoundingClientRect().right <= ${edge}`,
  );
  assert.deepEqual([...new Set(areWhole)], [true]);
}

async function paneIsHeadedByTheShortName() {
  await browser.open("shapes.html", "#search=scan_number", SCREENS[0]);
  await browser.click("#table-rows .row");
  assert.equal(await browser.text("#detail h2 .own"), "scan_number");
  assert.ok((await browser.box("#detail h2")).height < 70);
  assert.match(await browser.text("#detail details"), /pair_of<float, double>.*::scan_number\(/);
  assert.ok((await browser.evaluate("location.hash")).length < 80);
}

async function namesLoseTheirScopesFirst() {
  /** @type {(name: string, room: number) => Promise<string>} */
  const fitted = (name, room) =>
    browser.evaluate(`fittedText(${JSON.stringify(name)}, (text) => text.length <= ${room})`);
  await browser.open("shapes.html");
  assert.equal(await fitted("ns::lexer<a::b>::scan(c::d)", 24), "lexer<a::b>::scan(c::d)");
  assert.equal(await fitted("ns::lexer<a::b>::scan(c::d)", 20), "lexer<…>::scan(c::d)");
  assert.equal(await fitted("ns::lexer<a::b>::scan(c::d)", 17), "lexer<…>::scan(c…");
  assert.equal(await fitted("ns::lexer<a::b>::scan<e::f>(c::d)", 4), "scan");
  assert.equal(await fitted("ns::box::operator<<(ns::box)", 10), "operator<<");
  assert.equal(await fitted("ns::run()::{lambda()#1}::operator()()", 9), "run()::{…");
  assert.equal(await fitted("[libfoo.so+0x10]", 8), "[libfoo…");
}

async function tapLeavesNoTooltip() {
  await browser.open("page.html", "#event=heap-bytes", PHONE);
  await browser.click("#flame-canvas", { ...frameAt(2), touch: true });
  assert.equal(await selected(), "ping");
  assert.deepEqual(await browser.each("#tooltip", "match.hidden"), [true]);
}

async function arrowsScrollThePane() {
  await browser.open("page.html", "#function=work", { width: 1024, height: 450 });
  await browser.click("#detail h2");
  await browser.press("ArrowDown", "ArrowDown");
  await browser.evaluate(`new Promise(function scrolled(done) {
    if (byId("detail").scrollTop > 0 || performance.now() > 20000) done();
    else requestAnimationFrame(() => scrolled(done));
  })`);
  assert.ok((await browser.each("#detail", "match.scrollTop"))[0] > 0);
  assert.equal(await selected(), "work");
}

module.exports = [
  nothingIsCut,
  sourceFiguresWrap,
  paneIsHeadedByTheShortName,
  namesLoseTheirScopesFirst,
  tapLeavesNoTooltip,
  arrowsScrollThePane,
];
