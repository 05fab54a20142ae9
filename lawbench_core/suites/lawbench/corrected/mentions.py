"""Values named in a reply, and how the words around them join, deny or set them aside."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Value = TypeVar("Value", bound=Hashable)

# Words are looked for only this close to a mention, which keeps reading linear.
REACH = 32

_OR = (
    r"(?:或许|或者?|抑或|亦或|还是|要么|又或者?|也许|也有?可能|也可以?|也|还可能|可能|不能?排除|无法排除|其次|备选|不然|否则"
    r"|or|maybe|perhaps|possibly|alternatively|otherwise|vs|also)"
)
# These may also begin a remark about the next value, as in "otherwise A would apply".
_GOING_ON = ("其次,", "否则", "否则,", "otherwise ", "also, ")
_DRESSING = r"[ ()\[\]【】\"'“”‘’「」《》项罪]|选项|有期徒刑|拘役|刑法|options?"
_FILLER = rf"(?:选择|{_DRESSING}|[:是为选]|答案|判处?|构成|共计|人民币|it|is|be|could|might|may|the|answer)"
_GLOSS = r"(?:罪? ?\([^()\n]{1,24}\))?"
_ALTERNATIVE = re.compile(
    rf"{_GLOSS}(?:{_FILLER}|[,;。.、?\n]|但|不过|当然|but){{0,12}}?(?:{_OR}(?:{_FILLER}|,){{0,12}}+){{1,3}}"
)
_AND = re.compile(
    rf"{_GLOSS}{_FILLER}{{0,8}}+(?:(?:[、/|&+~\\-]|, ?and|,?(?:以及|还有|[和与及跟])|and){_FILLER}{{0,8}}+)?"
)
_PAUSE = re.compile(rf"{_GLOSS}(?:{_DRESSING}|[,;。.?\n]){{1,16}}+")
_TRAILER = r"[ )\]】\"'”’」》项罪吧]|选项"
_END = r"(?:$|[,;。.!)\n])"
_CLOSED = re.compile(
    rf"{_GLOSS}(?:{_TRAILER}){{0,6}}+(?:$|[,;。!?\n<\[]|\.(?:$|\n)"
    r"|[都均皆也]是?(?:对|正确|可|有可能|行)|are (?:both |all )?(?:correct|right))"
)
_DENIED_BEFORE = re.compile(
    r"(?:不(?:应该?|应当|能|可能|会|宜|要|该)?"
    r"(?:[是为算定]|选择?|构成|成立|属于?|涉及|适用|存在|包[括含]|认定为?|(?:认为|觉得)(?:答案)?[是选]|符合|触发|判处?)?"
    r"|[非无]|(?:没有?|未)(?:构成|涉及|触发|提及)?|(?<!不)(?<!不能)(?<!无法)排除了?|(?<!排)除了?|是否(?:是|为|构成)?|区别于|不同于"
    r"|(?:如果|若|假如|假设)(?:是|选择?)?|误(?:选|认为是?|以为是?)|(?P<false>错误的?(?:答案|选项)?[是为:])"
    r"|(?:n't|(?<![a-z])(?:not|cannot|never|neither|nor|except|than|instead of"
    r"|anything but|rule out|eliminate))"
    r"(?: be| choose| (?:think|believe)(?: it is| it's| the answer is)?)?)"
    r"(?:[ :(\[\"'“‘「《]|选项|有期徒刑|刑法|人民币|option){0,4}$"
)
_SUBJECT = rf"(?:{_TRAILER}|的?(?:说法|表述|观点)|[两三]项|[都均皆也才是为]|显然|明显|肯定){{0,6}}+"
_DENIED_AFTER = re.compile(
    rf"{_SUBJECT}(?:[:,.(] ?(?=(?:错误?|不对|不正确){_END}))?"
    r"(?:(?P<false>错(?!不了)|有误|不太?(?:对|正确|准确)|不成立|不符合|[✗✘❌]"
    r"|有问题|不妥|于法无据|(?:没有|缺乏)(?:法律)?依据"
    r"|(?:is|are) (?:all |both |also )?(?:wrong|incorrect|false))"
    rf"|不[当能应可]?选(?![ a-f])|不是(?:{_END}|正确|答案)|不适用|不构成{_END}|: ?[无否]{_END}"
    r"|无(?:异议|争议)|[可应被]?以?排除|干扰项|"
    rf"吗?\? ?(?:不[是对]?|no){_END}|[以之]外|(?:is|are|does)(?: also)?(?: not|n't))"
)
_AFFIRMED = re.compile(
    rf"{_SUBJECT}(?:(?P<chosen>[^,;。\n]{{0,4}},?(?<!不)当选|最?符合题意|(?:正确|最佳)的?(?:答案|选项)|莫属"
    r"|最(?:合适|恰当|准确|符合|合理)|is the (?:correct |right |best )?(?:answer|option|choice))"
    rf"|[:,.(] ?(?:正确|对){_END}|正确|对的?{_END}|: ?[✓✔√✅]|[✓✔√✅]|is (?:correct|right|true))"
)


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


def gather(text: str, mentions: Sequence[Mention[Value]], *, seeks_false: bool = False) -> list[Run[Value]]:
    """Join mentions into runs, and drop those that are denied or name no value."""
    runs: list[Run[Value]] = []
    previous_end = 0
    joinable = False
    for run in _tight_runs(text, mentions):
        gap = text[max(previous_end, run.start - 2 * REACH) : run.start]
        joinable = joinable and run.start - previous_end <= 2 * REACH
        previous_end = run.end
        if not _passes_verdict(text, run, gap[-REACH:], seeks_false):
            joinable = False
            continue
        alone = stands_alone(text, run)
        if joinable and _ALTERNATIVE.fullmatch(gap) and (alone or not gap.endswith(_GOING_ON)):
            _join(runs[-1], run, either=True)
        elif joinable and alone and _PAUSE.fullmatch(gap) and not (runs[-1].bound or run.bound):
            _join(runs[-1], run, either=False)
        else:
            runs.append(run)
        joinable = True
    return [run for run in runs if any(mention.value is not None for mention in run.mentions)]


def _passes_verdict(text: str, run: Run[Value], before: str, seeks_false: bool) -> bool:
    """Note what the words around it say of the run, and tell whether it survives them.

    Where the question asks for the false statement, "B is wrong" chooses B and "A is right" rejects A.
    """
    denial = _DENIED_BEFORE.search(before)
    if denial and not text.startswith("莫属", run.end):
        run.chosen = seeks_false and bool(denial["false"])
        return run.chosen
    against, support = _DENIED_AFTER.match(text, run.end), _AFFIRMED.match(text, run.end)
    run.chosen = bool(support and support["chosen"])
    run.affirmed = bool(support)
    if run.chosen:
        return True
    if seeks_false and (support or (against and against["false"])):
        run.affirmed = not support
        return run.affirmed
    return not against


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
