// colors.js: the ways to color a function. A new one is an entry in `colorings`.
"use strict";

/**
 * @typedef {object} Coloring
 * @property {string} key
 * @property {string} title
 * @property {(id: number) => string} color
 * @property {() => [color: string, meaning: string][]} legend
 */

const HUES = { program: 28, library: 205, calls: 222, worse: 4, better: 190 };

/**
 * Every strength keeps the theme's text readable.
 * @param {number} hue
 * @param {number} strength From 0 to 1.
 */
function tint(hue, strength) {
  return isDark()
    ? `hsl(${hue} ${34 + 42 * strength}% ${22 + 19 * strength}%)`
    : `hsl(${hue} ${75 + 15 * strength}% ${91 - 25 * strength}%)`;
}

function neutralColor() {
  return isDark() ? "#30353f" : "#e3e6eb";
}

/** @type {Coloring} */
const BY_NAME = {
  key: "name",
  title: "name",
  color(id) {
    if (report.functions.name[id] === "[incomplete]") return neutralColor();
    const hash = (textHash(report.functions.name[id]) & 0xffff) / 0x10000;
    const hue = functionImage(id)?.isProgram === false ? HUES.library : HUES.program;
    // Dark yellows look muddy, so that theme stays nearer red.
    const shift = isDark() ? 26 * (hash - 0.8) : 36 * (hash - 0.5);
    return tint(hue + shift, 0.5 + 0.4 * ((hash * 64) % 1));
  },
  legend: () => [
    [tint(HUES.program, 0.7), "program"],
    [tint(HUES.library, 0.7), "libraries"],
  ],
};

/** @type {Coloring} */
const BY_CALLS = {
  key: "calls",
  title: "calls",
  color(id) {
    const calls = shown.figures.functions.calls[id];
    if (!calls) return neutralColor();
    return tint(HUES.calls, Math.log(calls) / Math.log(1 + (shown.figures.calls ?? calls)));
  },
  legend: () => [
    [tint(HUES.calls, 0), "one call"],
    [tint(HUES.calls, 1), "most calls"],
    [neutralColor(), "not counted"],
  ],
};

/**
 * @param {string} name
 * @param {(diff: Diff) => [Changes, Column]} pick With today's figures.
 * @returns {Coloring}
 */
function byChange(name, pick) {
  return {
    key: `delta-${name}`,
    title: `change in ${name}`,
    color(id) {
      if (!shown.diff) return neutralColor();
      const [changes, now] = pick(shown.diff);
      const change = changes.delta[id];
      if (!change || !isSignificant(changes, id)) return neutralColor();
      const larger = Math.max((now[id] ?? 0) + Math.max(-change, 0), Math.abs(change));
      return tint(change > 0 ? HUES.worse : HUES.better, 0.25 + (0.75 * Math.abs(change)) / larger);
    },
    legend: () => [
      [tint(HUES.worse, 0.9), "more"],
      [tint(HUES.better, 0.9), "less"],
      [neutralColor(), "no clear change"],
    ],
  };
}

/** The first is the default. */
function colorings() {
  const { functions } = shown.figures;
  const counted = anyKnown(functions.calls);
  const plain = counted ? [BY_NAME, BY_CALLS] : [BY_NAME];
  if (!shown.diff) return plain;
  const changes = [];
  if (counted)
    changes.push(
      byChange("calls", (diff) => [diff.calls, functions.calls]),
      byChange("call_seqs", (diff) => [diff.seqs, functions.seqs]),
    );
  if (report.events.length > 0)
    changes.push(
      byChange("self", (diff) => [diff.self[state.event], ofEvent(functions.self)]),
      byChange("total", (diff) => [diff.total[state.event], ofEvent(functions.total)]),
    );
  return [...changes, ...plain];
}

let coloring = BY_NAME;

function startColors() {
  const menu = findAs("color", HTMLSelectElement);
  menu.onchange = () => choose({ color: menu.value }, "adjust");
  observe(["color", ...SLICE], () => {
    const choices = colorings();
    coloring = choices.find(({ key }) => key === state.color) ?? choices[0];
    fill(
      menu,
      choices.map(({ key, title }) => new Option(title, key, false, key === coloring.key)),
    );
    fill(
      byId("legend"),
      coloring.legend().flatMap(([color, meaning]) => [swatch(color), meaning]),
    );
  });
}
