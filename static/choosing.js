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

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-all-likely]")) return;
  for (const box of target.form.querySelectorAll("[data-likely]")) box.checked = true;
  showChosen();
});

// Sorting, paging and the tabs take the ticks along.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-keeps-ticks] a");
  if (link?.pathname !== location.pathname) return;
  const query = new URLSearchParams(link.search);
  query.delete("key");
  for (const box of document.querySelectorAll("[name=key]:checked")) query.append("key", box.value);
  link.search = query;
});
document.addEventListener("htmx:afterSwap", showChosen);
window.addEventListener("pageshow", showChosen);
