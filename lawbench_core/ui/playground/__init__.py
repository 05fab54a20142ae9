"""The playground: pick a question, answer it, see the score.

`layout` wires Gradio's components to `events`, which put the other modules' results into templates.
The server keeps nothing about a visitor: assets/scripts/playground.js sends an `EventInput` with each event.
"""
