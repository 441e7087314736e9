// Talking to the studio, and putting its answers on the page.
// The only HTML that is ever inserted comes from the studio's templates, which escape every value.

export const dialog = document.querySelector("#dialog");
const main = document.querySelector("main");
const notice = document.querySelector("#notice");
const NOTICE_MS = 6000;
const SLOW_MS = 500;
const GONE = "The studio does not answer. If it was closed, start it again and use its new address.";

let noticeTimer;
let latestDrawing = 0;

/** Listen for an event on whatever matches `selector`, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Run `handle` whenever the page or the dialog has new content. */
export function whenDrawn(handle) {
  document.addEventListener("drawn", handle);
}

export function announceDrawn() {
  document.dispatchEvent(new Event("drawn"));
}

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/**
 * The studio's reply. A failure of any kind comes back as a reply with a `problem`, and is
 * `unanswered` if the request never got as far as its route.
 */
export async function ask(method, address, body) {
  const headers = { Accept: "application/json" };
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  try {
    const response = await fetch(address, { method, headers, body });
    const type = response.headers.get("Content-Type") ?? "";
    if (type.startsWith("text/plain")) return { ...problemOf(await response.text()), unanswered: true };
    if (type.startsWith("text/html")) return problemOf("The studio did not understand that.");
    return await response.json();
  } catch {
    return { ...problemOf(GONE), unanswered: true };
  }
}

export function problemOf(text) {
  return { problem: element("p", { className: "remark error" }, text).outerHTML };
}

export function tell(text, { stays = false } = {}) {
  clearTimeout(noticeTimer);
  notice.textContent = text;
  if (!stays) noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** Say `text` if the wait grows long, with how far the studio has got. Returns what ends the wait. */
export function tellIfSlow(text) {
  const wait = element("span", { className: "wait" }, text);
  const bar = element("progress", { ariaLabel: text });
  let timer;
  async function show() {
    // An open dialog covers the notice.
    const footer = dialog.querySelector(":scope[open] > footer");
    if (footer ? !footer.contains(wait) : !notice.textContent) (footer ?? notice).prepend(wait);
    const { steps: [value, max] = [] } = await ask("GET", "/running");
    if (max) wait.append(Object.assign(bar, { max, value }));
    timer &&= setTimeout(show, SLOW_MS);
  }
  timer = setTimeout(show, SLOW_MS);
  return () => {
    clearTimeout(timer);
    timer = null;
    wait.remove();
  };
}

/** Do as a reply says. */
export async function obey(reply) {
  if (reply.problem) return showProblem(reply.problem);
  if (reply.dialog) return showDialog(reply.dialog);
  dialog.close();
  document.dispatchEvent(new Event("done"));
  if (reply.go && new URL(reply.go, location).pathname !== location.pathname) {
    document.dispatchEvent(new Event("sent-away"));
    return location.assign(reply.go);
  }
  if (reply.go) history.replaceState(null, "", reply.go);
  await redraw();
  tell(reply.notice ?? "");
}

function showDialog(html) {
  dialog.innerHTML = html;
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]")?.focus();
  announceDrawn();
}

function showProblem(html) {
  if (!dialog.open) {
    showDialog(`<h2 id="dialog-title">That did not work</h2><div class="body"></div>
      <footer class="row"><button type="button" data-close autofocus>Close</button></footer>`);
  }
  dialog.querySelector(".problem")?.remove();
  const problem = element("div", { className: "problem", role: "alert", innerHTML: html });
  dialog.querySelector(".body").prepend(problem);
  problem.scrollIntoView({ block: "nearest" });
}

/** Another page, parsed. Null if a later call has overtaken this one, or the studio is gone. */
export async function fetchPage(address) {
  const drawing = ++latestDrawing;
  try {
    const html = await (await fetch(address)).text();
    const page = new DOMParser().parseFromString(html, "text/html");
    if (page.querySelector("main")) return drawing === latestDrawing ? page : null;
  } catch {
    // Told below, as for an answer that is no page.
  }
  tell(GONE);
  return null;
}

/** Fetch the page again, or only the part with the id `part`, and keep the user's place in it. */
export async function redraw(part = "main") {
  const page = await fetchPage(location.href);
  if (!page) return;
  const [old, fresh] = [document, page].map((each) => each.getElementById(part));
  if (part !== "main" && linksAndText(old) === linksAndText(fresh)) return;
  document.title = page.title;
  const restore = rememberPlace();
  old.replaceChildren(...fresh.childNodes);
  restore();
  announceDrawn();
}

function linksAndText(part) {
  return [...part.querySelectorAll("a")].map((link) => link.getAttribute("href")) + part.textContent;
}

function rememberPlace() {
  const focused = document.activeElement;
  const { selectionStart, selectionEnd } = focused;
  const folds = [...main.querySelectorAll("details[id]")].map(({ id, open }) => ({ id, open }));
  return () => {
    for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
    if (focused.isConnected) return;
    const twin = document.getElementById(focused.id) ?? main;
    twin.focus({ preventScroll: true });
    if (Number.isInteger(selectionStart)) twin.setSelectionRange?.(selectionStart, selectionEnd);
  };
}
