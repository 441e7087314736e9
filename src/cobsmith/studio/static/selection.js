// Choosing several add-ons: the boxes on the gallery's cards, and the boxes in a plan.
import { dialog, on, whenDrawn } from "./page.js";

/** The selection outlasts a search, so it can hold cards that are not shown. */
const selected = new Set();

const boxes = () => [...document.querySelectorAll("[data-select]")];

function showSelection() {
  for (const box of boxes()) box.checked = selected.has(box.value);
  const bar = document.querySelector("#selection");
  if (!bar) return;
  bar.hidden = !selected.size;
  bar.dataset.cards = JSON.stringify([...selected]);
  bar.querySelector("output").textContent = `${selected.size.toLocaleString()} selected`;
}

on("change", "[data-select]", (box) => {
  selected[box.checked ? "add" : "delete"](box.value);
  showSelection();
});

on("click", "[data-select-all]", () => {
  for (const box of boxes()) selected.add(box.value);
  showSelection();
});

// A selection has done its job once its plan is agreed to.
on("click", "[data-select-none], [data-post^='/plans/']", () => {
  selected.clear();
  showSelection();
});

// The plan on show is for the boxes as they were, so its buttons give way to "Update the plan".
on("change", "[data-choices]", (choices) => {
  const all = [...choices.querySelectorAll("input")];
  const unwanted = all.filter((box) => !box.checked).map((box) => JSON.parse(box.value));
  dialog.querySelector("[data-update]").dataset.files = JSON.stringify(unwanted);
  choices.classList.toggle("changed", all.some((box) => box.checked !== box.defaultChecked));
});

whenDrawn(showSelection);
