"""Values named in a reply, and how the words around them join, deny or set them aside."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value", bound=Hashable)

# Words are looked for only this close to a mention, which keeps reading linear.
REACH = 32

_OR = (
    r"(?:或者?|抑或|亦或|还是|要么|又或者?|或许|也许|可能|也有?可能|也可以?|也|还可能|不排除|其次|备选|不然|否则"
    r"|or|maybe|perhaps|possibly|alternatively|otherwise|vs|also)"
)
_FILLER = (
    r"(?:[ :()\[\]【】\"'“”‘’「」《》]|选项|选择|答案|[是为选项罪]|有期徒刑|拘役|判处?|刑法|构成|共计|人民币"
    r"|options?|it|is|be|could|might|may|the|answer)"
)
_GLOSS = r"(?:罪? ?\([^()\n]{1,24}\))?"
_ALTERNATIVE = re.compile(
    rf"{_GLOSS}(?:{_FILLER}|[,;。.、?\n]|但|不过|当然|but){{0,12}}+(?:{_OR}(?:{_FILLER}|,){{0,12}}+){{1,3}}"
)
_AND = re.compile(
    rf"{_GLOSS}{_FILLER}{{0,8}}+(?:(?:[、/|&+~\\-]|, ?and|,?(?:以及|还有|[和与及跟])|and){_FILLER}{{0,8}}+)?"
)
_PAUSE = re.compile(rf"{_GLOSS}(?:{_FILLER}|[,;。.?\n]){{1,16}}+")
_CLOSED = re.compile(
    rf"{_GLOSS}(?:[ )\]】\"'”’」》项罪吧]|选项){{0,6}}+"
    r"(?:$|[,;。!?\n<\[]|\.(?:$|\n)|[都均皆也]是?(?:对|正确|可|有可能|行)|are (?:both |all )?(?:correct|right))"
)
_DENIED_BEFORE = re.compile(
    r"(?:不(?:应该?|应当|能|可能|会|宜|要|该)?(?:是|为|选择?|构成|成立|属于?|算|涉及|适用|存在|包[括含]|认定为?|定|判处?)?"
    r"|[并而绝]?非|没有?|无|未(?:构成|涉及|触发|提及)?|排除了?|除了|是否(?:是|为|构成)?|区别于|不同于"
    r"|(?:如果|若|假如|假设)(?:是|选择?)?|误(?:选|认为是?|以为是?)|错误的?(?:答案|选项)[是为]?"
    r"|(?<![a-z])(?:not|n't|never|neither|nor|except|than|instead of|rule out|eliminate)(?: be| choose)?)"
    r"(?:[ :(\[\"'“‘「《]|选项|有期徒刑|刑法|人民币|option){0,4}$"
)
_DENIED_AFTER = re.compile(
    r"(?:[ )\]\"'”’」》项罪]|选项|的?(?:说法|表述|观点)|[两三]项|[都均皆也]|显然|明显|肯定|是){0,6}+"
    r"(?:[:,(] ?(?=(?:错误?|不对|不正确)(?:$|[,;。.)\n])))?"
    r"(?:(?P<false>错|有误|不对|不正确|不准确|不成立|不符合|[✗✘❌]|(?:is|are) (?:all |both )?(?:wrong|incorrect|false))"
    r"|不当?选|不[能应可]选|不是(?:$|[,;。.\n]|正确|答案)|不适用|不构成(?:$|[,;。\n])|[可应被]?以?排除|(?:is|are)(?: not|n't))"
)
_AFFIRMED = re.compile(
    r"(?:[ )\]\"'”’」》项罪]|选项|的?(?:说法|表述|观点)|才|是|为){0,6}+"
    r"(?:(?P<chosen>[^,;。\n]{0,4},?(?<!不)当选|最?符合题意|(?:正确|最佳)的?(?:答案|选项)|is the (?:correct |right |best )?"
    r"(?:answer|option|choice))|[:,(]? ?(?:正确|对的?(?:$|[,;。.)\n])|[✓✔√✅]|is (?:correct|right|true)))"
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
    hedged: bool = False  # they are offered as alternatives
    affirmed: bool = False  # followed by "is right"
    chosen: bool = False  # followed by "is the answer"

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end

    @property
    def weak(self) -> bool:
        return all(mention.weak for mention in self.mentions)


def values_of(runs: Iterable[Run[Value]]) -> list[Value | None]:
    return list(dict.fromkeys(mention.value for run in runs for mention in run.mentions))


def stands_alone(text: str, run: Run[Value]) -> bool:
    """Whether its clause ends with the run, so that nothing is said about it."""
    return bool(_CLOSED.match(text, run.end))


def gather(text: str, mentions: Sequence[Mention[Value]], *, seeks_false: bool = False) -> list[Run[Value]]:
    """Join mentions into runs and drop those that are denied.

    Where the question asks for the false statement, "B is wrong" chooses B and "A is right" rejects A.
    """
    runs: list[Run[Value]] = []
    previous_end = 0
    joinable = False
    for run in _tight_runs(text, mentions):
        denied = bool(_DENIED_BEFORE.search(text, max(previous_end, run.start - REACH), run.start))
        gap, previous_end = (previous_end, run.start), run.end
        against, support = _DENIED_AFTER.match(text, run.end), _AFFIRMED.match(text, run.end)
        run.chosen = bool(support and support["chosen"])
        run.affirmed = bool(support)
        if seeks_false and not run.chosen and (support or (against and against["false"])):
            denied, run.affirmed = denied or bool(support), not support
        elif against and not run.chosen:
            denied = True
        if denied:
            joinable = False
            continue
        alternative = joinable and _fills(_ALTERNATIVE.fullmatch, text, *gap) and not _is_about(text, run)
        if alternative or (joinable and _fills(_PAUSE.fullmatch, text, *gap) and stands_alone(text, run)):
            runs[-1].mentions += run.mentions
            runs[-1].hedged |= run.hedged or alternative
        else:
            runs.append(run)
        joinable = True
    return runs


def _is_about(text: str, run: Run[Value]) -> bool:
    """ "Otherwise A would…" goes on to say something about A, and does not offer it."""
    return text.endswith(
        ("其次,", "否则", "否则,", "otherwise ", "also, "), 0, run.start
    ) and not stands_alone(text, run)


def _tight_runs(text: str, mentions: Sequence[Mention[Value]]) -> list[Run[Value]]:
    runs: list[Run[Value]] = []
    for mention in mentions:
        gap = text[runs[-1].end : mention.start] if runs and mention.start - runs[-1].end <= REACH else "\n"
        either = gap.strip(" 罪项") in ("或", "或者", "or", "nor", "还是")
        # After a mere space or bracket may come a remark about another value: "B (A is wrong)".
        remark = gap.strip(" )项罪") in ("", "(") and gap and not _CLOSED.match(text, mention.end)
        if either or (not remark and _AND.fullmatch(gap)):
            runs[-1].mentions.append(mention)
            runs[-1].hedged |= either
        else:
            runs.append(Run([mention]))
    return runs


def _fills(pattern: Callable[[str, int, int], object], text: str, start: int, end: int) -> bool:
    return end - start <= 2 * REACH and bool(pattern(text, start, end))
