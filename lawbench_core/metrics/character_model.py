"""jieba's hidden Markov model of characters. Importing jieba itself takes longer than scoring a task."""

from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, Literal

IMPOSSIBLE = -3.14e100  # jieba's logarithm of zero


@cache
def table(name: Literal["start", "trans", "emit"]) -> dict[str, Any]:
    """Log probabilities by state: a word's beginning (B), middle (M) or end (E), or a single word (S)."""
    package = find_spec("jieba")
    folders = [str(Path(package.origin).with_name("finalseg"))] if package and package.origin else []
    spec = PathFinder.find_spec(f"prob_{name}", folders)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("Cutting words needs the package jieba.", name="jieba")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return dict(module.P)
