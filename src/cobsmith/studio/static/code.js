// A script box: a clear text area over a coloured copy of its text. The studio does the colouring,
// so a line is plain from the moment it is changed until the studio has answered.
import { element, on, whenDrawn } from "./page.js";

const coloursOf = (area) => area.previousElementSibling;

/** Bring the copy into step, and keep the colours of the lines that are as they were. */
function mirror(area) {
  const lines = area.value.split("\n");
  const rows = [...coloursOf(area).children];
  const same = (row, line) => row.firstChild.textContent === line;
  const most = Math.min(rows.length, lines.length);
  let head = 0;
  let tail = 0;
  while (head < most && same(rows[head], lines[head])) head++;
  while (head + tail < most && same(rows.at(-1 - tail), lines.at(-1 - tail))) tail++;
  const fresh = document.createDocumentFragment();
  for (const line of lines.slice(head, lines.length - tail)) {
    fresh.append(element("div", { className: "line" }, element("code", {}, line)));
  }
  coloursOf(area).insertBefore(fresh, rows[rows.length - tail] ?? null);
  for (const row of rows.slice(head, rows.length - tail)) row.remove();
  area.scrollTo(0, 0);
}

/** Show the studio's colours and findings, unless more has been typed since. */
export function colour(area, { text, html }) {
  if (area.readOnly) area.value = text;
  if (area.value !== text) return;
  coloursOf(area).innerHTML = html;
  listFindings(area);
}

function listFindings(area) {
  const notes = [...coloursOf(area).children].flatMap((row, index) =>
    [...row.querySelectorAll(".at-line")].map((finding) => {
      const label = element("b", {}, `Line ${index + 1}`);
      const properties = { type: "button", value: index, className: finding.classList[1] };
      return element("li", {}, element("button", properties, label, finding.lastChild.textContent));
    }),
  );
  area.closest(".edit").querySelector(".line-notes").replaceChildren(...notes);
}

on("input", ".writing textarea", mirror);

/** Where the caret would be drawn at an offset. A text area cannot tell, but its copy can. */
export function caretRectangle(area, offset) {
  const lines = area.value.slice(0, offset).split("\n");
  const row = coloursOf(area).children[lines.length - 1];
  const { top, bottom } = row.getBoundingClientRect();
  const texts = document.createTreeWalker(row.firstChild, NodeFilter.SHOW_TEXT);
  const before = new Range();
  before.setStart(row.firstChild, 0);
  for (let left = lines.at(-1).length; left > 0 && texts.nextNode(); left -= texts.currentNode.length) {
    before.setEnd(texts.currentNode, Math.min(left, texts.currentNode.length));
  }
  return { top, bottom, left: row.firstChild.getBoundingClientRect().left + before.getBoundingClientRect().width };
}

/** Select a line, counted from 0, and bring it into view. */
export function markLine(area, index) {
  const lines = area.value.split("\n");
  const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);
  area.setSelectionRange(start, start + (lines[index] ?? "").length);
  const row = area.closest(".sheet") && coloursOf(area).children[index];
  area.focus({ preventScroll: Boolean(row) });
  row?.scrollIntoView({ block: "center", inline: "start" });
}

on("click", ".line-notes button", (button) => markLine(button.closest(".edit").querySelector("textarea"), +button.value));

// A new line starts where the last one did. Only `execCommand` keeps the browser's undo working.
on("keydown", ".writing textarea:not([readonly])", (area, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = area.value.slice(0, area.selectionStart).split("\n").at(-1);
  const indent = line.match(/^[ \t]*/)[0];
  if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
});

whenDrawn(() => document.querySelectorAll(".writing textarea").forEach(listFindings));
