"""The playground's Gradio components, and its events that stream.

The first HTML already has the question, with a plain box and buttons. These take over from those once
Gradio has loaded (assets/scripts/playground/gradio.js), which also gives them their ids and words.
"""

import gradio as gr
from gradio.events import api

from lawbench_core.ui.playground import events
from lawbench_core.ui.playground.views import BUTTONS


def build(blocks: gr.Blocks) -> None:
    with gr.Column(elem_classes="gradio-sheet", min_width=0):
        gr.Textbox(
            elem_classes="gradio-answer",
            container=False,
            lines=2,
            max_lines=16,
            interactive=True,
            autoscroll=False,
        )
        with gr.Row(elem_classes="gradio-actions"):
            for name in BUTTONS:
                gr.Button("", elem_classes=f"gradio-{name}", scale=0)
    blocks.load(None, js="() => playground.handOver()", api_visibility="private")

    for handler in events.STREAMS:
        api(handler, api_name=f"playground_{handler.__name__}", api_visibility="private", queue=True)
