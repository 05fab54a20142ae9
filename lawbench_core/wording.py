"""Interface text in Chinese and English.

The key `data.offline` is the entry `offline` of assets/text/data.toml, which has a `zh` and an `en` form.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lawbench_core import resources
from lawbench_core.schema import Bilingual, Language, Message

LANGUAGES: tuple[Language, ...] = ("zh", "en")


def say(text: str | Message | Bilingual, language: Language = "en", /, **values: object) -> str:
    """Put a key or a message into a language. Values may be messages themselves."""
    if isinstance(text, Bilingual):
        return text.zh if language == "zh" else text.en
    if isinstance(text, Message):
        values = {**text.values, **values}
        text = text.key
    if not values:
        return _form(text, language).format()
    filled = {
        name: say(value, language) if isinstance(value, Message | Bilingual) else value
        for name, value in values.items()
    }
    return _form(text, language).format_map(filled)


def message(key: str, /, **values: object) -> Message:
    return Message(key, values)


def points(fraction: float | None) -> str:
    """A score out of 100, as tables print it."""
    return "–" if fraction is None else f"{100 * fraction:.2f}"


def signed(fraction: float | None) -> str:
    return "–" if fraction is None else f"{100 * fraction:+z.2f}"


@cache
def entries(area: str) -> Mapping[str, Mapping[str, str]]:
    return read_entries(resources.find("text", f"{area}.toml"))


def read_entries(path: Path) -> Mapping[str, Mapping[str, str]]:
    return dict(_flatten(path.stem, tomllib.loads(path.read_text(encoding="utf-8"))))


@cache
def _form(key: str, language: Language) -> str:
    """A plug-in may leave out a language, a description, or a name that the key's last word can stand for."""
    area, word = key.partition(".")[0], key.rpartition(".")[2]
    forms = entries(area).get(key, {})
    if language in forms:
        return forms[language]
    if (resources.ASSETS / "text" / f"{area}.toml").is_file():
        raise KeyError(key)
    return next(iter(forms.values()), "" if word == "description" else word.replace("_", " "))


def _flatten(key: str, table: dict[str, Any]) -> Iterator[tuple[str, Mapping[str, str]]]:
    forms = {name: value for name, value in table.items() if isinstance(value, str)}
    if forms:
        yield key, forms
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(f"{key}.{name}", value)
