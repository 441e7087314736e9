// Pixel art: enlarged only by whole numbers, and played at the ten frames a second of C1 and C2.
import { on, whenDrawn } from "./page.js";

const TICK_MS = 100;
const LARGEST_ZOOM = 6;
const CARD_ZOOM = 3;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** All the frames on a stage share one zoom. Whatever is too large for it is left to shrink. */
function fit(stage) {
  const frames = [...stage.querySelectorAll("img")].filter((image) => image.naturalWidth);
  const padding = 2 * parseFloat(getComputedStyle(stage).paddingTop);
  // Whole numbers of the screen's own pixels, which may be smaller than the page's.
  const room = (size) => (size - padding) * devicePixelRatio;
  const most = stage.matches(".large") ? LARGEST_ZOOM : CARD_ZOOM;
  const fitting = frames.flatMap(({ naturalWidth, naturalHeight }) => [
    room(stage.clientWidth) / naturalWidth,
    room(stage.clientHeight) / naturalHeight,
  ]);
  const zoom = Math.floor(Math.min(most * devicePixelRatio, ...fitting));
  for (const image of frames) {
    image.classList.toggle("zoomed", zoom >= 1);
    image.style.width = zoom >= 1 ? `${(image.naturalWidth * zoom) / devicePixelRatio}px` : "";
    image.style.height = zoom >= 1 ? `${(image.naturalHeight * zoom) / devicePixelRatio}px` : "";
  }
}

const fitAll = () => document.querySelectorAll(".stage").forEach(fit);

document.addEventListener("load", ({ target }) => {
  if (target.matches?.(".stage img")) fit(target.parentElement);
}, true);
addEventListener("resize", fitAll);

function advancePortrait(stage) {
  const frames = [...stage.querySelectorAll("img")];
  const shown = frames.findIndex((frame) => !frame.hidden);
  const next = frames[(shown + 1) % frames.length];
  if (!next?.complete) return;
  frames[shown].hidden = true;
  next.hidden = false;
}

function showFrame(viewer, number) {
  const buttons = viewer.querySelectorAll(".strip button");
  const frame = buttons[number].querySelector("img");
  const size = ["width", "height"].map((side) => frame.getAttribute(side)).join(" × ");
  viewer.querySelector("[data-screen] img").src = frame.src;
  viewer.querySelector("[type=range]").value = number;
  viewer.querySelector("output").value = `Frame ${number} of 0–${buttons.length - 1}, ${size}`;
  viewer.querySelector("[aria-current]")?.removeAttribute("aria-current");
  buttons[number].ariaCurrent = "true";
}

function advanceViewer(viewer) {
  const { value, max } = viewer.querySelector("[type=range]");
  if (viewer.querySelector("[data-screen] img").complete) showFrame(viewer, (+value + 1) % (+max + 1));
}

const viewerOf = (element) => element.closest("[data-viewer]");
on("click", ".strip button", (button) => showFrame(viewerOf(button), +button.value));
on("input", "[data-viewer] [type=range]", (slider) => showFrame(viewerOf(slider), +slider.value));
on("click", "[data-play]", (button) => {
  const plays = button.ariaPressed !== "true";
  Object.assign(button, { ariaPressed: String(plays), textContent: plays ? "Pause" : "Play" });
});

setInterval(() => {
  if (!stillness.matches) document.querySelectorAll("[data-player]").forEach(advancePortrait);
  const playing = document.querySelector("[data-play][aria-pressed=true]");
  if (playing) advanceViewer(viewerOf(playing));
}, TICK_MS);

whenDrawn(() => {
  const viewer = document.querySelector("[data-viewer]:has(.strip)");
  if (viewer) showFrame(viewer, 0);
  fitAll();
});
