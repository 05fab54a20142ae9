"""Join one task's records to examples. Whatever is missing, repeated or unknown is reported."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lawbench_core import catalog, scoring
from lawbench_core.data import download
from lawbench_core.errors import DataUnavailable, InputError, some
from lawbench_core.results import setups
from lawbench_core.results.answer_sets import Answer, AnswerFile, AnswerSet, Coverage
from lawbench_core.results.files.golds import digest, digits, gold_text
from lawbench_core.results.files.item_finder import ItemFinder
from lawbench_core.results.files.records import Record
from lawbench_core.results.files.responses import Response, shown
from lawbench_core.schema import Example, ItemId, Message
from lawbench_core.wording import message

_NUMERIC = ("amount", "term", "articles", "short_text")  # shapes whose answer may be a bare number


class Entry(NamedTuple):
    record: Record
    id: str  # the last part of an example's id, if the record has any
    exact: bool  # whether it was given in full, with split and task


class Join:
    def __init__(self, file: AnswerFile, model: str, task_id: str, split: str, entries: list[Entry]) -> None:
        self.file, self.model, self.split = file, model, split
        self.task, self.suite = catalog.get_task(task_id), catalog.suite_of(task_id)
        self.entries = entries = [Entry(self._for_task(e.record), e.id, e.exact) for e in entries]
        self.size = self.suite.size(task_id, split)  # where it is known, items are numbered from 0
        self.split_name = catalog.split_name(split)
        self.reads_question = self.task.shape == "sentence"
        # OpenCompass leaves out an empty gold, which only a list of entities can be.
        self.blank_gold = self.task.shape == "entities" and any(entry.record.gold for entry in entries)
        self.plain: list[Example] = []  # the file's own items, if the bundled digests vouch for every gold
        self.notes: list[Message] = []
        self.remarks: dict[str, list[str]] = defaultdict(list)

    def run(self, identify: bool, allowed: Callable[[Example], bool] | None) -> AnswerSet:
        examples = self._load(identify)
        if self.reads_question:
            self.entries = self._with_sentences(examples)
        items: dict[str, dict[str, list[Answer]]] = {}  # by id, then by the file's own name for a sample
        matched: Sequence[Example | None] = self.plain or self._match(examples)
        for position, (entry, known) in enumerate(zip(self.entries, matched, strict=True)):
            label, sample = entry.id or f"#{entry.record.row.number}", entry.record.sample
            example = known or self._own_example(entry, position, apart=bool(examples))
            if example is None:
                named = entry.id or entry.record.question or entry.record.prompt
                self.remarks["unknown" if named and examples else "no_gold"].append(label)
            elif allowed and not allowed(example):
                self.remarks["withheld"].append(label)
            elif (earlier := items.get(example.id, {}).get(sample)) and not self._is_retry(
                earlier[0], entry.record
            ):
                self.remarks["repeated"].append(label)
            else:
                if known and examples:
                    example = self._with_own_gold(entry, known, label)
                elif examples:
                    self.remarks["left_out" if scoring.is_excluded(example) else "foreign"].append(label)
                items.setdefault(example.id, {})[sample] = self._answers(entry.record, example, label)
        drawn = [[answer for own in item.values() for answer in own] for item in items.values()]
        answers = [a if n == 1 else replace(a, sample=n) for own in drawn for n, a in enumerate(own, 1)]
        if not answers:
            key = "all_withheld" if self.remarks["withheld"] else "none_known"
            raise InputError(f"results.{key}", file=self.file.name, task=self.task.id, split=self.split)
        if all(answer.text == "" for answer in answers):
            self._note("all_blank")
        is_checked = examples or (len(drawn) == len(self.entries) and self.plain)
        others = [] if is_checked else self._other_golds([own[0].example for own in drawn])
        self.remarks["other_gold"] += others or ()
        if others is None:
            self._note("unchecked")
        coverage = replace(self._coverage(examples, [own[0] for own in drawn]), unchecked=others is None)
        coverage = replace(coverage, short=sum(len(own) < self.file.samples for own in drawn))
        if len(answers) > len(drawn):
            fewest, most = min(map(len, drawn)), max(map(len, drawn))
            self._note("samples", count=most if fewest == most else f"{fewest}–{most}")
        records = [entry.record for entry in self.entries]
        stated = [*(record.label("setup") for record in records), self.file.setup]
        for kind, labels in self.remarks.items():
            if labels:
                self._note(f"remark.{kind}", count=len(labels), items=some(labels))
        return AnswerSet(
            *(self.model, self.file.origin, self.file.name, self.task.id, self.split),
            answers=tuple(answers),
            coverage=coverage,
            notes=tuple(self.notes),
            data_version=self.file.data_version,
            setup=setups.of_answers(stated, (text for r in records for text in (r.prompt, r.question))),
            vote=self.file.vote,
            itemised=self.file.itemised,
        )

    def _is_retry(self, earlier: Answer, record: Record) -> bool:
        """An answer takes the place of a call that failed."""
        return earlier.fault is not None and bool(record.response.texts)

    def _note(self, key: str, **values: object) -> None:
        self.notes.append(message(f"results.{key}", file=self.file.name, task=self.task.id, **values))

    def _for_task(self, record: Record) -> Record:
        """Reads the values whose meaning depends on the task."""
        response, gold = record.response, record.row.values.get("gold")
        if self.task.shape in _NUMERIC and (number := digits(record.row.values.get("prediction"))):
            response = Response((number,))
        try:
            text = gold_text(self.task, gold, takes_json=self.suite.structured)
        except InputError as error:  # the item keeps its place, but nothing is scored against this
            response, text = Response(fault=error.message), shown(gold)
        return Record(record.row, response, text or None, record.prompt, record.question)

    def _gold(self, record: Record) -> str | None:
        return record.gold or ("" if self.blank_gold else None)

    def _stands_alone(self, record: Record) -> bool:
        if self._gold(record) is None:
            return False
        source = record.question or self.suite.question_in_prompt(self.task.id, record.prompt)
        return bool(source) or not self.reads_question

    def _load(self, identify: bool) -> Sequence[Example]:
        """A file that has its golds needs the data only if the bundled digests leave a doubt."""
        alone = [self._stands_alone(entry.record) for entry in self.entries]
        self.plain = self._plainly_the_benchmarks() if all(alone) and not identify else []
        if self.plain:
            return ()
        files = self.suite.data_files(self.task.id, self.split) if self.split in self.suite.splits else ()
        if all(alone) and not all(map(download.obtainable, files)):
            return ()
        try:
            return catalog.load(self.task.id, self.split)
        except (DataUnavailable, InputError) as error:
            if any(alone):
                return ()
            raise InputError("results.needs_data", file=self.file.name, cause=error.message) from error

    def _with_sentences(self, examples: Sequence[Example]) -> list[Entry]:
        """A corrected sentence tells its item better than a row's number, which sorting changes."""
        twins = defaultdict(list)
        for example in examples:
            twins["".join(example.gold.split())].append(example)
        entries = []
        for position, entry in enumerate(self.entries):
            found = twins.get("".join((self._gold(entry.record) or "").split()))
            if not found or entry.exact or entry.record.question or entry.record.prompt:
                return self.entries
            item = next((e for e in found if e.item.own == (entry.id or str(position))), found[0])
            entries.append(entry._replace(record=entry.record._replace(question=item.question)))
        return entries

    def _match(self, examples: Sequence[Example]) -> list[Example | None]:
        if not examples:
            return [None] * len(self.entries)
        by_id = {example.item.own: example for example in examples}
        finder = ItemFinder(examples)
        by_order = self._check_bare_records(examples, by_id)
        matched: list[Example | None] = []
        by_id_alone: dict[int, Example | None] = {}
        ids_hold = True
        for position, (record, own_id, exact) in enumerate(self.entries):
            in_place = examples[position] if position < len(examples) else None
            named = by_id.get(own_id) or by_id.get(own_id.lstrip("0") or own_id[-1:])
            if exact:
                matched.append(named)
            elif record.question or record.prompt:
                matched.append(finder.find(record.question, record.prompt, named or in_place))
                if matched[-1] is None and not record.question:
                    by_id_alone[position] = named
                ids_hold = ids_hold and (matched[-1] is None or matched[-1] is named)
            else:
                matched.append(named if own_id else in_place if by_order else None)
        # A prompt may be cut or reworded. Its id then counts, unless other prompts belie their ids.
        return [by_id_alone.get(n, found) for n, found in enumerate(matched)] if ids_hold else matched

    def _check_bare_records(self, examples: Sequence[Example], by_id: dict[str, Example]) -> bool:
        """Records with no text to go by must leave no doubt. Returns whether their order tells the item."""
        if any(e.exact or e.record.question or e.record.prompt for e in self.entries):
            return False
        ids = {entry.id for entry in self.entries} - {""}
        if (all if ids else any)(self._stands_alone(entry.record) for entry in self.entries):
            return len(self.entries) == len(examples)
        last = str(len(examples))
        if "0" in by_id and "0" not in ids and last in ids and last not in by_id:
            raise InputError("results.counted_from_one", file=self.file.name, last=last)
        if ids:
            if "0" in by_id and ids == {str(n + 1) for n in range(len(ids))} and len(ids) > 1:
                self._note("starts_at_one")
            return False
        if len(self.entries) != len(examples):
            raise InputError(
                "results.no_way_to_join", file=self.file.name, rows=len(self.entries), items=len(examples)
            )
        self._note("joined_by_order")
        return True

    def _own_example(self, entry: Entry, position: int, *, apart: bool) -> Example | None:
        """An item that is known only from the file. `apart` keeps its id from being one of the data's."""
        record, gold = entry.record, self._gold(entry.record)
        if gold is None or not self._stands_alone(record):
            return None
        own_id = str(ItemId(self.split_name, self.task.id, f"{'file-' * apart}{entry.id or position}"))
        question = record.question or record.prompt
        return Example(own_id, self.task.id, "", question, gold, case="" if question else own_id)

    def _with_own_gold(self, entry: Entry, known: Example, label: str) -> Example:
        gold = self._gold(entry.record)
        if (
            gold is None
            or known.gold in (gold, entry.record.row.values.get("gold"))
            or entry.record.response.fault
        ):
            return known
        own = replace(known, gold=gold)
        if gold.split() == known.gold.split():
            return own
        if digest(own) == digest(known):
            return known
        self.remarks["other_gold"].append(label)
        return own

    def _plainly_the_benchmarks(self) -> list[Example]:
        if not self.size or any(entry.record.question for entry in self.entries):
            return []
        own = [*filter(None, (self._own_example(e, n, apart=False) for n, e in enumerate(self.entries)))]
        return own if self._other_golds(own) == [] else []

    def _other_golds(self, examples: Sequence[Example]) -> list[str] | None:
        """Without the data, by the bundled digests. None if only the data could tell."""
        if self.split not in self.suite.splits:
            return []  # the signature names a pack that is not here as such
        if not (known := self.suite.gold_digests(self.task.id, self.split)):
            return None
        by_gold = {gold: digest(example) for gold, example in {e.gold: e for e in examples}.items()}
        digests = [by_gold[example.gold] for example in examples]
        others = [
            e.item.own for e, own in zip(examples, digests, strict=True) if known.get(e.item.own) != own
        ]
        if not others or len(examples) != len(known):
            return others
        surplus = Counter(digests) - Counter(known.values())
        strays = {digest(example) for example in examples if scoring.is_excluded(example)}
        if not surplus:  # the items may be in another order, or the golds alone
            return None
        is_published_order = surplus.keys() <= strays and surplus.total() == self._strays
        return [] if is_published_order else others

    @property
    def _strays(self) -> int:
        return self.suite.stray_items.get(self.task.id, 0)

    def _answers(self, record: Record, example: Example, label: str) -> list[Answer]:
        response, texts = record.response, record.response.texts
        if self.suite.structured and len(texts) > 1:
            texts = ("\n".join(texts),)  # a list of citations
        if not texts and not response.fault:
            self.remarks["unanswered"].append(label)
        if response.reasoned and not texts[0].strip():
            self.remarks["only_reasoning"].append(label)
        for remark in response.remarks if texts else ():
            self.remarks[remark].append(label)
        own_sentence = self.reads_question and not record.question and (self.size or not example.instruction)
        prompt = record.prompt if own_sentence else ""
        first = Answer(
            example, texts[0] if texts else None, record.row.place, prompt, response.reasoned, response.fault
        )
        return [first, *(replace(first, text=text, reasoned=False) for text in texts[1:])]

    def _coverage(self, examples: Sequence[Example], answers: Sequence[Answer]) -> Coverage:
        whole = len(examples) or self.size
        expected = self.file.planned or whole
        sampled = self.file.sampled and (whole is None or (expected or 0) < whole)
        if sampled:
            self._note("sampled", count=expected)
        if expected and len(answers) > expected:
            self._note("surplus", count=len(answers), expected=expected)
        if expected and len(answers) < expected:
            given = {answer.example.item.own for answer in answers}
            absent = [
                own for own in [e.item.own for e in examples] or map(str, range(expected)) if own not in given
            ]
            by_key = self.entries[0].id and len(absent) == expected - len(answers)
            named = not sampled and (examples or by_key)
            self._note(
                "missing_named" if named else "missing",
                count=len(answers),
                expected=expected,
                items=some(absent),
            )
        # More of them than the published files have would take the place of items that count.
        if len(left_out := self.remarks.pop("left_out", [])) > self._strays:
            self.remarks["foreign"] += left_out
        foreign = len(self.remarks["foreign"]) + len(self.remarks["other_gold"])
        return Coverage(expected, sampled, foreign, joined=bool(examples))
