"""Moodle's GIFT and XML, read as Moodle reads them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from lawbench_core.data.markup import html_text
from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing.draft import Line, Problem, Question, Reading
from lawbench_core.importing.options import LETTERS
from lawbench_core.importing.terms import differ, points_in
from lawbench_core.wording import message

_ESCAPES = "\\:#={}~n"
_HIDDEN = 0x10FF00  # private characters stand in for escaped ones while a question is cut up
_SHOWN = {_HIDDEN + at: "\n" if sign == "n" else sign for at, sign in enumerate(_ESCAPES)}
_GIFT_ANSWERS = re.compile(r"(?<!\\)\{\s*(?:[~=#][^{}]*|(?:T|F|TRUE|FALSE)\s*(?:#[^{}]*)?)\}")


class _Answer(NamedTuple):
    text: str
    percent: float
    feedback: str = ""


def is_gift(text: str) -> bool:
    return bool(
        _GIFT_ANSWERS.search(text[:20_000]) or re.search(r"(?m)^(?:\$CATEGORY:|::.+::.*\{)", text[:20_000])
    )


def is_xml(text: str) -> bool:
    return text.lstrip().startswith("<") and re.search(r"<quiz[\s>]", text[:2000]) is not None


def read_gift(text: str, file: str, left_out: set[str]) -> Reading:
    reading = Reading("gift")
    numbered = enumerate(map(str.strip, re.split("\r\n|[\r\n]", text)), 1)
    for filled, group in groupby(numbered, key=lambda line: bool(line[1])):
        lines = [Line(str(number), number, line, "noise") for number, line in group] if filled else []
        reading.lines += lines
        own = [line for line in lines if not line.text.startswith(("//", "$CATEGORY:"))]
        if own and own[0].id not in left_out:
            for line in own:
                line.role = "question" if line is own[0] else "stem"
            place = message("tables.place.line", file=file, number=own[0].number)
            question = Question(own[0].id, place, [line.id for line in own])
            _keep(reading, question, _from_gift(question, "\n".join(line.text for line in own)))
    return reading


def _keep(reading: Reading, question: Question, asks: bool) -> None:
    if asks:
        question.number = str(len(reading.questions) + 1)
        reading.questions.append(question)
    else:
        cause = message("questions.moodle.description", text=excerpt(question.stem))
        reading.notes.append(Problem(question.place, cause, tuple(question.lines)))


def _from_gift(question: Question, source: str) -> bool:
    source = re.sub(r"\\([\\:#={}~n])", lambda escaped: chr(_HIDDEN + _ESCAPES.index(escaped[1])), source)
    before, opened, rest = re.sub(r"(?s)^::.*?::\s*", "", source).partition("{")
    inside, closed, after = rest.partition("}")
    is_html = not before.startswith(("[plain]", "[markdown]"))

    def shown(text: str) -> str:
        text = re.sub(r"^\[(?:html|moodle|plain|markdown)\]", "", text.strip()).translate(_SHOWN)
        return _text(question, text, is_html and re.search(r"</\w+>|<(?:br|img)\b", text) is not None)

    question.stem = shown(f"{before}_____{after}" if after.strip() else before)
    if bool(opened) != bool(closed) or "{" in after + inside:
        question.doubts["text"] = message("questions.moodle.braces")
        return True
    inside, _, general = (part.strip() for part in inside.partition("####"))
    question.explanation, verdict = shown(general), inside.partition("#")[0].strip()
    if inside.startswith("#") or ("~" not in inside and "->" in inside):
        _unsupported(question, "numerical" if inside.startswith("#") else "matching")
    elif verdict in ("T", "TRUE", "F", "FALSE"):
        question.kind, question.keys = "true_false", [verdict]
    else:
        answers = []
        for mark, written in re.findall(r"([~=])([^~=]*)", inside if inside[:1] in "~=" else f"={inside}"):
            weight = re.match(r"\s*%(-?\d+(?:\.\d*)?)%", written)
            words, _, feedback = written[weight.end() if weight else 0 :].partition("#")
            percent = float(weight[1]) if weight else 100 * (mark == "=")
            answers.append(_Answer(shown(words), percent, shown(feedback)))
        _choice(question, answers, single="=" in inside) if "~" in inside else _short(question, answers)
    return bool(opened)


def read_xml(text: str, file: str, left_out: set[str]) -> Reading:
    try:
        quiz = fromstring(text.lstrip())
    except (ParseError, DefusedXmlException, ValueError) as error:
        raise InputError("questions.moodle.damaged", file=file, cause=excerpt(error)) from error
    reading = Reading("moodle")
    asked = (element for element in quiz.iter("question") if element.get("type") != "category")
    for number, element in enumerate(asked, 1):
        place = message("tables.place.record", file=file, number=number)
        question = Question(str(number), place, [str(number)])
        _from_xml(question, element)
        reading.lines.append(line := Line(question.id, number, question.stem, "noise"))
        if question.id not in left_out:
            line.role = "question"
            _keep(reading, question, element.get("type") != "description")
    return reading


def _from_xml(question: Question, element: Element) -> None:
    def shown(part: Element | None, usual: str = "html") -> str:
        if part is None:
            return ""
        is_html = part.get("format", usual) in ("html", "moodle_auto_format")
        return _text(question, part.findtext("text") or "", is_html)

    def answers(usual: str) -> Iterator[_Answer]:
        for answer in element.findall("answer"):
            stated = re.fullmatch(r"-?\d+(?:\.\d*)?", answer.get("fraction", "0"))
            percent = float(stated[0]) if stated else 0
            yield _Answer(shown(answer, usual), percent, shown(answer.find("feedback")))

    kind = element.get("type", "")
    question.stem = shown(element.find("questiontext"))
    question.explanation = shown(element.find("generalfeedback"))
    try:
        question.points = points_in(element.findtext("defaultgrade") or "1")
    except InputError as error:
        question.doubts["points"] = error.message
    if kind == "multichoice":
        single = (element.findtext("single") or "true").strip() in ("true", "1")
        _choice(question, list(answers("html")), single=single)
    elif kind == "truefalse":
        question.kind, question.keys = "true_false", [one.text for one in answers("plain") if one.percent > 0]
    elif kind == "shortanswer":
        _short(question, list(answers("plain")))
    elif kind == "essay":
        question.kind, question.keys = "short_answer", list(filter(None, [shown(element.find("graderinfo"))]))
    else:
        _unsupported(question, kind)


def _text(question: Question, text: str, is_html: bool) -> str:
    if is_html and re.search(r"<(?:img|audio|video)\b", text, re.I):
        question.doubts["text"] = message("questions.moodle.picture")
    return html_text(text) if is_html else text.strip()


def _choice(question: Question, answers: Sequence[_Answer], *, single: bool) -> None:
    lettered = dict(zip(LETTERS, answers, strict=False))
    question.options = {letter: answer.text for letter, answer in lettered.items()}
    right = {letter: answer.percent for letter, answer in lettered.items() if answer.percent > 0}
    question.kind, question.keys = "single" if single else "partial", ["".join(right)] if right else []
    # Several answers that each earn marks alone, or shares that differ, have no task here.
    shares = list(right.values())
    if shares and (
        abs(sum(shares) - 100) > 1 or differ(min(shares), max(shares)) or (single and len(shares) > 1)
    ):
        weights = ", ".join(f"{letter} {percent:g}%" for letter, percent in right.items())
        question.doubts["key"] = message("questions.moodle.weights", weights=weights)
    # Moodle marks several answers no lower than 0, so there -100% is the rule here too.
    if lost := [
        f"{letter} {one.percent:g}%"
        for letter, one in lettered.items()
        if one.percent < 0 and (single or one.percent > -100)
    ]:
        question.cautions.append(message("questions.moodle.negative", weights=", ".join(lost)))
    told = [f"{letter}: {answer.feedback}" for letter, answer in lettered.items() if answer.feedback]
    question.explanation = "\n".join(filter(None, (question.explanation, *told)))


def _short(question: Question, answers: Sequence[_Answer]) -> None:
    """Any one of its answers is right, so together they are one key point."""
    accepted = " / ".join(answer.text for answer in answers if answer.percent == 100)
    question.kind, question.keys = "short_answer", list(filter(None, [re.sub("[;；\n]", "，", accepted)]))


def _unsupported(question: Question, kind: str) -> None:
    question.doubts["kind"] = message("questions.moodle.type", type=excerpt(kind))
