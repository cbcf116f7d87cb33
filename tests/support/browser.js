// browser.js: drives headless Chromium through its DevTools pipe, on file:// pages.
"use strict";
const { spawn } = require("node:child_process");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

class Browser {
  /** @type {string[]} Exceptions, console errors and requests for anything but a page. */
  problems = [];
  /** @type {Map<number | string, (message: any) => void>} By message id or event name. */
  #waiting = new Map();
  #lastId = 0;
  #unread = "";
  /** @type {string | undefined} */
  #session;
  #child;

  /** @param {string} folder For the browser's own files. */
  constructor(folder) {
    this.#child = spawn("chromium", [...FLAGS, `--user-data-dir=${folder}`, "about:blank"], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    const replies = /** @type {import("node:stream").Readable} */ (this.#child.stdio[4]);
    replies.setEncoding("utf8").on("data", (text) => {
      const messages = (this.#unread + text).split("\0");
      this.#unread = messages.pop() ?? "";
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  /** @param {{ id?: number, method?: string, params?: any }} message */
  #receive(message) {
    const { id, method, params } = message;
    if (method === "Runtime.exceptionThrown")
      this.problems.push(params.exceptionDetails.exception.description);
    if (method === "Log.entryAdded") this.problems.push(params.entry.text);
    if (method === "Network.requestWillBeSent" && params.type !== "Document")
      this.problems.push(params.request.url);
    this.#waiting.get(id ?? method ?? "")?.(message);
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  async send(method, params = {}) {
    const id = ++this.#lastId;
    const commands = /** @type {import("node:stream").Writable} */ (this.#child.stdio[3]);
    commands.write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    const { result, error } = await new Promise((done) => this.#waiting.set(id, done));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async start(width = 1440, height = 900) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const attached = await this.send("Target.attachToTarget", { targetId, flatten: true });
    this.#session = attached.sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await this.send(`${domain}.enable`);
    const screen = { width, height, deviceScaleFactor: 1, mobile: false };
    await this.send("Emulation.setDeviceMetricsOverride", screen);
  }

  /**
   * Loads the page afresh and waits until it is painted.
   * @param {string} path
   */
  async open(path, fragment = "") {
    const loaded = new Promise((done) => this.#waiting.set("Page.loadEventFired", done));
    // The query makes it another document, also where only the fragment differs.
    const url = `${pathToFileURL(resolve(path))}?${this.#lastId}${fragment}`;
    await this.send("Page.navigate", { url });
    await loaded;
    await this.settle();
  }

  settle() {
    return this.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  }

  /** @param {string} expression */
  async evaluate(expression) {
    const options = { expression, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", options);
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  }

  /**
   * The text of each element that matches.
   * @param {string} selector
   * @returns {Promise<string[]>}
   */
  texts(selector) {
    const matches = `document.querySelectorAll(${JSON.stringify(selector)})`;
    return this.evaluate(`[...${matches}].map((match) => match.textContent)`);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      const text = key.length === 1 ? key : "";
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text });
      await this.send("Input.dispatchKeyEvent", { type: "keyUp", key });
    }
  }

  /**
   * Points at a place within an element, and clicks there.
   * @param {string} selector
   */
  async click(selector, { right = 8, down = 8, clicks = 1 } = {}) {
    const match = `document.querySelector(${JSON.stringify(selector)})`;
    const box = await this.evaluate(`${match}.getBoundingClientRect().toJSON()`);
    const place = { x: box.x + right, y: box.y + down };
    await this.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...place });
    for (let clickCount = 1; clickCount <= clicks; clickCount++)
      for (const type of ["mousePressed", "mouseReleased"])
        await this.send("Input.dispatchMouseEvent", { type, button: "left", clickCount, ...place });
  }

  async close() {
    const ended = new Promise((done) => this.#child.on("exit", done));
    this.#session = undefined;
    void this.send("Browser.close");
    await ended;
  }
}

module.exports = { Browser };
