// firefox.js: drives headless Firefox by WebDriver BiDi, on a loopback port that it picks.
"use strict";
const { spawn } = require("node:child_process");
const { mkdirSync, writeFileSync } = require("node:fs");
const { resolve } = require("node:path");

/** Keep it off the network. */
const PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.enabled": false,
};

/** @type {Record<string, string | undefined>} */
const KEY_CODES = {
  Enter: "\uE006",
  Escape: "\uE00C",
  ArrowLeft: "\uE012",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
};

class Firefox {
  /** @type {string[]} */
  problems = [];
  /** @type {Map<number, (message: any) => void>} By message id. */
  #waiting = new Map();
  #lastId = 0;
  #context = "";
  /** @type {WebSocket | undefined} */
  #socket;
  #child;

  /** @param {string} folder For the browser's own files. */
  constructor(folder) {
    mkdirSync(folder, { recursive: true });
    const lines = Object.entries(PREFERENCES).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    writeFileSync(`${folder}/user.js`, lines.join(""));
    const flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", folder];
    this.#child = spawn("firefox-esr", [...flags, "about:blank"], {
      env: { ...process.env, HOME: resolve(folder), MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      stdio: ["ignore", "ignore", "pipe"],
    });
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  async #send(method, params) {
    const id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ id, method, params }));
    const { result, error, message } = await new Promise((done) => this.#waiting.set(id, done));
    if (error) throw new Error(`${method}: ${message}`);
    return result;
  }

  async start() {
    const address = await new Promise((done) => {
      let said = "";
      this.#child.stderr.on("data", (text) => {
        const found = /listening on (ws:\S+)\s/.exec((said += text));
        if (found) done(found[1]);
      });
    });
    const socket = (this.#socket = new WebSocket(`${address}/session`));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.params?.level === "error") this.problems.push(message.params.text);
      this.#waiting.get(message.id)?.(message);
    };
    await new Promise((done) => (socket.onopen = done));
    await this.#send("session.new", { capabilities: {} });
    await this.#send("session.subscribe", { events: ["log.entryAdded"] });
    this.#context = (await this.#send("browsingContext.create", { type: "tab" })).context;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  async resize(width, height) {
    const viewport = { width, height };
    await this.#send("browsingContext.setViewport", { context: this.#context, viewport });
  }

  /** @param {string} url */
  async navigate(url) {
    await this.#send("browsingContext.navigate", { context: this.#context, url, wait: "complete" });
  }

  /** @param {string} expression */
  async evaluate(expression) {
    const options = { expression, target: { context: this.#context }, awaitPromise: true };
    const { result, exceptionDetails } = await this.#send("script.evaluate", options);
    if (exceptionDetails) throw new Error(`${expression}: ${exceptionDetails.text}`);
    return result.value;
  }

  /** @param {object} source */
  async #perform(source) {
    await this.#send("input.performActions", { context: this.#context, actions: [source] });
  }

  /** @param {string} key */
  async press(key) {
    const actions = ["keyDown", "keyUp"].map((type) => ({ type, value: KEY_CODES[key] ?? key }));
    await this.#perform({ type: "key", id: "keys", actions });
  }

  /**
   * @param {"mouse" | "touch"} kind
   * @param {import("./browser.js").PointerStep[]} steps
   */
  async point(kind, steps) {
    const actions = steps.map(({ type, x, y }) =>
      type === "move"
        ? { type: "pointerMove", x, y }
        : { type: type === "down" ? "pointerDown" : "pointerUp", button: 0 },
    );
    await this.#perform({ type: "pointer", id: kind, parameters: { pointerType: kind }, actions });
    // Or the next click would make a double one of this.
    await this.#send("input.releaseActions", { context: this.#context });
  }

  async screenshot() {
    return (await this.#send("browsingContext.captureScreenshot", { context: this.#context })).data;
  }

  async close() {
    const ended = new Promise((done) => this.#child.on("exit", done));
    this.#socket?.close();
    this.#child.kill();
    await ended;
  }
}

module.exports = { Firefox };
