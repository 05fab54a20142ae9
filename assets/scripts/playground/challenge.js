// The challenge. Its link names its items, and the answers stay in this browser.
// Stored as {version, sittings: {<link>: {model, known, given: {<item id>: {value, text, endpoint}}}}}.
(() => {
  "use strict";

  const { $, root, on, onClick, place, parsed, announce, records, rounds, server } = playground;
  const { met, share } = playground.progress;
  const SIZE = 10;
  const KEPT = 10;
  const store = playground.store("lawbench.challenge", "sittings");
  let sitting = false; // whether the visitor's endpoint is answering

  const current = () => (rounds.active()?.name === "challenge" ? rounds.active() : null);

  function challengeOf(link) {
    const ids = link.split(",");
    const state = () => store.read()[link] ?? { given: {} };
    if (!store.read()[link]) enter(link, ids);
    const challenge = {
      name: "challenge",
      ids,
      state,
      link: () => link,
      holds: (id) => ids.includes(id),
      unanswered: () => ids.find((id) => !state().given[id]),
      next() {
        const id = challenge.unanswered();
        return id ? rounds.open(challenge, id, { fresh: records.of(id).seen }) : finish();
      },
      draw: () => draw(challenge),
    };
    return challenge;
  }

  function enter(link, ids) {
    const known = ids.map(records.of).filter((record) => record.seen);
    known.forEach(records.reset);
    store.change((sittings) => {
      Object.keys(sittings).slice(0, 1 - KEPT).forEach((old) => delete sittings[old]);
      sittings[link] = { given: {}, known: known.length };
    });
  }

  // An unfinished challenge goes on, unless another is asked for.
  async function start(button) {
    if (root.classList.contains("busy-deal")) return;
    const [link, last] = Object.entries(store.read()).at(-1) ?? [];
    const count = Object.keys(last?.given ?? {}).length;
    const goesOn = count > 0 && count < SIZE && button.dataset.challenge !== "new";
    const ids = await rounds.ask("deal", goesOn ? { challenge: link } : { met: met() });
    if (ids) challengeOf(ids.join(",")).next();
    else if (goesOn && $("#round-notice").firstChild) store.change((sittings) => delete sittings[link]);
  }

  function draw(challenge) {
    const { given } = challenge.state();
    const ended = Boolean(history.state?.ended) && !challenge.unanswered();
    const steps = challenge.ids.map((id) => {
      const step = document.createElement("i");
      if (given[id]) step.className = given[id].value >= playground.FULL ? "right" : "wrong";
      step.classList.toggle("here", id === place().id && !ended);
      return step;
    });
    $("#steps").replaceChildren(...steps);
    $("#step").textContent = ended ? "" : `${challenge.ids.indexOf(place().id) + 1} / ${SIZE}`;
    root.classList.toggle("ended", ended);
    nameNext();
    if (ended) showResult(challenge);
  }

  function nameNext() {
    const button = $("#score [data-next]");
    if (button && current() && !current().unanswered()) button.firstChild.textContent = `${$("#round").dataset.finish} `;
  }

  function finish() {
    history.pushState({ ended: true }, "");
    $("#result").replaceChildren();
    rounds.draw();
    scrollTo(0, 0);
  }

  async function showResult(challenge) {
    const { given, model = "", known = 0 } = challenge.state();
    const markup = await server.call("result", { challenge: challenge.link(), given, model, known });
    if (current()?.link() !== challenge.link()) return;
    if (markup === null) return root.classList.remove("ended");
    const first = !$("#result").firstChild;
    $("#result").innerHTML = markup;
    if (!first) return;
    $("#result h1")?.focus({ preventScroll: true });
    announce($("#result [data-announce]"));
  }

  // One item after another, through Generate's own event and under its caps. What has been answered is kept.
  async function sit(button) {
    if (!root.classList.contains("has-model")) return $("#model-settings").showModal();
    if (sitting) return;
    const [challenge, model] = [current(), server.caller().model?.trim() ?? ""];
    const edit = (change) => store.change((sittings) => sittings[challenge.link()] && change(sittings[challenge.link()]));
    const isDone = (id) => Number.isFinite(challenge.state().given[id]?.endpoint);
    if (challenge.state().model !== model || challenge.ids.every(isDone)) {
      edit((state) => Object.values(Object.assign(state, { model }).given).forEach((one) => delete one.endpoint));
    }
    sitting = button.disabled = true;
    for (const [n, id] of challenge.ids.entries()) {
      if (isDone(id)) continue;
      $("#sitting").textContent = `${n + 1} / ${SIZE}`;
      const value = await valueOfModel(id);
      if (value === null) break;
      edit((state) => (state.given[id].endpoint = share(value)));
      if (current() !== challenge || !$("#sitting")) break;
    }
    sitting = button.disabled = false;
    if (challenge.ids.every(isDone)) showResult(challenge);
  }

  async function valueOfModel(id) {
    let last = {};
    await server.stream("generate", { id }, undefined, (step) => (last = step)).ended;
    const markup = last.finished ? await server.call("submit", { id, by_model: true }, last.answer) : last.failed && last.markup;
    const reply = parsed(markup || "");
    const value = reply.querySelector("[data-item]")?.dataset.value;
    if (!value) $("#sitting")?.replaceChildren(reply);
    return value ? Number(value) : null;
  }

  async function copyLink() {
    const address = new URL(rounds.addressIn(current(), current().ids[0]), location).href;
    try {
      await navigator.clipboard.writeText(address);
      $("#shared").textContent = $("#shared").dataset.copied;
    } catch {
      $("#shared").textContent = address; // plain HTTP has no clipboard
    }
  }

  function note(id, answer) {
    const open = Object.entries(store.read()).filter(([link, { given }]) => link.split(",").includes(id) && !given[id]);
    if (!open.length) return;
    store.change((sittings) => open.forEach(([link]) => (sittings[link].given[id] = answer)));
    rounds.draw();
  }

  rounds.kinds.challenge = (link) => {
    const fits = link.split(",").length === SIZE;
    rounds.ask("deal", { challenge: link.slice(0, 500) || "," }).then(async (ids) => {
      if (ids || !$("#round-notice").firstChild) return;
      const notice = $("#round-notice").firstElementChild;
      await rounds.leave();
      rounds.tell(notice);
    });
    return fits ? challengeOf(link) : null;
  };
  onClick({
    "[data-challenge]": start,
    "#sit": sit,
    "#share": copyLink,
    "[data-mistake]"({ dataset: { mistake } }) {
      history.pushState(null, "");
      rounds.open(current(), mistake, { push: false });
    },
  });
  // Whoever looks at the gold first has passed on the question.
  on("seen", ({ id, at }) => at || note(id, { value: 0, text: "" }));
  on("attempt", ({ id, value }) => note(id, { value: share(value), text: records.of(id).attempt.text.slice(0, 200) }));
  on("round", (shown) => shown?.name === "challenge" || root.classList.remove("ended"));
  on("cleared", () => store.change((sittings) => Object.keys(sittings).forEach((link) => delete sittings[link])));
  new MutationObserver(nameNext).observe($("#score"), { childList: true });
})();
