// What every script needs of the page.

export const SITE = new URL("../../", import.meta.url); // under a proxy's path too

/** @type {<T extends HTMLElement = HTMLElement>(selector: string, root?: ParentNode) => T} */
export const $ = (selector, root = document) => root.querySelector(selector);

/** @type {<T extends HTMLElement = HTMLElement>(selector: string, root?: ParentNode) => T[]} */
export const $$ = (selector, root = document) => /** @type {any[]} */ ([...root.querySelectorAll(selector)]);

export const parsed = (markup) => Object.assign(document.createElement("template"), { innerHTML: markup }).content;

// Null if no JSON came back in time: the connection dropped, or a proxy spoke instead.
export function posted(address, options, patience) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patience);
  const reply = fetch(address, { method: "POST", signal: abort.signal, ...options }).then((response) => response.json());
  return reply.catch(() => null).finally(() => clearTimeout(timer));
}

let toastTimer;

export function toast(text, milliseconds = 9000) {
  $("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), milliseconds);
}

// `listener(element, event)` hears of an event on anything that matches, whenever that was put on the page.
export function on(name, selector, listener) {
  document.addEventListener(name, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) listener(element, event);
  });
}
