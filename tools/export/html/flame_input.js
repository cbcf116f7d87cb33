// flame_input.js: pointing, zooming and moving about in the flame graph.
"use strict";

const TOOLBAR_HEIGHT = 38;

/** @type {(keyof State)[]} */
const FLAME_SHAPE = [...SLICE, "event", "width", "inverted"];

/** @param {MouseEvent} pointer */
function nodeUnder(pointer) {
  const { layout, zoom, scroller } = flame;
  const box = scroller.getBoundingClientRect();
  const across = (pointer.clientX - box.left) / scroller.clientWidth;
  const depth = Math.floor((pointer.clientY - box.top + scroller.scrollTop) / FRAME_HEIGHT);
  if (across < 0 || across >= 1) return null;
  return nodeAt(layout, depth, layout.start[zoom] + across * layout.total[zoom]);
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
  if (node !== ROOT) choose({ function: flame.layout.tree.function[node] }, kind);
  paintFlame();
}

/** @param {number | null} node */
function zoomTo(node) {
  choose({ zoom: pathTo(flame.layout, node ?? ROOT) });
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
  const { tree, levels, depth } = flame.layout;
  if (key === "ArrowUp") return node === ROOT ? undefined : tree.parent[node];
  if (key === "ArrowDown")
    return levels[depth[node] + 1]?.find((below) => tree.parent[below] === node);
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
  if (aside && !press.key.endsWith("Up")) choose({ zoom: [] }, "adjust");
  revealNode(node, 2);
  selectNode(node, "adjust");
}

function flameHint() {
  const shrunk = sumOf(ofEvent(shown.figures.nodeSelf).filter((value) => value < 0));
  if (shrunk && !widthIsCalls())
    return `Only growth is drawn; other stacks have ${eventText(shrunk)}.`;
  if (state.inverted) return "Below each function are its callers.";
  if (shown.figures.nodeCalls) return "Double-click to zoom. Calls are each stack's own.";
  const counted = anyKnown(shown.figures.functions.calls);
  return `Double-click to zoom.${counted ? " Calls are a function's, from anywhere." : ""}`;
}

function flameStatus() {
  const { layout, zoom } = flame;
  if (layout.total[ROOT] === 0) return "";
  if (shown.found) return `Found in ${widthText(totalFound(layout, shown.found))}`;
  if (zoom === ROOT) return flameHint();
  const { own } = splitName(functionLabel(layout.tree.function[zoom]));
  return `${own}: ${widthText(layout.total[zoom])}`;
}

function whyNoFlame() {
  const event = report.events[state.event];
  if (shown.figures.whole[state.event] === null)
    return `${event.name} has no times, so a range cannot narrow it.`;
  if (ofEvent(shown.figures.nodeSelf).some((value) => value < 0)) return "Nothing grew.";
  return `No ${event ? `${event.name} ` : ""}samples to draw.`;
}

function rebuildFlame() {
  const { nodeSelf, nodeCalls } = shown.figures;
  const tree = topDownTree((widthIsCalls() && nodeCalls) || ofEvent(nodeSelf));
  flame.layout = layOutFlame(state.inverted ? invertTree(tree) : tree);
  flame.nodeTotals = subtreeSums(ofEvent(nodeSelf));
  flame.nodeSeqs = subtreeSums(nodeCalls ?? []);
  flame.cursor = flame.hovered = null;
  byId("tooltip").hidden = true;
  const vacant = flame.layout.total[ROOT] === 0;
  const height = flame.layout.levels.length * FRAME_HEIGHT + 8;
  byId("flame-extent").style.height = `${height}px`;
  byId("flame-pane").style.setProperty("--wanted-height", `${TOOLBAR_HEIGHT + height}px`);
  byId("flame-empty").textContent = whyNoFlame();
  byId("flame-empty").hidden = !vacant;
  flame.scroller.hidden = vacant;
}

function startFlameToolbar() {
  const [width, invert] = [findAs("width", HTMLSelectElement), byId("invert")];
  width.onchange = () => choose({ width: width.value });
  invert.onclick = () => choose({ inverted: !state.inverted, zoom: [] });
  byId("unzoom").onclick = () => zoomTo(null);
  observe(FLAME_SHAPE, () => {
    fill(width, [
      new Option(report.events[state.event]?.name ?? "samples", "event"),
      new Option("call_seqs", "call_seqs", false, widthIsCalls()),
    ]);
    byId("width-label").hidden = !shown.figures.nodeCalls || eventUnit() === "calls";
    invert.setAttribute("aria-pressed", String(state.inverted));
  });
}

function startFlame() {
  const { canvas, scroller } = flame;
  startFlameToolbar();
  observe(FLAME_SHAPE, rebuildFlame);
  observe([...FLAME_SHAPE, "zoom"], () => {
    flame.zoom = nodeOnPath(flame.layout, state.zoom);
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
    if (flame.cursor !== null && flame.layout.tree.function[flame.cursor] !== state.function)
      flame.cursor = null;
  });
  observe([...FLAME_SHAPE, "zoom", "search", "function", "color"], () => {
    byId("flame-status").textContent = flameStatus();
    paintFlame();
  });
  // A finger never leaves, so it would leave the tooltip standing.
  canvas.onpointermove = (pointer) =>
    hoverOver(pointer.pointerType === "touch" ? null : nodeUnder(pointer), pointer);
  canvas.onpointerleave = (pointer) => hoverOver(null, pointer);
  canvas.onclick = (pointer) => {
    const node = nodeUnder(pointer);
    if (node !== null) selectNode(node, "step");
  };
  canvas.ondblclick = (pointer) => {
    hoverOver(null, pointer);
    zoomTo(nodeUnder(pointer));
  };
  scroller.onkeydown = moveInFlame;
  scroller.onscroll = paintFlame;
  new ResizeObserver(paintFlame).observe(scroller);
}
