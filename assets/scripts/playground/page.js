// What the playground's scripts share: the item on show, events between them, clicks and messages.
// Each script adds its part to `playground`. docs/playground.md lists what another script may use.
window.playground = (() => {
  "use strict";

  const $ = (selector) => document.querySelector(selector);
  const root = $("#playground");
  const bus = new EventTarget();
  let toastTimer;

  // An embedded page may be denied storage, and what is stored may be damaged.
  function attempt(useStorage) {
    try {
      return useStorage();
    } catch {
      return undefined;
    }
  }

  // An object kept in this browser as {version: 1, [field]: …}. One from a later release is left as it is.
  // Where storage is blocked or full, it lasts as long as the page.
  function store(key, field) {
    let kept = {};
    let unsaved = false;
    const stored = () => attempt(() => JSON.parse(localStorage.getItem(key)));

    function read() {
      const found = stored(); // another tab may have changed it
      if (found?.version === 1 && !unsaved) kept = { ...found[field] };
      return kept;
    }

    function change(edit) {
      edit(read());
      unsaved = stored()?.version > 1 || !attempt(() => (localStorage[key] = JSON.stringify({ version: 1, [field]: kept })));
    }

    return { read, change };
  }

  // The first selector that matches wins. A click with a modifier is the browser's.
  function onClick(handlers) {
    document.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      const selector = Object.keys(handlers).find((candidate) => event.target.closest(candidate));
      if (!selector) return;
      event.preventDefault();
      handlers[selector](event.target.closest(selector));
    });
  }

  function toast(name, addition = "") {
    $("#toast").textContent = `${$("#toast").dataset[name]} ${addition}`.trim();
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => ($("#toast").textContent = ""), name === "copied" ? 2500 : 9000);
  }

  return {
    $,
    root,
    FULL: 1 - 1e-4, // the soft metrics stop just short of 1
    attempt,
    store,
    onClick,
    toast,
    place: () => $("#place").dataset,
    parsed: (markup) => Object.assign(document.createElement("template"), { innerHTML: markup }).content,
    announce: (element) => ($("#announcer").textContent = element?.innerText ?? ""),
    on: (name, listener) => bus.addEventListener(name, (event) => listener(event.detail)),
    emit: (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail })),
  };
})();
