// browser.js: uses a file:// page as a reader does, in whichever browser a driver runs.
"use strict";
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");

/**
 * One step of a mouse or a finger. `count` is of the clicks so far in a double click.
 * @typedef {{ type: "move" | "down" | "up", x: number, y: number, count?: number }} PointerStep
 */

/**
 * @typedef {object} Driver
 * @property {string[]} problems Exceptions, console errors and requests for anything but a page.
 * @property {() => Promise<void>} start
 * @property {(width: number, height: number) => Promise<void>} resize
 * @property {(url: string) => Promise<void>} navigate
 * @property {(expression: string) => Promise<string | undefined>} evaluate Of a promised string.
 * @property {(key: string) => Promise<void>} press
 * @property {(kind: "mouse" | "touch", steps: PointerStep[]) => Promise<void>} point
 * @property {() => Promise<string>} screenshot A PNG in base 64.
 * @property {() => Promise<void>} close
 */

class Browser {
  #opened = 0;

  /** @param {Driver} driver */
  constructor(driver) {
    this.driver = driver;
  }

  /**
   * Loads the page afresh and waits until it is painted.
   * @param {string} path
   */
  async open(path, fragment = "", { width = 1440, height = 900 } = {}) {
    await this.driver.resize(width, height);
    // The query makes it another document, also where only the fragment differs.
    await this.driver.navigate(`${pathToFileURL(resolve(path))}?${++this.#opened}${fragment}`);
    await this.settle();
  }

  settle() {
    return this.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  }

  /** @param {string} expression */
  async evaluate(expression) {
    const json = await this.driver.evaluate(
      `(async () => JSON.stringify(await (${expression})))()`,
    );
    return json === undefined ? undefined : JSON.parse(json);
  }

  /**
   * An expression's value for each `match` of a selector.
   * @param {string} selector
   * @param {string} expression
   */
  each(selector, expression) {
    const matches = `document.querySelectorAll(${JSON.stringify(selector)})`;
    return this.evaluate(`[...${matches}].map((match) => ${expression})`);
  }

  /**
   * @param {string} selector
   * @returns {Promise<string[]>}
   */
  texts(selector) {
    return this.each(selector, "match.textContent");
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.driver.press(key);
  }

  back() {
    return this.evaluate(
      "new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })",
    );
  }

  /**
   * @param {string} selector
   * @returns {Promise<DOMRect>}
   */
  async box(selector) {
    return (await this.each(selector, "match.getBoundingClientRect()"))[0];
  }

  /**
   * Points at a place within an element, and clicks there.
   * @param {string} selector
   */
  async click(selector, { right = 8, down = 8, clicks = 1, touch = false } = {}) {
    const box = await this.box(selector);
    const place = { x: Math.round(box.x + right), y: Math.round(box.y + down) };
    /** @type {PointerStep[]} */
    const steps = [{ type: "move", ...place }];
    for (let count = 1; count <= clicks; count++)
      steps.push({ type: "down", count, ...place }, { type: "up", count, ...place });
    await this.driver.point(touch ? "touch" : "mouse", steps);
    await this.settle();
  }

  /**
   * Drags sideways, between two distances from an element's left edge.
   * @param {string} selector
   * @param {number} from
   * @param {number} to
   */
  async drag(selector, from, to) {
    const box = await this.box(selector);
    const [start, end] = [from, to].map((right) => ({
      x: Math.round(box.x + right),
      y: Math.round(box.y + box.height / 2),
    }));
    await this.driver.point("mouse", [
      { type: "move", ...start },
      { type: "down", count: 1, ...start },
      { type: "move", ...end },
      { type: "up", count: 1, ...end },
    ]);
    await this.settle();
  }
}

module.exports = { Browser };
