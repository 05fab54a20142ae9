// Which item is on show: links, the menus, the browser's history, search, and data that is still to come.
(() => {
  "use strict";

  const { $, root, on, onClick, emit, place, parsed, announce, toast, records, server } = playground;
  const MAX_FIELD = 500;
  let latest = 0;
  let touched = false;
  let polling;

  function linkParts(search) {
    const parts = new URLSearchParams(search);
    const names = ["id", "task", "split", "item", "difficulty"];
    return Object.fromEntries(names.map((name) => [name, (parts.get(name) ?? "").slice(0, MAX_FIELD)]));
  }

  // Resolves to whether the item is now on show.
  async function open(parts, { push = true, fresh = false, focus = null } = {}) {
    const turn = ++latest;
    clearTimeout(polling);
    const markup = await server.call("open_item", parts);
    if (turn !== latest) return false;
    if (markup === null) {
      drawMenus();
      return false;
    }
    takeParts(parsed(markup));
    if (fresh && place().id) records.reset(records.current());
    arrive(push);
    if (focus) $(focus)?.focus({ preventScroll: true });
    if ($("#place").getBoundingClientRect().top < 0) $("#place").scrollIntoView();
    return true;
  }

  function takeParts(source) {
    for (const part of ["#heading", "#data", "#item"]) $(part).replaceWith(source.querySelector(part));
  }

  function arrive(push) {
    const language = new URLSearchParams(location.search).has("lang") ? `&lang=${root.dataset.language}` : "";
    const address = playground.addressOf(place()) + language;
    if (push && address !== location.search) history.pushState(null, "", address);
    else history.replaceState(history.state, "", address);
    root.classList.toggle("no-item", !place().id);
    drawMenus();
    touched = false;
    emit("opened", { ...place() });
    $("#hits").replaceChildren();
    if (history.state?.query) search(history.state.query);
    awaitData();
  }

  function drawMenus() {
    const { task, split, difficulty } = place();
    $("#language").search = `${playground.addressOf(place())}&lang=${$("#language").lang}`;
    document.title = `${$("h1").textContent} · ${$(".brand").lastChild.textContent}`;
    $("#task-menu").value = task;
    $("#split").value = split;
    if ($("#difficulty")) $("#difficulty").value = difficulty;
    for (const entry of document.querySelectorAll("#tasks [data-task]")) {
      entry.ariaCurrent = entry.dataset.task === task ? "true" : null;
      if (entry.ariaCurrent) entry.closest("details").open = true;
    }
  }

  function awaitData() {
    const [state, turn] = [$("#awaited")?.dataset.state, latest];
    const check = async () => {
      const markup = await server.call("check_on_data", linkParts(place().link));
      if (turn !== latest) return;
      if (markup !== null) $("#data").innerHTML = markup;
      awaitData();
    };
    clearTimeout(polling);
    if (state === "loading") polling = setTimeout(check, 1000);
    // Nobody's work on the stand-in is swept away.
    if (state === "ready" && !touched) open(linkParts(place().link), { push: false });
  }

  // The words go into the history, so that Back brings the hits back.
  async function search(query) {
    const turn = latest;
    history.replaceState({ ...history.state, query }, "");
    showSearch(true);
    $("#search input").value = query;
    const markup = await server.call("search", { task: place().task, split: place().split, query });
    if (turn !== latest || markup === null) return;
    $("#hits").innerHTML = markup;
    announce($("#hits [data-announce]"));
  }

  function showSearch(shown) {
    $("#search").hidden = !shown;
    $("#find")?.setAttribute("aria-expanded", shown);
  }

  async function copyLink(link) {
    try {
      await navigator.clipboard.writeText(link.href);
      toast("copied");
    } catch {
      toast("copyByHand", link.href); // plain HTTP has no clipboard
    }
  }

  const openTask = (task) => open({ task, prefer: place().keptSplit, difficulty: place().difficulty });

  onClick({
    "#tasks [data-task]": (link) => openTask(link.dataset.task),
    "#hits [data-go]": (link) => open(linkParts(link.search), { focus: "#item [data-item]" }),
    "[data-go]": (link) => open(linkParts(link.search), { focus: link.id && `#${link.id}` }),
    "[data-next]": () => playground.next(),
    "#permalink": copyLink,
    "#find"() {
      showSearch($("#search").hidden);
      $("#search input").focus();
    },
  });
  root.addEventListener("change", ({ target }) => {
    const { task, split, difficulty } = place();
    const focus = `#${target.id}`;
    if (target.id === "task-menu") openTask(target.value);
    if (target.id === "split") open({ task, split: target.value, difficulty }, { focus });
    if (target.id === "difficulty") open({ task, split, difficulty: target.value }, { focus });
    if (target.id === "item-number" && target.value) {
      const number = Math.min(Math.max(Math.round(target.value), 1), target.max);
      open({ task, split, item: String(number - 1) });
    }
  });
  root.addEventListener("submit", (event) => {
    if (event.target.id !== "search") return;
    event.preventDefault();
    search($("#search input").value);
  });
  addEventListener("popstate", () => {
    const parts = linkParts(location.search);
    const moved = JSON.stringify(parts) !== JSON.stringify(linkParts(playground.addressOf(place())));
    if (moved || root.classList.contains("busy-open_item")) open(parts, { push: false });
  });
  on("changed", () => (touched = true));
  on("new-box", drawMenus); // Gradio has set the title
  on("worded", (page) => {
    latest++;
    takeParts(page);
    arrive(false);
  });

  // After every script, so that all of them hear of the first item.
  addEventListener("DOMContentLoaded", () => {
    emit("starting");
    arrive(false);
    touched = Boolean(records.current()?.draft);
    const taps = earlyTaps;
    earlyTaps = null;
    taps.forEach((button) => button.click());
  });

  Object.assign(playground, {
    open,
    next: () => open(linkParts($("#next").search), { focus: "#item [data-item]" }),
    addressOf: ({ link }) => link,
  });
})();
