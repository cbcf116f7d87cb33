// controls.js: the menus, the search field, the dividers and the keys.
"use strict";

function startMenus() {
  const events = findAs("event", HTMLSelectElement);
  const threads = findAs("thread", HTMLSelectElement);
  report.events.forEach(() => events.add(new Option()));
  threads.add(new Option("all", ""));
  if (report.byThread) {
    const titles = threadTitles();
    for (const id of threadsInOrder(report.threads)) threads.add(new Option(titles[id], `${id}`));
  }
  for (const menu of [events, threads])
    if (menu.parentElement) menu.parentElement.hidden = menu.length < 2;
  events.onchange = () => choose({ event: events.selectedIndex });
  threads.onchange = () => choose({ thread: threads.value ? Number(threads.value) : null });
  observe([...SLICE, "event"], () => {
    report.events.forEach(({ name, unit }, id) => {
      events.options[id].text = `${name}: ${quantityText(unit, shown.figures.whole[id])}`;
    });
    events.selectedIndex = state.event;
    threads.value = String(state.thread ?? "");
  });
}

function startSearch() {
  const field = findAs("search", HTMLInputElement);
  // Starting or ending a search is a step, so that Back undoes it.
  field.oninput = () =>
    choose({ search: field.value }, state.search && field.value ? "adjust" : "step");
  field.onkeydown = (press) => {
    if (!["Enter", "ArrowDown", "Escape"].includes(press.key)) return;
    press.preventDefault();
    if (press.key === "Escape") choose({ search: "" });
    else if (table.rows.length > 0) choose({ function: table.rows[0] });
    table.scroller.focus();
  };
  observe(["search"], () => (field.value = state.search));
}

/**
 * @param {HTMLElement} divider
 * @param {(pointer: PointerEvent) => void} resize
 */
function onDrag(divider, resize) {
  divider.onpointerdown = (pointer) => {
    pointer.preventDefault();
    divider.setPointerCapture(pointer.pointerId);
  };
  divider.onpointermove = (pointer) => {
    if (divider.hasPointerCapture(pointer.pointerId)) resize(pointer);
  };
}

function startDividers() {
  const [pane, detail] = [byId("flame-pane"), byId("detail")];
  onDrag(byId("divider"), ({ clientY }) => {
    pane.style.height = `${Math.max(TOOLBAR_HEIGHT, clientY - pane.offsetTop)}px`;
  });
  onDrag(byId("side-divider"), ({ clientX }) => {
    detail.style.width = `${clamp(100 - (100 * clientX) / innerWidth, 15, 80)}%`;
  });
}

function rowsInAPage() {
  return Math.max(1, Math.floor(table.scroller.clientHeight / ROW_HEIGHT) - 2);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  "/": () => findAs("search", HTMLInputElement).select(),
  "?": () => findAs("help", HTMLDialogElement).showModal(),
  j: () => moveInTable(1),
  k: () => moveInTable(-1),
  ArrowDown: () => moveInTable(1),
  ArrowUp: () => moveInTable(-1),
  PageDown: () => moveInTable(rowsInAPage()),
  PageUp: () => moveInTable(-rowsInAPage()),
  End: () => moveInTable(Infinity),
  Home: () => moveInTable(-Infinity),
  f: () => flame.scroller.focus(),
  e: () => choose({ event: (state.event + 1) % Math.max(report.events.length, 1) }),
  i: () => byId("invert").click(),
  t: switchTheme,
  Enter: zoomToSelection,
  Escape: () => {
    if (state.search) choose({ search: "" });
    else choose(state.zoom.length > 0 ? { zoom: [] } : { during: null });
  },
};

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} press
 */
function belongsToTarget({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("input, select, dialog")) return true;
  if (key === "Enter") return target.closest("a, button, summary") !== null;
  return key.length > 1 && key !== "Escape" && target.closest("#detail") !== null;
}

function startKeys() {
  byId("show-help").onclick = () => KEYS["?"]?.();
  addEventListener("keydown", (press) => {
    const action = KEYS[press.key];
    const modified = press.ctrlKey || press.metaKey || press.altKey;
    if (!action || modified || press.defaultPrevented || belongsToTarget(press)) return;
    press.preventDefault();
    action();
  });
}
