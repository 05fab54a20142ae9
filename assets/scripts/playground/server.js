// Calls to the events of ui/playground/events.py. They work before Gradio's own script has loaded.
(() => {
  "use strict";

  const { $, root, attempt, toast } = playground;
  const PATIENCE = 30_000; // a stream's heartbeat comes twice as often
  const underWay = {};

  const newToken = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const visitor = attempt(() => (localStorage["lawbench.visitor"] ??= newToken())) ?? newToken();
  const caller = () => ({ visitor, ...Object.fromEntries(new FormData($("#model-settings form"))) });
  const dataOf = (fields, answer) => [JSON.stringify({ lang: root.dataset.language, ...fields }), ...(answer === undefined ? [] : [answer])];

  async function fetched(address, options = {}, patience = PATIENCE) {
    const abort = new AbortController();
    setTimeout(() => abort.abort(), patience);
    const response = await fetch(address, { ...options, signal: abort.signal });
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }

  async function post(path, body, patience) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    return JSON.parse(await fetched(`gradio_api/${path}`, options, patience));
  }

  // The event's markup; or null, once the visitor has been told that it did not come.
  async function call(name, fields, answer, patience) {
    const count = (step) => root.classList.toggle(`busy-${name}`, (underWay[name] = (underWay[name] ?? 0) + step) > 0);
    count(1);
    try {
      return (await post(`run/playground_${name}`, { data: dataOf(fields, answer) }, patience)).data[0];
    } catch {
      toast("unsent");
      return null;
    } finally {
      count(-1);
    }
  }

  // A model's writing. `ended` gives "done", "stopped" or "cut"; `onStep` hears nothing after that.
  function stream(name, fields, answer, onStep) {
    const path = `call/playground_${name}`;
    let source, watchdog, outcome, settle;
    const ended = new Promise((resolve) => (settle = resolve));
    const joined = post(path, { data: dataOf({ ...fields, ...caller() }, answer) });

    function end(how) {
      if (outcome) return;
      outcome = how;
      source?.close();
      clearTimeout(watchdog);
      if (how === "cut") toast("unsent");
      if (how !== "done") joined.then(cancel).catch(() => {}); // the server also notices a closed connection
      settle(how);
    }

    function cancel({ event_id }) {
      const { id } = gradio_config.dependencies.find((event) => event.api_name === `playground_${name}`);
      return post("cancel", { event_id, session_hash: event_id, fn_index: id });
    }

    function watch() {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => end("cut"), PATIENCE);
    }

    function listen({ event_id }) {
      if (outcome) return;
      source = new EventSource(`gradio_api/${path}/${event_id}`);
      for (const kind of ["generating", "heartbeat"]) source.addEventListener(kind, watch);
      source.addEventListener("generating", ({ data }) => onStep(JSON.parse(data)[0]));
      source.addEventListener("complete", () => end("done"));
      source.addEventListener("error", () => end("cut"));
      watch();
    }

    joined.then(listen, () => end("cut"));
    return { ended, stop: () => end("stopped") };
  }

  playground.server = { call, stream, caller, fetched };
})();
