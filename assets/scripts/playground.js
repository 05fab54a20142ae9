// The playground's behaviour in the browser: where the visitor is, and what goes with each event.
// lawbench_core/ui/playground/layout.py calls begin, end, drawn and stopped.
window.playground = (() => {
  "use strict";

  const $ = (selector) => document.querySelector(selector);
  const root = $("#playground");
  const settings = $("#model-settings");
  const place = () => $("#place")?.dataset ?? {};
  const box = () => $("#answer textarea");
  const signal = (name) => $(`#signal-${name}`)?.click();
  const MAX_FIELD = 500;

  let destination = linkParts(location.search);
  let pushHistory = false; // the next item is a new step for the Back button
  let focusAfter = null;
  let touched = false;
  let reading = "";
  let turn = 0;
  let typed = ""; // the box before Generate
  let starting = ""; // the box as the item opened
  let edited = false; // since Generate
  let polling;
  let toastTimer;

  // Answers not yet submitted outlast a change of item or of language.
  const drafts = attempt(() => new Map(JSON.parse(sessionStorage["lawbench.drafts"]))) ?? new Map();

  function keepDraft() {
    if (!place().id) return;
    if ($("#score [data-item]") || box().value === starting) drafts.delete(place().id);
    else drafts.set(place().id, box().value);
    attempt(() => (sessionStorage["lawbench.drafts"] = JSON.stringify([...drafts])));
  }

  // An embedded page may be denied storage.
  function attempt(useStorage) {
    try {
      return useStorage();
    } catch {
      return undefined;
    }
  }

  function linkParts(search) {
    const parts = new URLSearchParams(search);
    const names = ["id", "task", "split", "item"];
    return Object.fromEntries(names.map((name) => [name, (parts.get(name) ?? "").slice(0, MAX_FIELD)]));
  }

  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const visitor = attempt(() => (localStorage["lawbench.visitor"] ??= newToken())) ?? newToken();

  const caller = () => ({ visitor, ...Object.fromEntries(new FormData(settings.querySelector("form"))) });

  const FIELDS = {
    open_item: () => destination,
    check_on_data: () => linkParts(place().link),
    search: () => ({ task: place().task, split: place().split, query: $("#search input").value }),
    submit() {
      const fields = { id: place().id, reading, ...(reading && caller()) };
      reading = "";
      return fields;
    },
    generate() {
      if (edited || !$("#generation .source")) typed = box().value;
      edited = false;
      root.dataset.generation = "running";
      root.classList.toggle("typed", typed !== starting);
      answerControls.release("answer");
      requestAnimationFrame(() => $("#stop").focus({ preventScroll: true }));
      return { id: place().id, turn: turn++, ...caller() };
    },
  };

  function begin(name) {
    root.classList.add(`busy-${name}`);
    const fields = FIELDS[name]?.() ?? { id: place().id };
    return JSON.stringify({ lang: root.dataset.language, ...fields });
  }

  function end(name, succeeded) {
    root.classList.remove(`busy-${name}`);
    if (name === "generate") finishGeneration("");
    if (!succeeded) return root.dataset.generation === "stopped" || toast("unsent");
    // Gradio draws the outputs in the same turn, so wait for it.
    requestAnimationFrame(() => ENDINGS[name]?.());
  }

  function finishGeneration(state) {
    if (root.dataset.generation !== "running") return;
    const hadFocus = document.activeElement === $("#stop");
    root.dataset.generation = state;
    if (hadFocus) $("#generate").focus({ preventScroll: true });
  }

  function stopped() {
    root.classList.remove("busy-generate");
    finishGeneration("stopped");
  }

  const ENDINGS = {
    submit: showFeedback,
    reveal: showFeedback,
    generate: showFeedback,
    check_on_data: awaitData,
    search: () => announce($("#hits [data-announce]")),
  };

  const DRAWINGS = {
    heading: arrive,
    data: awaitData,
    generation: () => $("#reasoning[open] div")?.scrollTo(0, 1e9),
    score() {
      const feedback = current("#score");
      if (!feedback) return;
      tally.noteFeedback(feedback.dataset);
      if (!current("#peers")) signal("compare");
    },
    peers() {
      const rows = [...(current("#peers")?.querySelectorAll("[data-value]") ?? [])].map((row) => row.dataset);
      if (rows.length) tally.noteModels(place().id, rows);
    },
  };

  // A slow reply can come in after the visitor has moved on.
  function current(part) {
    const found = $(`${part} [data-item]`);
    if (found) found.hidden = found.dataset.item !== place().id;
    return found && !found.hidden ? found : null;
  }

  function go(parts, { focus = null, push = true } = {}) {
    if (root.dataset.generation === "running") $("#stop").click();
    clearTimeout(polling);
    keepDraft();
    [destination, pushHistory, focusAfter] = [parts, push, focus];
    signal("open_item");
  }

  function goToTask(task) {
    go({ task, prefer: place().keptSplit });
  }

  function arrive() {
    const { id, task, link } = place();
    if (!task) return;
    // The page has Gradio's reset in a layer. The copy that Gradio adds would override the site's styles.
    for (const sheet of document.querySelectorAll('link[href*="assets/index-"][href$=".css"]')) sheet.media = "not all";
    root.classList.add("ready");
    root.classList.toggle("no-item", !id);
    root.dataset.generation = "";
    [touched, turn] = [false, 0];

    const language = new URLSearchParams(location.search).has("lang") ? `&lang=${root.dataset.language}` : "";
    if (link + language !== location.search) history[pushHistory ? "pushState" : "replaceState"](null, "", link + language);
    $("#language").search = `${link}&lang=${$("#language").lang}`;
    document.title = `${$("h1").textContent} · ${$(".brand").lastChild.textContent}`;

    $("#task-menu").value = task;
    for (const entry of document.querySelectorAll("#tasks [data-task]")) {
      entry.ariaCurrent = entry.dataset.task === task ? "true" : null;
      if (entry.ariaCurrent) entry.closest("details").open = true;
    }
    requestAnimationFrame(settle);
  }

  // Gradio reuses elements between items, so whatever the visitor did to them is undone here.
  function settle() {
    for (const input of document.querySelectorAll("#item input, #place input")) {
      if (["radio", "checkbox"].includes(input.type)) input.checked = false;
      else input.value = input.defaultValue;
    }
    for (const scrolled of document.querySelectorAll("#item .scrolls")) scrolled.scrollTop = 0;
    $("#split").value = place().split;
    starting = box().value;
    box().lang = $("#question").lang;
    box().spellcheck = false;
    if (!touched && drafts.get(place().id)) fill(drafts.get(place().id));
    if (focusAfter) $(focusAfter)?.focus({ preventScroll: true });
    if ($("#place").getBoundingClientRect().top < 0) $("#place").scrollIntoView();
  }

  function awaitData() {
    clearTimeout(polling);
    const state = $("#awaited")?.dataset.state;
    if (state === "loading") polling = setTimeout(() => signal("check_on_data"), 1000);
    // Nobody's work on the stand-in is swept away.
    if (state === "ready" && !touched) polling = setTimeout(() => go(linkParts(place().link), { push: false }));
  }

  function showFeedback() {
    const feedback = current("#score") ?? $("#score [role=alert]");
    if (!feedback) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const { top } = feedback.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.45) scrollBy({ top: top - innerHeight * 0.45, behavior: calm ? "auto" : "smooth" });
    feedback.focus({ preventScroll: true });
    announce(feedback.querySelector(".headline"));
  }

  function fill(text) {
    box().value = text;
    box().dispatchEvent(new Event("input", { bubbles: true }));
  }

  function announce(element) {
    $("#announcer").textContent = element?.innerText ?? "";
  }

  function toast(name) {
    $("#toast").textContent = $("#toast").dataset[name];
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => ($("#toast").textContent = ""), name === "copied" ? 2500 : 9000);
  }

  async function copyLink(link) {
    try {
      await navigator.clipboard.writeText(link.href);
      toast("copied");
    } catch {
      toast("copyByHand"); // plain HTTP has no clipboard
      $("#toast").append(" ", link.href);
    }
  }

  const CLICKS = {
    "#tasks [data-task]": (link) => goToTask(link.dataset.task),
    "#hits [data-go]": (link) => go(linkParts(link.search), { focus: "#content" }),
    "[data-go]": (link) => go(linkParts(link.search)),
    "[data-next]": () => go(linkParts($("#next").search), { focus: "#item [data-item]" }),
    "#permalink": copyLink,
    "#settings, [data-model-settings]": () => settings.showModal(),
    "[data-reading]"(button) {
      if (root.classList.contains("busy-submit")) return;
      reading = button.dataset.reading;
      $("#submit").click();
    },
    "[data-undo]"() {
      fill(typed);
      root.classList.remove("typed");
      box().focus();
    },
    "#find"(button) {
      $("#search").hidden = !$("#search").hidden;
      button.ariaExpanded = String(!$("#search").hidden);
      $("#search input").focus();
    },
  };

  root.addEventListener("click", (event) => {
    if (event.target.closest("#sheet")) touched = true;
    if (event.ctrlKey || event.metaKey || event.shiftKey || !place().task) return;
    const selector = Object.keys(CLICKS).find((candidate) => event.target.closest(candidate));
    if (!selector) return;
    event.preventDefault();
    CLICKS[selector](event.target.closest(selector));
  });

  root.addEventListener("input", ({ target }) => {
    if (target.closest("#sheet")) touched = edited = true;
  });

  root.addEventListener("change", ({ target }) => {
    const { task, split } = place();
    if (target.id === "task-menu") goToTask(target.value);
    if (target.id === "split") go({ task, split: target.value });
    if (target.id === "item-number" && target.value) {
      const number = Math.min(Math.max(Math.round(target.value), 1), target.max);
      target.value = number;
      go({ task, split, item: String(number - 1) });
    }
  });

  root.addEventListener("submit", (event) => {
    if (event.target.id !== "search") return;
    event.preventDefault();
    signal("search");
  });

  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.closest("#sheet")) return;
    const inOneStep = event.target.matches("[type=radio], [data-control=articles] *, [data-control=term] *, [data-control=amount] *");
    if (!(event.ctrlKey || event.metaKey || inOneStep)) return;
    event.preventDefault();
    $("#submit").click();
  });

  $("#task-menu").value = destination.task || destination.id.split("/")[1];

  addEventListener("pagehide", keepDraft);
  addEventListener("popstate", () => {
    const parts = linkParts(location.search);
    if (JSON.stringify(parts) !== JSON.stringify(linkParts(place().link))) go(parts, { push: false });
  });

  return { begin, end, stopped, drawn: (name) => DRAWINGS[name]?.() };
})();
