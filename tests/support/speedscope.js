// speedscope.js FILE: opens the file in speedscope itself, and prints what its importer made of the
// first profile: a line "NAME TOTAL SELF" for each function, as its sandwich view has them.
"use strict";
const { execFileSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { Browser } = require("./browser.js");
const { Chromium } = require("./chromium.js");

/** @param {string} file */
async function main(file) {
  const modules = execFileSync("npm", ["root", "--global"], { encoding: "utf8" }).trim();
  // As speedscope's own command hands a file to its page.
  const words = [file, readFileSync(file).toString("base64")].map((word) => JSON.stringify(word));
  writeFileSync("loader.js", `speedscope.loadFileFromBase64(${words.join()})`);
  const browser = new Browser(new Chromium(resolve("browser")));
  await browser.driver.start();
  const fragment = `#localProfilePath=${resolve("loader.js")}&view=sandwich`;
  await browser.open(`${modules}/speedscope/dist/release/index.html`, fragment);
  /** @type {string[]} */
  let cells = [];
  for (const deadline = Date.now() + 60000; !cells.length && Date.now() < deadline; ) {
    await new Promise((done) => setTimeout(done, 100));
    cells = await browser.texts("tbody td, table > tr > td");
  }
  for (let at = 0; at < cells.length; at += 3)
    console.log(cells[at + 2], cells[at].split(" ")[0], cells[at + 1].split(" ")[0]);
  await browser.driver.close();
}

void main(process.argv[2]);
