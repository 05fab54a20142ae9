// The page's address and history, links within it, and data that is still to come.
import { $, $$, toast } from "../dom.js";
import { attempt } from "../storage.js";
import { announce, current, desk, onClick, onDrawn } from "./desk.js";

const POLL = 1000;
let replacing = true; // whether the next arrival takes this place in the history
let wantsFocus = false;

const follow = (link, more = {}) => desk.trigger("follow", { link, lang: desk.place.lang, ...more });

// An embedded page's links lead to the app, and not into the page around it.
function resolveLinks(_, panel) {
  for (const link of $$("a[href^='./'], a[href^='?']", panel)) link.setAttribute("href", new URL(link.getAttribute("href"), desk.site).href);
}

function switchLanguage({ lang }) {
  replacing = true;
  follow(desk.place.link, { lang, reword: true });
  if (!desk.ownsPage) return;
  history.replaceState(history.state, "", `${desk.place.link}&lang=${lang}`);
  fetch(`?lang=${lang}`, { method: "HEAD" }).catch(() => {}); // for its cookie, which the other pages read
}

async function copyLink() {
  const address = new URL(desk.place.link, desk.site).href;
  try {
    await navigator.clipboard.writeText(address);
    toast($("#toast").dataset.copied, 2500);
  } catch {
    toast(`${$("#toast").dataset.copyByHand} ${address}`); // plain HTTP has no clipboard
  }
}

export function arrive() {
  const { link, lang, title } = desk.place;
  resolveLinks(null, desk.root);
  if (wantsFocus) $("#item [data-item]")?.focus({ preventScroll: true });
  if (!replacing && $("#toolbar").getBoundingClientRect().top < 0) $("#heading").scrollIntoView();
  if (desk.ownsPage) {
    const address = link + (new URLSearchParams(location.search).has("lang") ? `&lang=${lang}` : "");
    const stays = replacing || address === location.search;
    attempt(() => (stays ? history.replaceState(history.state, "", address) : history.pushState(null, "", address)));
    document.title = title;
    document.documentElement.lang = desk.root.lang;
    if (history.state?.query) desk.trigger("search");
  }
  replacing = wantsFocus = false;
}

export function start() {
  onDrawn("#lawbench .panel", resolveLinks);
  // The words go into the history, so that Back brings the hits back.
  onDrawn("#hits", ({ query }) => {
    if (query === undefined) return;
    if (desk.ownsPage) history.replaceState({ query }, "");
    announce($("#hits [data-announce]"));
  });
  // Nobody's work on the stand-in is swept away.
  onDrawn("#data", () => {
    if ($("#awaited")?.dataset.state !== "ready" || current()?.draft) return;
    replacing = true;
    follow(desk.place.link);
  });
  setInterval(() => $("#awaited[data-state=loading]") && desk.trigger("poll", { text: desk.place.link }), POLL);

  onClick("[data-go]", (link) => {
    wantsFocus = true;
    follow(link.search);
  });
  onClick("[data-next]", () => {
    wantsFocus = true;
    $("#next").click();
  });
  onClick(".skip", () => $("#content").focus());
  onClick("#language", switchLanguage);
  onClick("#permalink", copyLink);
  if (!desk.ownsPage) return;
  addEventListener("popstate", () => {
    replacing = true;
    follow(location.search);
  });
}
