"""Which of the values in a reply its writer settled on.

In order: a self-correction, the requested tag, an answer cue, an opening answer, the task's own cues, a
conclusion, the bare text. The first of these that names a value decides.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from lawbench_core.suites.lawbench.corrected.mentions import (
    REACH,
    Mention,
    Run,
    Value,
    gather,
    stands_alone,
    values_of,
)
from lawbench_core.suites.lawbench.corrected.spelling import unmark, unnumber

END_TAG = re.compile(r"[<\[【〈《(] ?/? ?eoa ?/?[>\]】〉》)]|[<\[【]/[^<>\[\]【】\n]{1,8}[>\]】]")
ANSWER_TAGS = "正确答案|最终答案|参考答案|答案|回答|(?:final |correct )?answer"

_LINK = (
    r"(?:[ :=\n(\[【{\"'“‘「《—>→]|-+ |应该|应当|应|就|确实|只能|可能|大概|选项|选择|如下|[是为选了]"
    r"|is|are|would|should|must|will|be|probably|likely|clearly|option|choice|point|letter)"
)
_LINKED = re.compile(f"{_LINK}{{0,12}}+")
_EXAMPLE = re.compile(
    r"(?:例如|比如|譬如|示例|样例|形如|,如|for example|e\.g\.|answer in the (?:following )?format)[ :,\"“]{0,3}"
    r"[\[【][^\[\]【】\n]{1,8}[\]】][^<\[\n]{0,40}<eoa>|[\[【][^\[\]【】\n]{1,8}[\]】] ?(?:和|与|and) ?<eoa>"
)
_CORRECTION = re.compile(
    r"(?:(?<![^,;。.!?…\n >—-])[哦啊噢嗯]?,?(?:不对|不|错了|[我刚才]{0,3}[说写算看搞选]错了|等等|等一下|抱歉|对不起"
    r"|no|wait|sorry|oops|actually)[,。.!…—\n ]{1,6}){1,3}"
    r"(?:我?(?:正确|最终)?的?答案|应该|应当|其实|应|[是选]|(?:the )?(?:correct )?answer|it's|it|i meant?|make that|(?<=,)|(?<=, ))"
    r"|(?:更正|订正|纠正一下|改选|改成|改为|修正为|correction)(?:一下)?,?(?:答案)?"
)
_FINAL_CUE = re.compile(r"(?:最终|最后)的?(?:答案|选择?|结论)|final (?:answer|choice)")
_ANSWER_CUE = re.compile(
    r"答案(?!解析|分析)|回答(?= ?:)|答(?= ?:)|结论(?= ?[:是为])|(?:[故应当我]|所以|因此|本题|该),?选|正确的?选项|正确的(?=是)"
    r"|answer|(?:correct|right|best) (?:option|choice)|choose|select|pick|go with"
)
_CONCLUSION = re.compile(
    r"综上|因此|所以|总之|由此|故(?!意)|即(?!使)|therefore|thus|hence|in conclusion|(?<![a-z])so[ ,]"
)
_FINALLY = (
    r"综上|最终|总之|重新|仔细|再想|再看|更正|不对|错了|in conclusion|final|wait|on reflection|on second"
)
_SUMMING_UP = re.compile(_FINALLY)
_MOVING_ON = re.compile(
    rf"{_FINALLY}|因此|所以|故(?!意)|但|然而|不过|其实|实际|therefore|thus|however|but |actually"
)
_HEDGE = re.compile(r"(?:或者?|也有?可能|也许|也可以?|or|maybe|alternatively)[^,;。\n]{0,8}$")
_AS_WELL = re.compile(
    r"[ )项罪]{0,3}(?:(?:也|同样)(?:是|说得通|对|正确|可以|有可能|可能|行)|(?:is|may|could|might) also)"
)
_EXPLANATION = re.compile(
    r"(?:解析|理由|分析|解释|说明|原因|计算过程|注|explanation|reasons?|reasoning|note)(?:如下)?(?: ?[:\]】]|\n)|因为|because"
)
_SENTENCE_END = re.compile(r"[。!?\n]|\.(?: |$)")
_CLAUSE_END = re.compile(r"[。!?\n,;]|\.(?: |$)")
_OPENING = re.compile(
    r"(?:[ (\[【\"'“‘「《]|选项|选|我认为|我觉得|应该|应|[是为]|有期徒刑|拘役|option){0,6}+"
)
_OPENING_END = re.compile(r"[ 项罪)]{0,3}[:.、)](?! ?错)")
_SHORT = 48


@dataclass(frozen=True)
class Cues:
    """The words with which one kind of answer is announced."""

    tags: str  # names that may stand in brackets or before a colon
    firm: str = ""  # as good as "the answer is"
    usual: str = ""  # also used on the way to an answer
    adjacent: bool = False  # only linking words may stand between a cue and its value

    @cached_property
    def tag(self) -> re.Pattern[str]:
        return re.compile(rf"[\[【<〔〖(《「{{] ?(?:{self.tags}|{ANSWER_TAGS}) ?:?[\]】>〕〗)》」}}]")

    @cached_property
    def announcing(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        named = f'(?:{self.tags})(?=["”]? ?(?::|[是为]|应|如下|is|are|would))'
        firm = "|".join(filter(None, (_ANSWER_CUE.pattern, self.firm)))
        return re.compile(firm), re.compile("|".join(filter(None, (named, self.usual))))


def prepare(reply: str) -> str:
    """The text in which to look for mentions. A boxed value counts as a tagged one."""
    text = unnumber(unmark(reply, "[答案]{}<eoa>"))
    return _EXAMPLE.sub("", text).strip() or text


class Settling(Generic[Value]):
    """One reply's mentions, weighed."""

    def __init__(
        self, text: str, mentions: Sequence[Mention[Value]], cues: Cues, *, seeks_false: bool = False
    ) -> None:
        self._text = text
        self._cues = cues
        self._tags = self._find_tags()
        runs = gather(text, mentions, seeks_false=seeks_false)
        self._runs = [run for run in runs if values_of([run]) != [None]]
        self._starts = [run.start for run in self._runs]

    def one(self, adds_up: Callable[[list[Value]], bool] | None = None) -> list[Value]:
        """The value settled on; all the rivals if the writer did not settle; nothing if none was named.

        `adds_up` says whether the last of several values is a total of the others.
        """
        runs = self._decisive(several=False)
        runs = self._latest(runs, _MOVING_ON)
        values = values_of(runs)
        named = [value for value in values if value is not None]
        if len(named) < len(values):
            return []
        if adds_up and len(named) > 2 and len(runs[-1].mentions) == 1 and adds_up(named):
            return named[-1:]
        also = [run for run in self._runs if _AS_WELL.match(self._text, run.end)] if runs else []
        return [value for value in values_of(runs + also) if value is not None]

    def several(self) -> list[Value]:
        """The list settled on, without values that are only offered as alternatives."""
        runs = self._latest(self._decisive(several=True), _SUMMING_UP)
        firm = (run for run in runs if not run.hedged or len(values_of([run])) == 1)
        return [value for value in values_of(firm) if value is not None]

    def _decisive(self, *, several: bool) -> list[Run[Value]]:
        if not self._runs:
            return []
        if corrected := self._corrected():
            return corrected
        if self._tags:
            tagged = [run for start, end, _ in self._tags for run in self._in_tag(start, end, several)]
            # A finished tag holds the answer, even if that is none of the task's values.
            if tagged or any(closed for _, _, closed in self._tags):
                return tagged
        return self._untagged(0, len(self._text), several)

    def _untagged(self, start: int, end: int, several: bool) -> list[Run[Value]]:
        runs = self._between(start, end)
        if not runs or (len(runs) == 1 and not runs[0].weak):
            return runs
        for found in self._statements(runs, start, end, several):
            if found:
                return sorted({run.start: run for run in found}.values(), key=lambda run: run.start)
        return []

    def _statements(
        self, runs: list[Run[Value]], start: int, end: int, several: bool
    ) -> Iterator[list[Run[Value]]]:
        firm, usual = self._cues.announcing
        strong = [run for run in runs if not run.weak]
        yield self._cued(_FINAL_CUE, start, end, several)
        yield self._cued(firm, start, end, several) + [run for run in strong if run.chosen]
        opening = self._opening(runs, start, end, several)
        if several:
            explained = _EXPLANATION.search(self._text, opening[0].end, end) if opening else None
            yield opening + self._cued(usual, start, explained.start() if explained else end, several)
        else:
            cued = self._cued(usual, start, end, several)
            yield [] if cued and self._listed(opening, cued) else opening
            yield cued
        yield [run for run in strong if run.affirmed]
        yield self._cued(_CONCLUSION, start, end, several)
        explained = _EXPLANATION.search(self._text, strong[0].end, end) if strong else None
        yield self._between(strong[0].start, explained.start(), strong=True) if explained else strong
        if end - start <= _SHORT:
            yield runs

    def _listed(self, opening: list[Run[Value]], cued: list[Run[Value]]) -> bool:
        """Whether the opening value is only the first step on the way to a cued one."""
        return bool(opening) and not _EXPLANATION.search(self._text, opening[0].end, cued[-1].start)

    def _find_tags(self) -> list[tuple[int, int, bool]]:
        """Where each tag's content lies, and whether an end tag closes it."""
        marks = list(self._cues.tag.finditer(self._text))
        limits = [mark.start() for mark in marks[1:]] + [len(self._text)]
        tags = []
        for mark, limit in zip(marks, limits, strict=False):
            closing = END_TAG.search(self._text, mark.end(), limit)
            end = closing.start() if closing else limit
            if any(map(str.isalnum, self._text[mark.end() : end])):
                tags.append((mark.end(), end, bool(closing)))
        return tags

    def _in_tag(self, start: int, end: int, several: bool) -> list[Run[Value]]:
        runs = self._between(start, end)
        if not runs:
            return []
        line_end = self._text.find("\n", runs[0].end, end)
        if self._text[start : runs[0].start].strip(" :\n").count("\n"):
            return []
        if several:
            return self._list_from(start, runs[0], end)
        end = end if line_end < 0 else line_end
        direct = _LINKED.fullmatch(self._text, start, runs[0].start)
        if direct and (self._cues.adjacent or stands_alone(self._text, runs[0])):
            return (
                runs[:1]
                if len(runs) == 1
                else self._cued(_FINAL_CUE, start, end, False) or self._total(runs, end)
            )
        return self._untagged(start, end, several)

    def _total(self, runs: list[Run[Value]], end: int) -> list[Run[Value]]:
        """The first run, unless its sentence goes on to a cued one."""
        stop = _SENTENCE_END.search(self._text, runs[0].end, end)
        cues = () if self._cues.adjacent else self._cues.announcing
        later = (self._cued(cue, runs[0].end, stop.start() if stop else end, False) for cue in cues)
        return next(filter(None, later), runs[:1])

    def _corrected(self) -> list[Run[Value]]:
        """What directly follows the last "no, wait" that comes after a first attempt."""
        if len(self._runs) == 1:
            return []
        for mark in reversed(list(_CORRECTION.finditer(self._text, self._runs[0].end))):
            tag = self._cues.tag.search(self._text, mark.end(), mark.end() + REACH)
            start = (
                tag.end() if tag and _LINKED.fullmatch(self._text, mark.end(), tag.start()) else mark.end()
            )
            run = self._next(start)
            if run and self._is_linked(start, run, adjacent=True) and stands_alone(self._text, run):
                return [run]
        return []

    def _cued(self, cue: re.Pattern[str], start: int, end: int, several: bool) -> list[Run[Value]]:
        found: list[Run[Value]] = []
        for mark in cue.finditer(self._text, start, end):
            if found and mark.end() <= found[-1].start:
                continue
            # "Therefore," and "in short," reach over their comma.
            after = mark.end() + self._text.startswith(("所述,",), mark.end()) * 2
            after += cue is _CONCLUSION and self._text.startswith(",", after)
            run = self._next(after)
            if run and run.start < end and self._is_linked(after, run, self._cues.adjacent and not several):
                found += self._list_from(after, run, end) if several else [run]
        return found

    def _is_linked(self, start: int, run: Run[Value], adjacent: bool) -> bool:
        if run.start - start > 2 * REACH:
            return False
        if _LINKED.fullmatch(self._text, start, run.start):
            return True
        gap = self._text[start : run.start].replace(":\n", ":").replace(":\n", ":").lstrip("\n")
        if _CLAUSE_END.search(gap):
            return False
        return gap.rstrip(' ("“').endswith((":", "是", "为", " is", " be", "option")) or not (
            adjacent or run.weak
        )

    def _list_from(self, start: int, first: Run[Value], end: int) -> list[Run[Value]]:
        """The runs in the first one's sentence and, where it begins a line, those that begin the next lines."""
        runs = [first]
        bulleted = "\n" in self._text[start : first.start] or start == 0
        in_sentence = True
        for index in range(bisect_left(self._starts, first.start) + 1, len(self._runs)):
            run = self._runs[index]
            gap = (runs[-1].end if in_sentence else self._runs[index - 1].end, run.start)
            if run.start >= end or _EXPLANATION.search(self._text, *gap):
                break
            in_sentence = in_sentence and not _SENTENCE_END.search(self._text, *gap)
            if not in_sentence and not bulleted:
                break
            line = self._text.rfind("\n", *gap)
            if not run.weak and (
                in_sentence or (line >= 0 and _OPENING.fullmatch(self._text, line + 1, run.start))
            ):
                runs.append(run)
            elif in_sentence:
                break
        return runs

    def _opening(self, runs: list[Run[Value]], start: int, end: int, several: bool) -> list[Run[Value]]:
        """A reply that begins with a value on its own, and then explains it."""
        if not _OPENING.fullmatch(self._text, start, runs[0].start) or not self._heads(runs[0]):
            return []
        if several:
            return self._list_from(0, runs[0], end) if start == 0 else self._list_from(start, runs[0], end)
        explained = _EXPLANATION.search(self._text, runs[0].end, end)
        others = self._between(runs[0].end, explained.start() if explained else end)
        rivals = [run for run in others if self._text[run.start - 1] in "\n;。 " and self._heads(run)]
        return [runs[0], *(run for run in rivals if not run.weak or runs[0].weak)]

    def _heads(self, run: Run[Value]) -> bool:
        return (
            stands_alone(self._text, run)
            or bool(_OPENING_END.match(self._text, run.end))
            or (self._text.startswith(("(", " ("), run.end))
        )

    def _latest(self, runs: list[Run[Value]], turn: re.Pattern[str]) -> list[Run[Value]]:
        """A later statement replaces an earlier one only where the writer says that it does."""
        for index in range(len(runs) - 1, 0, -1):
            start, end = runs[index - 1].end, runs[index].start
            if turn.search(self._text, start, end) and not _HEDGE.search(
                self._text, max(start, end - REACH), end
            ):
                return runs[index:] if self._is_stated(runs[index]) else runs
        return runs

    def _is_stated(self, run: Run[Value]) -> bool:
        return not self._cues.adjacent or run.affirmed or self._heads(run) or bool(self._tags)

    def _next(self, position: int) -> Run[Value] | None:
        index = bisect_left(self._starts, position)
        return self._runs[index] if index < len(self._runs) else None

    def _between(self, start: int, end: int, *, strong: bool = False) -> list[Run[Value]]:
        runs = self._runs[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        return [run for run in runs if not run.weak] if strong else runs
