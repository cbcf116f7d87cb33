// flame_input.js: pointing, zooming and moving about in the flame graph.
"use strict";

const TOOLBAR_HEIGHT = 38;

/** @param {MouseEvent} pointer */
function nodeUnder(pointer) {
  const { layout, zoom, scroller } = flame;
  const box = scroller.getBoundingClientRect();
  const across = (pointer.clientX - box.left) / scroller.clientWidth;
  const depth = Math.floor((pointer.clientY - box.top + scroller.scrollTop) / FRAME_HEIGHT);
  if (across < 0 || across >= 1) return null;
  return nodeAt(layout, depth, layout.start[zoom] + across * layout.total[zoom]);
}

/** @param {number | null} value */
function shareText(value) {
  return value === null ? UNKNOWN : `${eventText(value)} · ${percentText(value, eventWhole())}`;
}

/** @param {number} node */
function tooltipContent(node) {
  const id = report.nodes.function[node];
  const { calls, seqs, self, total } = shown.figures.functions;
  const change = shown.diff?.self[state.event];
  /** @type {[label: string, value: Child, className?: string][]} */
  const figures = [
    ["This stack", shareText(flame.layout.total[node])],
    ["This stack, self", shareText(ofEvent(shown.figures.nodeSelf)[node])],
    ["All stacks", shareText(ofEvent(total)[id])],
    ["All stacks, self", shareText(ofEvent(self)[id])],
    [
      "Change in self",
      change ? changeMark(eventUnit(), change.delta[id], change.significant[id]) : null,
    ],
    ["calls, from anywhere", countText(calls[id]), "exact"],
    ["call_seqs", countText(seqs[id]), "exact"],
  ];
  const known = figures.filter(([, value]) => value !== null && value !== UNKNOWN);
  const terms = known.flatMap(([label, value, className = ""]) => [
    element("dt", "", label),
    element("dd", `number ${className}`, value),
  ]);
  return [
    element("h3", "", functionLabel(id)),
    element("p", "faint", functionPlace(id)),
    element("dl", "", ...terms),
  ];
}

/**
 * @param {number | null} node
 * @param {MouseEvent} pointer
 */
function hoverOver(node, pointer) {
  const tooltip = byId("tooltip");
  tooltip.hidden = node === null || node === ROOT;
  if (node !== flame.hovered) {
    flame.hovered = node;
    if (node !== null && node !== ROOT) fill(tooltip, tooltipContent(node));
    paintFlame();
  }
  tooltip.style.left = `${clamp(pointer.clientX + 14, 0, innerWidth - tooltip.offsetWidth - 8)}px`;
  tooltip.style.top = `${clamp(pointer.clientY + 18, 0, innerHeight - tooltip.offsetHeight - 8)}px`;
}

/**
 * @param {number} node
 * @param {number} rowsBelow How many to bring into view with it.
 */
function revealNode(node, rowsBelow) {
  const { scroller } = flame;
  const top = flame.layout.depth[node] * FRAME_HEIGHT;
  const least = top + (1 + rowsBelow) * FRAME_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), top - 2 * FRAME_HEIGHT);
}

/**
 * @param {number} node
 * @param {"step" | "adjust"} kind
 */
function selectNode(node, kind) {
  flame.cursor = node;
  if (node !== ROOT) choose({ function: report.nodes.function[node] }, kind);
  paintFlame();
}

/** @param {number | null} node */
function zoomTo(node) {
  choose({ zoom: node === ROOT ? null : node });
}

function zoomToSelection() {
  zoomTo(flame.cursor ?? widestNodeOf(flame.layout, (id) => id === state.function) ?? flame.zoom);
}

/**
 * @param {number} node
 * @param {string} key
 * @returns {number | undefined}
 */
function neighborOf(node, key) {
  const { levels, depth } = flame.layout;
  if (key === "ArrowUp") return node === ROOT ? undefined : parentOf(node);
  if (key === "ArrowDown")
    return levels[depth[node] + 1]?.find((below) => parentOf(below) === node);
  const level = levels[depth[node]];
  return level[level.indexOf(node) + (key === "ArrowLeft" ? -1 : 1)];
}

/** @param {KeyboardEvent} press */
function moveInFlame(press) {
  if (!press.key.startsWith("Arrow") || press.altKey || press.metaKey) return;
  press.preventDefault();
  const node = neighborOf(flame.cursor ?? flame.zoom, press.key);
  if (node === undefined) return;
  const { start, total } = flame.layout;
  const middle = start[node] + total[node] / 2 - start[flame.zoom];
  const aside = middle < 0 || middle > total[flame.zoom];
  if (aside && !press.key.endsWith("Up")) choose({ zoom: null }, "adjust");
  revealNode(node, 2);
  selectNode(node, "adjust");
}

function flameStatus() {
  const { layout, zoom } = flame;
  if (layout.total[ROOT] === 0) return "";
  if (shown.found) return `Found in ${shareText(totalFound(layout, shown.found))}`;
  if (zoom === ROOT) return "Double-click to zoom. Calls are a function's, from anywhere.";
  return `${functionLabel(report.nodes.function[zoom])}: ${shareText(layout.total[zoom])}`;
}

function rebuildFlame() {
  flame.layout = layOutFlame(ofEvent(shown.figures.nodeSelf));
  flame.cursor = flame.hovered = null;
  const vacant = flame.layout.total[ROOT] === 0;
  const event = report.events[state.event];
  const height = flame.layout.levels.length * FRAME_HEIGHT + 8;
  byId("flame-extent").style.height = `${height}px`;
  byId("flame-pane").style.setProperty("--wanted-height", `${TOOLBAR_HEIGHT + height}px`);
  byId("flame-empty").textContent = `No ${event ? `${event.name} ` : ""}samples to draw.`;
  byId("flame-empty").hidden = !vacant;
  flame.scroller.hidden = vacant;
}

function startFlame() {
  const { canvas, scroller } = flame;
  observe(["event", "thread"], rebuildFlame);
  observe(["event", "thread", "zoom"], () => {
    flame.zoom = state.zoom !== null && flame.layout.total[state.zoom] > 0 ? state.zoom : ROOT;
    byId("unzoom").hidden = flame.zoom === ROOT;
    revealNode(forkBelow(flame.layout, flame.zoom), Infinity);
    if (flame.zoom !== ROOT) revealNode(flame.zoom, 0);
  });
  observe(["search"], () => {
    const { found } = shown;
    const node = found && widestNodeOf(flame.layout, (id) => found[id]);
    if (node !== null && flame.zoom === ROOT) revealNode(node, 4);
  });
  observe(["function"], () => {
    if (flame.cursor !== null && report.nodes.function[flame.cursor] !== state.function)
      flame.cursor = null;
  });
  observe(["event", "thread", "zoom", "search", "function", "color"], () => {
    byId("flame-status").textContent = flameStatus();
    paintFlame();
  });
  canvas.onmousemove = (pointer) => hoverOver(nodeUnder(pointer), pointer);
  canvas.onmouseleave = (pointer) => hoverOver(null, pointer);
  canvas.onclick = (pointer) => {
    const node = nodeUnder(pointer);
    if (node !== null) selectNode(node, "step");
  };
  canvas.ondblclick = (pointer) => {
    hoverOver(null, pointer);
    zoomTo(nodeUnder(pointer));
  };
  byId("unzoom").onclick = () => zoomTo(null);
  scroller.onkeydown = moveInFlame;
  scroller.onscroll = paintFlame;
  new ResizeObserver(paintFlame).observe(scroller);
}
