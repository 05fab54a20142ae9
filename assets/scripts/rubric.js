// Rubric tasks: have the server score a visitor's ticks. The form then tells its value by the event "marked".
(() => {
  "use strict";

  const root = new URL("../../", document.currentScript.src);
  const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;
  let latest = 0;

  async function scoreMarks(form) {
    if (!form.reportValidity()) return;
    const { rubricMarks: id, answer, judged, language, failed } = form.dataset;
    const body = JSON.stringify({ id, answer, judged: JSON.parse(judged), fields: Object.fromEntries(new FormData(form)) });
    const turn = ++latest;
    const alert = form.querySelector(".rubric-totals [role=alert]");
    let problem = failed;
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(new URL(`rubric/marks?lang=${language}`, root), { method: "POST", headers, body });
      const text = await response.text();
      if (turn !== latest) return; // out of date
      problem = response.ok ? "" : JSON.parse(text).error;
      for (const part of response.ok ? parsed(text).querySelectorAll("[data-rubric-part]") : []) {
        // The scores grow above the sheet, which must not move under the finger.
        const sheet = form.querySelector(".rubric-sheet");
        const before = sheet.getBoundingClientRect().top;
        form.querySelector(`[data-rubric-part=${part.dataset.rubricPart}]`).replaceWith(part);
        scrollBy({ top: sheet.getBoundingClientRect().top - before, behavior: "instant" });
      }
      const value = response.ok && parsed(text).querySelector("data").value;
      if (value) form.dispatchEvent(new CustomEvent("marked", { bubbles: true, detail: { value: Number(value) } }));
    } catch {
      // The message for no reply stands.
    }
    alert.textContent = problem;
    alert.hidden = !problem;
  }

  document.addEventListener("change", ({ target }) => target.form?.dataset.rubricMarks && scoreMarks(target.form));
  document.addEventListener("submit", (event) => {
    if (!event.target.dataset.rubricMarks) return;
    event.preventDefault();
    scoreMarks(event.target);
  });
})();
