// Rubric tasks: have the server score a visitor's ticks.
(() => {
  "use strict";

  const root = new URL("../../", document.currentScript.src);
  const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;
  let ticked = null; // the visitor's latest marks, with the item and the answer that they are for

  async function scoreMarks(form) {
    if (!form.reportValidity()) return;
    const { rubricMarks: id, answer, judged, language, failed } = form.dataset;
    const sent = (ticked = { id, answer, judged: JSON.parse(judged), fields: Object.fromEntries(new FormData(form)) });
    const body = JSON.stringify(sent);
    const alert = form.querySelector(".rubric-totals [role=alert]");
    let problem = failed;
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(new URL(`rubric/marks?lang=${language}`, root), { method: "POST", headers, body });
      const text = await response.text();
      if (ticked !== sent || form.dataset.rubricMarks !== id || form.dataset.answer !== answer) return; // out of date
      problem = response.ok ? "" : JSON.parse(text).error;
      for (const part of response.ok ? parsed(text).querySelectorAll("[data-rubric-part]") : []) {
        // The scores grow above the sheet, which must not move under the finger.
        const sheet = form.querySelector(".rubric-sheet");
        const before = sheet.getBoundingClientRect().top;
        form.querySelector(`[data-rubric-part=${part.dataset.rubricPart}]`).replaceWith(part);
        scrollBy({ top: sheet.getBoundingClientRect().top - before, behavior: "instant" });
      }
    } catch {
      // The message for no reply stands.
    }
    alert.textContent = problem;
    alert.hidden = !problem;
  }

  // The judge's verdicts fill the sheet in. A visitor who marked the same answer first keeps their own marks.
  function restoreTicks(form) {
    if (form.dataset.rubricMarks !== ticked?.id || form.dataset.answer !== ticked.answer) return;
    for (const input of form.querySelectorAll(".rubric-sheet input")) {
      if (input.type === "checkbox") input.checked = input.name in ticked.fields;
      else input.value = ticked.fields[input.name] ?? "";
    }
    scoreMarks(form);
  }

  new MutationObserver(([change]) => restoreTicks(change.target)).observe(document, { subtree: true, attributeFilter: ["data-judged"] });
  document.addEventListener("change", ({ target }) => target.form?.dataset.rubricMarks && scoreMarks(target.form));
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.rubricMarks) return;
    event.preventDefault();
    scoreMarks(event.target);
  });
})();
