// Quit, and saying in every tab that the studio has stopped.
//
// Tabs of this browser are told at once. A tab finds out any other end, such as a crash or Quit in
// another browser, when the user comes back to it.
import { ask, dialog, element, obey, on } from "./page.js";
import { hasSetAside } from "./set-aside.js";
import { hasUnsent, typingSettled } from "./typing.js";

const panel = document.querySelector("#stopped");
const tabs = new BroadcastChannel("quit");
const STOPPED = "Stopped · cobsmith";
let title;

function showStopped(drafts) {
  if (drafts) panel.querySelector(".drafts").replaceChildren(...drafts.map((text) => element("li", {}, text)));
  if (!panel.hidden) return;
  document.body.dataset.stopped = hasUnsent() || hasSetAside() ? "unsent" : "clean";
  if (!hasUnsent()) dialog.close(); // Otherwise it may hold the text of a catalogue.
  [title, document.title] = [document.title, STOPPED];
  panel.hidden = false;
  panel.querySelector("h1").focus();
}

function showRunning() {
  if (panel.hidden) return;
  delete document.body.dataset.stopped;
  document.title = title;
  panel.hidden = true;
}

async function lookForStudio() {
  if (document.hidden) return;
  const { running } = await ask("GET", "/running");
  if (running) showRunning(); // A studio may have been started again on the same port.
  else showStopped();
}

on("click", "[data-quit]", async () => {
  const unsettled = await typingSettled();
  const reply = unsettled ?? (await ask("POST", "/quit"));
  if (reply.drafts) {
    tabs.postMessage(reply.drafts);
    return showStopped(reply.drafts);
  }
  await lookForStudio();
  if (panel.hidden) obey(reply);
});

tabs.addEventListener("message", ({ data }) => showStopped(data));
addEventListener("focus", lookForStudio);
document.addEventListener("visibilitychange", lookForStudio);
