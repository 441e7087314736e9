// Sending what is typed to the studio, one field at a time and in order, and guarding unsaved work.
import { colour } from "./code.js";
import { ask, dialog, on } from "./page.js";

const PAUSE_MS = 200;

const waiting = new Set();
let sending = Promise.resolve();
let pause;
let sentAway = false;

const editor = () => document.querySelector("[data-editor]");
const hasRefusals = () => Boolean(document.querySelector("[aria-invalid]"));

async function send(field) {
  const { editor: base, agent } = editor().dataset;
  const reply = await ask("POST", `${base}/type`, {
    agent,
    what: field.dataset.types,
    number: field.dataset.number,
    tag: field.closest("[data-tag]")?.dataset.tag,
    text: field.value,
  });
  field.ariaInvalid = reply.problem ? "true" : null;
  field.closest(".edit").querySelector(".refusal").innerHTML = reply.problem ?? "";
  if (reply.problem) return;
  editor().toggleAttribute("data-unsaved", reply.unsaved || waiting.size > 0);
  document.querySelector("#verdict").innerHTML = reply.verdict;
  for (const [id, code] of Object.entries(reply.code)) colour(document.getElementById(id), code);
  const derived = document.querySelector("#dependencies[readonly]");
  if (derived) derived.value = reply.dependencies;
}

/** Resolves once the studio has all that was typed: to false if it has refused any of it. */
export async function typingSettled() {
  clearTimeout(pause);
  sending = sending.then(async () => {
    for (const field of waiting) {
      waiting.delete(field);
      if (field.isConnected) await send(field);
    }
  });
  await sending;
  return !hasRefusals();
}

on("input", "[data-types]", (field) => {
  waiting.add(field);
  editor().toggleAttribute("data-unsaved", true);
  clearTimeout(pause);
  pause = setTimeout(typingSettled, PAUSE_MS);
});

document.addEventListener("keydown", (event) => {
  if (!editor() || event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!dialog.open) document.querySelector("#save").click();
});

// The studio sends the page elsewhere only after it has asked about unsaved work itself.
document.addEventListener("sent-away", () => (sentAway = true));

addEventListener("beforeunload", (event) => {
  if (!sentAway && editor()?.hasAttribute("data-unsaved")) event.preventDefault();
});
