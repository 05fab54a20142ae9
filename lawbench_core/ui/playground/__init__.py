"""The playground: pick a question, answer it, see the score.

`layout` gives Gradio its components and `events`, which put the other modules' results into templates.
The server keeps nothing about a visitor: assets/scripts/playground/ sends an `EventInput` with each event.
"""
