// Files that are dropped or chosen. Each is streamed to the studio by itself; then they are handed,
// together, to the address in `data-upload`, or without one to the collection.
import { perform, valuesOf } from "./actions.js";
import { ask, dialog, on, problemOf, tell } from "./page.js";

async function send(zone, files) {
  const { drop, problem } = await ask("POST", "/drops");
  if (problem) return { problem };
  try {
    for (const [index, { file, name }] of files.entries()) {
      tell(`Taking in ${name} (${index + 1} of ${files.length})`, { stays: true });
      // The collection takes whichever files it can. The editor takes all of them or none.
      const about = { name, modified: Math.trunc(file.lastModified), alone: !zone.dataset.upload };
      const reply = await ask("PUT", `/drops/${drop}?${new URLSearchParams(about)}`, file);
      if (reply.problem) return reply;
    }
    return await ask("POST", zone.dataset.upload || `/drops/${drop}/keep`, { ...valuesOf(zone), drop });
  } finally {
    tell("");
  }
}

on("change", "[data-upload] input[type=file]", (input) => {
  const files = [...input.files].map((file) => ({ file, name: file.name }));
  const zone = input.closest("[data-upload]");
  input.value = "";
  if (files.length) perform(zone, () => send(zone, files));
});

async function filesUnder(entry) {
  const promised = (call) => new Promise((resolve, reject) => call(resolve, reject));
  if (entry.isFile) {
    return [{ file: await promised(entry.file.bind(entry)), name: entry.fullPath.slice(1) }];
  }
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await promised(reader.readEntries.bind(reader))).length; ) {
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
  return files;
}

/** Must be called during the event: afterwards the browser gives out nothing. */
async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : [{ file, name: file.name }];
  });
  return (await Promise.all(lists)).flat();
}

function zoneAt(target) {
  return target.closest?.("[data-upload]") ?? document.querySelector("[data-catch-all]") ?? document.body;
}

function markZone(zone) {
  document.querySelector(".targeted")?.classList.remove("targeted");
  document.body.classList.toggle("dragging", Boolean(zone));
  zone?.classList.add("targeted");
}

const bringsFiles = (event) => event.dataTransfer.types.includes("Files");

document.addEventListener("dragover", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  markZone(zoneAt(event.target));
});

document.addEventListener("dragleave", (event) => event.relatedTarget || markZone(null));

// A browser offers a picture dragged within the page as a file.
on("dragstart", "img", (_, event) => event.preventDefault());

document.addEventListener("drop", (event) => {
  if (!bringsFiles(event)) return;
  event.preventDefault();
  markZone(null);
  dialog.close();
  const zone = zoneAt(event.target);
  const gathering = droppedFiles(event.dataTransfer).catch(() => []);
  perform(zone, async () => {
    const files = await gathering;
    return files.length ? send(zone, files) : problemOf("No file could be read from that.");
  });
});
