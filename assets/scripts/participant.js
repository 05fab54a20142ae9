// Keeps a typed answer through a reload, a dropped connection or a failing server. Forms work without it too.
import { $, $$, on, posted } from "./dom.js";
import { attempt } from "./storage.js";

const PAUSES = [1000, 2000, 4000]; // before each new try; the server stores a repeated answer once
const PATIENCE = 20000;

const page = $("[data-study]")?.dataset ?? {};
const prefix = `lawbench.study.${page.study}.`;
const recall = (name) => attempt(() => JSON.parse(localStorage.getItem(prefix + name)));
const keep = (name, value) => attempt(() => localStorage.setItem(prefix + name, JSON.stringify(value)));
const forget = (start = "") =>
  attempt(() => Object.keys(localStorage).forEach((key) => key.startsWith(prefix + start) && localStorage.removeItem(key)));

function rememberSeat() {
  if ("withdrawn" in page) return forget();
  if (page.seat) return keep("seat", { token: page.seat, name: page.name });
  const seat = recall("seat");
  const offer = document.getElementById("remembered");
  if (!seat) return;
  const link = offer.querySelector("a");
  link.href = link.getAttribute("href").replace("TOKEN", seat.token);
  link.querySelector("bdi").textContent = seat.name && `(${seat.name})`;
  offer.hidden = false;
  const joining = document.getElementById("joining");
  if (!joining) return;
  const another = document.getElementById("another");
  [joining.hidden, another.hidden] = [true, false];
  another.onclick = () => ([joining.hidden, another.hidden] = [false, true]);
}

const draftName = (form) => `draft.${page.seat}.${form.dataset.draft}.`;
const inputsOf = (form) => [...form.querySelectorAll("textarea, [data-control] input:not([data-filter])")];
const property = (input) => (input.matches("[type=radio], [type=checkbox]") ? "checked" : "value");

function keepDraft(form) {
  const draft = recall(draftName(form));
  if (draft) {
    inputsOf(form).forEach((input, n) => (input[property(input)] = draft.inputs[n] ?? ""));
    form.querySelector("textarea").value = draft.text;
  }
  // On the window, so that the controls have written into the box first.
  window.addEventListener("input", () => {
    const inputs = inputsOf(form).map((input) => (input.matches("textarea") ? "" : input[property(input)]));
    keep(draftName(form), { inputs, text: form.querySelector("textarea").value });
  });
}

// Null if no answer of ours came back.
async function post(address, body) {
  const reply = await posted(address, { body, headers: { Accept: "application/json" } }, PATIENCE);
  return reply?.next || reply?.error ? reply : null;
}

async function send(form, button) {
  const address = new URL(form.getAttribute("action"), location.href);
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  if (button?.name) body.set(button.name, button.value);
  const alert = form.querySelector("[role=alert]");
  const complain = (text) => {
    Object.assign(alert, { textContent: text, hidden: false });
    alert.scrollIntoView({ block: "nearest" });
  };
  alert.hidden = true;
  form.querySelector("#candidates")?.remove();
  form.setAttribute("aria-busy", "true");
  let reply = await post(address, body);
  for (const pause of PAUSES) {
    if (reply) break;
    complain(form.dataset.offline);
    await new Promise((resolve) => setTimeout(resolve, pause));
    reply = await post(address, body);
  }
  form.removeAttribute("aria-busy");
  if (reply?.candidates) return askWhich(form, reply);
  if (!reply?.next) return complain(reply?.error ?? form.dataset.offline);
  if (form.dataset.draft) forget(draftName(form));
  location.assign(new URL(reply.next, address));
}

// The server could not tell which answer was meant, and stored nothing.
function askWhich(form, { error, candidates }) {
  const element = (tag, values) => Object.assign(document.createElement(tag), values);
  const box = element("div", { id: "candidates", className: "notice warning stack", tabIndex: -1 });
  const buttons = element("p", { className: "cluster" });
  buttons.append(...candidates.map(({ label, answer }) => element("button", { name: "picked", value: answer, textContent: label })));
  box.append(element("p", { textContent: error }), buttons);
  form.querySelector("#submit").parentElement.after(box);
  box.focus();
}

// Only a display: the server decides when time is up.
function countDown(clock) {
  const end = Date.now() + 1000 * Number(clock.dataset.seconds);
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const show = () => {
    const left = Math.max(0, Math.round((end - Date.now()) / 1000));
    const time = `${left >= 3600 ? `${Math.floor(left / 3600)}:` : ""}${two((left / 60) % 60)}:${two(left % 60)}`;
    clock.textContent = left ? `${clock.dataset.label} ${time}` : clock.dataset.over;
    clock.classList.toggle("error", left < 60);
  };
  show();
  setInterval(show, 1000);
}

let pressed = null; // older phones do not say which button sent a form
document.addEventListener("click", ({ target }) => (pressed = /** @type {Element} */ (target).closest("button")));
on("click", "[data-forget]", () => forget());
on("submit", "[data-send]", (form, event) => {
  event.preventDefault();
  if (!form.hasAttribute("aria-busy")) send(form, event.submitter ?? pressed);
});

if (page.study) rememberSeat();
$$("[data-draft]").forEach(keepDraft);
$$("#time-left").forEach(countDown);
for (const time of document.querySelectorAll("time")) {
  /** @type {Intl.DateTimeFormatOptions} */
  const format = { year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, format);
}
