// flame_layout.js: where each frame of the flame graph lies, in the event's unit.
"use strict";

/** Above the nodes of the report, with the last id, stands one for all stacks. */
const ROOT = report.nodes.parent.length;

/**
 * @typedef {object} FlameLayout
 * @property {Float64Array} start By node.
 * @property {Float64Array} total
 * @property {Int32Array} depth
 * @property {number[][]} levels By depth: the nodes that have samples, from left to right.
 */

/** @param {number} node Not the root. */
function parentOf(node) {
  return report.nodes.parent[node] ?? ROOT;
}

/**
 * Puts the largest child first.
 * @param {number[]} self By node.
 * @returns {FlameLayout}
 */
function layOutFlame(self) {
  const total = new Float64Array(ROOT + 1);
  const start = new Float64Array(ROOT + 1);
  const depth = new Int32Array(ROOT + 1);
  const levels = [[ROOT]];
  for (let node = self.length - 1; node >= 0; node--) {
    if (report.nodes.kept[node]) total[node] += self[node];
    total[parentOf(node)] += total[node];
  }
  for (let node = 0; node < self.length; node++) {
    depth[node] = depth[parentOf(node)] + 1;
    if (total[node] > 0) (levels[depth[node]] ??= []).push(node);
  }
  for (const level of levels.slice(1)) {
    level.sort((a, b) => start[parentOf(a)] - start[parentOf(b)] || total[b] - total[a]);
    level.forEach((node, at) => {
      const left = level[at - 1];
      const follows = at > 0 && parentOf(left) === parentOf(node);
      start[node] = follows ? start[left] + total[left] : start[parentOf(node)];
    });
  }
  return { start, total, depth, levels };
}

/**
 * The place in a level of the first node that ends after `position`.
 * @param {FlameLayout} layout
 * @param {number[]} level
 * @param {number} position
 */
function firstEndingAfter({ start, total }, level, position) {
  let [low, high] = [0, level.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (start[level[middle]] + total[level[middle]] > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {FlameLayout} layout
 * @param {number} depth
 * @param {number} position
 */
function nodeAt(layout, depth, position) {
  const level = layout.levels[depth] ?? [];
  const node = level[firstEndingAfter(layout, level, position)];
  return node !== undefined && layout.start[node] <= position ? node : null;
}

/**
 * The largest frame of any wanted function, or null if they have none.
 * @param {FlameLayout} layout
 * @param {(id: number) => boolean} wanted
 */
function widestNodeOf({ total }, wanted) {
  let widest = null;
  for (let node = 0; node < ROOT; node++)
    if (wanted(report.nodes.function[node]) && total[node] > (widest === null ? 0 : total[widest]))
      widest = node;
  return widest;
}

/**
 * Where the graph first forks below a node: wrappers above that all look alike.
 * @param {FlameLayout} layout
 * @param {number} top
 */
function forkBelow(layout, top) {
  let node = top;
  for (;;) {
    const child = nodeAt(
      layout,
      layout.depth[node] + 1,
      layout.start[node] + layout.total[node] / 2,
    );
    if (child === null || layout.total[child] < 0.95 * layout.total[top]) return node;
    node = child;
  }
}

/**
 * The samples of the stacks that hold a found function, each once.
 * @param {FlameLayout} layout
 * @param {boolean[]} found
 */
function totalFound({ total }, found) {
  const covered = new Uint8Array(ROOT + 1);
  let sum = 0;
  for (let node = 0; node < ROOT; node++) {
    const matches = found[report.nodes.function[node]];
    if (matches && !covered[parentOf(node)]) sum += total[node];
    covered[node] = matches ? 1 : covered[parentOf(node)];
  }
  return sum;
}
