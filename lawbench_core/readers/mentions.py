"""Values named in a reply, joined into runs, of which those remain that the writer stands by."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from lawbench_core.readers.cues import END_TAG
from lawbench_core.readers.stance import TRAILER, standing, verdict

Value = TypeVar("Value", bound=Hashable)

# Words are looked for only this close to a mention, which keeps reading linear.
REACH = 32
MAX_MENTIONS = 5_000

_OR = (
    r"(?:或许|或者?|抑或|亦或|还是|要么|又或者?|也许|也有?可能|也可以?|也|还可能|可能|不能?排除|无法排除|其次|备选|不然|否则"
    r"|or|maybe|perhaps|possibly|alternatively|otherwise|vs|also)"
)
# These may also begin a remark about the next value, as in "otherwise A would apply".
_GOING_ON = ("其次,", "否则", "否则,", "otherwise ", "also, ")
_DRESSING = r"[ ()\[\]【】\"'“”‘’「」《》项罪]|选项|有期徒刑|拘役|刑法|options?"
_FILLER = rf"(?:选择|{_DRESSING}|[:是为选]|答案|判处?|构成|共计|人民币|it|is|be|could|might|may|the|answer)"
_GLOSS = r"(?:罪? ?\((?![×√✓✗对错不]|正确)[^()\n]{1,24}\))?"
_ALTERNATIVE = re.compile(
    rf"{_GLOSS}(?:{_FILLER}|[,;。.、?\n]|<eoa>(?=[ ,]?(?:或|or|还是))|但|不过|当然|but){{0,12}}?"
    rf"(?:{_OR}(?>(?:{_FILLER}|,){{0,12}})){{1,3}}"
)
_AND = re.compile(
    rf"{_GLOSS}(?>{_FILLER}{{0,8}})"
    rf"(?:(?:[、/|&+~\\-]|, ?and|,?(?:以及|还有|[和与及跟])|and)(?>{_FILLER}{{0,8}}))?"
)
_PAUSE = re.compile(rf"{_GLOSS}(?>(?:{_DRESSING}|[,;。.?\n]){{1,16}})")
_CLOSED = re.compile(
    rf"{_GLOSS}(?>(?:{TRAILER}){{0,6}})(?:$|[,;。!?\n<\[#]|\.(?:$|\n)"
    r"|[都均皆也]{1,2}是?(?:对|正确|可(?!能[一-鿿])|有可能|行)|are (?:both |all )?(?:correct|right))"
)
_TURNS_INTO = re.compile(r"(?:转化[为成]|改判为?|[择从]一重[^;。\n]{0,10})$")


@dataclass(frozen=True, slots=True)
class Mention(Generic[Value]):
    start: int
    end: int
    value: Value | None  # None: a range or a bound, which names no one value
    weak: bool = False  # a number without its unit


@dataclass(slots=True)
class Run(Generic[Value]):
    """Mentions that are named in one breath: "A、B", "A or B"."""

    mentions: list[Mention[Value]]
    alternatives: set[Mention[Value]] = field(default_factory=set)  # those on either side of an "or"
    affirmed: bool = False  # followed by "is right"
    chosen: bool = False  # followed by "is the answer"

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end

    @property
    def bound(self) -> bool:
        return self.mentions[-1].value is None

    @property
    def weak(self) -> bool:
        return all(mention.weak for mention in self.mentions)


def values_of(runs: Iterable[Run[Value]]) -> list[Value | None]:
    return list(dict.fromkeys(mention.value for run in runs for mention in run.mentions))


def stands_alone(text: str, run: Run[Value]) -> bool:
    """Whether its clause ends with the run, so that nothing is said about it."""
    return bool(_CLOSED.match(text, run.end))


def scanned(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches, without the middle of a flood, which `weighed` would drop after all were read."""
    found = list(pattern.finditer(text))
    del found[MAX_MENTIONS:-MAX_MENTIONS]
    return found


def weighed(found: Iterable[Mention[Value]]) -> list[Mention[Value]]:
    """Of a flood of values, the first and the last, which is where an answer stands."""
    mentions, half = list(found), MAX_MENTIONS // 2
    if len(mentions) > MAX_MENTIONS:  # one takes the room of those left out, so that a list stays one list
        mentions[half - 1 : -half] = [replace(mentions[half - 1], end=mentions[-half - 1].end)]
    return mentions


def gather(text: str, mentions: Sequence[Mention[Value]], *, seeks_false: bool = False) -> list[Run[Value]]:
    """Join mentions into runs, and drop those that are denied or name no value."""
    runs: list[Run[Value]] = []
    previous_end, gap = 0, ""
    for run in _upheld(text, _tight_runs(text, weighed(mentions)), seeks_false):
        earlier_gap, gap = gap, text[previous_end : run.start]
        joinable, previous_end = bool(runs) and len(gap) <= 2 * REACH, run.end
        # The last of "A, B, D" belongs to the list, whatever follows it.
        alone = stands_alone(text, run) or (gap == earlier_gap and gap.strip(" ") == ",")
        if joinable and _ALTERNATIVE.fullmatch(gap) and (alone or not gap.endswith(_GOING_ON)):
            _join(runs[-1], run, either=True)
        elif joinable and alone and _PAUSE.fullmatch(gap) and not (runs[-1].bound or run.bound):
            _join(runs[-1], run, either=False)
        else:
            runs.append(run)
    return [run for run in runs if any(mention.value is not None for mention in run.mentions)]


def _upheld(text: str, runs: list[Run[Value]], seeks_false: bool) -> list[Run[Value]]:
    """Where the question asks for the false statement, "B is wrong" chooses B and "A is right" rejects A."""
    kept: list[tuple[Run[Value], str]] = []
    against = ("rejected", "affirmed" if seeks_false else "false")
    heading = False  # a heading that denies holds for its whole list
    sealed = 0  # so many stand in a finished tag or before one, and later remarks leave them alone
    for index, run in enumerate(runs):
        gap = text[max(runs[index - 1].end if index else 0, run.start - REACH) : run.start]
        # With the next value's first character, a clause that runs into it does not seem to end.
        limit = runs[index + 1].start + 1 if index + 1 < len(runs) else len(text)
        after = text[run.end : min(limit, run.end + 8 * REACH)]
        closing = END_TAG.search(after)
        if closing:
            after = after[: closing.end()] + after[closing.end() :].partition("\n")[0]
        said, of_all = verdict(gap, after, stands_alone(text, run))
        heading = (said in against and gap.endswith(":\n")) or (heading and gap == "\n")
        absorbs = gap.endswith("被") and "吸收" in after[:8]
        if len(kept) > sealed and said not in against and (absorbs or _TURNS_INTO.search(gap)):
            kept.pop()
        of_all = of_all and said in against
        while of_all and len(kept) > sealed and "。" not in text[kept[-1][0].end : run.start]:
            kept.pop()
        run.chosen, run.affirmed = said == "chosen", said is not None
        held = standing(text[max(0, run.start - 3 * REACH) : run.start], after)
        if said not in against and not heading and held != "foreign":
            kept.append((run, "own" if said else held))
        sealed = len(kept) if closing else sealed
    firm = any(held == "own" and not (run.weak or run.bound) for run, held in kept)
    return [run for run, held in kept if held == "own" or not firm]


def _tight_runs(text: str, mentions: Sequence[Mention[Value]]) -> list[Run[Value]]:
    runs: list[Run[Value]] = []
    starts = {mention.start for mention in mentions}
    for mention in mentions:
        gap = text[runs[-1].end : mention.start] if runs and mention.start - runs[-1].end <= REACH else "\n"
        word = gap.strip(" )项罪")
        either = word in ("或", "或者", "or", ", or", "and/or", "nor", "还是", "到", "至", "to")
        # After a mere space or bracket may come a remark about another value: "B (A is wrong)".
        goes_on = mention.end + 1 in starts and text[mention.end] == " "
        remark = gap and word in ("", "(") and not (goes_on or _CLOSED.match(text, mention.end))
        if either or (not remark and _AND.fullmatch(gap)):
            _join(runs[-1], Run([mention]), either=either)
        else:
            runs.append(Run([mention]))
    return runs


def _join(run: Run[Value], other: Run[Value], *, either: bool) -> None:
    last, first = run.mentions[-1], other.mentions[0]
    if either and last.value != first.value:
        run.alternatives.update((last, first))
    run.alternatives |= other.alternatives
    run.mentions += other.mentions
