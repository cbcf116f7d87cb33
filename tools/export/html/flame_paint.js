// flame_paint.js: draws the part of the flame graph that is in view.
"use strict";

const FRAME_HEIGHT = 19;
const LABEL_PADDING = 5;
const NARROWEST_LABEL = 30;

const flame = {
  scroller: byId("flame"),
  canvas: findAs("flame-canvas", HTMLCanvasElement),
  layout: layOutFlame({ parent: [ROOT], function: [-1], self: [0] }),
  /** @type {number[]} By the report's node, whatever the width is. */
  nodeTotals: [],
  /** @type {number[]} */
  nodeSeqs: [],
  /** The node that fills the width. */
  zoom: ROOT,
  /** @type {number | null} The node that the keys move from. */
  cursor: null,
  /** @type {number | null} */
  hovered: null,
};

/**
 * What a frame may say of its calls, longest first: its own context's, or else its function's.
 * @param {number} node
 */
function callRemarks(node) {
  const id = flame.layout.tree.function[node];
  const context = contextOf(node);
  const calls = shown.figures.nodeCalls ? context?.calls : shown.figures.functions.calls[id];
  if (!calls) return [];
  const count = (report.functions.inexact[id] ? "≥" : "") + countOf(calls, "call");
  return context?.perCall ? [`${count} · ${eventText(context.perCall)} each`, count] : [count];
}

/**
 * The name, and the exact calls where they fit too.
 * @param {Brush} brush
 * @param {number} node
 * @param {DOMRect} box
 */
function paintLabel({ context }, node, box) {
  const name = node === ROOT ? "all stacks" : functionLabel(flame.layout.tree.function[node]);
  /** @param {string} text */
  const fits = (text) => context.measureText(text).width <= box.width - 2 * LABEL_PADDING;
  const baseline = box.y + FRAME_HEIGHT - 6;
  context.textAlign = "left";
  context.fillText(fittedText(name, fits), box.x + LABEL_PADDING, baseline);
  const remark = node !== ROOT && callRemarks(node).find((text) => fits(`${name}      ${text}`));
  if (!remark) return;
  context.globalAlpha *= 0.68;
  context.textAlign = "right";
  context.fillText(remark, box.right - LABEL_PADDING, baseline);
}

/**
 * @param {Brush} brush
 * @param {number} node
 * @param {DOMRect} box
 */
function paintFrame(brush, node, box) {
  const { context } = brush;
  const id = flame.layout.tree.function[node];
  const muted = node === ROOT || shown.found?.[id] === false;
  const aboveZoom = flame.layout.depth[node] < flame.layout.depth[flame.zoom];
  context.globalAlpha = aboveZoom ? 0.55 : 1;
  context.fillStyle = muted ? neutralColor() : coloring.color(id);
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, 2);
  context.fill();
  if (id === state.function || node === flame.hovered || node === flame.cursor) {
    context.strokeStyle = id === state.function ? brush.accent : brush.text;
    context.lineWidth = node === flame.cursor ? 2.5 : 1.5;
    const inset = Math.min(context.lineWidth, box.width) / 2;
    context.strokeRect(box.x + inset, box.y + inset, box.width - 2 * inset, box.height - 2 * inset);
  }
  context.fillStyle = muted ? brush.faint : brush.text;
  if (box.width >= NARROWEST_LABEL) paintLabel(brush, node, box);
}

/**
 * Frames narrower than a pixel take turns, so the work is bounded by the width.
 * @param {Brush} brush
 * @param {number} depth
 */
function paintLevel(brush, depth) {
  const { layout, zoom, scroller } = flame;
  const level = layout.levels[depth];
  const width = scroller.clientWidth;
  const scale = width / layout.total[zoom];
  const y = depth * FRAME_HEIGHT - scroller.scrollTop;
  let painted = 0;
  for (let at = firstEndingAfter(layout, level, layout.start[zoom]); at < level.length; at++) {
    const node = level[at];
    const x = (layout.start[node] - layout.start[zoom]) * scale;
    const left = Math.max(Math.round(x), painted);
    const right = Math.min(Math.round(x + layout.total[node] * scale), width);
    if (left >= width) break;
    if (right <= left) continue;
    const gap = right - left > 2 ? 1 : 0;
    paintFrame(brush, node, new DOMRect(left, y, right - left - gap, FRAME_HEIGHT - 1));
    painted = right;
  }
}

function paintFlame() {
  const { canvas, scroller, layout } = flame;
  const { clientWidth, clientHeight, scrollTop } = scroller;
  const brush = layout.total[ROOT] > 0 && freshBrush(canvas, clientWidth, clientHeight);
  if (!brush) return;
  const end = Math.min(layout.levels.length, (scrollTop + clientHeight) / FRAME_HEIGHT);
  for (let depth = Math.floor(scrollTop / FRAME_HEIGHT); depth < end; depth++)
    paintLevel(brush, depth);
}
