// Starts whichever of Learn's pages this is.
import { $, on, toast } from "../dom.js";
import { progress } from "../progress.js";
import * as records from "../records.js";
import { answer } from "./answering.js";
import * as challenge from "./challenge.js";
import { brief, entries, historyOf, met, schedule } from "./history.js";
import * as file from "./progress_file.js";
import { drawDue, practise, review } from "./rounds.js";
import { ask, once, page } from "./server.js";

const MAX_MISTAKES = 1000;

// Each item at its worst, the latest first. The server knows which scores are mistakes.
function worst() {
  const missed = entries().filter(([, { due }]) => due !== null).map(([id, item]) => ({ id, past: historyOf(item) }));
  const latest = missed.filter(({ past }) => past.length).sort((one, two) => two.past.at(-1)[0] - one.past.at(-1)[0]);
  return Object.fromEntries(
    latest.slice(0, MAX_MISTAKES).map(({ id, past }) => {
      const value = Math.min(...past.map(([, score]) => score));
      const text = past.at(-1)[1] === value ? records.of(id).attempt?.text : ""; // only the last answer's text is kept
      return [id, { value, text: brief(text) }];
    }),
  );
}

const FILLINGS = {
  progress: () => ask("progress", { met: met() }),
  mistakes: () => schedule().then(() => ask("mistakes", { given: worst() })),
  result: challenge.result,
};

async function refresh() {
  drawDue();
  schedule().then(drawDue);
  const markup = await FILLINGS[page.view]?.();
  if (markup) $("#filled").innerHTML = markup;
}

function next() {
  if (page.round === "challenge") return location.assign(challenge.nextAddress());
  return page.round === "review" ? review() : practise(page.subject);
}

if ($("#sheet")) {
  const id = $("#sheet").dataset.item;
  if (page.round === "challenge") challenge.enter(id);
  answer((value, text) => {
    if (page.round === "challenge") challenge.count(id, value, text);
    refresh();
  });
}
refresh();

on("click", "[data-next]", once(next));
on("click", "#print", () => print());
on("click", "#save-progress", file.save);
on("click", "[data-load-progress]", () => $("#progress-file").click());
on("change", "#progress-file", async (input) => {
  if (!input.files.length) return;
  const [outcome, count = ""] = await file.load(input.files[0]);
  toast(`${input.dataset[outcome]} ${count}`.trim());
  input.value = "";
  refresh();
});
on("click", "[data-clear]", (button) => {
  if (!confirm(button.dataset.clear)) return;
  records.clear();
  for (const kept of [progress, challenge.sittings]) kept.change((all) => Object.keys(all).forEach((key) => delete all[key]));
  refresh();
});
// The browser's Back may bring a page out of its memory, as it was before later answers.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// Buttons that were pressed before the scripts were here.
const early = $("[data-pressed]");
$("#learn").dataset.ready = "";
early?.click();
