// names.js: fits functions' names into little room, and searches them.
"use strict";

const NAME_GAP = 7;

/**
 * A name in three parts, of which the middle one says most: "a::b<int>::", "parse", "(char*)".
 * @typedef {{ scope: string, own: string, rest: string }} NameParts
 */

/**
 * The places in a name that are outside all brackets.
 * @param {string} name
 */
function* outsideBrackets(name) {
  let depth = 0;
  for (let at = 0; at < name.length; at++) {
    if (depth === 0) yield at;
    if ("<([{".includes(name[at])) depth++;
    else if (">)]}".includes(name[at])) depth = Math.max(depth - 1, 0);
  }
}

/**
 * A lambda has no name of its own, so it goes by the function that holds it.
 * @param {string} name
 * @returns {NameParts}
 */
function splitName(name) {
  let [start, end] = [0, name.length];
  for (const at of outsideBrackets(name)) {
    const operator = at === start && /^operator\b\s*(\(\)|[^(]*)/.exec(name.slice(at));
    if (operator) {
      end = at + operator[0].length;
      break;
    }
    if (name.startsWith("::{", at) || name.startsWith("::$_", at)) {
      end = name.length;
      break;
    }
    if (name.startsWith("::", at)) [start, end] = [at + 2, name.length];
    else if (at > start && at < end && (name[at] === "<" || name[at] === "("))
      end = name[at - 1] === " " ? at - 1 : at;
  }
  return { scope: name.slice(0, start), own: name.slice(start, end), rest: name.slice(end) };
}

/**
 * The longest start of a text that fits, with an ellipsis; "" if none does.
 * @param {string} text
 * @param {(text: string) => boolean} fits
 */
function cutToFit(text, fits) {
  if (fits(text)) return text;
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(`${text.slice(0, middle)}…`)) low = middle;
    else high = middle - 1;
  }
  return low > 0 ? `${text.slice(0, low)}…` : "";
}

/**
 * For lack of room a name gives up its outer scopes, its class's template arguments, its own
 * arguments and its class, in that order.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 * @returns {NameParts}
 */
function fitName(name, fits) {
  const { scope, own, rest } = splitName(name);
  const owner = splitName(scope.slice(0, -2));
  const least = scope && `${owner.own}${owner.rest.startsWith("<") ? "<…>" : owner.rest}::`;
  const inner = [...outsideBrackets(owner.scope)]
    .filter((at) => scope.startsWith("::", at))
    .map((at) => scope.slice(at + 2));
  const whole = [scope, ...inner, least].find((form) => fits(form + own + rest));
  if (whole !== undefined) return { scope: whole, own, rest };
  const kept = [least, ""].find((form) => fits(form + own));
  if (kept === undefined) return { scope: "", own: cutToFit(own, fits), rest: "" };
  return { scope: kept, own, rest: cutToFit(rest, (text) => fits(kept + own + text)) };
}

/**
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function fittedText(name, fits) {
  const { scope, own, rest } = fitName(name, fits);
  return scope + own + rest;
}

/** @param {NameParts} parts */
function partElements({ scope, own, rest }) {
  return [
    element("span", "scope", scope),
    element("span", "own", own),
    element("span", "rest", rest),
  ];
}

/**
 * A function's whole label, until fitNames shortens it.
 * @param {number} id
 */
function nameElement(id) {
  const name = element("span", "name", ...partElements(splitName(functionLabel(id))));
  name.dataset.label = functionLabel(id);
  return name;
}

const textRuler = document.createElement("canvas").getContext("2d");

/**
 * Shortens the names in each `.named` line to the room that its other parts leave.
 * @param {HTMLElement} pane
 */
function fitNames(pane) {
  // All are measured before any is changed, so that the page is laid out once.
  const lines = [...pane.querySelectorAll(".named")].map((line) => {
    const others = [...line.querySelectorAll(".swatch, .remark")];
    const taken = others.map((other) => other.getBoundingClientRect().width + NAME_GAP);
    const { fontSize, fontFamily, paddingLeft } = getComputedStyle(line);
    const room = line.clientWidth - 2 * parseFloat(paddingLeft) - sumOf(taken) - 2;
    return { name: line.querySelector(".name"), room, font: `${fontSize} ${fontFamily}` };
  });
  for (const { name, room, font } of lines) {
    if (!(name instanceof HTMLElement) || !textRuler || room <= 0) continue;
    textRuler.font = font;
    const parts = fitName(
      name.dataset.label ?? "",
      (text) => textRuler.measureText(text).width <= room,
    );
    fill(name, partElements(parts));
  }
}

/**
 * Which functions a search finds, by id. Letter case is ignored, and * or … matches anything.
 * @param {string} search
 */
function searchFunctions(search) {
  const wanted = search.toLowerCase();
  const parts = wanted.split(/[*…]/);
  /** @param {string} text */
  const holdsParts = (text) => {
    const lower = text.toLowerCase();
    let at = 0;
    return parts.every((part) => {
      const found = lower.indexOf(part, at);
      at = found + part.length;
      return found >= 0;
    });
  };
  // A place must be named in full: "duk" should not find all of duktape.c.
  /** @param {string} place */
  const isPlace = (place) => `/${place.toLowerCase()}`.endsWith(`/${wanted}`);
  return report.functions.name.map((name, id) => {
    const source = functionSource(id);
    const places = [source, source.replace(/:\d+$/, ""), functionImage(id)?.name ?? ""];
    return holdsParts(name) || holdsParts(functionLabel(id)) || places.some(isPlace);
  });
}

/**
 * The same for a text in every report.
 * @param {string} text
 */
function textHash(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}
