// Scales are measured one after another, so the page is there at once and fills as the data arrives.
(async () => {
  for (const slot of document.querySelectorAll("[data-scale]")) {
    const reply = await fetch(slot.dataset.scale).catch(() => null);
    if (reply?.ok) slot.innerHTML = await reply.text();
    else slot.textContent = slot.dataset.failed;
  }
})();

// The server holds each request for a few seconds while a download lasts.
(async () => {
  const BAR = "[data-reload] progress";
  while (document.querySelector(BAR)) {
    const text = await fetch(location.href).then((reply) => reply.text()).catch(() => null);
    if (text === null) return; // the visitor is leaving, or the server is gone
    const bar = new DOMParser().parseFromString(text, "text/html").querySelector(BAR);
    if (!bar) return reloadUnlessLeaving();
    if (bar.value) document.querySelector(BAR).value = bar.value;
  }
})();

// Choosing a metric brings its example, unless that would replace what was typed.
const chooser = document.getElementById("pad-task");
chooser?.addEventListener("change", () => {
  const example = document.getElementById("pad-example");
  const address = new URL(example.href);
  address.searchParams.set("task", chooser.value);
  example.href = address;
  const boxes = [...chooser.form.querySelectorAll("textarea")];
  if (!location.hash && boxes.every((box) => box.value === box.defaultValue)) example.click();
});
