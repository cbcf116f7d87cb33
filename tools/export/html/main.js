// main.js: starts each part of the page, then shows what the URL asks for.
"use strict";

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
showState(stateFromUrl(), true);
addEventListener("popstate", () => showState(stateFromUrl()));
