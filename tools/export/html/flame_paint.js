// flame_paint.js: draws the part of the flame graph that is in view.
"use strict";

const FRAME_HEIGHT = 19;
const LABEL_PADDING = 5;
const NARROWEST_LABEL = 30;

const flame = {
  scroller: byId("flame"),
  canvas: findAs("flame-canvas", HTMLCanvasElement),
  layout: layOutFlame([]),
  /** The node that fills the width. */
  zoom: ROOT,
  /** @type {number | null} The node that the keys move from. */
  cursor: null,
  /** @type {number | null} */
  hovered: null,
};

/**
 * @typedef {object} Brush
 * @property {CanvasRenderingContext2D} context
 * @property {string} text
 * @property {string} faint
 * @property {string} accent
 */

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} room
 */
function fitText(context, text, room) {
  let fitted = text;
  let length = text.length;
  for (let width; length > 0 && (width = context.measureText(fitted).width) > room;) {
    length = Math.min(length - 1, Math.floor((length * room) / width));
    fitted = `${text.slice(0, length)}…`;
  }
  return length > 0 ? fitted : "";
}

/**
 * The name, and the function's exact calls where they fit too.
 * @param {Brush} brush
 * @param {number} node
 * @param {DOMRect} box
 */
function paintLabel({ context }, node, box) {
  const id = report.nodes.function[node];
  const name = node === ROOT ? "all stacks" : functionLabel(id);
  const room = box.width - 2 * LABEL_PADDING;
  const baseline = box.y + FRAME_HEIGHT - 6;
  context.textAlign = "left";
  context.fillText(fitText(context, name, room), box.x + LABEL_PADDING, baseline);
  const calls = node === ROOT ? null : shown.figures.functions.calls[id];
  if (!calls) return;
  const figure = countOf(calls, "call");
  if (context.measureText(`${name}      ${figure}`).width > room) return;
  context.globalAlpha *= 0.68;
  context.textAlign = "right";
  context.fillText(figure, box.right - LABEL_PADDING, baseline);
}

/**
 * @param {Brush} brush
 * @param {number} node
 * @param {DOMRect} box
 */
function paintFrame(brush, node, box) {
  const { context } = brush;
  const id = report.nodes.function[node];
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
  const context = canvas.getContext("2d");
  if (!context || layout.total[ROOT] === 0) return;
  canvas.width = Math.round(clientWidth * devicePixelRatio);
  canvas.height = Math.round(clientHeight * devicePixelRatio);
  canvas.style.width = `${clientWidth}px`;
  canvas.style.height = `${clientHeight}px`;
  const style = getComputedStyle(canvas);
  const [text, faint, accent] = ["--text", "--faint", "--accent"].map((name) =>
    style.getPropertyValue(name),
  );
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11.5px ${style.fontFamily}`;
  const end = Math.min(layout.levels.length, (scrollTop + clientHeight) / FRAME_HEIGHT);
  for (let depth = Math.floor(scrollTop / FRAME_HEIGHT); depth < end; depth++)
    paintLevel({ context, text, faint, accent }, depth);
}
