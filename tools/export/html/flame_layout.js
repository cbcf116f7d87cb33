// flame_layout.js: where each frame of the flame graph lies, in the unit of its width.
"use strict";

/** The node for all stacks. */
const ROOT = 0;

/** Bottom-up, a node with less of the whole gets no children: their number is not bounded. */
const LEAST_INVERTED_SHARE = 2e-5;

/**
 * By node. Parents have lower ids.
 * @typedef {{ parent: number[], function: number[], self: number[] }} FlameTree
 */

/**
 * @typedef {object} FlameLayout
 * @property {FlameTree} tree
 * @property {Float64Array} start By node.
 * @property {Float64Array} total
 * @property {Int32Array} depth
 * @property {number[][]} levels By depth: the nodes that have a width, from left to right.
 */

/**
 * Node n + 1 is the report's node n. What has shrunk has no width.
 * @param {Column} widths By the report's node.
 * @returns {FlameTree}
 */
function topDownTree(widths) {
  const { parent, kept } = report.nodes;
  return {
    parent: [ROOT].concat(parent.map((node) => (node === null ? ROOT : node + 1))),
    function: [-1].concat(report.nodes.function),
    self: [0].concat(kept.map((isKept, node) => isKept * Math.max(widths[node] ?? 0, 0))),
  };
}

/**
 * The functions that ran are on top, and below each are its callers.
 * @param {FlameTree} tree
 * @returns {FlameTree}
 */
function invertTree(tree) {
  const inverted = { parent: [ROOT], function: [-1], self: [0] };
  const least = sumOf(tree.self) * LEAST_INVERTED_SHARE;
  /** @typedef {{ at: number, width: number }} Climber A stack, at one of its nodes. */
  /** @type {[node: number, climbers: Climber[]][]} */
  const pending = [[ROOT, tree.self.flatMap((width, at) => (width ? [{ at, width }] : []))]];
  for (let next; (next = pending.pop());) {
    const [node, climbers] = next;
    const isSmall = sumOf(climbers.map(({ width }) => width)) < least;
    /** @type {Map<number, Climber[]>} */
    const byFunction = new Map();
    for (const climber of climbers) {
      if (climber.at === ROOT || isSmall) {
        inverted.self[node] += climber.width;
        continue;
      }
      const id = tree.function[climber.at];
      climber.at = tree.parent[climber.at];
      if (!byFunction.get(id)?.push(climber)) byFunction.set(id, [climber]);
    }
    for (const [id, group] of byFunction) {
      pending.push([inverted.self.length, group]);
      inverted.parent.push(node);
      inverted.function.push(id);
      inverted.self.push(0);
    }
  }
  return inverted;
}

/**
 * Puts the largest child first, and equals in the order of their names.
 * @param {FlameTree} tree
 * @returns {FlameLayout}
 */
function layOutFlame(tree) {
  const { parent, self } = tree;
  const total = Float64Array.from(self);
  const start = new Float64Array(self.length);
  const depth = new Int32Array(self.length);
  const levels = [[ROOT]];
  for (let node = self.length - 1; node > ROOT; node--) total[parent[node]] += total[node];
  for (let node = ROOT + 1; node < self.length; node++) {
    depth[node] = depth[parent[node]] + 1;
    if (total[node] > 0) (levels[depth[node]] ??= []).push(node);
  }
  /** @param {number} node */
  const label = (node) => functionLabel(tree.function[node]);
  for (const level of levels.slice(1)) {
    level.sort(
      (a, b) =>
        start[parent[a]] - start[parent[b]] || total[b] - total[a] || textOrder(label(a), label(b)),
    );
    level.forEach((node, at) => {
      const left = level[at - 1];
      const follows = at > 0 && parent[left] === parent[node];
      start[node] = follows ? start[left] + total[left] : start[parent[node]];
    });
  }
  return { tree, start, total, depth, levels };
}

/**
 * The functions from the top down to a node.
 * @param {FlameLayout} layout
 * @param {number} node
 */
function pathTo({ tree }, node) {
  const path = [];
  for (let at = node; at !== ROOT; at = tree.parent[at]) path.push(tree.function[at]);
  return path.reverse();
}

/**
 * The node at the end of a path, or as far along it as this graph goes.
 * @param {FlameLayout} layout
 * @param {number[]} path
 */
function nodeOnPath({ tree, levels }, path) {
  let node = ROOT;
  for (const [depth, id] of path.entries()) {
    const child = levels[depth + 1]?.find(
      (below) => tree.parent[below] === node && tree.function[below] === id,
    );
    if (child === undefined) break;
    node = child;
  }
  return node;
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
function widestNodeOf({ tree, total }, wanted) {
  let widest = null;
  for (let node = ROOT + 1; node < total.length; node++)
    if (wanted(tree.function[node]) && total[node] > (widest === null ? 0 : total[widest]))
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
function totalFound({ tree, total }, found) {
  const covered = new Uint8Array(total.length);
  let sum = 0;
  for (let node = ROOT + 1; node < total.length; node++) {
    const matches = found[tree.function[node]];
    if (matches && !covered[tree.parent[node]]) sum += total[node];
    covered[node] = matches ? 1 : covered[tree.parent[node]];
  }
  return sum;
}
