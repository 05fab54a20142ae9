"""The ways in which a reply states a value: after a cue, as its opening, as a list, as a correction."""

import re
from bisect import bisect_left
from typing import Generic, NamedTuple

from lawbench_core.readers.cues import END_TAG, Cues
from lawbench_core.readers.mentions import REACH, Run, Value, stands_alone

_LINK = re.compile(
    r"(?>(?:[ :=\n(\[【{\"'“‘「《—>→]|-+ |应该|应当|应|就|确实|只能|可能|大概|选项|选择|如下|[是为选了]"
    r"|is|are|would|should|must|will|be|probably|likely|clearly|option|choice|point|argument|letter){0,12})"
)
_CORRECTION = re.compile(
    r"(?:(?<![^,;。.!?…\n >—-])[哦啊噢嗯]?,?(?:不对|不|[我刚才]{0,3}[说写算看搞选]?错了|等等|等一下|抱歉"
    r"|对不起|no|wait|sorry|oops|actually)[,。.!…—\n ]{1,6}){1,3}"
    r"(?:我?(?:正确|最终)?的?答案|应该|应当|其实|[应是选]|(?:the )?(?:correct )?answer|it's|it|i meant?"
    r"|make that|(?<=,)|(?<=, )|(?<=no\. ))"
    r"|(?:更正|订正|纠正一下|改选|改成|改为|修正为|correction)(?:一下)?,?(?:答案)?"
)
_EXPLANATION_HEADING = re.compile(
    r"(?:解析|理由|分析|解释|说明|原因|计算过程|注|explanation|reasons?|reasoning|note)"
    r"(?:如下)?(?: ?[:\]】]|\n)"
)
_EXPLANATION = re.compile(f"{_EXPLANATION_HEADING.pattern}|因为|because")
_SENTENCE_END = re.compile(r"[。!?\n]|\.(?: |$)")
_CLAUSE_END = re.compile(r"[。!?\n,;]|\.(?: |$)")
_OPENING = re.compile(
    r"(?>(?:[ (\[【\"'“‘「《]|选项|我认为|我觉得|应该|[选应是为]|有期徒刑|拘役|option"
    r"|(?:中华人民共和国)?刑法》?){0,6})"
)
_HEADING_END = re.compile(r"[ 项罪)]{0,3}[:.、)](?! ?错)| ?\(")
_IN_ADDITION = re.compile(r"[。\n] ?(?:另外?|此外|同时|还|并|以及|also)[^。\n]{0,12}$")


class Tag(NamedTuple):
    """Where a tag's content lies."""

    start: int
    end: int
    closed: bool


class Statements(Generic[Value]):
    """Finds the runs that a stretch of the text states in each way. `several` asks for whole lists."""

    def __init__(
        self, text: str, runs: list[Run[Value]], cues: Cues, several: bool, *, reasons_inline: bool
    ) -> None:
        """With `reasons_inline`, each value may have its "because", which then does not end the answer."""
        self._reasons_inline = reasons_inline
        self.text = text
        self.runs = runs
        self._cues = cues
        self._several = several
        self._starts = [run.start for run in runs]

    def between(self, start: int, end: int) -> list[Run[Value]]:
        return self.runs[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def explanation(self, start: int, end: int) -> int:
        """Where an explanation begins, or the end."""
        heading = (_EXPLANATION_HEADING if self._reasons_inline else _EXPLANATION).search(
            self.text, start, end
        )
        return heading.start() if heading else end

    def sentence_end(self, start: int, end: int) -> int:
        stop = _SENTENCE_END.search(self.text, start, end)
        return stop.start() if stop else end

    def follows_directly(self, position: int, run: Run[Value]) -> bool:
        return bool(_LINK.fullmatch(self.text, position, run.start))

    def is_heading(self, run: Run[Value]) -> bool:
        """Whether the run is put forward by itself, and is not the subject of a remark."""
        # In "A: its text, and more" the mention takes in the text, and the letter still heads the line.
        ends = (run.end, run.mentions[-1].start + 1) if self._reasons_inline else (run.end,)
        return stands_alone(self.text, run) or any(_HEADING_END.match(self.text, end) for end in ends)

    def begins_line(self, run: Run[Value]) -> bool:
        reach = max(0, run.start - REACH)
        line = self.text.rfind("\n", reach, run.start) + 1
        return bool((line or not reach) and _OPENING.fullmatch(self.text, line, run.start))

    def tags(self) -> list[Tag]:
        marks = list(self._cues.tag.finditer(self.text))
        limits = [mark.start() for mark in marks[1:]] + [len(self.text)]
        tags = []
        for mark, limit in zip(marks, limits, strict=False):
            closing = END_TAG.search(self.text, mark.end(), limit)
            end = closing.start() if closing else limit
            if any(map(str.isalnum, self.text[mark.end() : end])):
                tags.append(Tag(mark.end(), end, bool(closing)))
        return tags

    def corrected(self) -> list[Run[Value]]:
        """What directly follows the last "no, wait" that comes after a first attempt."""
        marks = list(_CORRECTION.finditer(self.text, self.runs[0].end)) if len(self.runs) > 1 else []
        for mark in reversed(marks):
            tag = self._cues.tag.search(self.text, mark.end(), mark.end() + REACH)
            start = tag.end() if tag and _LINK.fullmatch(self.text, mark.end(), tag.start()) else mark.end()
            run = self._next(start)
            if run and self._is_linked(start, run, adjacent=True) and stands_alone(self.text, run):
                return [run]
        return []

    def cued(self, cue: re.Pattern[str], start: int, end: int) -> list[Run[Value]]:
        firsts: dict[int, Run[Value]] = {}
        bulleted = set()
        for mark in cue.finditer(self.text, start, end):
            run = self._next(mark.end())
            if run and run.start < end and self._is_linked(mark.end(), run, self._cues.adjacent):
                firsts[run.start] = run
                if "\n" in self.text[mark.end() : run.start]:
                    bulleted.add(run.start)
        limits = [*firsts, end][1:]
        return [
            run
            for first, limit in zip(firsts.values(), limits, strict=True)
            for run in self.listed(first, limit, bulleted=first.start in bulleted)
        ]

    def opening(self, start: int, end: int) -> list[Run[Value]]:
        """The value with which the stretch begins, and any that are put forward in the same way."""
        first = self._next(start)
        if not first or not _OPENING.fullmatch(self.text, start, first.start) or not self.is_heading(first):
            return []
        if self._several:
            return self.listed(first, end, bulleted=True)
        others = self.between(first.end, self.explanation(first.end, end))
        rivals = (run for run in others if self.text[run.start - 1] in "\n;。 " and self.is_heading(run))
        return [first, *(run for run in rivals if first.weak or not run.weak)]

    def listed(self, first: Run[Value], end: int, *, bulleted: bool) -> list[Run[Value]]:
        """The first run with those that continue its list, in its sentence or at the head of later lines."""
        if not (self._several or bulleted):
            return [first]
        end = self.explanation(first.end, end)
        sentence_end = self.sentence_end(first.end, end)
        runs = [first]
        for run in self.between(first.end, end):
            bullet = bulleted and self.begins_line(run)
            if self._several:
                added = _IN_ADDITION.search(self.text, max(0, run.start - REACH), run.start)
                belongs = bool(bullet or added or run.start < sentence_end)
            else:
                belongs = bullet and self._ends_alike(first, run)
            if belongs and not run.weak:
                runs.append(run)
        return runs

    def _ends_alike(self, first: Run[Value], run: Run[Value]) -> bool:
        """Lines of one list have one form, while an answer and the remarks under it do not."""
        after, other = (self.text[each.end : each.end + 1] or "\n" for each in (first, run))
        return after == other and self.is_heading(run)

    def _is_linked(self, start: int, run: Run[Value], adjacent: bool) -> bool:
        if run.start - start > 2 * REACH:
            return False
        if self.follows_directly(start, run):
            return True
        gap = re.sub(":\n+", ":", self.text[start : run.start]).lstrip("\n")
        if _CLAUSE_END.search(gap):
            return False
        introduced = gap.rstrip(' ("“').endswith((":", "是", "为", " is", " be", "option"))
        return introduced or not (adjacent or run.weak)

    def _next(self, position: int) -> Run[Value] | None:
        index = bisect_left(self._starts, position)
        return self.runs[index] if index < len(self.runs) else None
