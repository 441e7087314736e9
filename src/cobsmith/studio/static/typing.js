// Sending what is typed to the studio, one field at a time and in order.
//
// Text stays in `unsent` until the studio has stored it. When the page is drawn again meanwhile, as
// it is once another tab has changed the draft, the text goes back into its field if that field is
// as it was. Otherwise it is set aside, and the user chooses.
import { colour } from "./code.js";
import { setAside } from "./set-aside.js";
import { ask, dialog, on, problemOf, redraw, whenDrawn } from "./page.js";

const PAUSE_MS = 200;
const REFUSED = "Something that you typed cannot be stored. Correct the field marked in red first.";
const NOT_SENT = "Your draft is safe, but for the last typing in the fields marked in red. Copy that before you leave.";

/** By the field's id: the field, its agent's id, its text `before`, and any text that was `refused`. */
const unsent = new Map();
let sending = Promise.resolve();
let latest = 0;
let pause;

export const editor = () => document.querySelector("[data-editor]");
export const hasUnsent = () => unsent.size > 0;

const labelOf = (field) => field.dataset.label ?? field.ariaLabel ?? field.labels[0].textContent.trim();

async function send(entry) {
  const { field } = entry;
  const { editor: base, agent, revision } = editor().dataset;
  const text = field.value;
  entry.revision = revision;
  const { types: what, part } = field.dataset;
  const tag = field.closest("[data-tag]")?.dataset.tag;
  const reply = await ask("POST", `${base}/type`, { agent, revision, what, part, tag, text });
  if (reply.stale) return catchUp(entry);
  Object.assign(entry, { problem: reply.problem, refused: reply.problem && !reply.unanswered ? text : null });
  field.ariaInvalid = reply.problem ? "true" : null;
  field.closest(".edit").querySelector(".refusal").innerHTML = reply.problem ?? "";
  if (reply.problem) return;
  entry.before = field.defaultValue = text;
  if (entry.field.value === text) unsent.delete(field.id);
  show(reply);
}

function show(reply) {
  editor().dataset.revision = latest = reply.revision;
  editor().toggleAttribute("data-unsaved", reply.unsaved || hasUnsent());
  document.querySelector("#verdict").innerHTML = reply.verdict;
  document.querySelector("#history").innerHTML = reply.history;
  for (const [id, code] of Object.entries(reply.code)) {
    const area = document.getElementById(id);
    if (area) colour(area, code);
  }
  const derived = document.querySelector("#dependencies[readonly]");
  if (derived) derived.value = reply.dependencies;
}

/** A text file is typed in a dialog, so the page cannot show whether the other tab changed it. */
async function catchUp(entry) {
  if (entry.field.dataset.types === "text-file") {
    giveUp(entry);
    dialog.close();
  }
  await redraw();
  if (unsent.has(entry.field.id) && entry.revision !== editor()?.dataset.revision) await send(entry);
}

function giveUp({ field, shown, label }) {
  unsent.delete(field.id);
  setAside({ id: field.id, shown, label, text: field.value });
}

/** Resolves once the studio has all that was typed: to a reply with a problem if it has not. */
export async function typingSettled() {
  clearTimeout(pause);
  sending = sending.then(async () => {
    for (const entry of [...unsent.values()]) {
      const isWaiting = unsent.get(entry.field.id) === entry && entry.refused !== entry.field.value;
      if (isWaiting && editor()) await send(entry);
    }
  });
  await sending;
  const failed = [...unsent.values()].filter((entry) => entry.problem);
  if (!failed.length) return null;
  const unanswered = failed.find((entry) => entry.refused === null);
  return unanswered ? { problem: unanswered.problem + problemOf(NOT_SENT).problem } : problemOf(REFUSED);
}

on("input", "[data-types]", (field) => {
  const entry = { field, shown: editor().dataset.shown, label: labelOf(field), before: field.defaultValue };
  if (!unsent.has(field.id)) unsent.set(field.id, entry);
  editor().toggleAttribute("data-unsaved", true);
  clearTimeout(pause);
  pause = setTimeout(typingSettled, PAUSE_MS);
});

whenDrawn(() => {
  const revision = +editor()?.dataset.revision;
  if (revision < latest) return redraw(); // Typing was stored while this page was on its way.
  latest = revision || 0;
  for (const entry of [...unsent.values()]) {
    const { field: old, before } = entry;
    if (old.isConnected || old.dataset.types === "text-file") continue;
    const field = entry.shown === editor()?.dataset.shown && document.getElementById(old.id);
    if (field?.value === old.value) {
      unsent.delete(old.id);
    } else if (field && !field.readOnly && field.value === before) {
      Object.assign(entry, { field, refused: null });
      field.value = old.value;
      field.setSelectionRange(old.selectionStart, old.selectionEnd);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      giveUp(entry);
    }
  }
});

// A text file that was refused has no field left in which to correct it.
dialog.addEventListener("close", async () => {
  if (!hasUnsent()) return;
  await typingSettled();
  for (const entry of [...unsent.values()]) if (!entry.field.isConnected) giveUp(entry);
});
