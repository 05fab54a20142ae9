// Switches language without leaving the page, since a visitor's key is stored nowhere and would be lost.
(() => {
  "use strict";

  const { $, root, onClick, emit, toast, server } = playground;

  async function switchTo(link) {
    const address = link.href;
    const markup = await server.fetched(address).catch(() => toast("unsent"));
    if (!markup) return;
    if (link.href !== address) return switchTo(link); // another item has opened meanwhile
    if (!link.isConnected) return;
    const page = new DOMParser().parseFromString(markup, "text/html");
    const settings = new FormData($("#model-settings form"));
    const worded = [...page.querySelectorAll("[data-worded]")].map(({ id }) => `#${id}`);
    for (const part of [".site-header", ".site-footer", ...worded]) $(part)?.replaceWith(page.querySelector(part));
    for (const { id, textContent } of page.querySelectorAll("#actions button")) $(`#${id}`).textContent = textContent;
    for (const [name, value] of settings) $("#model-settings form").elements[name].value = value;
    document.documentElement.lang = page.documentElement.lang;
    root.dataset.language = link.lang;
    history.replaceState(history.state, "", address);
    emit("worded", page);
    $("#language").focus({ preventScroll: true });
  }

  onClick({ "#language": switchTo });
})();
