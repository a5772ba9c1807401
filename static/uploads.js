// The drop zones, and the form of the preview and of a table's roles.
"use strict";

// A drop zone is a file field that covers its box, so the browser itself takes the drop. Files are sent at once.
for (const zone of document.querySelectorAll(".drop")) {
  const field = zone.querySelector("input");
  for (const name of ["dragenter", "dragleave", "drop"]) {
    field.addEventListener(name, () => zone.classList.toggle("over", name === "dragenter"));
  }
  field.addEventListener("change", () => {
    if (!field.files.length) return;
    const large = [...field.files].find((file) => file.size > field.dataset.megabytes * 2 ** 20);
    const status = zone.querySelector("[role=status]");
    if (large || field.files.length > field.dataset.most) {
      status.textContent = large
        ? `${large.name} is larger than the limit of ${field.dataset.megabytes} MB. Split it into parts.`
        : `At most ${field.dataset.most} files can be sent at once. Send them in several goes, or in one zip file.`;
      field.value = "";
      return;
    }
    status.textContent = "Uploading…";
    field.form.submit();
  });
}

// A file that misses the zone would make the browser leave the page to show it.
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files") && !event.target.closest(".drop")) event.preventDefault();
  });
}

// A column's tick is a short cut to its role. This runs before the form is sent for the change.
document.addEventListener("change", ({ target }) => {
  const row = target.closest(".columns tr");
  if (!row) return;
  const [tick, role] = [row.querySelector("input"), row.querySelector("select")];
  if (target === tick) role.querySelector(`[data-role=${tick.checked ? "people" : "context"}]`).selected = true;
  else tick.checked = "people" in role.selectedOptions[0].dataset;
}, true);

// An answer to the form as it was would undo on screen what has been changed since. The request for that follows.
{
  let changed = false;
  document.addEventListener("change", () => (changed = true), true);
  document.addEventListener("htmx:beforeRequest", ({ target }) => target.closest("form") && (changed = false));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (changed && detail.requestConfig.elt.closest("form")) detail.shouldSwap = false;
  });
}

// One of the likeliest encodings is a short cut to the list of all.
document.addEventListener("click", ({ target }) => {
  const pick = target.closest("[data-encoding]");
  if (!pick) return;
  const list = document.getElementById(pick.dataset.list);
  list.value = pick.dataset.encoding;
  list.dispatchEvent(new Event("change", { bubbles: true }));
});
