const offline = document.getElementById("offline");
/** @type {EventSource | undefined} */
let changes;
let shownVersion = `"${root.dataset.version}"`;
let refreshing = false;
let outdated = false;

/**
 * Replaces a region, keeping what the reader has folded and scrolled. One that names its version is kept while that holds.
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 * @returns {void}
 */
function replaceRegion(old, fresh) {
  if (old.dataset.live && old.dataset.live === fresh.dataset.live) return;
  const folds = old.dataset.live ? [] : [...old.querySelectorAll("details[id]")].map((fold) => [fold.id, fold.open]);
  const scrolls = [...old.querySelectorAll(".scrolls")].map((box) => [box.id, box.scrollLeft, box.scrollTop]);
  old.replaceWith(fresh);
  for (const [id, open] of folds) document.getElementById(id)?.toggleAttribute("open", open);
  for (const [id, left, top] of scrolls) document.getElementById(id)?.scrollTo(left, top);
}

/** @returns {Promise<void>} */
async function fetchPage() {
  const response = await fetch(location.pathname, { headers: { "If-None-Match": shownVersion } });
  offline.hidden = response.ok || response.status === 304;
  if (!response.ok) return;
  shownVersion = response.headers.get("ETag");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = page.title;
  for (const fresh of page.querySelectorAll("[data-live]")) replaceRegion(document.getElementById(fresh.id), fresh);
}

/**
 * Fetches at once, and then at most four times a second while changes keep coming.
 * @returns {Promise<void>}
 */
async function refresh() {
  outdated = true;
  if (refreshing) return;
  refreshing = true;
  while (outdated) {
    outdated = false;
    await fetchPage().catch(() => (offline.hidden = false));
    await new Promise((resume) => setTimeout(resume, 250));
  }
  refreshing = false;
}

/**
 * Only a visible page listens, because a browser allows a host six connections.
 * @returns {void}
 */
function listen() {
  changes?.close();
  if (document.hidden) return;
  changes = new EventSource(document.body.dataset.root + "changes");
  changes.onmessage = refresh;
  changes.onerror = () => (offline.hidden = false);
}

document.addEventListener("visibilitychange", listen);
listen();
