// Completion, and help on the word at the caret, in a script box. The studio works both out.
//
// A list that typing opened has no entry chosen, so Enter still starts a new line. The focus stays
// in the text area throughout, and `aria-activedescendant` tells a screen reader of the choice.
import { caretRectangle } from "./code.js";
import { ask, element, on, whenDrawn } from "./page.js";
import { editor } from "./typing.js";

const BOX = ".writing textarea";
const PAUSE_MS = 80;
const PAGE = 8;

const list = element("ul", { id: "completions", role: "listbox", ariaLabel: "Completions", hidden: true });
const speech = element("p", { className: "unseen", ariaLive: "polite" });
if (editor()) document.body.append(list, speech);

/** Whether the next answer may open the list: "no", "if-typed", or "asked" for by the user. */
let wanted = "no";
/** The open list's text area, and the stretch of its text that an entry replaces. */
let offer = null;
/** The text area, text and caret that the last answer was for. */
let answered = {};
let asking = Promise.resolve();
let pause;

const stateOf = (area) => ({ area, text: area.value, caret: area.selectionEnd, wanted });
const isCurrent = (state) => Object.entries(stateOf(state.area)).every(([key, value]) => state[key] === value);
const helpOf = (area) => document.getElementById(`${area.id}-help`);
const chosen = () => list.querySelector("[aria-selected=true]");
/** The entry of the present list that stands for an entry of an earlier list. */
const twinOf = (entry) => [...list.children].find((each) => each.dataset.text === entry?.dataset.text);

/** Resolves once the help and the list fit the caret. Only one request is under way at a time. */
function refresh() {
  clearTimeout(pause);
  asking = asking.then(async () => {
    const area = document.activeElement;
    if (!area.matches(BOX) || (answered.area === area && isCurrent(answered))) return;
    const state = stateOf(area);
    const { editor: base, shown } = editor().dataset;
    const [before, after] = [state.text.slice(0, state.caret), state.text.slice(state.caret)];
    const reply = await ask("POST", `${base}/assist`, { shown, before, after, completing: wanted !== "no" });
    if (area !== document.activeElement || !isCurrent(state)) return;
    // Typing reports the same problem, in its own place.
    if (reply.problem) return close();
    helpOf(area).innerHTML = reply.help;
    helpOf(area).parentElement.hidden = false;
    showList(area, reply);
    answered = stateOf(area);
  });
  return asking;
}

function refreshSoon() {
  clearTimeout(pause);
  pause = setTimeout(refresh, PAUSE_MS);
}

function showList(area, { completions, typed, rest }) {
  const choice = offer && chosen();
  list.innerHTML = completions;
  const entries = [...list.children];
  const addsSomething = entries.some((entry) => entry.dataset.text !== typed);
  const hasBegun = typed || /["[]/.test(area.value[area.selectionEnd - 1]);
  const isAsked = wanted === "asked";
  if (isAsked && !entries.length) speech.textContent = "No completions";
  if (isAsked ? !entries.length : !addsSomething || !hasBegun) return close();
  if (!offer) speech.textContent = entries.length === 1 ? "1 completion" : `${entries.length} completions`;
  offer = { area, start: area.selectionEnd - typed.length, end: area.selectionEnd + rest.length };
  area.setAttribute("aria-controls", list.id);
  list.hidden = false;
  list.scrollTop = 0;
  choose(twinOf(choice) ?? (isAsked ? entries[0] : null));
}

/** Below the word that is being completed, or above it where the window has more room. */
function place() {
  if (!offer) return;
  const { left, top, bottom } = caretRectangle(offer.area, offer.start);
  const { clientWidth, clientHeight } = document.documentElement;
  const isBelow = bottom + list.offsetHeight <= clientHeight || top < clientHeight - bottom;
  list.style.left = `${Math.max(0, Math.min(left, clientWidth - list.offsetWidth))}px`;
  list.style.top = `${isBelow ? bottom : top - list.offsetHeight}px`;
}

function choose(entry) {
  chosen()?.setAttribute("aria-selected", "false");
  entry?.setAttribute("aria-selected", "true");
  if (entry) offer.area.setAttribute("aria-activedescendant", entry.id);
  else offer.area.removeAttribute("aria-activedescendant");
  place();
  entry?.scrollIntoView({ block: "nearest" });
}

function move(steps) {
  const entries = [...list.children];
  const from = chosen() ? entries.indexOf(chosen()) : Math.min(0, -Math.sign(steps));
  const to = from + steps;
  choose(Math.abs(steps) === 1 ? entries.at(to % entries.length) : entries[Math.max(0, Math.min(to, entries.length - 1))]);
}

function close() {
  offer?.area.removeAttribute("aria-activedescendant");
  offer?.area.removeAttribute("aria-controls");
  offer = null;
  wanted = "no";
  list.hidden = true;
}

/** A key can overtake the answer to the keys before it, so the list is first brought up to date. */
async function accept(picked) {
  await refresh();
  if (!offer || !isCurrent(answered)) return;
  const entry = picked ? twinOf(picked) : list.firstElementChild;
  if (!entry) return;
  offer.area.setSelectionRange(offer.start, offer.end);
  document.execCommand("insertText", false, entry.dataset.text);
  close();
}

function askForList(area) {
  area.focus();
  if (area.readOnly) return;
  wanted = "asked";
  refresh();
}

async function speakHelp(area) {
  speech.textContent = "";
  await refresh();
  speech.textContent = helpOf(area).textContent;
}

/** What a key does here, or nothing if it is left to the text area. */
function actionFor(area, { key, code, ctrlKey, altKey, metaKey, shiftKey, isComposing }) {
  if (code === "Space" && ctrlKey && !altKey) return () => askForList(area);
  if (isComposing || ctrlKey || altKey || metaKey || shiftKey) return null;
  if (key === "F1") return () => speakHelp(area);
  if (!offer) return null;
  if (key === "Tab" || (key === "Enter" && (chosen() || wanted === "asked"))) return () => accept(chosen());
  if (key === "Escape") return close;
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE }[key];
  return steps && (() => move(steps));
}

// In the capture phase, to come before the Enter that indents a new line.
document.addEventListener(
  "keydown",
  (event) => {
    if (!event.target.matches?.(BOX)) return;
    const action = actionFor(event.target, event);
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
    } else if (/^(Arrow|Page|Home|End|Enter|Escape)/.test(event.key)) {
      close();
      refreshSoon();
    }
  },
  { capture: true },
);

on("input", BOX, (area, { inputType, data }) => {
  const isLetter = inputType === "insertText" && [...(data ?? "")].length === 1;
  if (isLetter && (wanted === "no" || data === " ")) wanted = "if-typed";
  if (!isLetter && inputType !== "deleteContentBackward") close();
  if (offer) choose(null);
  refreshSoon();
});

on("pointerdown", BOX, close);
on("focusout", BOX, close);
on("focusin", BOX, refreshSoon);
document.addEventListener("selectionchange", () => document.activeElement.matches(BOX) && refreshSoon());
document.addEventListener("scroll", place, { capture: true });
addEventListener("resize", place);
whenDrawn(close);

on("mousedown", "#completions, [data-completes]", (_, event) => event.preventDefault()); // Keeps the caret.
on("click", "#completions li", (entry) => accept(entry));
on("click", "[data-completes]", (button) => askForList(document.getElementById(button.dataset.completes)));
