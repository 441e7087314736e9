// Buttons and forms that ask the studio for something: `data-post` or `data-get` names the address.
// They send the `data-` values on and around them, and the named fields of their form or dialog.
import { hasUnsent, typingSettled } from "./typing.js";
import { ask, dialog, obey, on, tell, tellIfSlow } from "./page.js";

const VALUES = [
  "agent", "cards", "discard", "files", "force", "name", "number", "part", "path", "picture",
  "purpose", "replace", "revision", "root", "tag", "what", "whole",
];
const BUSY = "The studio is still working on the last thing. Try again in a moment.";

export function valuesOf(element) {
  const values = {};
  const fields = element.closest("form, dialog, [data-upload]")?.querySelectorAll("[name]") ?? [];
  for (const field of fields) {
    if (field.type !== "radio" || field.checked) values[field.name] = field.value;
  }
  for (const name of VALUES) {
    const holder = element.closest(`[data-${name}]`);
    if (holder) values[name] = holder.dataset[name];
  }
  return values;
}

/** Run `job` and obey its reply, once the studio has all that was typed. */
export async function perform(source, job, { despiteRefusals = false } = {}) {
  if (source.ariaBusy) return tell(BUSY);
  source.ariaBusy = document.body.ariaBusy = "true";
  const endWait = tellIfSlow("Working…");
  try {
    const unsettled = await typingSettled();
    await obey(unsettled && !despiteRefusals ? unsettled : await job());
  } finally {
    endWait();
    source.ariaBusy = document.body.ariaBusy = null;
  }
}

function act(element) {
  const { get, post, confirm: question } = element.dataset;
  if (question && !confirm(question)) return;
  const values = valuesOf(element);
  const draft = element.closest("[data-revision]");
  const job = () => {
    if (draft) values.revision = draft.dataset.revision; // The last of the typing has raised it.
    return get ? ask("GET", `${get}?${new URLSearchParams(values)}`) : ask("POST", post, values);
  };
  perform(element, job, { despiteRefusals: post?.endsWith("/close") });
}

on("click", "button[data-get], button[data-post]", act);

on("submit", "form[data-get], form[data-post]", (form, event) => {
  event.preventDefault();
  act(form);
});

on("click", "a[data-in-place]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  perform(link, async () => ({ go: link.href }));
});

// Every installed add-on is read before these pages can be sent.
const SLOW_PAGES = { "/game": "The doctor is looking through your game…", "/map": "Looking for metarooms…" };

on("click", "a[href]", (link, event) => {
  const text = SLOW_PAGES[link.pathname];
  const mayStay = event.ctrlKey || event.metaKey || event.shiftKey || link.hash || hasUnsent();
  if (text && !mayStay && !event.defaultPrevented) addEventListener("pagehide", tellIfSlow(text));
});

on("click", "[data-close]", () => dialog.close());
dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
