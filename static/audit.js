// The audit's keys. A key presses, or goes to, whatever has it in data-key.
"use strict";

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.type === "search") {
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault(); // Enter would save the check
    return document.getElementById("asked").focus();
  }
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
  const target = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key.toLowerCase());
  if (!target) return;
  event.preventDefault();
  // A key held down must not pass mentions that nobody has seen.
  if (event.repeat || document.querySelector(".htmx-request, .htmx-added")) return;
  if (target.type !== "search") target.click();
  if (target.matches("input")) target.focus();
});
