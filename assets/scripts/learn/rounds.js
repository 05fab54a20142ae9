// Two rounds that take one item at a time: mistakes that are due, and practice.
import { $, $$, on, toast } from "../dom.js";
import { progress } from "../progress.js";
import * as records from "../records.js";
import { met, queue, schedule } from "./history.js";
import { address, ask, once, page } from "./server.js";

const MAX_DUE = 200;
const unavailable = new Set(); // withheld, or of data that the server lacks

const waiting = () => queue().filter(([id]) => !unavailable.has(id));
const due = () => waiting().filter(([, time]) => time <= Date.now()).map(([id]) => id);

function open(id, round) {
  records.reset(records.of(id));
  location.assign(address({ id, ...round }));
}

export async function review() {
  await schedule();
  while (due().length) {
    const ids = due().slice(0, MAX_DUE);
    const reply = await ask("review", { ids });
    if (!reply) return;
    const [id, unsound] = reply;
    progress.change((items) => unsound.forEach((dropped) => (items[dropped].due = null)));
    if (id) return open(id, { review: "1" });
    ids.forEach((skipped) => unavailable.add(skipped));
  }
  if (page.round === "review") return location.assign(address({ view: "progress", reviewed: "1" }));
  toast(waiting().length < queue().length ? page.skipped : page.done);
  drawDue();
}

// Without a subject, in the weakest tasks.
export async function practise(subject = "") {
  const id = await ask("practise", { met: met(), subject });
  if (id) open(id, { practice: subject || "1" });
}

export function drawDue() {
  const [count, soonest] = [due().length, waiting()[0]?.[1]];
  const when = soonest && new Date(soonest).toLocaleString(page.language, { dateStyle: "medium", timeStyle: "short" });
  $("#learn").classList.toggle("has-due", count > 0);
  for (const figure of $$("[data-due]")) figure.textContent = String(count);
  if ($("#due")) $("#due").textContent = when && !count ? `${$("#due").dataset.soonest} ${when}` : "";
}

on("click", "[data-review]", once(review));
on("click", "[data-practise]", once((button) => practise(button.dataset.practise)));
setInterval(drawDue, 60_000);
