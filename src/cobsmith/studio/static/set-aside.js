// Text that was typed and could not go into the draft. It stays on the page until the user decides.
import { element, on, whenDrawn } from "./page.js";

const key = `set aside ${location.pathname}`;
const texts = JSON.parse(sessionStorage.getItem(key) ?? "[]");

export const hasSetAside = () => texts.length > 0;

export function setAside(entry) {
  texts.push(entry);
  draw();
  document.querySelector("#set-aside")?.scrollIntoView({ block: "center" });
}

function fieldFor({ id, shown }) {
  const isThatAgent = document.querySelector("[data-editor]")?.dataset.shown === shown;
  const field = isThatAgent && document.getElementById(id);
  return field && !field.readOnly ? field : null;
}

function panelFor(entry, index) {
  const button = (label, className) => element("button", { type: "button", value: index, className }, label);
  const why = fieldFor(entry)
    ? "Another tab changed it meanwhile, and the page now shows that tab's text. Yours is kept here."
    : "It could not be stored, or another tab changed the draft meanwhile. Your text is kept here to copy.";
  return element(
    "section",
    { className: "panel warning", role: "alert" },
    element("h2", {}, `What you typed in ${entry.label} is not in the draft`),
    element("p", {}, why),
    element("textarea", { className: "code text", readOnly: true, value: entry.text, ariaLabel: "Your text" }),
    element("p", { className: "row" }, ...(fieldFor(entry) ? [button("Use mine", "use")] : []), button("Discard mine", "")),
  );
}

function draw() {
  let place = document.querySelector("#set-aside");
  if (!place && texts.length) {
    // The draft has been closed in another tab, and this is the page that says so.
    document.querySelector("main").prepend((place = element("div", { id: "set-aside", className: "stack" })));
  }
  place?.replaceChildren(...texts.map(panelFor));
  try {
    sessionStorage.setItem(key, JSON.stringify(texts));
  } catch {
    // Too much to outlast a reload. Leaving the page draws a warning all the same.
  }
}

on("click", "#set-aside button", (button) => {
  const [entry] = texts.splice(+button.value, 1);
  const field = button.matches(".use") && fieldFor(entry);
  draw();
  if (!field) return;
  field.value = entry.text;
  field.focus();
  field.dispatchEvent(new Event("input", { bubbles: true }));
});

whenDrawn(() => location.pathname.startsWith("/drafts/") && draw());
