"""Whatever happens in a class, a student's total is the grade book's, and no acknowledged answer is lost."""

import copy
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from lawbench_core import catalog
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.errors import InputError, Withheld
from lawbench_core.store import backup
from lawbench_core.studies import (
    change_log,
    changes,
    collection,
    enrolment,
    organising,
    participation,
    review,
)
from lawbench_core.studies.analysis import grade_book
from lawbench_core.studies.analysis.outcomes import grade_study
from tests.studies.making import make_study, sit_down

POINTS = (1, 2.5, 4)
ITEMS, LETTERS, ANY = st.integers(0, len(POINTS) - 1), st.sampled_from("ABC"), st.integers(0, 11)


@dataclass
class Given:
    letter: str | None  # None for a skip
    mark: float | None = None


@dataclass
class Expected:
    """The class as a teacher would keep it on paper."""

    golds: list[str]
    accepted: list[set[str]]
    dropped: set[int] = field(default_factory=set)
    tokens: dict[int, str] = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)
    given: dict[tuple[int, int], list[Given]] = field(default_factory=dict)
    undoing: list[tuple] = field(default_factory=list)  # for each change, the field and its earlier value

    @property
    def present(self):
        return [number for number in self.tokens if number not in self.removed]

    def total(self, person):
        counted = [item for item in range(len(POINTS)) if item not in self.dropped]
        return sum(POINTS[item] * self.value(person, item) for item in counted), sum(
            POINTS[n] for n in counted
        )

    def value(self, person, item):
        last = (self.given.get((person, item)) or [Given(None)])[-1]
        return last.letter in {self.golds[item], *self.accepted[item]} if last.mark is None else last.mark


class Class(RuleBasedStateMachine):
    def __init__(self, file):
        super().__init__()
        self.file, self.saved = file, None
        self.study = make_study(items=[{"task": "1-2", "split": "paper"}], attempts=2)
        self.paper = Expected(
            [catalog.get_suite().gold_labels(item.example)[0] for item in self.study.items],
            [set() for _ in POINTS],
        )

    def teardown(self):
        organising.delete_study(self.study.id)

    def someone(self, pick):
        return self.paper.present[pick % len(self.paper.present)]

    def answered(self):
        return [key for key, given in self.paper.given.items() if given and key[0] in self.paper.present]

    @initialize(letters=st.tuples(LETTERS, LETTERS))
    def begin(self, letters):
        for pick, letter in enumerate(letters):
            self.join()
            self.answer(pick, 0, letter, "{}")

    @precondition(lambda self: len(self.paper.present) < 3)
    @rule()
    def join(self):
        number = len(self.paper.tokens) + 1
        self.paper.tokens[number] = sit_down(self.study, f"student {number}")

    @rule(pick=ANY, item=ITEMS, letter=LETTERS | st.none(), form=st.sampled_from(["{}", "我选{}"]))
    def answer(self, pick, item, letter, form):
        token = self.paper.tokens[person := self.someone(pick)]
        item = min(item, participation.find(self.study.id, token).cursor)
        given = self.paper.given.setdefault((person, item), [])
        earlier = [own for own in given if own.letter]
        kind = "answer" if letter else "skip"
        with suppress(Withheld):
            receipt = participation.submit(
                self.study.id, token, item, len(earlier) + 1, kind, form.format(letter)
            )
            if receipt.stands and (letter or not given):
                given[:] = [*earlier, Given(letter)]

    @precondition(lambda self: self.answered())
    @rule(pick=ANY, mark=st.sampled_from([None, 0.0, 0.3, 1.0]))
    def mark(self, pick, mark):
        key = self.answered()[pick % len(self.answered())]
        changes.mark(self.study.id, *key, mark)
        if (last := self.paper.given[key][-1]).mark != mark:
            self.paper.undoing.append(("mark", last, last.mark))
            last.mark = mark

    @precondition(lambda self: self.answered())
    @rule(pick=ANY)
    def remove_attempt(self, pick):
        key = self.answered()[pick % len(self.answered())]
        changes.remove_attempt(self.study.id, *key)
        self.paper.undoing.append(("attempt", key, self.paper.given[key].pop()))

    @rule(item=ITEMS, letter=LETTERS)
    def correct_gold(self, item, letter):
        changes.correct_gold(self.study.id, item, letter)
        if self.paper.golds[item] != letter:
            self.paper.undoing.append(("gold", item, self.paper.golds[item]))
            self.paper.golds[item] = letter

    @rule(item=ITEMS, letter=LETTERS)
    def accept(self, item, letter):
        if letter not in self.paper.accepted[item]:
            changes.accept(self.study.id, item, letter)
            self.paper.accepted[item].add(letter)
            self.paper.undoing.append(("accepted", item, letter))

    @rule(item=ITEMS, dropped=st.booleans())
    def drop(self, item, dropped):
        organising.drop_item(self.study.id, item, dropped)
        (self.paper.dropped.add if dropped else self.paper.dropped.discard)(item)

    @rule(pick=ANY)
    def withdraw(self, pick):
        with pytest.raises(Withheld, match="only the teacher"):
            enrolment.withdraw(self.study.id, self.paper.tokens[self.someone(pick)])

    @precondition(lambda self: len(self.paper.present) > 1)
    @rule(pick=ANY)
    def remove_person(self, pick):
        changes.remove_person(self.study.id, person := self.someone(pick))
        self.paper.removed.add(person)
        self.paper.undoing.append(("person", person, None))

    @precondition(lambda self: self.paper.undoing)
    @rule()
    def undo(self):
        standing = [change for change in change_log.history(self.study.id) if not change.undone_at]
        assert len(standing) == len(self.paper.undoing)
        try:
            changes.undo(self.study.id, standing[0].number)
        except InputError as error:
            assert standing[0].kind in {"mark", "attempt"} and "later change or answer" in str(error)
            return
        match self.paper.undoing.pop():
            case "mark", given, mark:
                given.mark = mark
            case "attempt", key, given:
                self.paper.given[key].append(given)
            case "gold", item, letter:
                self.paper.golds[item] = letter
            case "accepted", item, letter:
                self.paper.accepted[item].remove(letter)
            case "person", person, _:
                self.paper.removed.remove(person)

    @rule()
    def back_up(self):
        backup.write(self.file)
        self.saved = copy.deepcopy(self.paper)

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        backup.restore(self.file, replace=True)
        self.paper = copy.deepcopy(self.saved)

    @invariant()
    def totals_agree(self):
        sheet = grade_book.sheet(grade_study(self.study.id), "en")
        rows = [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]
        for person, row in zip(self.paper.present, rows, strict=True):
            seat = participation.find(self.study.id, self.paper.tokens[person])
            total = review.total(seat, review.overview(seat))
            assert (total.earned, total.possible) == (row["Points"], row["Points possible"])
            assert (total.earned, total.possible) == pytest.approx(self.paper.total(person))

    @invariant()
    def no_answer_is_lost(self):
        found = collection.collect(self.study.id)
        stored = {
            (r.participant, r.item, r.attempt): r.answer[-1:] or None
            for r in found.responses + found.earlier_attempts
        }
        assert stored == {
            (*key, attempt): own.letter
            for key in self.answered()
            for attempt, own in enumerate(self.paper.given[key], 1)
        }


def test_the_grade_book_holds(store, tmp_path):
    examples = zip(catalog.load("1-2", "starter"), POINTS, strict=False)
    packs.install(
        Pack("paper", "model-written", tuple(replace(own, points=points) for own, points in examples))
    )
    rounds = settings(max_examples=settings().max_examples // 5, stateful_step_count=30)
    run_state_machine_as_test(lambda: Class(tmp_path / "backup"), settings=rounds)
