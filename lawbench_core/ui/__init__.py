"""The web app: the Gradio playground, and server-rendered pages around it."""

import os

# Gradio reads this on import, and otherwise reports to its makers.
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
