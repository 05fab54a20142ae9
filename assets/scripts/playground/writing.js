// What a model writes: an answer, an explanation or a translation. The model settings decide which model.
(() => {
  "use strict";

  const { $, root, on, onClick, place, records, server } = playground;
  const besides = new Set(); // explanations and translations under way
  let generation = null;
  let turn = 0; // which stored answer is next

  async function generate() {
    const record = records.current();
    if (!record || generation) return;
    const before = record.draft;
    let last = {};
    let written = null;
    root.dataset.generation = "running";
    $("#generation").replaceChildren();
    $("#stop").focus({ preventScroll: true });

    const own = (generation = server.stream("generate", { id: record.id, turn: turn++ }, undefined, (step) => {
      last = step;
      $("#generation").innerHTML = step.markup;
      $("#reasoning[open] div")?.scrollTo(0, 1e9);
      if (step.failed || !(step.answer || step.finished)) return;
      const first = !written;
      written = { text: step.answer.replace(/\r\n?/g, "\n"), by: "model" };
      if (first) records.replace(record, written);
      else records.change(record, { draft: written });
    }));
    const outcome = await own.ended;
    if (outcome === "stopped") return;
    finish("");
    if (last.finished) return playground.submit();
    if (!last.failed) $("#generation").replaceChildren();
    if (written && record.draft === written) records.replace(record, before);
  }

  function finish(state) {
    const hadFocus = document.activeElement === $("#stop");
    generation = null;
    root.dataset.generation = state;
    if (hadFocus) $("#generate").focus({ preventScroll: true });
  }

  function stop() {
    if (!generation) return;
    generation.stop();
    finish("stopped");
  }

  // The text goes into the element after the button, and never into the box.
  async function writeBeside(button) {
    const { write: name, answer } = button.dataset;
    const output = button.nextElementSibling;
    let finished = false;
    const writing = server.stream(name, { id: place().id }, answer, (step) => {
      finished = step.finished;
      output.innerHTML = step.markup;
    });
    besides.add(writing);
    button.disabled = true;
    if ((await writing.ended) !== "done") output.replaceChildren();
    besides.delete(writing);
    Object.assign(button, { disabled: false, hidden: finished });
  }

  function noteEndpoint() {
    root.classList.toggle("has-model", "host" in $("#model-settings").dataset || Boolean(server.caller().base_url?.trim()));
  }

  onClick({
    "#generate": generate,
    "#stop": stop,
    "[data-write]": writeBeside,
    "#settings, [data-model-settings]": () => $("#model-settings").showModal(),
  });
  root.addEventListener("close", noteEndpoint, true);
  on("entering", stop); // the visitor's keys come first
  on("changed", (record) => {
    const own = record === records.current() && !["model", "edited"].includes(record.draft?.by);
    if (own && !generation && !$("#generation [role=alert]")) $("#generation").replaceChildren();
  });
  on("opened", () => {
    stop();
    besides.forEach((writing) => writing.stop());
    $("#generation").replaceChildren();
    [root.dataset.generation, turn] = ["", 0];
    noteEndpoint();
  });
})();
