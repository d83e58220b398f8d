"use strict";
const root = document.documentElement;
root.classList.add("js");

/**
 * Reads a preference, after setting it if a value is given. A page opened from a file may have no storage.
 * @param {string} name
 * @param {string} [value]
 * @returns {string | null}
 */
function preference(name, value) {
  try {
    if (value) localStorage.setItem("eki-" + name, value);
    return localStorage.getItem("eki-" + name);
  } catch {
    return null;
  }
}

/** @returns {void} */
function switchTheme() {
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  preference("theme", root.dataset.theme);
}

/** @type {Map<string, () => void>} */
const keys = new Map([["t", switchTheme]]);

root.dataset.theme = preference("theme") ?? "";
document.getElementById("theme").addEventListener("click", switchTheme);
addEventListener("keydown", (event) => {
  const action = keys.get(event.key);
  if (!action || event.metaKey || event.ctrlKey || event.altKey) return;
  event.preventDefault();
  action();
});
