// The visitor's progress, kept in this browser alone, as {version, items: {<item id>: item}}.
//
//   at, value, official  the first answer; an item without a value was seen but not counted
//   models               {<name>: value} of the stored models
//   reviews              {<at>: value} of later answers
//   due                  when it comes back; null for never, and absent until the server has said
(() => {
  "use strict";

  const { on, emit, parsed, rounds, server } = playground;
  const MODELS_KEPT = 3;
  const BATCH = 200;
  const MAX_HISTORY = 100;
  const MAX_MET = 2000;
  const DAY = 86_400_000;
  const store = playground.store("lawbench.tally", "items");
  let scheduling = Promise.resolve();

  const entries = () => Object.entries(store.read()).filter(([, item]) => item);
  const share = (value) => Math.min(Math.max(value, 0), 1);

  function change(edit) {
    store.change(edit);
    emit("progress");
  }

  function historyOf({ at, value, reviews = {} }) {
    const later = Object.entries(reviews).map(([when, score]) => [Number(when), share(score)]);
    const first = at ?? (later[0]?.[0] ?? Date.now()) - DAY; // release 0.1 kept no time
    return [...(Number.isFinite(value) ? [[first, share(value)]] : []), ...later].slice(-MAX_HISTORY);
  }

  // Whatever fails here stays without a date, and is asked about again.
  async function askForDates() {
    const undated = entries().filter(([, item]) => item.due === undefined && historyOf(item).length).slice(0, BATCH);
    if (!undated.length) return;
    const histories = Object.fromEntries(undated.map(([id, item]) => [id, historyOf(item)]));
    const dates = parsed((await server.call("schedule", { histories })) ?? "").querySelector("[data-json]")?.dataset.json;
    if (!dates) return;
    const answers = ({ value, reviews }) => JSON.stringify([value, reviews]);
    const [asked, due] = [undated.map(([id, item]) => [id, answers(item)]), JSON.parse(dates)];
    change((items) => asked.forEach(([id, then]) => items[id] && answers(items[id]) === then && (items[id].due = due[id] ?? null)));
    await askForDates();
  }

  const schedule = () => (scheduling = scheduling.then(askForDates, askForDates));

  function record(id, edit) {
    change((items) => (items[id] = { ...items[id], ...edit(items[id] ?? {}), due: undefined }));
    schedule();
  }

  const reviewed = (item, at, value) => ({ reviews: { ...item.reviews, [at]: value } });

  // The earlier first answer stays the first, and the other becomes a review.
  function merged(one, other) {
    const [first, second] = (other.at ?? 0) < (one.at ?? 0) ? [other, one] : [one, other];
    if (first.at === second.at) return { ...second, ...first, reviews: { ...second.reviews, ...first.reviews } };
    const demoted = Number.isFinite(second.value) ? { [second.at]: second.value } : {};
    return { ...first, reviews: { ...second.reviews, ...demoted, ...first.reviews } };
  }

  function add(loaded) {
    change((items) => {
      for (const [id, item] of Object.entries(loaded)) items[id] = { ...(items[id] ? merged(items[id], item) : item), due: undefined };
    });
    return schedule();
  }

  // Only the attempt that first showed the gold counts in the tally. In a round, passing is a mistake.
  on("seen", ({ id, at }) => {
    change((items) => (items[id] ??= { at }));
    if (!at && rounds.active()) record(id, (item) => reviewed(item, Date.now(), 0));
  });
  on("attempt", ({ id, at, value, official }) => record(id, (item) => (item.at === at ? { value, official } : reviewed(item, at, value))));
  on("models", ({ id, rows }) => {
    const values = rows.slice(0, MODELS_KEPT).map(({ model, value }) => [model, Number(value)]);
    if (values.length) change((items) => items[id] && (items[id].models = Object.fromEntries(values)));
  });
  on("cleared", () => change((items) => Object.keys(items).forEach((id) => delete items[id])));
  on("starting", schedule);

  // [id, time] of all that is to come back, the soonest first.
  const queue = () => entries().map(([id, { due }]) => [id, due]).filter(([, due]) => Number.isFinite(due)).sort((one, two) => one[1] - two[1]);

  const firstScore = ([id, { value }]) => [id, Number.isFinite(value) ? share(value) : null];
  const met = () => Object.fromEntries(entries().slice(-MAX_MET).map(firstScore));

  playground.progress = { entries, met, queue, schedule, add, share };
})();
