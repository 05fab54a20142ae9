"""The playground: pick a question, answer it, see the score."""

import gradio as gr


def build(blocks: gr.Blocks) -> None:
    gr.Textbox(elem_id="answer")
