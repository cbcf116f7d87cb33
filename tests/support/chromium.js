// chromium.js: drives headless Chromium through its DevTools pipe.
"use strict";
const { spawn } = require("node:child_process");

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

/** @type {Record<string, number | undefined>} It scrolls only by keys that have these. */
const KEY_CODES = { Enter: 13, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

const MOUSE_EVENTS = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased" };

class Chromium {
  /** @type {string[]} */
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
  async #send(method, params = {}) {
    const id = ++this.#lastId;
    const commands = /** @type {import("node:stream").Writable} */ (this.#child.stdio[3]);
    commands.write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    const { result, error } = await new Promise((done) => this.#waiting.set(id, done));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async start() {
    const { targetId } = await this.#send("Target.createTarget", { url: "about:blank" });
    const attached = await this.#send("Target.attachToTarget", { targetId, flatten: true });
    this.#session = attached.sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"])
      await this.#send(`${domain}.enable`);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  async resize(width, height) {
    const screen = { width, height, deviceScaleFactor: 1, mobile: false };
    await this.#send("Emulation.setDeviceMetricsOverride", screen);
  }

  /** @param {string} url */
  async navigate(url) {
    const loaded = new Promise((done) => this.#waiting.set("Page.loadEventFired", done));
    await this.#send("Page.navigate", { url });
    await loaded;
  }

  /** @param {string} expression */
  async evaluate(expression) {
    const options = { expression, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await this.#send("Runtime.evaluate", options);
    if (exceptionDetails) throw new Error(`${expression}: ${result.description}`);
    return result.value;
  }

  /** @param {string} key */
  async press(key) {
    const text = key.length === 1 ? key : key === "Enter" ? "\r" : "";
    const fields = { key, windowsVirtualKeyCode: KEY_CODES[key] };
    await this.#send("Input.dispatchKeyEvent", { type: "keyDown", text, ...fields });
    await this.#send("Input.dispatchKeyEvent", { type: "keyUp", ...fields });
  }

  /**
   * @param {"mouse" | "touch"} kind
   * @param {import("./browser.js").PointerStep[]} steps
   */
  async point(kind, steps) {
    let button = "none";
    for (const { type, x, y, count } of steps) {
      if (type === "down") button = "left";
      if (kind === "mouse") {
        const event = { type: MOUSE_EVENTS[type], x, y, button, clickCount: count };
        await this.#send("Input.dispatchMouseEvent", event);
      } else if (type !== "move") {
        const event = {
          type: type === "down" ? "touchStart" : "touchEnd",
          touchPoints: [{ x, y }],
        };
        await this.#send("Input.dispatchTouchEvent", event);
      }
    }
  }

  async screenshot() {
    return (await this.#send("Page.captureScreenshot")).data;
  }

  async close() {
    const ended = new Promise((done) => this.#child.on("exit", done));
    this.#session = undefined;
    void this.#send("Browser.close");
    await ended;
  }
}

module.exports = { Chromium };
