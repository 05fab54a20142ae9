// The visitor's running tally, kept in this browser alone.
// Stored as {version, items: {<item id>: {at, value, official, models: {<name>: value}}}}.
// An item without a value was seen but not counted.
(() => {
  "use strict";

  const { $, on, onClick, records } = playground;
  const KEY = "lawbench.tally";
  const VERSION = 1;
  const MODELS_SHOWN = 3;
  let items = {};
  let writable = true;

  function load() {
    try {
      const stored = JSON.parse(localStorage.getItem(KEY));
      writable = !(stored?.version > VERSION); // a later release's tally is left as it is
      if (stored?.version === VERSION) items = { ...stored.items };
    } catch {
      // Storage is blocked or damaged, so the tally lasts as long as the page.
    }
  }

  function change(edit) {
    load(); // another tab may have added to it
    edit();
    try {
      if (writable) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, items }));
    } catch {
      // As in load.
    }
    draw();
  }

  const mean = (values) => String(Math.round((1000 * values.reduce((a, b) => a + b)) / values.length) / 10);

  function grouped(keyOf) {
    const groups = new Map();
    for (const [id, item] of Object.entries(items)) {
      if (!Number.isFinite(item?.value)) continue;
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
    $("#tally").hidden = !table.tBodies[0].rows.length;
  }

  onClick({
    "#tally [data-clear]"(button) {
      if (!confirm(button.dataset.clear)) return;
      change(() => (items = {}));
      records.clear();
      playground.emit("cleared");
      playground.open({ id: playground.place().id }, { push: false });
    },
  });
  // Only the attempt that first showed the gold counts, even if the item is later opened afresh.
  on("seen", ({ id, at }) => change(() => (items[id] ??= { at })));
  on("attempt", ({ id, at, value, official }) => change(() => items[id]?.at === at && Object.assign(items[id], { value, official })));
  on("models", ({ id, rows }) => {
    const values = rows.slice(0, MODELS_SHOWN).map(({ model, value }) => [model, Number(value)]);
    if (values.length) change(() => items[id] && (items[id].models = Object.fromEntries(values)));
  });
  on("worded", draw);
  load();
  draw();
})();
