// Filters the cards as the reader types. The address keeps the search, so it can be shared.
"use strict";

const form = document.getElementById("filters");
const counter = document.getElementById("count");
const total = counter.textContent;
const CLASSIFIER = /(?<![\w.])(\d+)[\s,]+(\d+)[\s,]+(\d+)(?![\w.])/g;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const texts = (element, selector) =>
  Array.from(element.querySelectorAll(selector), (part) => part.textContent);

const cards = Array.from(document.querySelectorAll("article"), (element) => ({
  element,
  games: element.dataset.games.split(" "),
  kind: element.dataset.kind,
  words: fold(texts(element, "[data-words]").join(" ")),
  classifiers: texts(element, ".classifiers a"),
}));

function filter() {
  const { q, game, kind } = Object.fromEntries(new FormData(form));
  const classifiers = Array.from(q.matchAll(CLASSIFIER), (found) => found.slice(1).join(" "));
  const words = fold(q.replace(CLASSIFIER, " ")).split(/\s+/);
  // One or two numbers alone may also be part of a classifier.
  const part = /^\s*\d+([\s,]+\d+)?\s*$/.test(q) && ` ${q.match(/\d+/g).join(" ")} `;
  let shown = 0;
  for (const card of cards) {
    const matches =
      (!game || card.games.includes(game)) &&
      (!kind || card.kind === kind) &&
      classifiers.every((classifier) => card.classifiers.includes(classifier)) &&
      (words.every((word) => card.words.includes(word)) ||
        (part && card.classifiers.some((classifier) => ` ${classifier} `.includes(part))));
    card.element.hidden = !matches;
    shown += matches;
  }
  counter.textContent = shown === cards.length ? total : `${shown.toLocaleString("en")} of ${total}`;
  document.getElementById("nothing").hidden = shown > 0;
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const field of form.elements) field.value = wanted.get(field.name) ?? "";
  filter();
}

form.addEventListener("input", () => {
  const chosen = Array.from(new FormData(form)).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
  filter();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => {
  followAddress();
  scrollTo(0, 0);
});
form.hidden = false;
followAddress();
