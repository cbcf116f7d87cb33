// keys.js: what a link calls functions and threads. Ids change from one run to the next, and these
// do not, so a link also fits a later report.
"use strict";

const LONGEST_NAME_IN_LINK = 60;

/**
 * Numbers the second and later of equal texts.
 * @param {string[]} texts
 */
function numberRepeats(texts) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return texts.map((text) => {
    const place = (seen.get(text) ?? 0) + 1;
    seen.set(text, place);
    return place > 1 ? `${text}~${place}` : text;
  });
}

/** The shortest key that is a function's alone, and the function for each form of a key. */
function makeFunctionKeys() {
  const names = report.functions.name;
  const brief = names.map((name) =>
    name.length > LONGEST_NAME_IN_LINK
      ? `${splitName(name).own.slice(0, LONGEST_NAME_IN_LINK)}~${textHash(name).toString(36)}`
      : name,
  );
  const placed = numberRepeats(
    report.functions.file.map(
      (file, id) => `${brief[id]}@${file === null ? functionLabel(id) : report.files[file]}`,
    ),
  );
  /** @type {Map<string, number>} */
  const ids = new Map();
  /** @type {Set<string>} */
  const shared = new Set();
  names.forEach((name, id) => {
    if (ids.has(name)) shared.add(name);
    for (const key of [name, brief[id], placed[id]]) if (!ids.has(key)) ids.set(key, id);
  });
  return { keys: names.map((name, id) => (shared.has(name) ? placed : brief)[id]), ids };
}

const functionKeys = makeFunctionKeys();

/**
 * By thread: its name, and among namesakes its place in the order in which they started.
 * @param {Thread[]} threads
 */
function threadKeys(threads) {
  const order = threadsInOrder(threads);
  const keys = threads.map(() => "");
  numberRepeats(order.map((id) => threads[id].name)).forEach((key, at) => (keys[order[at]] = key));
  return keys;
}

/** @param {Thread[]} threads */
function threadsInOrder(threads) {
  /** @param {number} id */
  const tid = (id) => threads[id].tid || Number.MAX_SAFE_INTEGER;
  return [...threads.keys()].sort((a, b) => threads[a].pid - threads[b].pid || tid(a) - tid(b));
}

const THREAD_KEYS = threadKeys(report.threads);
