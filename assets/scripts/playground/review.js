// Two rounds that take one item at a time: mistakes that are due, and practice.
(() => {
  "use strict";

  const { $, root, on, onClick, progress, rounds } = playground;
  const MAX_DUE = 200;
  const unavailable = new Set(); // withheld, or of data that the server lacks

  const waiting = () => progress.queue().filter(([id]) => !unavailable.has(id));
  const due = () => waiting().filter(([, time]) => time <= Date.now()).map(([id]) => id);

  const single = (name, next) => (_, id) => ({ name, next, link: () => "1", holds: (other) => other === id, draw });
  const open = (name, id) => rounds.open(rounds.kinds[name]("1", id), id, { fresh: true });

  async function review() {
    if (root.classList.contains("busy-review")) return;
    await progress.schedule();
    const ids = due().slice(0, MAX_DUE);
    const id = ids.length ? await rounds.ask("review", { ids }) : "";
    if (id === null) return;
    ids.slice(0, id ? ids.indexOf(id) : undefined).forEach((skipped) => unavailable.add(skipped));
    if (id) return open("review", id);
    if (due().length) return review();
    if (rounds.active()) await rounds.leave();
    draw();
    const { done, skipped } = $("#due").dataset;
    const text = [done, unavailable.size ? skipped : "", $("#due").textContent].join(" ");
    rounds.tell(Object.assign(document.createElement("p"), { className: "notice", textContent: text }));
  }

  async function practise() {
    if (root.classList.contains("busy-practise")) return;
    const id = await rounds.ask("practise", { met: progress.met() });
    if (id) open("practice", id);
  }

  function draw() {
    const [count, soonest] = [due().length, waiting()[0]?.[1]];
    const when = soonest && new Date(soonest).toLocaleString(root.dataset.language, { dateStyle: "medium", timeStyle: "short" });
    root.classList.toggle("has-due", count > 0);
    for (const figure of document.querySelectorAll("[data-due]")) figure.textContent = count;
    $("#due").textContent = when && !count ? `${$("#due").dataset.soonest} ${when}` : "";
  }

  Object.assign(rounds.kinds, { review: single("review", review), practice: single("practice", practise) });
  onClick({ "[data-review]": review, "#practise": practise });
  on("progress", draw);
  on("opened", draw);
  setInterval(draw, 60_000);
})();
