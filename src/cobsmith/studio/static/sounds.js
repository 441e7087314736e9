// One sound plays at a time, and is fetched only when it is asked for.
import { on, tell } from "./page.js";

const player = new Audio();
let pressed;

function release() {
  player.pause();
  if (pressed) Object.assign(pressed, { ariaPressed: "false", textContent: "Play" });
  pressed = undefined;
}

player.addEventListener("ended", release);

on("click", "[data-sound]", async (button) => {
  const wasPlaying = button === pressed;
  release();
  if (wasPlaying) return;
  pressed = Object.assign(button, { ariaPressed: "true", textContent: "Stop" });
  player.src = `${button.dataset.sound}?${Date.now()}`;
  try {
    await player.play();
  } catch (error) {
    if (error.name === "AbortError") return;
    release();
    tell("This browser cannot play that sound.");
  }
});
