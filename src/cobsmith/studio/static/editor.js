// The editor's page: its keys, the links in Health, and keeping up with other tabs.
import { perform, valuesOf } from "./actions.js";
import { markLine } from "./code.js";
import { ask, dialog, on, redraw, whenDrawn } from "./page.js";
import { hasSetAside } from "./set-aside.js";
import { editor, hasUnsent, typingSettled } from "./typing.js";

const scrolls = new Map();
let textsBeforeStep = null;
let sentAway = false;

const typedFields = () => [...document.querySelectorAll("main [data-types]")];

/** The browser's own undo ends whenever the page is drawn again, so the draft's is used instead. */
function step(direction) {
  perform(editor(), () => {
    const button = document.getElementById(direction);
    if (button.disabled) return { notice: `There is nothing to ${direction}.` };
    rememberTexts();
    return ask("POST", button.dataset.post, valuesOf(button));
  });
}

function rememberTexts() {
  textsBeforeStep = new Map(typedFields().map((field) => [field.id, field.value]));
}

/** Put the caret where an undo or a redo has changed the text. */
function showStep() {
  const before = textsBeforeStep;
  textsBeforeStep = null;
  const field = typedFields().find((each) => !each.readOnly && before.has(each.id) && before.get(each.id) !== each.value);
  if (!field) return;
  const [old, text] = [before.get(field.id), field.value];
  let head = 0;
  let tail = 0;
  while (head < text.length && text[head] === old[head]) head++;
  while (head + tail < Math.min(text.length, old.length) && text.at(-1 - tail) === old.at(-1 - tail)) tail++;
  const caret = text.length - tail;
  field.focus({ preventScroll: true });
  field.setSelectionRange(caret, caret);
  const line = field.closest(".sheet")?.querySelector(".colours").children[text.slice(0, caret).split("\n").length - 1];
  (line ?? field).scrollIntoView({ block: "nearest" });
}

on("click", "#history button", rememberTexts);

document.addEventListener("keydown", (event) => {
  if (!editor() || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "s") {
    event.preventDefault();
    if (!dialog.open) document.querySelector("#save").click();
  } else if (key === "z" || key === "y") {
    // Text that is not in the draft has only the browser's undo.
    if (dialog.open || event.target.matches("[aria-invalid], input[name]")) return;
    event.preventDefault();
    step(key === "y" || event.shiftKey ? "redo" : "undo");
  }
});

/** Go to the place in the address, which is `#ID` or `#ID:LINE`. */
async function showPlace() {
  const [id, line] = location.hash.slice(1).split(":");
  history.replaceState(null, "", location.pathname + location.search);
  let target = document.getElementById(id);
  const view = line && target?.querySelector("[data-text]");
  if (view) {
    await perform(view, () => ask("GET", view.dataset.get));
    target = dialog.querySelector("textarea");
  }
  if (!target) return;
  document.querySelector(".found")?.classList.remove("found");
  if (line && target.matches("textarea")) return markLine(target, line - 1);
  (target.closest(".edit") ?? target).classList.add("found");
  (target.querySelector("a") ?? target).focus({ preventScroll: true });
  target.scrollIntoView({ block: "center" });
}

on("click", "a[data-place]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { href } = link;
  if (new URL(href).searchParams.get("agent") !== editor().dataset.agent) return perform(link, () => ({ go: href }));
  history.replaceState(null, "", new URL(href).hash);
  showPlace();
});

on("change", "[data-switch]", async (box) => {
  await perform(box, () => ask("POST", box.dataset.switch, { ...valuesOf(box), on: box.checked }));
  box.checked = box.defaultChecked; // Unless the page was drawn again, nothing has changed yet.
});

async function keepUp() {
  if (!editor() || document.hidden || document.body.ariaBusy || dialog.open) return;
  await typingSettled();
  const { revision } = await ask("GET", `${editor()?.dataset.editor}/revision`);
  if (revision > +editor()?.dataset.revision && !document.body.ariaBusy) await redraw();
}

addEventListener("focus", keepUp);
addEventListener("pageshow", (event) => event.persisted && keepUp());
document.addEventListener("visibilitychange", keepUp);

document.addEventListener(
  "scroll",
  ({ target }) => target.dataset?.code && scrolls.set(target.dataset.code, [target.scrollLeft, target.scrollTop]),
  { capture: true },
);

whenDrawn(() => {
  const stale = dialog.querySelector("[data-redraws]");
  stale?.removeAttribute("data-redraws");
  if (stale) redraw();
  if (!editor()) return;
  for (const box of document.querySelectorAll("[data-code]")) box.scrollTo(...(scrolls.get(box.dataset.code) ?? [0, 0]));
  // By its id, the agent is found again when another tab adds or removes agents.
  const { agent, shown } = editor().dataset;
  history.replaceState(null, "", `?${new URLSearchParams({ agent, shown })}${location.hash}`);
  if (textsBeforeStep) showStep();
  if (location.hash) showPlace();
});

// The studio sends the page elsewhere only after it has asked about unsaved work itself.
document.addEventListener("sent-away", () => (sentAway = true));

// What the studio has stored is safe, saved or not.
addEventListener("beforeunload", (event) => {
  if (!sentAway && (hasUnsent() || hasSetAside())) event.preventDefault();
});
