// Starts Gradio once the question is on show, and lets its box and buttons take over from the plain ones.
(() => {
  "use strict";

  const { $, emit } = playground;
  const RETRY = 300;

  function start() {
    // Gradio's page-wide styles would override the site's.
    const mute = () => document.querySelectorAll('link[href*="assets/index-"][href$=".css"]').forEach((sheet) => (sheet.media = "not all"));
    new MutationObserver(mute).observe(document.head, { childList: true });
    window.__gradio_mode__ = "app";
    // Only the browser knows for sure which address a proxy gives the app.
    gradio_config.root = new URL(".", location).href.slice(0, -1);
    document.head.append(Object.assign(document.createElement("script"), { type: "module", src: $("gradio-app").dataset.script }));
  }

  // Never under the visitor's hands: that would end an input method's word, or swallow a tap.
  playground.handOver = () => {
    const [plain, sheet] = [$("#plain"), $(".gradio-sheet")];
    if (!sheet || plain.matches(":focus-within, :active")) return void setTimeout(playground.handOver, RETRY);
    for (const part of plain.querySelectorAll("[id]")) {
      const successor = Object.assign(sheet.querySelector(`.gradio-${part.id}`), { id: part.id });
      if (part.matches("button")) successor.textContent = part.textContent;
    }
    const box = sheet.querySelector("textarea");
    box.setAttribute("aria-labelledby", "answer-label");
    box.spellcheck = false;
    plain.replaceWith(sheet);
    emit("new-box");
  };

  addEventListener("load", start);
})();
