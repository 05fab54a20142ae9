// What the playground's scripts share: where the visitor is, the panels that Gradio fills, and messages.
import { $, on } from "../dom.js";
import * as records from "../records.js";

/** @type {{root: HTMLElement, site: string, ownsPage: boolean, place: any, trigger: (name: string, data?: object) => void}} */
export const desk = { root: null, site: "", ownsPage: false, place: {}, trigger: null };

export const current = () => (desk.place.id ? Object.assign(records.of(desk.place.id), { start: desk.place.start }) : null);

// `listener(value, panel)` hears of each new value of a panel; views.py says what one holds.
export const onDrawn = (selector, listener) => on("drawn", selector, (panel, { detail }) => listener(detail, panel));

// A click with a modifier is the browser's.
export function onClick(selector, listener) {
  on("click", `#lawbench :is(${selector})`, (element, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    listener(element);
  });
}

export const announce = (element) => ($("#announcer").textContent = element?.innerText ?? "");
