// Scores go into the record and the progress. Feedback is on show only while the box holds the text that it is for.
import { $, on, parsed } from "../dom.js";
import { recordAttempt, recordSeen } from "../progress.js";
import * as records from "../records.js";
import * as sheet from "../sheet.js";
import { announce, current, desk, onClick, onDrawn } from "./desk.js";

const cards = {}; // by panel: {value, nodes}
const pressed = new Map(); // by item: the draft that Submit or Compare was last pressed for
let recalling = null; // the score that is being asked for again

const plain = (text) => text.replace(/\p{Surrogate}/gu, "?"); // as the server gives it back
const holds = (record, text) => plain(records.draftOf(record).text) === plain(text);

function fits({ item, text, asked }) {
  const record = current();
  return !item || (item === record?.id && (text === undefined || asked || holds(record, text)));
}

export function rescore(fields) {
  const draft = records.draftOf(current());
  pressed.set(desk.place.id, draft);
  recalling = null;
  desk.trigger("rescore", { text: draft.text, settled: true, ...fields });
}

function note({ item, text, sent, scored, value, official, byHand, judged, markup }) {
  const record = records.of(item);
  const known = [pressed.get(item), record.draft, ...record.aside];
  const draft = scored && (known.find((one) => one && plain(one.text) === text) ?? { text, by: text === record.start ? "tapped" : "edited" });
  const first = draft && !record.seen && records.isOwn(draft);
  const attempt = first ? { text: draft.text, at: Date.now(), byHand } : record.attempt;
  const score = draft ? { draft, sent, value, judged: judged ? markup : null } : record.score;
  records.change(record, { score, seen: true, attempt });
  if (first && value !== null) recordAttempt(item, { value, official, at: attempt.at });
  else if (draft && judged) countMarks(record, value);
  else if (!attempt) recordSeen(item);
}

// An answer that is marked by hand gets its value later, and anew with each tick.
function countMarks({ id, attempt, score }, value) {
  if (attempt?.byHand && attempt.text === score.draft.text && value !== null) recordAttempt(id, { value, at: attempt.at });
}

function takeScore(value) {
  const recalled = recalling && recalling.draft.text === value.text;
  if (value.gold && !recalled) note(value);
  if (!value.markup || !fits(value)) return;
  if (value.gold) follow(value);
  if (!recalled) bringIntoView();
}

// Either may have to download something, so the score does not wait for them.
function follow({ text = "", sent }) {
  desk.trigger("teach", { text, sent });
  if (!(cards.peers?.value.asked && fits(cards.peers.value))) desk.trigger("scored", { text, sent });
}

// The markup of a score that cost nothing is not stored, but asked for again.
function recall({ id, score }) {
  recalling = score;
  const value = { item: id, text: plain(score.draft.text), sent: score.sent, gold: true };
  if (!score.judged) return desk.trigger("rescore", { text: score.draft.text, sent: score.sent, settled: true });
  cards.score = { value, nodes: [...parsed(score.judged).children] };
  follow(value);
}

function draw() {
  const record = current();
  const isScored = Boolean(record?.score) && holds(record, record.score.draft.text);
  const isShown = () => Boolean(cards.score?.nodes.length) && fits(cards.score.value);
  if (isScored && !isShown() && recalling !== record.score) recall(record);
  $("#outdated").hidden = !record?.score || isScored;
  const goesWithScore = ({ item, asked }) => !item || asked || (isShown() && cards.score.value.gold && item === record.id);
  for (const [name, { value, nodes }] of Object.entries(cards)) {
    const wanted = (name === "score" ? fits(value) : goesWithScore(value) && fits({ ...value, text: value.text || undefined })) ? nodes : [];
    if ($(`#${name}`).firstChild === (wanted[0] ?? null)) continue;
    $(`#${name}`).replaceChildren(...wanted);
    if (name === "score") restoreMarks();
  }
}

function restoreMarks() {
  const marks = current()?.marks;
  if (marks && plain(marks.text) === cards.score.value.text) sheet.restoreMarks(marks);
}

function bringIntoView() {
  const feedback = $("#score > *");
  if (!feedback) return;
  sheet.bringIntoView(feedback, 0.45);
  announce($(".headline, [data-announce]", feedback));
}

export function arrive() {
  recalling = null;
  for (const card of Object.values(cards)) card.nodes = [];
  if (cards.peers) cards.peers.value = {};
  draw();
}

export function start() {
  onDrawn("#score, #law, #peers, #explanation", (value, panel) => {
    cards[panel.id] = { value, nodes: [...panel.childNodes] };
    if (panel.id === "score") restoreMarks();
    if (panel.id === "score") takeScore(value);
    if (panel.id === "peers" && value.asked && !records.of(value.item).seen) note(value);
    if (value.markup) draw();
  });
  records.onChange(draw);
  setInterval(() => $("#law [data-coming]") && desk.trigger("teach", { text: cards.law.value.text, sent: cards.law.value.sent }), sheet.LAW_RETRY);

  on("click", "#submit, #compare", () => {
    recalling = null;
    if (current()) pressed.set(desk.place.id, records.draftOf(current()));
  });
  on("click", "#submit", () => desk.root.classList.add("submitting"));
  document.addEventListener("lawbench:replied", () => desk.root.classList.remove("submitting"));
  on("input", "#score form", (form) => records.change(current(), { marks: sheet.marksOf(form, cards.score.value.text) }));
  on("marked", "#score form", (_, { detail: { value } }) => {
    if (!current().score) return;
    records.change(current(), { score: { ...current().score, value } });
    countMarks(current(), value);
  });
  onClick("[data-candidate]", (button) => rescore({ sent: button.dataset.candidate }));
  onClick("[data-reading]", (button) => {
    button.disabled = true; // it costs a call
    setTimeout(() => (button.disabled = false), 10_000);
    rescore({ reading: button.dataset.reading, sent: cards.score.value.sent });
  });
  onClick("[data-write=explain]", () => desk.trigger("explain", { text: cards.law.value.sent }));
  onClick("#outdated button", () => records.replace(current(), current().score.draft));
}
