// timeline_input.js: choosing a range of time or a thread in the timeline.
"use strict";

/** @param {MouseEvent} pointer */
function timelineX(pointer) {
  return pointer.clientX - timeline.canvas.getBoundingClientRect().left;
}

/** @param {MouseEvent} pointer */
function threadUnder(pointer) {
  const y = pointer.clientY - timeline.canvas.getBoundingClientRect().top - AXIS_HEIGHT;
  const place = Math.floor((y + timeline.scroller.scrollTop) / STRIP_HEIGHT);
  return y < 0 ? null : (timeline.strips[place]?.thread ?? null);
}

/**
 * A mere click chooses the whole run again.
 * @param {Timeline} data
 * @param {number[]} edges In pixels.
 * @returns {TimeRange | null}
 */
function draggedRange(data, edges) {
  const scale = timeScale(data);
  const [from, to] = [Math.min(...edges), Math.max(...edges)];
  const decimals = clamp(Math.ceil(Math.log10(scale.perSecond)), 0, 9);
  /** @param {number} x */
  const time = (x) => Number(scale.time(x).toFixed(decimals));
  return to - from < SHORTEST_DRAG ? null : [time(from), time(to)];
}

/** @param {Timeline} data */
function startDragging(data) {
  const { canvas, scroller } = timeline;
  /** @param {MouseEvent} pointer */
  const edgeAt = (pointer) => clamp(timelineX(pointer), stripLabelWidth(), scroller.clientWidth);
  canvas.onpointerdown = (pointer) => {
    if (pointer.button !== 0 || timelineX(pointer) < stripLabelWidth()) return;
    canvas.setPointerCapture(pointer.pointerId);
    timeline.drag = [edgeAt(pointer), edgeAt(pointer)];
  };
  canvas.onpointermove = (pointer) => {
    const thread = threadUnder(pointer);
    canvas.style.cursor = timelineX(pointer) < stripLabelWidth() ? "pointer" : "col-resize";
    canvas.title = thread === null ? "" : threadName(thread);
    if (!timeline.drag) return;
    timeline.drag[1] = edgeAt(pointer);
    paintTimeline(data);
  };
  canvas.onpointerup = (pointer) => {
    const [{ drag }, thread] = [timeline, threadUnder(pointer)];
    timeline.drag = null;
    if (drag) choose({ during: draggedRange(data, drag) });
    else if (report.byThread && pointer.button === 0 && thread !== null)
      choose({ thread: thread === state.thread ? null : thread });
    paintTimeline(data);
  };
  canvas.onpointercancel = () => {
    timeline.drag = null;
    paintTimeline(data);
  };
}

function startTimeline() {
  const data = report.timeline;
  byId("timeline-pane").hidden = !data;
  if (!data) return;
  const field = findAs("during", HTMLInputElement);
  timeline.strips = [...heapStrips(data), ...threadStrips(data)];
  byId("timeline-extent").style.height = `${AXIS_HEIGHT + timeline.strips.length * STRIP_HEIGHT}px`;
  startDragging(data);
  field.onchange = () => {
    const during = parseRange(field.value);
    field.setCustomValidity(during || !field.value.trim() ? "" : "Type seconds as FROM..TO.");
    if (field.reportValidity()) choose({ during });
  };
  byId("whole-run").onclick = () => choose({ during: null });
  observe([...SLICE, "color"], () => {
    field.value = state.during ? rangeText(state.during) : "";
    field.setCustomValidity("");
    byId("whole-run").hidden = !state.during;
    byId("timeline-status").textContent = state.during
      ? "Counts have no times, and so are unknown."
      : "Drag to choose a range.";
    paintTimeline(data);
  });
  timeline.scroller.onscroll = () => paintTimeline(data);
  new ResizeObserver(() => paintTimeline(data)).observe(timeline.scroller);
}
