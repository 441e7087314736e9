// The gallery: searching as one types, further pages, and following a scan.
import { announceDrawn, ask, fetchPage, on, redraw, whenDrawn } from "./page.js";

const PAUSE_MS = 120;
const REPORTS_BETWEEN_DRAWINGS = 5;

let pause;
let following = false;

function search(form) {
  const asked = [...new FormData(form)].filter(([, value]) => value);
  const address = asked.length ? `/?${new URLSearchParams(asked)}` : "/";
  history.replaceState(null, "", address);
  clearTimeout(pause);
  pause = setTimeout(() => redraw("results"), PAUSE_MS);
}

on("input", "[data-search]", search);

on("submit", "[data-search]", (form, event) => {
  event.preventDefault();
  search(form);
});

on("click", "[data-more]", async (link, event) => {
  event.preventDefault();
  const page = await fetchPage(link.href);
  if (!page || !link.isConnected) return;
  const cards = [...page.querySelectorAll(".gallery > li")];
  document.querySelector(".gallery").append(...cards);
  link.parentElement.replaceWith(...page.querySelectorAll(".more"));
  cards[0]?.querySelector("a").focus({ preventScroll: true });
  // With as many cards there again, the browser itself finds the place after Back.
  const address = new URL(location);
  address.searchParams.set("pages", Number(address.searchParams.get("pages") ?? 1) + 1);
  history.replaceState(null, "", address);
  announceDrawn();
});

document.addEventListener("keydown", (event) => {
  const box = document.querySelector("#search");
  if (event.key !== "/" || !box || event.target.closest("input, select, dialog")) return;
  event.preventDefault();
  box.focus();
});

/** The studio holds back each report for a moment, so this loop needs no timer. */
async function followScan() {
  for (let reports = 1; document.querySelector("[data-scan]"); reports++) {
    const { running, done, total, problem } = await ask("GET", "/scan");
    if (problem) return;
    if (!running) {
      await showOutcome();
    } else {
      showProgress(done, total);
      if (reports % REPORTS_BETWEEN_DRAWINGS === 0) await redraw("results");
    }
  }
}

/** The search box is left alone, since the user may be typing in it. */
async function showOutcome() {
  if (!document.activeElement.closest("[data-search]")) return redraw();
  await redraw("scanning");
  await redraw("results");
}

function showProgress(done, total) {
  const bar = document.querySelector("[data-scan] progress");
  if (!bar || !total) return;
  Object.assign(bar, { max: total, value: done });
  bar.labels[0].textContent = `Read ${done.toLocaleString()} of ${total.toLocaleString()} files`;
}

whenDrawn(async () => {
  if (following) return;
  following = true;
  await followScan();
  following = false;
});
