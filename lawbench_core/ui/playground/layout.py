"""The playground's components, and which event fills which."""

from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr
from gradio.components import Component
from gradio.events import Dependency

from lawbench_core.ui.playground import events


def build(blocks: gr.Blocks) -> None:
    asked = gr.Textbox(visible=False)
    heading, hits, data = _part("heading"), _part("hits"), _part("data")
    with gr.Column(elem_id="sheet", min_width=0):
        question = _part("item")
        answer = gr.Textbox(elem_id="answer", lines=2, max_lines=16, interactive=True, autoscroll=False)
        with gr.Row(elem_id="actions"):
            buttons = [_button(name) for name in events.BUTTONS]
        generation = _part("generation")
    score, peers = _part("score"), _part("peers")
    submit, generate, stop, reveal, _ = buttons

    def on(
        triggers: Sequence[Any],
        handler: Callable[..., object],
        outputs: Sequence[Component],
        *,
        with_answer: bool = False,
        streams: bool = False,
    ) -> Dependency:
        """The page's script makes the asked beforehand, and hears how the event ended."""
        name = handler.__name__
        event: Dependency = gr.on(
            triggers,
            handler,
            [asked, answer] if with_answer else [asked],
            outputs,
            js=f"(_, answer) => [playground.begin('{name}'){', answer' * with_answer}]",
            api_name=f"playground_{name}",
            api_visibility="private",
            queue=streams,
            show_progress="hidden",
            trigger_mode="once" if streams else "always_last",
        )
        event.success(None, js=f"() => playground.end('{name}', true)", api_visibility="private")
        event.failure(None, js=f"() => playground.end('{name}', false)", api_visibility="private")
        return event

    opened = [heading, data, question, answer, hits, generation, score, peers]
    on([blocks.load], events.label_buttons, buttons)
    on([blocks.load, _signal("open_item")], events.open_item, opened)
    on([_signal("check_on_data")], events.check_on_data, [data])
    on([_signal("search")], events.search, [hits])
    on([submit.click], events.submit, [score], with_answer=True)
    on([reveal.click], events.reveal, [score])
    on([_signal("compare")], events.compare, [peers])
    streaming = on(
        [generate.click], events.generate, [answer, generation, score], with_answer=True, streams=True
    )
    stop.click(None, js="() => playground.stopped()", cancels=[streaming], api_visibility="private")


def _part(name: str) -> gr.HTML:
    """The id is on an element of our own, since Gradio's holds the text of a hidden timer."""
    return gr.HTML(
        html_template=f'<div id="{name}">${{value}}</div>',
        elem_classes="part",
        apply_default_css=False,
        js_on_load=f"watch('value', () => playground.drawn('{name}'))",
    )


def _button(name: str) -> gr.Button:
    return gr.Button("", elem_id=name, variant="primary" if name == "submit" else "secondary", scale=0)


def _signal(name: str) -> Any:
    """A button that only the page's script presses."""
    return gr.Button(elem_id=f"signal-{name}", elem_classes="signal").click
