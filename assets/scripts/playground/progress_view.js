// The progress card: first answers' means by task, beside the stored models'.
(() => {
  "use strict";

  const { $, on, onClick, emit, records, progress } = playground;

  const mean = (values) => String(Math.round((1000 * values.reduce((a, b) => a + b)) / values.length) / 10);

  function grouped(keyOf) {
    const groups = new Map();
    for (const [id, item] of progress.entries()) {
      if (!Number.isFinite(item.value)) continue;
      const key = keyOf(...id.split("/"));
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
    return groups;
  }

  function add(parent, tag, text, className = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
  }

  function drawRow(link, split, counted) {
    const table = $("#tally table");
    const row = table.tBodies[0].insertRow();
    const name = add(row, "th", link.querySelector("[data-name]").textContent);
    name.scope = "row";
    add(name, "small", table.getAttribute(split === "starter" ? "data-starter" : `data-split-${split}`) ?? split);
    add(row, "td", counted.length, "figure");
    const [yours, official] = [mean(counted.map((item) => item.value)), mean(counted.map((item) => item.official))];
    const cell = add(row, "td", "", "figure");
    add(cell, "strong", yours);
    if (official !== yours) add(cell, "small", `${table.dataset.official} ${official}`);
    const models = add(row, "td", "");
    for (const model of Object.keys(counted[0].models ?? {})) {
      const values = counted.map((item) => item.models?.[model]);
      const label = ["good", "flawed"].includes(model) ? table.dataset[model] : model;
      if (values.every(Number.isFinite)) add(add(models, "span", `${label} `, "model"), "b", mean(values));
    }
    if (!models.firstChild) models.textContent = "–";
  }

  function draw() {
    const table = $("#tally table");
    const byTask = grouped((split, task) => task);
    const byData = grouped((split, task) => `${split}/${task}`);
    table.tBodies[0].replaceChildren();
    for (const link of document.querySelectorAll("#tasks [data-task]")) {
      const counted = byTask.get(link.dataset.task);
      link.querySelector(".task-tally").textContent = counted ? mean(counted.map((item) => item.value)) : "";
      for (const [key, group] of byData) {
        const [split, task] = key.split("/");
        if (task === link.dataset.task) drawRow(link, split, group);
      }
    }
    table.parentElement.hidden = !table.tBodies[0].rows.length;
    $("#tally").hidden = table.parentElement.hidden && !progress.queue().length;
  }

  onClick({
    "#tally [data-clear]"(button) {
      if (!confirm(button.dataset.clear)) return;
      records.clear();
      emit("cleared");
      playground.open({ id: playground.place().id }, { push: false });
    },
  });
  on("progress", draw);
  on("worded", draw);
  draw();
})();
