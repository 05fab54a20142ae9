"""From a paper's lines and their roles to its questions, each still as the lines that it was given."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import TypeVar

from lawbench_core.errors import excerpt
from lawbench_core.importing import headings, keys
from lawbench_core.importing.draft import Line, Piece, Problem
from lawbench_core.importing.headings import Section
from lawbench_core.importing.roles.position import LOOSE_NUMBER, SCOPE
from lawbench_core.schema import Message
from lawbench_core.wording import message

T = TypeVar("T")


@dataclass(eq=False)
class Block:
    """The lines of a question, of a sub-question, or of an answer in a key that stands apart."""

    first: Piece
    number: int  # 0 if it has none
    section: Section
    facts: list[Piece] = field(default_factory=list)  # one list for all the questions that share them
    stem: list[Piece] = field(default_factory=list)
    options: list[Piece] = field(default_factory=list)
    keys: list[list[Piece]] = field(default_factory=list)
    explanation: list[Piece] = field(default_factory=list)
    marking: list[Piece] = field(default_factory=list)
    parts: list["Block"] = field(default_factory=list)
    doubt: Message | None = None  # of its key
    chapter: str = ""  # such as 第二章 or 试卷B

    def take_answer(self, other: "Block") -> None:
        self.keys += other.keys
        self.explanation += other.explanation
        self.marking += other.marking

    @property
    def pieces(self) -> list[Piece]:
        answers = (piece for key in self.keys for piece in key)
        return [*self.stem, *self.options, *answers, *self.explanation, *self.marking]

    @property
    def is_answered(self) -> bool:
        return bool(self.keys) or any(part.keys for part in self.parts)


class Assembly:
    def __init__(self, file: str, pieces: Sequence[Piece], lines: Sequence[Line]) -> None:
        self.file = file
        self.blocks: list[Block] = []
        self.problems: list[Problem] = []
        self._section, self._facts = Section(), list[Piece]()
        self._open: Block | None = None
        self._batches: list[tuple[list[Block], list[Block]]] = [([], [])]  # questions, and the key to them
        self._strays: list[Block] = []
        self._chapter = ""
        before = "noise"
        for piece, line in zip(pieces, lines, strict=True):
            if line.role in ("heading", "noise") and (named := re.match(headings.CHAPTER, piece.text)):
                self._chapter = self._chapter if piece.shape == "noise" else named[0]
            if line.role != "noise":
                self._take(piece, line.role, before)
                before = line.role
        for questions, entries in self._batches:
            self._pair(questions, entries)
        self._settle_strays()
        self._doubt_joint_keys()

    def place(self, piece: Piece) -> Message:
        return message("tables.place.line", file=self.file, number=piece.line)

    def problem(self, pieces: Sequence[Piece], name: str, **values: object) -> Problem:
        """Its cause is the text `questions.paper.<name>`."""
        cause = message(f"questions.paper.{name}", **values)
        return Problem(self.place(pieces[0]), cause, tuple(piece.id for piece in pieces))

    def complain(self, pieces: Sequence[Piece], name: str, **values: object) -> None:
        self.problems.append(self.problem(pieces, name, **values))

    def _take(self, piece: Piece, role: str, before: str) -> None:
        if role == "heading":
            self._heading(piece, before == "heading")
        elif role == "facts":
            self._facts, self._open = self._facts if before == "facts" else [], None
            self._facts.append(piece)
        elif role == "entry":
            self._entries(piece)
        elif role == "question" or (role in ("stem", "option") and not self._open):
            self._question(piece)
            self._add(piece, "option" if role == "option" else "stem", before)
        elif role == "part":
            if not self._open or self._open.first.shape in ("entry", "run") or not self.blocks:
                self._question((self._facts or [piece])[0]._replace(shape="facts", n=0))
                self.blocks[-1].stem, self.blocks[-1].facts, self._facts = self._facts, [], []
            case = self.blocks[-1]
            case.parts.append(part := Block(piece, piece.n, self._section, stem=[piece]))
            self._open = part
        else:
            self._add(piece, role, before)

    def _heading(self, piece: Piece, goes_on: bool) -> None:
        self._open, self._facts = None, []
        if headings.title_of(piece.text)[1] or re.match(f"{headings.NUMERAL}、", piece.text):
            self._section = headings.read([piece])
        elif piece.shape in ("title", "key"):
            self._section = Section()
        elif goes_on and self._section.lines:
            self._section = headings.read([*self._section.lines, piece])

    def _question(self, piece: Piece) -> None:
        loose = LOOSE_NUMBER.match(piece.text) if piece.shape == "plain" else None
        number = int(loose[1]) if loose else piece.n if piece.shape in ("number", "id", "entry") else 0
        scope = SCOPE.search("".join(fact.text for fact in self._facts[-3:]))
        if scope and number > int(scope[2]):
            self._facts = []
        questions, entries = self._batches[-1]
        # A key above all questions is theirs. Any other closes those above it.
        closes = entries and questions and entries[-1].first.line > questions[0].first.line
        if closes or (entries and questions and len(self._batches) > 1):
            self._batches.append(([], []))
        self._open = Block(piece, number, self._section, self._facts, chapter=self._chapter)
        self.blocks.append(self._open)
        self._batches[-1][0].append(self._open)

    def _entries(self, piece: Piece) -> None:
        answers = [(piece.n if piece.shape in ("entry", "number") else 0, piece)]
        if piece.shape == "number" and not re.search(r"(?:^|\D)1[.．、]\D", piece.rest):
            answers = list(_in_one_line(piece))
        if piece.shape == "run":
            answers = []
            for numbers, said in keys.compact(piece.rest) or [(range(0), [piece.rest])]:
                if len(numbers) == len(said):
                    answers += [(n, piece._replace(rest=one)) for n, one in zip(numbers, said, strict=True)]
                else:
                    self.complain([piece], "key_count", numbers=len(numbers), answers=len(said))
        self._open = None
        for number, own in answers:
            shown = own._replace(shape="entry", rest=own.text if own.shape == "sub" else own.rest)
            self._open = Block(shown, number, self._section, keys=[[shown]], chapter=self._chapter)
            self._batches[-1][1].append(self._open)

    def _add(self, piece: Piece, role: str, before: str) -> None:
        if not (block := self._open):
            block = self._open = Block(piece, 0, self._section)
            self._strays.append(block)
        if role != "key":
            getattr(block, "options" if role == "option" else role).append(piece)
        elif piece.shape in ("key", "key points") or not block.keys:
            block.keys.append([piece])
        else:
            block.keys[-1].append(piece)

    def _settle_strays(self) -> None:
        """A key above the first question, and none below the last: each key stands above its question."""
        for stray in self._strays:
            section = (block for block in self.blocks if block.section is stray.section)
            run = [block for block in section if block.first.line > stray.first.line]
            if stray.keys and run and not run[-1].is_answered and all(block.keys for block in run[:-1]):
                for block, above in reversed(list(zip(run, [stray, *run], strict=False))):
                    block.keys, block.explanation = above.keys, above.explanation
                continue
            self.complain(stray.pieces, "stray", text=excerpt(stray.first.text))
            if stray.keys and run and not run[-1].is_answered:
                for block in run:
                    block.doubt = message("questions.paper.key_above")

    def _doubt_joint_keys(self) -> None:
        """After three questions with no key, "答案：ABC" may be one letter for each."""
        waiting = 0
        for block in self.blocks:
            key = block.keys[0][0] if block.keys else None
            said = key.rest if key and key.shape == "key" else ""
            if waiting and re.fullmatch(rf"(?:\W*[A-K]){{{waiting + 1}}}\W*", said):
                block.doubt = message("questions.key.two_things", gold=excerpt(said))
            waiting = 0 if key or not block.options else waiting + 1

    def _pair(self, questions: list[Block], entries: list[Block]) -> None:
        """Give each entry of a key to its question: by its chapter and section, if any, then by number."""
        asked_in, answered_in = (_grouped(own, lambda block: block.chapter) for own in (questions, entries))
        if len(answered_in) > 1 and answered_in.keys() <= asked_in.keys():
            for chapter, own in answered_in.items():
                self._pair(asked_in[chapter], own)
            return
        numbers = {question.number for question in questions}
        answered = numbers & {entry.number for entry in entries}
        through = len(numbers) == len(questions) and len(answered) == len(entries)
        by_kind = _grouped(questions, lambda question: question.section.kind)
        kinds = {question.section.ordinal: question.section.kind for question in questions}

        def kind_of(entry: Block) -> str | None:
            """None for an entry that may answer any of the questions."""
            # A key with no heading of its own still stands under the paper's last.
            if through or (questions and entry.section is questions[-1].section and not questions[-1].facts):
                return None
            kind, ordinal = entry.section.kind, entry.section.ordinal
            return kind if kind and kind in by_kind else kinds.get(ordinal) if ordinal else None

        for group, own in _grouped(entries, kind_of).items():
            asked = questions if group is None else by_kind[group]
            if len({question.number for question in asked}) < len(asked):
                asked = [question for question in asked if not question.is_answered] or asked
            for entry, match in self._matches(asked, own):
                if match:
                    match.take_answer(entry)
                    match.section.in_key = entry.section if entry.section.kind else match.section.in_key
                else:
                    self.complain(entry.pieces, "key_number", number=entry.number)

    def _matches(self, asked: list[Block], entries: list[Block]) -> Iterator[tuple[Block, Block | None]]:
        by_number = {question.number: question for question in asked}
        numbers = [entry.number for entry in entries]
        unique = len(by_number) == len(asked)
        known = set(numbers) <= by_number.keys()
        in_order = numbers in (list(range(1, len(asked) + 1)), [0] * len(asked))
        asked_runs, runs = _runs(asked), _runs(entries)
        if in_order and not (unique and known):
            yield from zip(entries, asked, strict=True)
        elif unique and all(run[0].number in by_number for run in runs):
            yield from ((entry, by_number.get(entry.number)) for entry in entries)
        elif len(asked_runs) > 1 and len(runs) % len(asked_runs) == 0 and not _overshoots(runs, asked_runs):
            for run, own in zip(runs, cycle(asked_runs)):
                yield from self._matches(own, run)
        elif asked:
            self.complain([entries[0].first], "key_order")
            for question in asked:
                question.doubt = message("questions.paper.key_order")
        else:
            yield from ((entry, None) for entry in entries)


def _in_one_line(piece: Piece) -> Iterator[tuple[int, Piece]]:
    """The answers of a line such as "1.六个月 2.二年"."""
    number, rest = piece.n, piece.rest
    while following := re.search(rf"[\s；;]{number + 1}[.．、](?!\d)", rest[:200]):
        yield number, piece._replace(rest=rest[: following.start()].strip())
        number, rest = number + 1, rest[following.end() :].strip()
    yield number, piece._replace(rest=rest)


def _grouped(blocks: Sequence[Block], key: Callable[[Block], T]) -> dict[T, list[Block]]:
    groups = defaultdict[T, list[Block]](list)
    for block in blocks:
        groups[key(block)].append(block)
    return groups


def _overshoots(runs: Sequence[Sequence[Block]], asked_runs: Sequence[Sequence[Block]]) -> bool:
    """A series of answers that outruns its questions may be another's, and then so may all."""
    return any(
        len(run) > len(own) and run[-1].number > own[-1].number for run, own in zip(runs, cycle(asked_runs))
    )


def _runs(blocks: Sequence[Block]) -> list[list[Block]]:
    """Parted wherever the numbers begin again."""
    runs: list[list[Block]] = []
    seen: set[int] = set()
    for block in blocks:
        if not runs or block.number in seen or block.number < runs[-1][0].number or not runs[-1][0].number:
            runs.append([])
            seen = set()
        runs[-1].append(block)
        seen.add(block.number)
    return runs
