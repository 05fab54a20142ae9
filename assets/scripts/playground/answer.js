// The answer box and its controls: what is entered goes into the item's record, and the record is drawn there.
import { $, on } from "../dom.js";
import * as records from "../records.js";
import * as sheet from "../sheet.js";
import { current, desk, onClick, onDrawn } from "./desk.js";

const box = () => /** @type {HTMLTextAreaElement} */ ($("#answer textarea"));
const entering = () => desk.root.dispatchEvent(new Event("entering"));
let overwriting = false; // whether the keys that are coming replace the whole text

function enter(tapped) {
  if (!current()) return;
  entering();
  sheet.enter(current(), box(), tapped, overwriting);
  overwriting = false;
}

function draw({ afresh = false } = {}) {
  const record = current();
  if (!record) return;
  sheet.draw(record, box(), { afresh });
  const rows = record.aside.map(({ text, by }, n) => {
    const row = sheet.asideRow(n, text);
    $("button", row).textContent = $("button", row).dataset[by === "model" ? "model" : "own"];
    return row;
  });
  $("#aside").replaceChildren(...rows);
  $("#borrowed").hidden = !records.isBorrowed(record.draft);
  desk.root.classList.toggle("edited", record.draft?.by === "edited");
}

export function arrive() {
  $("#sheet").style.setProperty("--rows", desk.place.rows);
  Object.assign(box(), { lang: $("#question")?.lang ?? "", spellcheck: false });
  draw({ afresh: true });
}

export function start() {
  on("beforeinput", "#answer textarea", ({ value, selectionStart, selectionEnd }) => {
    overwriting = selectionEnd - selectionStart === value.length;
  });
  sheet.onEntered("#answer textarea", enter);
  // A handler that someone has added wrote into the box.
  document.addEventListener("lawbench:box", () => {
    const record = current();
    if (record && box().value !== records.draftOf(record).text) records.replace(record, { text: box().value, by: "model" });
  });
  onClick("[data-put-back]", (button) => {
    const draft = current().aside[button.dataset.putBack];
    entering();
    records.replace(current(), draft);
    box().focus();
  });
  onDrawn("#item, #remarks", () => $("#item [data-item]")?.dataset.item === desk.place.id && arrive());
  records.onChange(() => draw());
}
