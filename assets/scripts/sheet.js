// The answer box of Learn and of the playground, with its controls and its feedback. A page has one.
import * as controls from "./controls.js";
import { $, $$, on } from "./dom.js";
import * as records from "./records.js";

export const LAW_RETRY = 2000; // on a fresh server the statute book may still be on its way
let held; // the draft that the box and the controls hold
let drawing = false;

// `listener(tapped)` hears of the visitor's keys and taps, and not of what is drawn.
export const onEntered = (box, listener) => on("input", box, (_, { detail }) => drawing || listener(Boolean(detail?.control)));

// `overwriting` says that the keys replaced the whole text.
export function enter(record, { value: text }, tapped, overwriting = false) {
  const before = records.draftOf(record);
  const borrowed = records.isBorrowed(before) && text.trim() && !overwriting;
  held = { text, by: tapped ? "tapped" : borrowed ? "edited" : "typed", controls: controls.state($("#sheet")) };
  if (before.by === "model" || (before.by === "edited" && overwriting) || (tapped && before.by !== "tapped")) records.replace(record, held);
  else records.change(record, { draft: held });
}

export function draw(record, box, { afresh = false } = {}) {
  if (record.draft === held && !afresh) return;
  held = record.draft;
  drawing = true;
  box.value = records.draftOf(record).text;
  box.dispatchEvent(new Event("input", { bubbles: true })); // Gradio keeps a copy of the text
  drawing = false;
  controls.restore($("#sheet"), records.draftOf(record).controls);
}

// For the draft that stands at `number` among those set aside.
export function asideRow(number, text) {
  const row = /** @type {DocumentFragment} */ (/** @type {HTMLTemplateElement} */ ($("#aside-row")).content.cloneNode(true));
  $("button", row).dataset.putBack = String(number);
  $("span", row).textContent = text.slice(0, 80);
  return row;
}

export const marksOf = (form, text) => ({ text, fields: Object.fromEntries(new FormData(form)) });

export function restoreMarks({ fields }) {
  for (const input of /** @type {HTMLInputElement[]} */ ($$("#score form input[name]"))) {
    if (input.type === "checkbox") input.checked = input.name in fields;
    else input.value = fields[input.name] ?? "";
  }
  $("#score form")?.dispatchEvent(new Event("submit", { bubbles: true, cancelable: true }));
}

// Its top goes no lower than this share of the screen.
export function bringIntoView(element, share) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight * share) scrollBy({ top: top - innerHeight * share, behavior: calm ? "auto" : "smooth" });
  element.focus({ preventScroll: true });
}

on("keydown", "#sheet", (_, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const inOneStep = event.target.matches("[type=radio], [data-control=articles] *, [data-control=term] *, [data-control=amount] *");
  if (!(event.ctrlKey || event.metaKey || inOneStep)) return;
  event.preventDefault();
  $("#submit").click();
});
