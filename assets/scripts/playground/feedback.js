// Submit and Show answer. Feedback is on show only while the box holds the text that it is for.
(() => {
  "use strict";

  const { $, root, on, onClick, emit, parsed, announce, records, server } = playground;
  const JUDGE_PATIENCE = 600_000;
  const LAW_RETRY = 2000;
  let card = null; // {record, text, nodes, peers}; with a null text it holds for any answer
  let latest = 0;

  const fits = (record, text) => text === null || text === records.draftOf(record).text;
  const isOwn = ({ by }) => by === "typed" || by === "tapped";
  const numberIn = (text) => (text ? Number(text) : null);

  const ask = (record, { draft, sent }, fields, patience) =>
    server.call("submit", { id: record.id, by_model: draft.by === "model", ...fields }, sent, patience);

  // `sent` stands in for the box's text once the visitor has said which answer they meant.
  async function submit({ sent, reading } = {}) {
    const record = records.current();
    if (!record || root.dataset.generation === "running") return;
    const [draft, turn] = [records.draftOf(record), ++latest];
    const score = { draft, sent: sent ?? draft.text };
    const markup = await (reading ? ask(record, score, { reading, ...server.caller() }, JUDGE_PATIENCE) : ask(record, score));
    if (markup === null) return;
    const facts = parsed(markup).querySelector("[data-item]")?.dataset;
    if (turn === latest) show(record, draft.text, markup, score.sent);
    if (facts) note(record, { ...score, value: numberIn(facts.value), judged: "judged" in facts ? markup : null }, facts);
    if (turn === latest) bringIntoView();
  }

  function note(record, score, facts) {
    const first = !record.seen && isOwn(score.draft);
    const attempt = first ? { text: score.draft.text, at: Date.now(), byHand: "byHand" in facts } : record.attempt;
    records.change(record, { score, seen: true, attempt });
    emit("seen", { id: record.id, at: attempt?.at });
    report(record, numberIn(facts.official), first);
  }

  // An answer that is marked by hand gets its value later, and anew with each tick.
  function report({ id, score: { draft, value }, attempt }, official, first) {
    emit("scored", { id, text: draft.text, own: isOwn(draft), value });
    const counts = first || (attempt?.byHand && attempt.text === draft.text);
    if (counts && value !== null) emit("attempt", { id, at: attempt.at, value, official: official ?? value });
  }

  async function reveal() {
    const [record, turn] = [records.current(), ++latest];
    const markup = record && (await server.call("reveal", { id: record.id }));
    if (!markup || turn !== latest || record !== records.current()) return;
    show(record, null, markup, "");
    if (!$("#score [data-item]")) return;
    records.change(record, { seen: true });
    emit("seen", { id: record.id, at: record.attempt?.at });
    bringIntoView();
  }

  function show(record, text, markup, sent) {
    if (record !== records.current()) return;
    const content = parsed(markup);
    const law = content.querySelector("[data-law]");
    const shown = (card = { record, text, sent, nodes: [...content.children], peers: [] });
    draw();
    if (!law) return;
    // Either may have to download something, so the score does not wait for them.
    teach(shown, law);
    server.call("compare", { id: record.id }).then((reply) => {
      const peers = parsed(reply ?? "");
      emit("models", { id: record.id, rows: [...peers.querySelectorAll("[data-value]")].map((row) => ({ ...row.dataset })) });
      shown.peers = [...peers.children];
      draw();
    });
  }

  // On a fresh server the statute book may still be on its way.
  async function teach(shown, law) {
    law.innerHTML = (await server.call("law", { id: shown.record.id }, shown.sent))?.trim() ?? "";
    if (law.querySelector("[data-coming]")) setTimeout(() => card === shown && teach(shown, law), LAW_RETRY);
  }

  // The markup of a score that cost nothing is not stored, but asked for again.
  async function recall(record) {
    const { score } = record;
    const waiting = (card = { record, text: score.draft.text, nodes: [], peers: [] });
    const markup = score.judged ?? (await ask(record, score));
    if (markup && card === waiting) show(record, score.draft.text, markup, score.sent);
  }

  function draw() {
    const record = records.current();
    if (card?.record !== record) card = null;
    if (record?.score && fits(record, record.score.draft.text) && !(card && fits(record, card.text))) recall(record);
    const { nodes = [], peers = [] } = card && fits(record, card.text) ? card : {};
    if ($("#peers").firstChild !== (peers[0] ?? null)) $("#peers").replaceChildren(...peers);
    $("#outdated").hidden = !record?.score || fits(record, record.score.draft.text);
    if ($("#score").firstChild === (nodes[0] ?? null)) return;
    $("#score").replaceChildren(...nodes);
    if (nodes.length) restoreMarks(record);
  }

  function restoreMarks({ marks }) {
    const form = $("#score form");
    if (!form || marks?.text !== card.text) return;
    for (const input of form.querySelectorAll("input[name]")) {
      if (input.type === "checkbox") input.checked = input.name in marks.fields;
      else input.value = marks.fields[input.name] ?? "";
    }
    form.dispatchEvent(new Event("submit", { bubbles: true, cancelable: true }));
  }

  function bringIntoView() {
    const feedback = $("#score").firstElementChild;
    if (!feedback) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const { top } = feedback.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.45) scrollBy({ top: top - innerHeight * 0.45, behavior: calm ? "auto" : "smooth" });
    feedback.focus({ preventScroll: true });
    announce(feedback.querySelector(".headline, [data-announce]"));
  }

  $("#score").addEventListener("input", ({ target: { form } }) => {
    if (form) records.change(card.record, { marks: { text: card.text, fields: Object.fromEntries(new FormData(form)) } });
  });
  $("#score").addEventListener("marked", ({ detail: { value } }) => {
    records.change(card.record, { score: { ...card.record.score, value } });
    report(card.record, value, false);
  });
  $("#sheet").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const inOneStep = event.target.matches("[type=radio], [data-control=articles] *, [data-control=term] *, [data-control=amount] *");
    if (!(event.ctrlKey || event.metaKey || inOneStep)) return;
    event.preventDefault();
    submit();
  });
  onClick({
    "#submit": () => submit(),
    "#reveal": reveal,
    "[data-candidate]": (button) => submit({ sent: button.dataset.candidate }),
    "[data-reading]": ({ dataset: { reading } }) => root.classList.contains("busy-submit") || submit({ reading, sent: card.sent }),
    "#outdated button": () => records.replace(records.current(), records.current().score.draft),
  });
  on("changed", draw);
  on("opened", () => {
    card = null;
    draw();
  });

  playground.submit = submit;
})();
