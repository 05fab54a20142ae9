// Requests to Learn's routes, and what the learner is told about them.
import { $, SITE, posted, toast } from "../dom.js";

const PATIENCE = 30_000;

export const page = $("#learn").dataset;

// The reply; or null, once the learner has been told why there is none.
export async function ask(name, fields, { quietly = false } = {}) {
  const options = { headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  const { reply = null, error = page.unsent } = (await posted(new URL(`learn/${name}?lang=${page.language}`, SITE), options, PATIENCE)) ?? {};
  if (reply === null && !quietly) toast(error);
  return reply;
}

// A language that the link asked for travels on, since an embedded page may get no cookies.
export function address(parts) {
  const lang = new URLSearchParams(location.search).get("lang");
  const query = String(new URLSearchParams({ ...parts, ...(lang && { lang }) })).replace(/%2F|%2C/g, decodeURIComponent);
  return new URL(query ? `learn?${query}` : "learn", SITE).href;
}

// A second tap on a button that is still at work does nothing.
export const once = (work) => async (button) => {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  await work(button);
  button.removeAttribute("aria-busy");
};
