"""A grader's marks, a person's or the judge's: as data, as JSON, and as the fields of a form."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from lawbench_core.data.rubric_format import Rubric, plain
from lawbench_core.errors import InputError, excerpt

VERSION = 1
MAX_COUNT = 999
_KEYS = ("met", "awarded", "sourced", "penalties")
_STORED_KEYS = ("version", "ungraded", "unsourced", "unchecked", "findings", "judge", "prompt", "replies")


@dataclass(frozen=True)
class Finding:
    """Why the judge decided as it did, and where in the answer code found its quotation."""

    id: str
    about: Literal["criterion", "source", "penalty"]
    reason: str
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Marks:
    awarded: Mapping[str, float] = field(default_factory=dict)  # points by criterion; none if absent
    sourced: frozenset[str] = frozenset()
    penalties: Mapping[str, int] = field(default_factory=dict)
    # The rest is only for the judge's marks.
    ungraded: frozenset[str] = frozenset()  # criteria and penalties that have no valid verdict
    unsourced: frozenset[str] = frozenset()  # criteria whose sourcing has none
    unchecked: frozenset[str] = frozenset()  # penalties that could not be looked for without the documents
    findings: tuple[Finding, ...] = ()
    judge: str = ""
    prompt: int = 0  # the version of the judge's instructions
    replies: tuple[str, ...] = ()

    @property
    def signature(self) -> tuple[str, ...]:
        """For `Score.depends_on`."""
        return (f"judge:{self.judge.replace('|', '_')}", f"prompt:{self.prompt}") if self.judge else ()


def to_json(marks: Marks) -> dict[str, Any]:
    document: dict[str, Any] = {
        "version": VERSION,
        "awarded": dict(marks.awarded),
        "sourced": sorted(marks.sourced),
        "penalties": dict(marks.penalties),
    }
    if marks.judge:
        document |= {key: sorted(getattr(marks, key)) for key in ("ungraded", "unsourced", "unchecked")}
        document |= {"judge": marks.judge, "prompt": marks.prompt, "replies": list(marks.replies)}
        document["findings"] = [asdict(finding) for finding in marks.findings]
    return document


def from_json(rubric: Rubric, document: object, *, in_part: bool = False) -> Marks:
    """`met` lists criteria that earn all their points, and `awarded` gives points by id.

    With `in_part`, any criterion may earn some of its points, as a teacher gives them.
    """
    if not isinstance(document, Mapping):
        raise InputError("rubric.marks.shape", key="marks")
    if document.get("version", VERSION) != VERSION:
        raise InputError("rubric.wrong.version", version=excerpt(document["version"]), known=VERSION)
    for key in document:
        if key not in _KEYS + _STORED_KEYS:
            raise InputError("rubric.wrong.key", key=excerpt(key), known=", ".join(_KEYS))
    criteria = {criterion.id: criterion for criterion in rubric.criteria}
    penalties = [penalty.id for penalty in rubric.penalties]
    awarded = {name: criteria[name].points for name in _ids(document, "met", criteria)}
    for name, points in _numbers(document, "awarded", criteria).items():
        most = criteria[name].points
        if not 0 <= points <= most:
            raise InputError("rubric.marks.range", id=name, most=most)
        if points not in (0, most) and not (in_part or criteria[name].partial):
            raise InputError("rubric.marks.whole", id=name, most=most)
        if awarded.setdefault(name, plain(points)) != points:
            raise InputError("rubric.marks.twice", id=name)
    counts = _numbers(document, "penalties", penalties)
    for name, count in counts.items():
        if not 0 <= count <= MAX_COUNT or count != int(count):
            raise InputError("rubric.marks.count", id=name, most=MAX_COUNT)
    try:
        return Marks(
            {name: awarded[name] for name in criteria if awarded.get(name)},
            frozenset(_ids(document, "sourced", criteria)),
            {name: int(count) for name, count in counts.items() if count},
            frozenset(_ids(document, "ungraded", [*criteria, *penalties])),
            frozenset(_ids(document, "unsourced", criteria)),
            frozenset(_ids(document, "unchecked", penalties)),
            tuple(
                Finding(str(f["id"]), f["about"], str(f["reason"]), int(f["start"]), int(f["end"]))
                for f in document.get("findings", ())
            ),
            str(document.get("judge", "")),
            int(document.get("prompt", 0)),
            tuple(map(str, document.get("replies", ()))),
        )
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise InputError("rubric.marks.shape", key="findings") from error


def from_form(rubric: Rubric, form: Mapping[str, object], *, in_part: bool = False) -> Marks:
    """The fields `met:ID`, `awarded:ID`, `sourced:ID` and `penalties:ID`. Other fields are passed over."""
    fields: dict[str, dict[str, object]] = {key: {} for key in _KEYS}
    for name, value in form.items():
        key, _, rule = name.partition(":")
        if key in fields and rule and value != "":
            fields[key][rule] = value if key in ("met", "sourced") else _typed_number(value)
    listed = {"met": list(fields["met"]), "sourced": list(fields["sourced"])}
    return from_json(rubric, {**fields, **listed}, in_part=in_part)


def _typed_number(value: object) -> object:
    try:
        return float(str(value))
    except ValueError:
        return value


def _known(name: object, key: str, known: Collection[str]) -> str:
    if type(name) not in (str, int) or str(name).strip() not in known:
        listed = excerpt(", ".join(known), 300) or "–"
        raise InputError("rubric.marks.unknown", key=key, id=excerpt(name), known=listed)
    return str(name).strip()


def _ids(document: Mapping[str, Any], key: str, known: Collection[str]) -> list[str]:
    names = [] if document.get(key) is None else document[key]
    if not isinstance(names, list):
        raise InputError("rubric.marks.shape", key=key)
    return [_known(name, key, known) for name in names]


def _numbers(document: Mapping[str, Any], key: str, known: Collection[str]) -> dict[str, float]:
    numbers = {} if document.get(key) in (None, []) else document[key]
    if not isinstance(numbers, Mapping) or any(type(n) not in (int, float) for n in numbers.values()):
        raise InputError("rubric.marks.shape", key=key)
    return {_known(name, key, known): number for name, number in numbers.items()}
