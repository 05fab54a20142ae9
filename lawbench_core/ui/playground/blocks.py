"""The playground, from top to bottom: first what is on the page, then what happens."""

from collections.abc import Callable
from typing import Any

import gradio as gr

from lawbench_core.ui import api
from lawbench_core.ui.launching import SiteBlocks
from lawbench_core.ui.playground import labels, trial
from lawbench_core.ui.playground.components import QUICK, STREAMED, browser_side, panel, tell
from lawbench_core.ui.playground.handlers import Desk
from lawbench_core.ui.playground.labels import t
from lawbench_core.ui.playground.sent import Link
from lawbench_core.ui.playground.side_by_side import MAX_MODELS
from lawbench_core.ui.playground.views import Shown


class Playground(SiteBlocks):
    """Add to it with `with demo:`. These two are for your own handlers."""

    place: gr.HTML  # as an input, a dict whose "id" is the item's
    answer: gr.Textbox


def build(desk: Desk) -> Playground:
    demo = Playground(title="LawBench Playground", analytics_enabled=False, fill_width=True)
    with demo, gr.Column(elem_id="lawbench", min_width=0):
        place = demo.place = browser_side()
        header = panel("header")

        with gr.Row(elem_id="playground"):
            with gr.Column(elem_id="tasks", min_width=0):
                task_menu = gr.Dropdown(
                    labels.tasks(desk.tasks),
                    label=t("playground.tasks"),
                    container=False,
                    elem_id="task-menu",
                )
                task_lists: dict[gr.Radio, list[str]] = {}
                folds: dict[str, gr.Accordion] = {}
                for number, (suite, levels) in enumerate(labels.by_suite(desk.tasks)):
                    with gr.Accordion(suite, open=not number, elem_classes="task-list") as fold:
                        for level, tasks in levels:
                            ids = task_lists[gr.Radio(tasks, label=level)] = [task for _, task in tasks]
                            folds |= dict.fromkeys(ids, fold)

            with gr.Column(elem_id="content", min_width=0):
                heading = panel("heading")
                with gr.Row(elem_id="toolbar"):
                    previous = gr.Button(t("playground.previous"), elem_id="previous")
                    number_box = gr.Number(
                        label=t("playground.number"), container=False, elem_id="item-number"
                    )
                    count = panel("count")
                    following = gr.Button(t("playground.next"), elem_id="next")
                    random = gr.Button(t("playground.random"), elem_id="random")
                    gr.Button(t("playground.link"), elem_id="permalink")
                    query = gr.Textbox(
                        label=t("playground.search_hint"),
                        placeholder=t("playground.search"),
                        max_lines=1,
                        container=False,
                        elem_id="search",
                    )
                    band = gr.Dropdown(
                        labels.BANDS,
                        label=t("playground.difficulty.label"),
                        container=False,
                        elem_id="difficulty",
                    )
                    split = gr.Dropdown(
                        [], label=t("playground.data.label"), container=False, elem_id="split"
                    )
                hits = panel("hits")
                data = panel("data")

                with gr.Column(elem_id="sheet", elem_classes="card", min_width=0):
                    item = panel("item")
                    translation = panel("translation")
                    answer = demo.answer = gr.Textbox(
                        lines=2, max_lines=16, interactive=True, autoscroll=False, elem_id="answer"
                    )
                    with gr.Row(elem_id="actions"):
                        submit = gr.Button(t("playground.button.submit"), variant="primary", elem_id="submit")
                        generate = gr.Button(t("playground.button.generate"), elem_id="generate")
                        stop = gr.Button(t("playground.button.stop"), elem_id="stop")
                        reveal = gr.Button(
                            t("playground.button.reveal"), elem_classes="quiet", elem_id="reveal"
                        )
                        set_up = gr.Button(
                            t("playground.button.settings"), elem_classes="quiet", elem_id="settings"
                        )
                    generation = panel("generation")
                    remarks = panel("remarks")

                score = panel("score")
                law = panel("law")
                explanation = panel("explanation")

                with gr.Column(elem_id="beside", elem_classes="card", min_width=0):
                    with gr.Row(elem_classes="controls"):
                        rivals = gr.Dropdown(
                            labels.contestants(desk.contestants, desk.contestants.all),
                            value=[],
                            multiselect=True,
                            max_choices=MAX_MODELS,
                            label=t("playground.beside.title"),
                            info=t("playground.beside.hint"),
                            elem_id="rivals",
                        )
                        compare = gr.Button(t("playground.beside.button"), elem_id="compare")
                    peers = panel("peers")

                with gr.Accordion(
                    t("playground.model.title"), open=False, elem_id="model-settings", elem_classes="card"
                ) as model_settings:
                    chosen = gr.Radio(
                        labels.contestants(desk.contestants, desk.contestants.live),
                        value=desk.contestants.live[0],
                        label=t("playground.model.chosen"),
                        visible=bool(desk.contestants.own),
                        elem_id="chosen",
                    )
                    hosted = panel("hosted")
                    base_url = gr.Dropdown(
                        [], label=t("playground.model.endpoint"), allow_custom_value=True, elem_id="base-url"
                    )
                    with gr.Row():
                        model = gr.Textbox(label=t("playground.model.name"), max_lines=1, elem_id="model")
                        key = gr.Textbox(label=t("playground.model.key"), type="password", elem_id="key")

                with gr.Accordion(
                    t("playground.prompt.title", count=trial.SIZE),
                    open=False,
                    elem_id="prompt",
                    elem_classes="card",
                ):
                    system = gr.Textbox(label=t("playground.prompt.system"), lines=2, elem_id="system")
                    instruction = gr.Textbox(
                        label=t("playground.prompt.instruction"),
                        info=t("playground.prompt.hint"),
                        lines=3,
                        elem_id="instruction",
                    )
                    with gr.Row(elem_classes="controls"):
                        try_out = gr.Button(t("playground.trial.button", count=trial.SIZE), elem_id="try")
                        stop_trial = gr.Button(
                            t("playground.button.stop"), elem_classes="quiet", elem_id="stop-trial"
                        )
                    tried = panel("trial")

        footer = panel("footer")
        turn = gr.Number(0, visible=False)  # which stored answer is next
        # Kept in the browser, so without the key. The secret is public, and only has to stay the same.
        kept = gr.BrowserState({"version": 1}, storage_key="lawbench.settings", secret="lawbench")

        # Browsing

        emptied = [hits, translation, generation, score, law, explanation, peers]
        menus = [task_menu, *task_lists, *dict.fromkeys(folds.values()), number_box, band, split]
        moved = [*emptied, *menus, place, heading, count, data, item, answer, turn]
        worded = labels.worded(demo)
        everything = list(dict.fromkeys([*moved, header, footer, remarks, hosted, *worded]))

        def show(shown: Shown | None, language_on_show: str = "") -> Any:
            if shown is None:
                return gr.skip()
            page: dict[Any, Any] = {
                **dict.fromkeys(emptied),
                **{one: shown.task if shown.task in ids else None for one, ids in task_lists.items()},
                folds[shown.task]: gr.update(open=True),
                task_menu: shown.task,
                number_box: shown.number,
                band: shown.difficulty,
                split: gr.update(choices=shown.splits, value=shown.split),
                place: shown.place,
                heading: shown.heading,
                count: shown.count,
                data: shown.data,
                item: shown.item,
                answer: gr.update(label=shown.box_label),
                turn: 0,
            }
            if not (frame := shown.frame):
                return page
            page |= {fold: gr.update(open=fold is folds[shown.task]) for fold in folds.values()}
            page |= {header: frame.header, footer: frame.footer, remarks: frame.remarks, hosted: frame.hosted}
            page[base_url] = gr.update(choices=frame.endpoints, visible=frame.takes_keys)
            page[model] = page[key] = gr.update(visible=frame.takes_keys)
            return (
                page if frame.language == language_on_show else labels.reworded(worded, frame.language, page)
            )

        def browse(
            trigger: Callable[..., Any], move: Callable[[Link, Any], Link], control: Any = turn
        ) -> None:
            def go(here: object, value: object, request: gr.Request) -> Any:
                return show(desk.move(here, move, value, request))

            trigger(go, [place, control], moved, api_name=f"playground_{move.__name__}", **QUICK)

        def arrive(request: gr.Request) -> Any:
            return show(desk.arrive(request), labels.BUILT_IN)

        def follow(event: gr.EventData, request: gr.Request) -> Any:
            return show(desk.follow(event, request))

        demo.load(arrive, None, everything, api_name="playground_arrive", **QUICK)
        place.follow(follow, None, everything, api_name="playground_follow", **QUICK)
        browse(task_menu.input, Link.to_task, task_menu)
        for task_list in task_lists:
            browse(task_list.input, Link.to_task, task_list)
        browse(split.input, Link.to_split, split)
        browse(band.input, Link.to_band, band)
        browse(number_box.submit, Link.to_number, number_box)
        browse(number_box.blur, Link.to_number, number_box)
        browse(previous.click, Link.back)
        browse(following.click, Link.forward)
        browse(random.click, Link.anywhere)
        query.submit(desk.search, [place, query], hits, api_name="playground_search", **QUICK)
        place.search(desk.search, [place, query], hits, js="(at) => [at, history.state.query]", **QUICK)
        place.poll(desk.check_on_data, place, data, api_name="playground_data", **QUICK)

        # Answering

        settings = [kept, chosen, base_url, model, key, instruction, system]
        submitting = submit.click(desk.submit, [place, answer], score, api_name="playground_submit", **QUICK)
        submitting.then(None, js=tell("replied"))
        place.rescore(desk.rescore, [place, *settings], score, api_name="playground_rescore", **QUICK)
        reveal.click(desk.reveal, place, score, api_name="playground_reveal", **QUICK)
        place.teach(desk.law, place, law, api_name="playground_law", **QUICK)
        place.scored(desk.beside, [place, rivals, *settings], peers, api_name="playground_beside", **QUICK)

        answer.change(None, js=tell("box"))

        # Models

        set_up.click(lambda: gr.Accordion(open=True), None, model_settings, **QUICK)
        generating = generate.click(
            desk.generate,
            [place, turn, *settings],
            [generation, turn],
            api_name="playground_generate",
            **STREAMED,
        )
        comparing = compare.click(
            desk.compare, [place, answer, rivals, *settings], peers, api_name="playground_compare", **STREAMED
        )
        explaining = place.explain(
            desk.explain, [place, *settings], explanation, api_name="playground_explain", **STREAMED
        )
        translating = place.translate(
            desk.translate, [place, *settings], translation, api_name="playground_translate", **STREAMED
        )
        trying = try_out.click(
            desk.try_out, [place, *settings], tried, api_name="playground_trial", **STREAMED
        )
        stop.click(None, cancels=generating)
        place.halt(None, cancels=generating)
        place.moved(None, cancels=[comparing, explaining, translating])
        stop_trial.click(None, cancels=trying)
        generating.failure(None, js=tell("cut"))
        generating.then(None, js=tell("generated"))

        # What the browser keeps over a reload. An instruction belongs to its task.

        place.started(
            None,
            kept,
            [kept, base_url, model, system],
            js="(kept) => [{visitor: crypto.getRandomValues(new Uint32Array(4)).join('-'), ...kept},"
            " kept.base_url ?? '', kept.model ?? '', kept.system ?? '']",
        )
        gr.on(
            [base_url.change, model.change, system.change],
            None,
            [kept, base_url, model, system],
            kept,
            js="(kept, base_url, model, system) => ({...kept, base_url, model, system})",
        )
        kept.change(None, kept, js=tell("settings"))
        instruction.change(
            None,
            [kept, place, instruction],
            kept,
            js="(kept, at, text) => ({...kept, instructions:"
            " {...kept.instructions, [at.task]: text === at.instruction ? '' : text}})",
        )
        place.moved(
            None,
            [kept, place],
            instruction,
            js="(kept, at) => kept.instructions?.[at.task] || at.instruction",
        )

        api.register()
    return demo
