// My game catches up, when the user comes back to it, with what was done in another tab.
import { redraw } from "./page.js";

const tabs = new BroadcastChannel("done");
let isBehind = false;

function catchUp() {
  if (!isBehind || document.hidden) return;
  isBehind = false;
  redraw();
}

document.addEventListener("done", () => tabs.postMessage(null));
tabs.addEventListener("message", () => (isBehind = location.pathname === "/game"));
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", catchUp);
