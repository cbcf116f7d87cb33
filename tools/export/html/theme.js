// theme.js: light or dark, as the system has it until the reader chooses.
"use strict";

const THEME_SETTING = "cprof-theme";

function isDark() {
  return document.documentElement.dataset.theme === "dark";
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  for (const { keys, update } of observers) if (keys.includes("color")) update();
}

/** Null where the browser forbids it, as in a sandboxed frame. */
function settings() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

function switchTheme() {
  setTheme(!isDark());
  settings()?.setItem(THEME_SETTING, isDark() ? "dark" : "light");
}

function startTheme() {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    const chosen = settings()?.getItem(THEME_SETTING);
    setTheme(chosen ? chosen === "dark" : preference.matches);
  };
  follow();
  preference.onchange = follow;
  byId("theme").onclick = switchTheme;
}
