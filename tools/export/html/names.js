// names.js: fits functions' names into little room, and searches them.
"use strict";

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
 * A function's label. For lack of room it gives up its arguments and outer scopes, then its class.
 * @param {number} id
 */
function nameElement(id) {
  const { scope, own, rest } = splitName(functionLabel(id));
  const owner = splitName(scope.slice(0, -2));
  /** @type {(className: string, text: string) => Child} */
  const part = (className, text) =>
    text ? element("span", className, element("bdi", "", text)) : null;
  return element(
    "span",
    "name",
    part("scope", owner.scope),
    part("class", owner.own),
    part("rest", owner.rest),
    part("colons", scope.slice(-2)),
    part("own", own),
    part("rest", rest),
  );
}

/**
 * The longest form of a name that fits; "" if none does.
 * @param {string} name
 * @param {(text: string) => boolean} fits
 */
function fitName(name, fits) {
  if (fits(name)) return name;
  const { scope, own } = splitName(name);
  if (fits(scope + own)) return scope + own;
  for (const at of outsideBrackets(scope)) {
    const inner = scope.slice(at + 2) + own;
    if (scope.startsWith("::", at) && fits(inner)) return inner;
  }
  let [low, high] = [0, own.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(`${own.slice(0, middle)}…`)) low = middle;
    else high = middle - 1;
  }
  return low > 0 ? `${own.slice(0, low)}…` : "";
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
