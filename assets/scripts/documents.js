// Fetch a long document when it is opened.
(() => {
  "use strict";

  const root = new URL("../../", document.currentScript.src);
  const parsed = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;

  async function openDocument(details) {
    const waiting = details.querySelector("[data-failed]");
    if (!waiting) return;
    const address = new URL(details.dataset.document, root);
    details.querySelector(":scope > p a").href = address;
    try {
      const pages = parsed(await (await fetch(address)).text()).querySelector(".leaves");
      for (const name of ["src", "href"]) {
        for (const node of pages.querySelectorAll(`[${name}]`)) node.setAttribute(name, new URL(node.getAttribute(name), address));
      }
      if (address.href === new URL(details.dataset.document, root).href) waiting.replaceWith(pages); // still this item
    } catch {
      waiting.textContent = waiting.dataset.failed;
    }
  }

  document.addEventListener("toggle", ({ target }) => target.open && target.dataset.document && openDocument(target), true);
})();
