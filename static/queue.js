// The queue's keys, scopes, text selection and the two sides of a split. The server makes every decision.
"use strict";

const desk = document.getElementById("desk");
const all = (selector, within = desk) => [...within.querySelectorAll(selector)];

// A key presses, or goes to, whatever has it in data-key. A key held down must not answer unseen questions.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input[type=search], select")) return leaveField(event);
  if (event.key === "Enter" && event.target.matches("input")) return event.preventDefault(); // it would choose the first person
  const key = event.key.toLowerCase();
  const target = all("[data-key]", document).find((one) => one.dataset.key.split(" ").includes(key));
  const act = target ? () => (target.type === "search" ? target.focus() : target.click()) : { w: () => turn("scope"), n: () => turn("keep"), q: nextQueue }[key];
  if (["ArrowDown", "ArrowUp"].includes(event.key) && event.target.closest(".options")) return step(event);
  if (!act) return;
  event.preventDefault();
  if (!event.repeat && !desk.querySelector(".htmx-request:not(#poll)")) act();
});

function leaveField(event) {
  if (event.target.type !== "search" || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const first = event.key === "ArrowDown" && desk.querySelector(".options button");
  (first || document.getElementById("asked"))?.focus();
}

function step(event) {
  event.preventDefault();
  const buttons = all(".options button");
  buttons[buttons.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
}

function after(items, current) {
  return items[(items.findIndex(current) + 1) % items.length];
}

function nextQueue() {
  after(all("[data-queue]"), (tab) => tab.ariaCurrent).click();
}

// The next radio button of a name: a wider scope, or the other person's name.
function turn(name) {
  after(all(`[name=${name}]`), (radio) => radio.checked)?.click();
}

desk.addEventListener("change", ({ target }) => {
  if (target.name !== "scope") return;
  for (const preview of all("[data-scope]")) preview.hidden = preview.dataset.scope !== target.value;
  const rule = desk.querySelector("[data-rule]");
  rule.hidden = rule.control.disabled = !target.value || "like" in target.dataset;
});

// Selected text goes into the dialogs that add and correct a mention.
document.addEventListener("selectionchange", () => {
  const { cell, text, near } = selectedIn("[data-column] .cell") ?? {};
  if (!cell) return;
  const place = cell.closest("[data-column]").dataset;
  for (const form of all("[data-reading]")) {
    if (form.elements.choice.value === "correct" && !("own" in place)) continue;
    form.elements.text.value = text;
    form.elements.column.value = place.column;
    form.elements.near.value = near;
    form.querySelector(".cell").textContent = cell.textContent.slice(0, 400);
    forgetParts(form);
  }
  for (const hint of all("[data-selected]")) hint.textContent = `Selected “${text.slice(0, 60)}”.`;
});

function forgetParts(form) {
  for (const part of all(".parts input", form)) part.value = "";
}

desk.addEventListener("input", ({ target }) => target.name === "text" && forgetParts(target.form));

desk.addEventListener("click", ({ target }) => {
  const mover = target.closest("[data-move]");
  if (mover) move(mover);
  if (target.closest("[data-swap]")) {
    const { first, last } = target.form.elements;
    [first.value, last.value] = [last.value, first.value];
  }
});

// A dialog whose answer was refused comes back with what was typed, as long as its question is still the one shown.
const questionShown = () => desk.querySelector("[data-question]")?.dataset.question;
let sent = null;
desk.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (target.closest("dialog")) sent = { dialog: target.closest("dialog").id, question: questionShown(), fields: new FormData(target) };
  else if (target.matches("form")) sent = null;
});
desk.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== desk || !sent) return;
  const refusal = document.querySelector("#messages .warning");
  const form = sent.question === questionShown() && document.getElementById(sent.dialog)?.querySelector("form");
  if (refusal && form) {
    for (const [name, value] of sent.fields) form.elements[name].value = value;
    refusal.role = "alert";
    form.querySelector("h2").after(refusal);
    form.closest("dialog").showModal();
  }
  sent = null;
});

// A context or a single mention changes sides. The names of its hidden fields say where it is.
function move(button) {
  const item = button.closest("[data-movable]");
  const from = item.closest("[data-side]");
  const to = all("[data-side]").find((side) => side !== from);
  const size = Number(item.dataset.movable);
  const context = item.parentElement.closest("[data-movable]");
  if (context) context.dataset.movable -= 1;
  if (item.matches("li")) to.querySelector("[data-moved]").append(item);
  else to.append(item);
  for (const field of all("input", item)) field.name = field.name.replace(from.dataset.side, to.dataset.side);
  for (const [side, change] of [[from, -size], [to, size]]) {
    const count = side.querySelector("[data-count]");
    count.dataset.count = Number(count.dataset.count) + change;
    count.textContent = Number(count.dataset.count).toLocaleString("en");
  }
  button.focus();
}
