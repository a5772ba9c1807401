// Behaviour that every page shares. Templates hold no script: they ask for these by attribute.
"use strict";

// A request that failed says so until it is dismissed, or until a later one of its kind succeeds.
{
  const banner = document.getElementById("failure");
  const writes = (detail) => detail.requestConfig.verb !== "get";
  let unsaved = false;

  const show = (detail, reason) => {
    if (unsaved && !writes(detail)) return; // a failed poll must not hide a lost answer
    unsaved = writes(detail);
    banner.querySelector("strong").textContent = unsaved ? "Not saved." : "Could not load.";
    banner.querySelector("span").textContent = reason;
    banner.hidden = false;
  };
  const hide = () => {
    banner.hidden = true;
    unsaved = false;
  };
  const reasonOf = (xhr) => {
    if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return xhr.responseText;
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    return page.querySelector("[data-failure]")?.textContent ?? `The server answered ${xhr.status}. Try again.`;
  };

  for (const name of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail }) => show(detail, "The server did not answer. Check that it is running, and try again."));
  }
  document.addEventListener("htmx:responseError", ({ detail }) => show(detail, reasonOf(detail.xhr)));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr.status < 400 && (writes(detail) || !unsaved)) hide();
  });
  banner.querySelector("button").addEventListener("click", hide);
}

for (const tabs of document.querySelectorAll("[data-tab]")) {
  tabs.querySelector(`[data-name="${tabs.dataset.tab.trim()}"]`)?.setAttribute("aria-current", "page");
}

// A dialog whose form was refused comes back open.
document.querySelector("dialog[data-show]")?.showModal();

// The text that is selected in a cell, and where it starts. The server counts code points, not UTF-16 units.
function selectedIn(selector) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0).cloneRange();
  const cell = range.startContainer.parentElement?.closest(selector);
  if (!cell) return null;
  if (!cell.contains(range.endContainer)) range.setEnd(cell, cell.childNodes.length);
  const before = new Range();
  before.setStart(cell, 0);
  before.setEnd(range.startContainer, range.startOffset);
  return { cell, text: range.toString().replace(/\s+/g, " ").trim(), near: Number(cell.dataset.offset ?? 0) + [...before.toString()].length };
}

// data-open="id" shows that dialog, data-close shuts the one it is in, and data-copy="id" copies that field.
document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();
  target.closest("[data-close]")?.closest("dialog").close();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);

  const copier = target.closest("[data-copy]");
  if (copier) {
    const field = document.getElementById(copier.dataset.copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (copier.textContent = "Copied"));
  }
});

// A double click sends a form once. The pause is short, since a download leaves the page where it is.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 2000);
});

// The answer to a click can arrive before the second half of a double click, which would then answer the next question.
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail < 2 || !(button?.type === "submit" || button?.hasAttribute("hx-post"))) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// OpenRefine 3.6 leaves a "#" in a person's id as it is, so that its link would open someone else's page, or none.
if (location.hash.endsWith("/") && location.pathname.includes("/persons/")) {
  const path = location.pathname.endsWith("/persons/") ? location.pathname : location.pathname.replace(/\/$/, "");
  location.replace(path + location.hash.replaceAll("#", "%23"));
}

// Once an answer has sent the browser on, polls stop: each further answer would start the next page's loading again.
{
  let leaving = false;
  addEventListener("pageshow", () => (leaving = false));
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    leaving ||= ["HX-Redirect", "HX-Refresh"].some((name) => detail.xhr.getResponseHeader(name));
  });
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (leaving && event.target.getAttribute("hx-trigger")?.includes("every")) event.preventDefault();
  });
}
