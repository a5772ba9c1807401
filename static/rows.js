// The view of a table: adding a missed name from a selection or from a cell's button, and the arrow keys between those.
"use strict";

const adding = document.querySelector("#add form");
const oneLine = (text) => text.replace(/\s+/g, " ").trim();

function offer(button) {
  const cell = button.closest("td").querySelector(".cell");
  const selected = selectedIn(".cell");
  const own = selected?.cell === cell ? selected : { text: cell.querySelector("mark") ? "" : oneLine(cell.textContent), near: 0 };
  const [, row, column] = button.id.split("-");
  const shown = cell.textContent.slice(Math.max(own.near - 300, 0), own.near + 600);
  for (const [name, value] of Object.entries({ row, column, cell: shown, text: own.text, near: own.near })) adding.elements[name].value = value;
  adding.querySelector(".cell").textContent = shown;
  adding.querySelector("[data-refusal]")?.remove();
  adding.closest("dialog").showModal();
  adding.elements.text.select();
}

document.addEventListener("click", ({ target }) => target.matches(".add") && offer(target));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, dialog")) return;
  const focused = event.target.closest(".add");
  const button = selectedIn(".cell")?.cell.closest("td")?.querySelector(".add") ?? focused;
  if (event.key === "a" && button) offer(button);
  else if (event.key === "/") document.querySelector("[type=search]").focus();
  else if (focused && event.key.startsWith("Arrow")) step(focused, event.key);
  else return;
  event.preventDefault();
});

function step(button, key) {
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  const buttons = [...document.querySelectorAll(vertical ? `.add[id$="-${button.id.split("-")[2]}"]` : ".add")];
  buttons[buttons.indexOf(button) + (key === "ArrowDown" || key === "ArrowRight" ? 1 : -1)]?.focus();
}
