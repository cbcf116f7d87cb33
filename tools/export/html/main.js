// main.js: starts each part of the page, then shows what the URL asks for.
"use strict";

/**
 * A URL that names no function selects the table's first.
 * @param {boolean} everything
 */
function showUrl(everything) {
  showState(stateFromUrl(), everything);
  if (state.function === null) showState({ ...state, function: table.rows[0] ?? null });
}

startTheme();
startSummary();
startColors();
startTimeline();
startFlame();
startTable();
startDetail();
startMenus();
startSearch();
startDividers();
startKeys();
showUrl(true);
addEventListener("popstate", () => showUrl(false));
