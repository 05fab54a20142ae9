// A model's answer goes into the box as it streams in, and never over the visitor's keys.
import { $, on } from "../dom.js";
import * as records from "../records.js";
import { current, desk, onClick, onDrawn } from "./desk.js";
import { rescore } from "./feedback.js";

const ended = new Set(); // runs, whose last steps may still be on their way
let generation = null; // {record, before, written, run}

function begin() {
  const record = current();
  if (!record || generation) return;
  generation = { record, before: record.draft, written: null, run: null };
  desk.root.dataset.generation = "running";
  $("#generation").replaceChildren();
}

function finish(state) {
  if (generation?.run) ended.add(generation.run);
  if (document.activeElement === $("#stop")) $("#generate").focus({ preventScroll: true });
  generation = null;
  desk.root.dataset.generation = state;
}

// A failure leaves what the visitor had.
function fail() {
  if (!generation) return;
  const { record, before, written } = generation;
  finish("");
  if (written && record.draft === written) records.replace(record, before);
}

function take({ item, answer, finished, failed, run }, panel) {
  if (!run) return;
  if (!generation || ended.has(run) || (item && item !== generation.record.id)) {
    if (item !== desk.place.id || !ended.has(run)) panel.replaceChildren();
    return void ended.add(run);
  }
  generation.run = run;
  $("#reasoning[open] div")?.scrollTo(0, 1e9);
  if (failed) return fail();
  if (!answer && !finished) return;
  const { record, written: before } = generation;
  const written = (generation.written = { text: answer.replace(/\r\n?/g, "\n"), by: "model" });
  if (finished) finish("");
  if (before) records.change(record, { draft: written });
  else records.replace(record, written);
  if (finished) rescore();
}

function halt() {
  if (!generation) return;
  desk.trigger("halt");
  finish("stopped");
}

export function arrive() {
  halt();
  desk.root.dataset.generation = "";
  $("#generation").replaceChildren();
}

export function start() {
  on("click", "#generate", begin);
  on("click", "#stop", () => generation && finish("stopped"));
  onDrawn("#generation", take);
  onDrawn("#translation", ({ item }, panel) => item && item !== desk.place.id && panel.replaceChildren());
  desk.root.addEventListener("entering", halt);
  document.addEventListener("lawbench:cut", fail);
  // Gradio drops a press that comes while the last run is still closing, and ignores one during a run.
  document.addEventListener("lawbench:generated", () => setTimeout(() => generation && !generation.run && $("#generate").click(), 200));
  document.addEventListener("lawbench:settings", (/** @type {CustomEvent} */ { detail }) => {
    desk.root.classList.toggle("has-endpoint", Boolean(detail?.base_url));
  });
  records.onChange((record) => {
    const isOwn = record === current() && !records.isBorrowed(record.draft);
    if (isOwn && !generation && !$("#generation [role=alert]")) $("#generation").replaceChildren();
  });
  onClick("[data-write=translate]", () => desk.trigger("translate"));
  onClick("[data-model-settings]", () => $("#settings").click());
  on("click", "#settings", () => setTimeout(() => $("#model-settings").scrollIntoView({ block: "center" }), 100));
  on("click", "#stop-trial", () => $("#trial [data-trial]")?.setAttribute("data-trial", "stopped"));
}
