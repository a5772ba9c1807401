// Ticking rows of a list, and the selects that narrow it.
"use strict";

const boxesOf = (form) => [...form.querySelectorAll("tbody [type=checkbox]")];

function showChosen() {
  for (const form of document.querySelectorAll("[data-choosing]")) {
    const count = boxesOf(form).filter((box) => box.checked).length;
    for (const button of form.querySelectorAll("[data-needs]")) button.disabled = count < button.dataset.needs;
    for (const note of form.querySelectorAll("[data-chosen]")) note.textContent = count ? `${count} ticked` : note.dataset.none;
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) for (const box of boxesOf(target.form)) box.checked = target.checked;
  if (target.matches("[data-narrowing] select")) {
    target.form.elements[target.dataset.clears]?.remove();
    target.form.submit();
  }
  showChosen();
});
document.addEventListener("htmx:afterSwap", showChosen);
window.addEventListener("pageshow", showChosen);
