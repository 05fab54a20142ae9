// The answer box and its controls: what is entered goes into the item's record, and the record is drawn there.
(() => {
  "use strict";

  const { $, on, onClick, emit, place, records } = playground;
  const box = () => $("#answer textarea");
  let shown; // the draft that the box and the controls hold
  let drawing = false;

  function enter(tapped) {
    const record = records.current();
    if (!record) return;
    emit("entering");
    const [before, text] = [records.draftOf(record).by, box().value];
    const borrowed = ["model", "edited"].includes(before) && text.trim();
    const by = tapped ? "tapped" : borrowed ? "edited" : "typed";
    shown = { text, by, controls: answerControls.state("answer") };
    if (before === "model" || (tapped && before !== "tapped")) records.replace(record, shown);
    else records.change(record, { draft: shown });
  }

  function drawBox(record) {
    const { text, controls } = records.draftOf(record);
    shown = record.draft;
    drawing = true;
    box().value = text;
    box().dispatchEvent(new Event("input", { bubbles: true })); // Gradio's box keeps a copy
    drawing = false;
    answerControls.restore("answer", controls);
  }

  function drawAside(record) {
    const rows = record.aside.map(({ text, by }, n) => {
      const row = $("#aside-row").content.firstElementChild.cloneNode(true);
      const button = row.querySelector("button");
      button.textContent = button.dataset[by === "model" ? "model" : "own"];
      button.dataset.putBack = n;
      row.querySelector("span").textContent = text.slice(0, 80);
      return row;
    });
    $("#aside").replaceChildren(...rows);
    $("#borrowed").hidden = !["model", "edited"].includes(record.draft?.by);
  }

  function draw() {
    const record = records.current();
    if (!record) return;
    if (record.draft !== shown) drawBox(record);
    drawAside(record);
  }

  function dress() {
    $("#answer-label").textContent = place().label;
    $("#sheet").style.setProperty("--rows", place().rows);
    box().lang = $("#question").lang;
    shown = undefined;
    draw();
  }

  // What was typed or tapped before the scripts had loaded is newer than the record.
  function catchUp() {
    const record = records.current();
    const typed = box().value !== box().defaultValue;
    // After Back, the browser itself may have refilled the controls.
    if (!typed && JSON.stringify(answerControls.state("answer")) !== JSON.stringify(record?.draft?.controls)) {
      drawing = true;
      answerControls.catchUp("answer");
      drawing = false;
    }
    if (!record || box().value === box().defaultValue) return;
    records.replace(record, { text: box().value, by: typed ? "typed" : "tapped", controls: answerControls.state("answer") });
  }

  // On the window, so that the controls have had their turn.
  addEventListener("input", ({ target, detail }) => target === box() && !drawing && enter(Boolean(detail?.control)));
  onClick({
    "[data-put-back]"(button) {
      const draft = records.current().aside[button.dataset.putBack];
      emit("entering");
      records.replace(records.current(), draft);
      box().focus();
    },
  });
  on("starting", catchUp);
  on("opened", dress);
  on("new-box", dress);
  on("changed", draw);
})();
