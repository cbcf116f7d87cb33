// flame_tooltip.js: the figures of one frame of the flame graph.
"use strict";

/** Whether frames are as wide as their call_seqs, rather than their samples. */
function widthIsCalls() {
  return shown.figures.nodeCalls !== null && state.width === "call_seqs";
}

/** @param {number | null} value */
function shareText(value) {
  return value === null ? UNKNOWN : `${eventText(value)} · ${percentText(value, eventWhole())}`;
}

/** @param {number} width */
function widthText(width) {
  if (!widthIsCalls()) return shareText(width);
  return `${countOf(width, "call")} · ${percentText(width, shown.figures.calls ?? 0)}`;
}

/**
 * By the report's node: its own figure and those of all below it.
 * @param {Column} own
 */
function subtreeSums(own) {
  const sums = own.map((value) => value ?? 0);
  for (let node = sums.length - 1; node >= 0; node--)
    addKnown(sums, report.nodes.parent[node], sums[node]);
  return sums;
}

/**
 * What was counted in a frame's own calling context; null if nothing was.
 * @param {number} node
 */
function contextOf(node) {
  const calls = state.inverted ? null : shown.figures.nodeCalls?.[node - 1];
  if (!calls) return null;
  const total = flame.nodeTotals[node - 1];
  const isSampled = total && report.events[state.event].unit !== "calls";
  return { calls, seqs: flame.nodeSeqs[node - 1], perCall: isSampled ? total / calls : null };
}

/** @typedef {[label: string, value: Child, className?: string]} TooltipLine */

/**
 * @param {number} node
 * @returns {TooltipLine[]}
 */
function stackLines(node) {
  if (state.inverted) return [["Self, on this path", widthText(flame.layout.total[node])]];
  const context = contextOf(node);
  return [
    ["This stack", shareText(flame.nodeTotals[node - 1] ?? null)],
    ["This stack, self", shareText(ofEvent(shown.figures.nodeSelf)[node - 1] ?? null)],
    ["This stack, calls", countText(context?.calls ?? null), "exact"],
    ["This stack, call_seqs", countText(context?.seqs ?? null), "exact"],
    ["This stack, per call", eventText(context?.perCall ?? null)],
  ];
}

/** @param {number} node */
function tooltipContent(node) {
  const id = flame.layout.tree.function[node];
  const { calls, seqs, self, total } = shown.figures.functions;
  /** @type {TooltipLine[]} */
  const lines = [
    ...stackLines(node),
    ["All stacks", shareText(ofEvent(total)[id] ?? null)],
    ["All stacks, self", shareText(ofEvent(self)[id] ?? null)],
    ["Change in self", changeInFull(eventUnit(), shown.diff?.self[state.event], id)],
    ["calls, from anywhere", callsText(id, calls[id]), "exact"],
    ["call_seqs", countText(seqs[id]), "exact"],
  ];
  const known = lines.filter(([, value]) => value !== null && value !== UNKNOWN);
  const terms = known.flatMap(([label, value, className = ""]) => [
    element("dt", "", label),
    element("dd", `number ${className}`, value),
  ]);
  return [
    element("h3", "", nameElement(id)),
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
