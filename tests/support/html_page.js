// html_page.js: uses the pages that html_pages.sh wrote, as a reader would. Arguments: the browser,
// and optionally the checks to run.
"use strict";
const assert = require("node:assert/strict");
const { browser } = require("./html_reader.js");

/** @type {(() => Promise<void>)[]} */
const checks = [
  ...require("./html_checks.js"),
  ...require("./html_links.js"),
  ...require("./html_slices.js"),
  ...require("./html_kinds.js"),
  ...require("./html_layout.js"),
];

async function main() {
  const wanted = process.argv.slice(3);
  let failures = 0;
  await browser.driver.start();
  for (const check of checks.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
    try {
      console.log(check.name);
      await check();
      assert.deepEqual(browser.driver.problems.splice(0), []);
    } catch (error) {
      console.error(check.name, error);
      failures++;
    }
  }
  await browser.driver.close();
  return failures;
}

// Fails also if the browser dies and leaves nothing to wait for.
process.exitCode = 1;
void main().then((failures) => (process.exitCode = Math.min(failures, 1)));
