// The drop zones and the preview's ticks.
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
    if (large) {
      status.textContent = `${large.name} is larger than the limit of ${field.dataset.megabytes} MB. Split it into parts.`;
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
  else tick.checked = !["context", "ignored"].includes(role.selectedOptions[0].dataset.role);
}, true);
