// The organiser's pages: local times, live parts, confirmations, and judging many answers.
(() => {
  const REFRESH_MS = 3000;
  const JUDGED_AT_ONCE = 3;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const clock = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

  function showTimes(root) {
    for (const time of all("time[datetime]", root)) time.textContent = clock.format(new Date(time.dateTime));
  }

  function keepLive(box) {
    const lost = Object.assign(document.createElement("p"), { className: "notice warning", textContent: box.dataset.lost });
    let shown;
    async function refresh() {
      try {
        if (document.hidden) return;
        const response = await fetch(box.dataset.live);
        if (!response.ok) throw new Error(response.statusText);
        const markup = await response.text();
        lost.remove();
        if (markup === shown) return;
        const focused = box.contains(document.activeElement) && document.activeElement.href;
        box.innerHTML = shown = markup;
        showTimes(box);
        all("a", box).find((link) => link.href === focused)?.focus({ preventScroll: true });
      } catch {
        if (box.dataset.lost) box.append(lost);
      } finally {
        setTimeout(refresh, REFRESH_MS);
      }
    }
    setTimeout(refresh, REFRESH_MS);
  }

  async function copy(button) {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    // Over plain http, as on a classroom's network, there is no clipboard interface.
    const done = await (navigator.clipboard?.writeText(source.textContent).then(() => true, () => false) ?? document.execCommand("copy"));
    if (done) button.textContent = button.dataset.done;
  }

  async function judgeAll(button) {
    const addresses = button.dataset.each.trim().split(" ");
    const [status, total] = [button.nextElementSibling, addresses.length];
    let [done, failed] = [0, 0];
    button.disabled = true;
    status.textContent = `0 / ${total}`;
    async function work() {
      // A judge that keeps failing is not asked about the whole class.
      while (addresses.length && failed < JUDGED_AT_ONCE) {
        const options = { method: "POST", body: new FormData(button.form), redirect: "manual" };
        const response = await fetch(addresses.shift(), options).catch(() => null);
        if (response?.type === "opaqueredirect") status.textContent = `${++done} / ${total}`;
        else failed++;
      }
    }
    await Promise.all(Array.from({ length: JUDGED_AT_ONCE }, work));
    if (failed) status.textContent = `${done} / ${total}. ${button.form.dataset.failed}`;
    else reloadUnlessLeaving();
  }

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.copy) copy(target);
    if (target.dataset.each) judgeAll(target);
    if (target.dataset.press) document.getElementById(target.dataset.press).click();
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.dataset.sent || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
    const { deadline, offset } = form.elements;
    if (deadline?.value) offset.value = -new Date(deadline.value).getTimezoneOffset();
    if (form.method !== "post" || event.submitter?.hasAttribute("data-stays")) return;
    form.dataset.sent = "yes"; // a double click must not make two studies
    setTimeout(() => delete form.dataset.sent, 10_000);
  });
  addEventListener("pageshow", () => all("form").forEach((form) => delete form.dataset.sent));

  // A browser cannot point at a wrong field that is folded away.
  document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

  showTimes(document);
  all("[data-live]").forEach(keepLive);
  for (const label of all("[data-zone]")) label.textContent = clock.resolvedOptions().timeZone;
  for (const input of all("[data-moment]")) {
    const moment = new Date(input.dataset.moment);
    input.value = new Date(moment - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
})();
