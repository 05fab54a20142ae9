"""A model's help with the lines that the rules could not place. It gives roles, and nothing else."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

from lawbench_core.errors import InputError
from lawbench_core.importing.draft import ROLES, Draft, Edits, Line, Role
from lawbench_core.schema import Progress

MAX_SENT_LINES = 3_000
_AROUND = 6  # lines shown on either side of one in question
_LINES_A_CALL = 150
_LINE_LENGTH = 300

_INSTRUCTIONS = """\
You label the lines of an exam paper. The section "lines" has one JSON object a line: its id, its text, and \
its role. Give a role to each line whose role is "?". Do not answer the questions, and do not write any text.

heading: the title of a section or of an answer key, with what it says of points
facts: a case or a passage on which the questions below it rest
question: the first line of a question
part: the first line of a sub-question
stem: a further line of a question or a sub-question
option: an option, or a further line of one
key: the answer that the paper itself gives to the question above, or a further line of it
entry: the first line of a numbered answer in an answer key that stands apart from the questions
explanation: why the answer is right
marking: how an answer is to be marked
noise: a title, a page header or footer, an instruction, anything else

Reply as {"roles": {"<id>": "<role>"}}."""


def in_doubt(draft: Draft) -> list[Line]:
    """The lines to ask a model about. One that a label, a letter or a number marks is never among them."""
    if draft.format != "paper":
        return []
    named = {line for problem in draft.problems for line in problem.lines}
    return [
        line
        for line in draft.lines
        if line.basis == "guess" or (line.basis == "context" and (line.id in named or not draft.questions))
    ]


def suggest_roles(draft: Draft, progress: Progress | None = None) -> Edits:
    """The draft's edits with the model's roles. Parts of the paper go to the host's model."""
    asked = {line.id for line in in_doubt(draft)}
    places = (at for at, line in enumerate(draft.lines) if line.id in asked)
    near = {at + step for at in places for step in range(-_AROUND, _AROUND + 1)}
    shown = [line for at, line in enumerate(draft.lines) if at in near]
    batches = [shown[at : at + _LINES_A_CALL] for at in range(0, len(shown), _LINES_A_CALL)]
    if len(shown) > MAX_SENT_LINES:
        raise InputError("questions.model.too_many", count=len(shown), limit=MAX_SENT_LINES)
    suggested = dict(draft.edits.suggested)
    for done, batch in enumerate(batches):
        if progress:
            progress(draft.source.file, done, len(batches))
        if own := asked.intersection(line.id for line in batch):
            text = "\n".join(_record(line, "?" if line.id in own else line.role) for line in batch)
            suggested |= _ask(text, own)
    return replace(draft.edits, suggested=suggested)


def _record(line: Line, role: str) -> str:
    return json.dumps({"id": line.id, "text": line.text[:_LINE_LENGTH], "role": role}, ensure_ascii=False)


def _roles_in(asked: set[str], reply: Any) -> dict[str, Role]:
    roles: dict[str, Role] = {line: role for line, role in reply["roles"].items() if line in asked}
    if not all(role in ROLES for role in roles.values()):
        raise InputError("questions.model.role", known=", ".join(ROLES))
    return roles


def _ask(lines: str, asked: set[str]) -> dict[str, Role]:
    from lawbench_core.models.judge import Judge
    from lawbench_core.models.naming import host_endpoint

    if not (endpoint := host_endpoint()):
        raise InputError("questions.model.none")
    return Judge(endpoint).ask(_INSTRUCTIONS, {"lines": lines}, partial(_roles_in, asked)).value
