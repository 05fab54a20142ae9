// The item on show: what is entered goes into its record, and the page is drawn from the record.
import * as controls from "../controls.js";
import { $, on, parsed } from "../dom.js";
import { recordAttempt, recordSeen } from "../progress.js";
import * as records from "../records.js";
import { LAW_RETRY, asideRow, bringIntoView, draw, enter, marksOf, onEntered, restoreMarks } from "../sheet.js";
import { ask, once, page } from "./server.js";

// `onCounted(value, text)` hears of the learner's first answer, or in a round of their passing on it.
export function answer(onCounted) {
  const sheet = $("#sheet");
  const box = /** @type {HTMLTextAreaElement} */ ($("#answer"));
  const record = Object.assign(records.of(sheet.dataset.item), { start: box.defaultValue });
  let latest = 0;

  function drawDraft() {
    draw(record, box);
    // A box that the controls make needless appears if it holds text from the playground.
    if (records.draftOf(record).by !== "tapped") box.parentElement.hidden = false;
    const isHidden = page.round === "review"; // an earlier answer might give this one away
    const rows = record.aside.flatMap(({ text, by }, n) => (by === "typed" || by === "edited" ? asideRow(n, isHidden ? "" : text) : []));
    $("#aside").replaceChildren(...rows);
  }

  // What was typed or tapped before the scripts had loaded is newer than the record.
  function catchUp() {
    const typed = box.value !== box.defaultValue;
    if (!typed) controls.catchUp(sheet, (text) => (box.value = text));
    if (box.value === box.defaultValue || box.value === record.draft?.text) return;
    records.replace(record, { text: box.value, by: typed ? "typed" : "tapped", controls: controls.state(sheet) });
  }

  // `sent` is the text to score, or null for the gold alone. Resolves to the reply, if that is feedback.
  async function show(sent) {
    const [turn, draft] = [++latest, record.draft];
    const reply = await ask("answer", { id: record.id, answer: sent });
    if (!reply || turn !== latest) return null;
    $("#score").replaceChildren(parsed(reply.unsettled ?? reply.markup));
    if (reply.unsettled) return void $("#score > *").focus();
    sheet.hidden = record.draft === draft; // nothing is taken from under the hands of someone who has typed on
    if (record.marks?.text === sent) restoreMarks(record.marks);
    teach($("#law"), sent);
    return reply;
  }

  async function teach(place, sent, failures = 0) {
    const markup = place.isConnected && (await ask("law", { id: record.id, answer: sent }, { quietly: true }));
    if (markup || markup === "") place.innerHTML = markup.trim();
    if (markup === null) setTimeout(teach, LAW_RETRY * 2 ** failures, place, sent, failures + 1);
    else if (markup && $("[data-coming]", place)) setTimeout(teach, LAW_RETRY, place, sent);
  }

  // `sent` stands in for the box's text once the learner has said which answer they meant.
  async function submit(sent = box.value) {
    const draft = records.draftOf(record);
    const reply = await show(sent);
    if (!reply) return;
    const first = !record.seen && records.isOwn(draft);
    const attempt = first ? { text: draft.text, at: Date.now(), byHand: reply.byHand } : record.attempt;
    records.change(record, { score: { draft, sent, value: reply.value, judged: null }, seen: true, attempt });
    if (first && reply.value !== null) count(reply.value, reply.official);
    else if (!first) pass();
    showVerdict();
  }

  function count(value, official) {
    recordAttempt(record.id, { value, official: official ?? value, at: record.attempt.at, afresh: true });
    onCounted(value, record.score.sent);
  }

  // In a round, looking at the gold first is a mistake.
  function pass() {
    recordSeen(record.id);
    if (!page.round || record.attempt || record.passed) return;
    records.change(record, { passed: true });
    recordAttempt(record.id, { value: 0, afresh: true });
    onCounted(0, "");
  }

  async function reveal() {
    if (!(await show(null))) return;
    records.change(record, { seen: true });
    pass();
    showVerdict();
  }

  // The verdict goes to the middle of the screen, with the marked cards above it and the reason below.
  const showVerdict = () => bringIntoView($("#verdict"), 0.55);

  function again() {
    latest++;
    records.change(record, { score: null });
    $("#score").replaceChildren();
    sheet.hidden = false;
    sheet.focus();
  }

  catchUp();
  drawDraft();
  if (record.score?.draft.text === records.draftOf(record).text) show(record.score.sent);
  else if (record.passed) show(null);

  records.onChange((changed) => changed === record && drawDraft());
  onEntered("#answer", (tapped) => enter(record, box, tapped));
  on("input", "#score form", (form) => records.change(record, { marks: marksOf(form, record.score.sent) }));
  // An answer that is marked by hand gets its value later, and anew with each tick.
  on("marked", "#score form", (_, { detail: { value } }) => {
    if (record.attempt?.byHand && record.attempt.text === record.score?.draft.text) count(value);
  });
  on("click", "#submit", once(() => submit()));
  on("click", "[data-candidate]", once((button) => submit(button.dataset.candidate)));
  on("click", "#reveal", once(reveal));
  on("click", "#again", again);
  on("click", "#working:not([open]) > summary", async (summary) => {
    const markup = await ask("working", { id: record.id, answer: record.score.sent });
    if (markup) summary.nextElementSibling.innerHTML = markup;
  });
  on("click", "[data-put-back]", (button) => records.replace(record, record.aside[button.dataset.putBack]));
}
