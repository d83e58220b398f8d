/**
 * How far an element is below the place that it scrolls to.
 * @param {Element} element
 * @returns {number}
 */
function distance(element) {
  return element.getBoundingClientRect().top - parseFloat(getComputedStyle(element).scrollMarginTop);
}

/**
 * The last element that has reached its place, or -1.
 * @param {ArrayLike<Element>} elements in page order
 * @param {number} slack in pixels
 * @returns {number}
 */
function lastReached(elements, slack) {
  let low = 0;
  for (let high = elements.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (distance(elements[middle]) <= slack) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * @param {string} selector
 * @param {boolean} forward
 * @returns {void}
 */
function step(selector, forward) {
  const elements = document.querySelectorAll(selector);
  const index = forward ? lastReached(elements, 2) + 1 : lastReached(elements, -2);
  if (index < 0) scrollTo(0, 0);
  else elements[index]?.scrollIntoView();
}

/** @returns {HTMLDetailsElement | undefined} */
function currentFile() {
  const files = document.querySelectorAll(".file");
  return files[Math.max(0, lastReached(files, 2))];
}

/** @returns {void} */
function foldCurrentFile() {
  const file = currentFile();
  if (!file) return;
  file.open = !file.open;
  file.scrollIntoView();
}

/** @returns {void} */
function markCurrentFile() {
  document.querySelector("#files [aria-current]")?.removeAttribute("aria-current");
  document.querySelector(`#files [href="#${currentFile()?.id}"]`)?.setAttribute("aria-current", "true");
}

const split = document.getElementById("split");
const help = document.getElementById("keys");

keys.set("j", () => step(".file", true));
keys.set("k", () => step(".file", false));
keys.set("n", () => step(".file[open] .hunk", true));
keys.set("p", () => step(".file[open] .hunk", false));
keys.set("x", foldCurrentFile);
keys.set("s", () => document.getElementById(split.checked ? "unified" : "split").click());
keys.set("b", () => document.getElementById("home")?.click());
keys.set("?", () => (help.open ? help.close() : help.showModal()));

document.getElementById("help").addEventListener("click", keys.get("?"));
help.addEventListener("click", () => help.close());
addEventListener("change", () => preference("view", split.checked ? "split" : "unified"));
addEventListener("scroll", markCurrentFile, { passive: true });
if (preference("view") === "split") split.checked = true;
