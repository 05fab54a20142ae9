"""What a teacher writes inside one text: options after a stem, key points in an answer, kinds and points."""

import re
from collections.abc import Iterable, Mapping

from lawbench_core.data.pack_format import MAX_POINTS
from lawbench_core.errors import InputError, excerpt
from lawbench_core.studies.codes import comparable

LETTERS = "ABCDEFGHIJK"  # no task has K, but an eleventh option must not vanish unseen
STATED_POINTS = r"[(（]\s*(?:本题|共)?(\d{1,6}(?:\.\d{1,3})?)\s*(?:分|points?|pts?|marks?)\s*[)）]"

_KINDS = {
    "multiple": "多选|多項|多项|多選|不定项|不定項|任选|multi-?select|multiple-?(?:select|answer|response)",
    "single": "单选|单项|單選|單項|single",
    "true_false": "判断|判斷|是非|对错|正误|true.{0,3}false|^t/?f$",
    "short_answer": "简答|簡答|简述|问答|论述|名词解释|填空|主观|辨析|short.?answer|essay",
    # These leave the kind to the question's own form.
    "case": "案例|案情|材料|综合|非选择|^case",
    "choice": "选择|選擇|客观|choice|mcq",
}
_NARROW = str.maketrans({chr(ord(letter) + 0xFEE0): letter for letter in LETTERS})
_HEAD = re.compile(rf"(?<![A-Za-z])[(（]?([{LETTERS}])[ ]?([.．、:：)）])")
_ENUMERATOR = r"(?:[(（]\d{1,2}[)）]|\d{1,2}[.．、)）](?!\d)|[①-⑳])"


def kind_named(name: str, *, leading: bool = False) -> str | None:
    """With `leading`, the name must open with the kind's."""
    text, find = comparable(name[:100]), re.match if leading else re.search
    return next((kind for kind, names in _KINDS.items() if find(names, text)), None)


def points_in(cell: str) -> float:
    text = re.sub(r"(?:分|points?|pts?|marks?)$", "", comparable(cell[:50]))
    if re.fullmatch(r"\d+(?:\.\d*|,\d\d?)?|\.\d+", text):
        points = float(text.replace(",", "."))
        if 0 < points <= MAX_POINTS:
            return points
    raise InputError("questions.row.points", points=excerpt(cell), limit=MAX_POINTS)


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """The stem, and the options that follow it as "A. …", "A、…" or "(A) …".

    A stem or an option may itself say "A、B两公司", so the longest series wins, and of equals the plainest.
    """
    heads = list(_HEAD.finditer(text.translate(_NARROW)))
    line_starts = {indent.end() for indent in re.finditer(r"(?m)^[^\S\n]*", text)}
    first = [head for head in heads if head.start() in line_starts]
    spaced = [head for head in heads if not text[head.start() - 1 : head.start()].strip()]
    ways = [first, *_by_mark(spaced), spaced, *_by_mark(heads)]
    series = max((_longest_series(way) for way in ways), key=len)
    if len(series) < 2:
        return text, {}
    ends = [*(head.start() for head in series[1:]), len(text)]
    options = {head[1]: text[head.end() : end].strip() for head, end in zip(series, ends, strict=True)}
    return (text[: series[0].start()].rstrip(), options) if all(options.values()) else (text, {})


def has_stray_options(stem: str, options: Mapping[str, str]) -> bool:
    """Whether a line inside the stem or an option opens like an option: a letter or line is missing."""
    return any(re.search(rf"\n[{LETTERS}][.．)）]", text) for text in (stem, *options.values()))


def _by_mark(heads: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    return [[head for head in heads if head[2] in marks] for marks in (".．", ":：", ")）", "、")]


def _longest_series(heads: Iterable[re.Match[str]]) -> list[re.Match[str]]:
    series: list[list[re.Match[str]]] = [[]]
    for head in heads:
        if head[1] == "A":
            series.append([head])
        elif series[-1] and LETTERS.index(head[1]) == len(series[-1]):
            series[-1].append(head)
    return max(reversed(series), key=len)


def key_points(answer: str) -> list[tuple[str, float | None]]:
    """Each with the points that it states. They are parted by lines, by their points, or by semicolons."""
    text = re.sub(rf"(?<=[\s。；;：:])(?={_ENUMERATOR})|(?=[①-⑳])", "\n", answer)
    text = re.sub(rf"{STATED_POINTS}[。；;，,.]?", lambda stated: f"{stated[0]}\n", text, flags=re.I)
    parts = text.strip().split("\n") if "\n" in text.strip() else re.split("[;；]", text)
    found: list[tuple[str, float | None]] = []
    for part in (part.strip() for part in parts):
        stated = re.search(STATED_POINTS, part, re.I)
        words = re.sub(rf"^(?:{_ENUMERATOR}|[•·-])", "", part[: stated.start()] if stated else part)
        words = words.strip().strip("；;，,")
        if words and not words.endswith((":", "：")):  # a lead-in earns nothing
            found.append((words, points_in(stated[1]) if stated else None))
        elif stated:
            raise InputError("questions.row.some_points")
    return found
