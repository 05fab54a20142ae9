// One record for each item, kept in this browser. The box, its controls and the feedback are drawn from it.
//
//   draft    {text, by, controls}: what the box holds; null for an untouched item
//            `by` is "typed", "tapped", "model", or "edited" for a model's text that the visitor changed
//   aside    drafts that something else replaced, the latest first
//   score    {draft, sent, value, judged}: the draft last scored, the text sent for it, and a judge's markup
//   marks    {text, fields}: the visitor's ticks on a sheet, and the text that they are for
//   seen     whether the gold has been shown
//   attempt  {text, at, byHand}: the visitor's own first answer, given before the gold was shown
//   passed   whether, in a round, the gold was asked for without an answer
//   start    what the box holds at first: nothing, or the sentence to proofread; the page sets it
import { attempt, stored } from "./storage.js";

const PREFIX = "lawbench.item.";
const VERSION = 1;
const MAX_ASIDE = 20;
const loaded = new Map();
const listeners = new Set();

const blank = () => ({ draft: null, aside: [], score: null, marks: null, seen: false, passed: false, attempt: null });
const announce = (record) => listeners.forEach((listener) => listener(record));
const keys = () => attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];

function read(id) {
  const found = stored(PREFIX + id);
  if (found?.version === VERSION) return { ...blank(), ...found };
  const text = attempt(() => new Map(JSON.parse(sessionStorage["lawbench.drafts"])).get(id)); // as release 0.1 kept it
  return { ...blank(), id, draft: text ? { text, by: "typed" } : null };
}

export function of(id) {
  if (!loaded.has(id)) loaded.set(id, read(id));
  return loaded.get(id);
}

// When the storage is full, the record that was changed longest ago gives way.
function save(record) {
  const key = PREFIX + record.id;
  if (stored(key)?.version > VERSION) return; // a later release's is left as it is
  const write = () => attempt(() => (localStorage[key] = JSON.stringify({ ...record, version: VERSION })));
  if (write()) return;
  const others = keys().filter((other) => other !== key).map((other) => [stored(other)?.changed ?? 0, other]);
  for (const [, other] of others.sort((one, two) => one[0] - two[0]).slice(0, 50)) {
    localStorage.removeItem(other);
    if (write()) return;
  }
}

export function change(record, fields) {
  save(Object.assign(record, fields, { changed: Date.now() }));
  announce(record);
}

// Another draft takes the box, and the one that was there is set aside. Of a model's, only the latest is kept.
export function replace(record, draft, fields = {}) {
  const old = record.draft?.text.trim() && record.draft.text !== record.start ? [record.draft] : [];
  const all = [...old, ...record.aside].filter(({ text, by }) => text !== draft?.text || (draft.by === "model" && by !== "model"));
  const isKept = (one, n) => n === all.findIndex((other) => (one.by === "model" ? other.by === "model" : other.by !== "model" && other.text === one.text));
  change(record, { ...fields, draft, aside: all.filter(isKept).slice(0, MAX_ASIDE) });
}

// To be answered as if for the first time. Only what was typed stays, set aside.
export function reset(record) {
  replace(record, null, { score: null, marks: null, seen: false, passed: false, attempt: null });
  change(record, { aside: record.aside.filter(({ by }) => by === "typed" || by === "edited") });
}

export function clear() {
  keys().forEach((key) => localStorage.removeItem(key));
  attempt(() => sessionStorage.removeItem("lawbench.drafts"));
  for (const record of loaded.values()) announce(Object.assign(record, blank()));
}

addEventListener("storage", ({ key }) => {
  const record = key?.startsWith(PREFIX) && loaded.get(key.slice(PREFIX.length));
  if (record) announce(Object.assign(record, read(record.id))); // by another tab
});

export const draftOf = (record) => record.draft ?? { text: record.start ?? "", by: "tapped" };
export const isOwn = ({ by }) => by === "typed" || by === "tapped";
export const isBorrowed = (draft) => draft?.by === "model" || draft?.by === "edited";
export const onChange = (listener) => listeners.add(listener);
