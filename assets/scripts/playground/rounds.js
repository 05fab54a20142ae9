// A round is a run of items with a goal: a challenge, a review or practice. It decides what Next opens.
//
//   name      its part of the address, and the class `round-<name>` of the page
//   holds(id) whether the item belongs to it; on any other, the page is the plain playground
//   link()    the value of its part of the address
//   next()    opens its next item
//   draw()    fills its part of the bar
(() => {
  "use strict";

  const { $, root, on, onClick, emit, place, parsed, announce } = playground;
  const plain = { next: playground.next, addressOf: playground.addressOf };
  const kinds = {};
  let round = null;

  // While data is awaited, the link names the item and a stand-in is on show.
  const wanted = ({ id, link }) => new URLSearchParams(link).get("id") ?? id;
  const active = (at = place()) => (round?.holds(wanted(at)) ? round : null);
  const encoded = (text) => encodeURIComponent(text).replace(/%2F|%2C/g, decodeURIComponent);
  const addressIn = (one, id) => `?id=${encoded(id)}&${one.name}=${encoded(one.link())}`;

  function draw() {
    const shown = active();
    root.classList.toggle("in-round", Boolean(shown));
    for (const name of Object.keys(kinds)) root.classList.toggle(`round-${name}`, shown?.name === name);
    $("#round").hidden = !shown;
    $("#invitation").hidden = Boolean(shown) || !history.state?.invited;
    shown?.draw();
    emit("round", shown);
  }

  function resume() {
    const parts = new URLSearchParams(location.search);
    const name = Object.keys(kinds).find((kind) => parts.has(kind));
    round = name ? kinds[name](parts.get(name), parts.get("id") ?? "") : null;
  }

  async function open(one, id, options) {
    const before = round;
    round = one;
    const opened = await playground.open({ id }, { focus: "#item [data-item]", ...options });
    if (opened) scrollTo(0, 0);
    else if (round === one) round = before;
    return opened;
  }

  function leave() {
    round = null;
    return playground.open({ id: wanted(place()) });
  }

  function tell(notice) {
    $("#round-notice").replaceChildren(notice);
    $("#round-notice").scrollIntoView({ block: "nearest" });
    announce($("#round-notice"));
  }

  // What an event sent as data; or null, once the visitor has been told why not.
  async function ask(name, fields, answer) {
    const reply = parsed((await playground.server.call(name, fields, answer)) ?? "");
    const data = reply.querySelector("[data-json]")?.dataset.json;
    if (!data && reply.firstChild) tell(reply);
    return data ? JSON.parse(data) : null;
  }

  onClick({ "#leave": leave });
  on("starting", () => {
    if (!$("#invitation").hidden) history.replaceState({ ...history.state, invited: true }, "");
    resume();
  });
  on("opened", () => {
    $("#round-notice").replaceChildren();
    draw();
  });
  addEventListener("popstate", () => {
    resume();
    draw();
  });

  Object.assign(playground, {
    next: () => (active() ?? plain).next(),
    addressOf: (at) => (active(at) ? addressIn(round, wanted(at)) : plain.addressOf(at)),
    // `kinds[name](value, id)` gives the round that an address names, or null.
    rounds: { kinds, active, open, leave, draw, ask, tell, addressIn },
  });
})();
