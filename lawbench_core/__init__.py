"""Score answers to legal benchmark questions, with the evidence for each score.

The names in `__all__` are the public interface. Everything else may move between releases.
"""

from lawbench_core.catalog import load
from lawbench_core.env.episodes import Environment
from lawbench_core.errors import LawBenchError
from lawbench_core.notebook.api import compare, evaluate, results
from lawbench_core.notebook.frames import Results
from lawbench_core.schema import Example, Score
from lawbench_core.scoring import score
from lawbench_core.version import __version__

__all__ = [
    "Environment",
    "Example",
    "LawBenchError",
    "Results",
    "Score",
    "__version__",
    "compare",
    "evaluate",
    "load",
    "results",
    "score",
]
