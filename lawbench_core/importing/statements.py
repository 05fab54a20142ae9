"""What a block of lines states: its stem, options, keys, kind and points, and those of its sub-questions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lawbench_core.errors import InputError, excerpt
from lawbench_core.importing import headings, key_points, keys
from lawbench_core.importing.assembly import Block
from lawbench_core.importing.draft import MAX_QUESTION_LENGTH, Piece, Question
from lawbench_core.importing.options import LETTERS, split_options
from lawbench_core.importing.pieces import joined
from lawbench_core.importing.roles.position import LOOSE_NUMBER, SCOPE
from lawbench_core.importing.terms import AMOUNT, CLOSED, STATED_POINTS, differ, kind_named, points_in
from lawbench_core.schema import Message
from lawbench_core.wording import message

_KIND = r"([单多]选|[单多]项选择|不定项选?择?|判断|简答|论述|填空|问答|主观|名词解释|案例分析)"
_TAG = re.compile(rf"[(（【\[]{_KIND}题?(?:[,， ]+({AMOUNT}) ?分)?[)）】\]]|^{_KIND}题(?=$|[\s(（:：])[:：]?")
_KEY_IN_STEM = re.compile(
    r"(?<![A-Za-z])(?:[(（\[【]|_{1,9})\s*([A-KＡ-Ｋ](?>(?:[ 、,，]{0,2}[A-KＡ-Ｋ])*)|"
    r"[√×✓✔✗✘]|对|错|正确|错误|[TFX])\s*(?:[)）\]】]|_{1,9})"
    r"|(?<=[)）。？?])\s*([A-K]{1,6}|[√×✓✔✗✘])$|(?<=[(（ ][)）])。?\s*(对|错|正确|错误)$"
)
_TICK = re.compile(r"\s*(?:[(（【\[](?:正确答案|答案|[√✓✔])[)）】\]]|[√✓✔✅])\s*$")
_LABELLED = ("key", "key points", "entry", "explanation", "articles", "stem", "points", "type")


def questions_of(block: Block, place: Message) -> list[Question]:
    """One question, or one for each sub-question that has an answer of its own."""
    parts = block.parts
    if parts and not any(part.keys or part.options for part in parts[:-1]) and not _keyed_in_stems(parts):
        last = parts[-1]
        if not last.options or not _answers_apart(last, len(parts)):
            block.options, last.options = block.options + last.options, []
        block.take_answer(last)
        last.keys, last.explanation, last.marking = [], [], []
    answers = _answers_apart(block, len(parts)) if len(parts) > 1 and not block.options else []
    if not answers and not any(part.keys or part.options for part in parts) and not _keyed_in_stems(parts):
        question = whole(block, place)
        weighed = len(STATED_POINTS.findall(question.stem))
        unweighed_key = question.keys and not STATED_POINTS.search(question.keys[0])
        if weighed > 1 and unweighed_key and not question.options:
            question.doubts["key"] = message("questions.paper.key_parts", count=len(parts) or weighed)
        return [question]
    case = _question(block, place)
    found = [_question(part, place) for part in parts]
    for at, question in enumerate(found):
        question.keys += [answer[at] for answer in answers]
        question.kind = question.kind or case.kind
        question.explanation = question.explanation or case.explanation
        question.marking = question.marking or case.marking
        question.lines += case.lines
        question.doubts |= case.doubts
        if block.keys and not answers:
            question.doubts["key"] = message("questions.paper.key_parts", count=len(parts))
        question.facts = "\n".join(filter(None, (case.facts, case.stem)))[: MAX_QUESTION_LENGTH + 1]
        question.case = case.case or (str(block.first.line) if question.facts else "")
    return found


def whole(block: Block, place: Message) -> Question:
    """With its numbered lines as part of its stem."""
    listed = (piece._replace(rest=piece.text) for part in block.parts for piece in part.stem)
    return _question(replace(block, stem=[*block.stem, *listed]), place)


def stated_points(block: Block) -> float | None:
    """What a case says of itself, above its sub-questions."""
    return _question(replace(block, keys=[]), Message("")).points


def _keyed_in_stems(parts: Sequence[Block]) -> bool:
    return len(parts) > 1 and all(_KEY_IN_STEM.search(part.stem[-1].text) for part in parts)


def _answers_apart(block: Block, count: int) -> list[list[str]]:
    """Each statement of a case's key, cut into the answers to its sub-questions. Empty if one cannot be."""
    answers = []
    for key in filter(None, map(_key_text, block.keys)):
        lead, *items = re.split(r"(?m)^(?:[(（]\d{1,2}[)）]|问题?\d{1,2}[.．、:：])", key)
        if len(items) != count:
            lead, *items = key_points.enumerated(key)
        if len(items) != count or STATED_POINTS.sub("", lead).strip():
            return []
        answers.append([re.sub(r"^\s*(?:答案?[:：]|【答案】)", "", item).strip() for item in items])
    return answers


def _texts(pieces: Iterable[Piece]) -> list[str]:
    return [piece.rest if piece.shape in _LABELLED else piece.text for piece in pieces]


def _key_text(key: Sequence[Piece]) -> str:
    return joined(key, _texts(key))


def _question(block: Block, place: Message) -> Question:
    first = block.stem[0] if block.stem else block.first
    lines = [piece.id for piece in (*block.facts[:20], *block.pieces)]
    question = Question(first.id, replace(place, values={**place.values, "number": first.line}), lines)
    if block.doubt:
        question.doubts["key"] = block.doubt
    if block.facts:
        question.facts, question.case = _facts(block.facts), str(block.facts[0].line)
    _read_stem(question, block)
    for key in block.keys:
        if key[0].shape == "key points" and question.keys:
            question.key_points = _key_text(key)
        elif text := _key_text(key):
            question.keys.append(text)
    if not block.keys and re.search("名词|概念", block.section.title):  # 要约：希望订立合同的意思表示
        term, *meaning = map(str.strip, re.split("[:：]", question.stem, maxsplit=1))
        question.stem, question.keys = term, list(filter(None, meaning))
    _read_remarks(question, block)
    _read_options(question, block)
    if question.options or question.kind in ("", "case", *CLOSED):
        _read_key_in_stem(question)
    if question.options and not question.keys:
        question.keys = keys.only_conclusion(question.explanation)
    return question


def _facts(pieces: Sequence[Piece]) -> str:
    pieces = pieces[:2000]
    several = sum(piece.shape == "facts" and bool(piece.rest) for piece in pieces) > 1  # 材料一, 材料二
    texts = [piece.rest if piece.shape == "facts" and not several else piece.text for piece in pieces]
    # A class numbers its questions itself.
    told = re.sub(
        rf"^\d+\t|^[(（]{headings.NUMERAL}[)）]|"
        rf"(?:请?根据[^。，,\n]{{0,6}}[，,]? ?)?请?(?:据此)?{SCOPE.pattern}[。：:]?",
        "",
        joined(pieces, texts),
    )
    return told.strip(" \n，,")[: MAX_QUESTION_LENGTH + 1]


def _read_stem(question: Question, block: Block) -> None:
    if not block.stem:
        return
    if block.first.shape == "facts" and any(piece.shape == "sub" for piece in block.stem):
        asked = joined(block.stem[1:], _texts(block.stem[1:]))
        stem = "\n".join(filter(None, (_facts(block.stem[:1]), asked)))
    elif block.first.shape == "facts":
        stem = _facts(block.stem)
    else:
        texts = _texts(block.stem)
        texts[0] = block.stem[0].rest
        if block.stem[0].shape == "plain" and (loose := LOOSE_NUMBER.match(texts[0])):
            texts[0] = texts[0][loose.end() :]
        if not texts[0] and len(texts) > 1:
            texts[1] = block.stem[1].rest
        stem = joined(block.stem, texts, least=30)
    stem = re.sub("^【题[干目]】[:：]?", "", stem)
    question.kind = block.section.kind
    if tag := _TAG.search(stem):
        question.kind, stem = kind_named(tag[1] or tag[3]), stem[: tag.start()] + stem[tag.end() :]
        question.points = float(tag[2]) if tag[2] else None
    if stated := [float(points) for points in STATED_POINTS.findall(stem)]:
        is_total = len(stated) > 2 and not differ(2 * stated[0], sum(stated))
        question.points = stated[0] if is_total else sum(stated)
        stem = STATED_POINTS.sub("", stem) if len(stated) == 1 else stem
    question.stem = stem.strip()


def _read_remarks(question: Question, block: Block) -> None:
    cited = [piece for piece in block.explanation if piece.shape == "articles"]
    told = [piece for piece in block.explanation if piece.shape != "articles"]
    for at, piece in enumerate(block.explanation[1:]):
        if piece.shape == "plain" and block.explanation[at] in cited[-1:]:
            cited.append(piece)
            told.remove(piece)
    question.articles, question.explanation = joined(cited, _texts(cited)), joined(told, _texts(told))
    rules = []
    for piece in block.marking:
        if piece.shape == "type":
            question.kind = kind_named(piece.rest) or question.kind
        elif piece.shape == "points":
            try:
                question.points = points_in(piece.rest)
            except InputError as error:
                question.doubts["points"] = error.message
        else:
            rules.append(piece)
    question.marking = joined(rules, _texts(rules))
    own = filter(headings.speaks_of_credit, (question.marking, *question.keys, question.stem))
    question.credit = next(own, block.section.credit)


def _read_options(question: Question, block: Block) -> None:
    pieces = block.options
    if not pieces:
        return
    lettered = [
        piece.shape in ("option", "options") or (piece.shape == "bare" and not above.full)
        for piece, above in zip(pieces, [block.first, *pieces], strict=False)
    ]
    lettered[0] |= pieces[0].shape == "bare"
    if not any(lettered):  # someone has said that these lines are options
        question.options = dict(zip(LETTERS, (piece.text for piece in pieces), strict=False))
        return
    text = "".join(
        f"\n{piece.rest}"
        if opens
        else f"{' ' * (piece.text[0].isascii() or len(above.text) < 3)}{piece.text}"
        for piece, above, opens in zip(pieces, [pieces[0], *pieces], lettered, strict=False)
    )
    if pieces[0].n > 1:
        stem, options = split_options(f"{question.stem}{text}")
    else:
        lead, options = split_options(text, at_start=True)
        stem = f"{question.stem}{lead}"
    if not options:
        question.doubts["text"] = message("questions.paper.options", text=excerpt(text.strip()))
    ticked = "".join(
        letter for letter, words in options.items() if _TICK.search(words) and _TICK.sub("", words)
    )
    if ticked:
        options = {letter: _TICK.sub("", words) for letter, words in options.items()}
        question.keys.append(ticked)
    question.stem, question.options = stem, options


def _ends_sentence(stem: str, match: re.Match[str]) -> bool:
    return not stem[match.end() :].strip("。. ") or stem[: match.start()].rstrip().endswith(("。", "."))


def _read_key_in_stem(question: Question) -> None:
    """As in 第一顺序继承人有（ABD）. It leaves the stem, which students see."""
    stem, options = question.stem, question.options
    if not _KEY_IN_STEM.search(stem):
        return
    if not options and (inline := split_options(stem))[1]:
        question.stem, question.options = stem, options = inline
    verdicts = not options or all(map(keys.verdict, options.values()))
    found = []
    for match in _KEY_IN_STEM.finditer(stem):
        said = match[match.lastindex or 0]
        if (
            (verdicts and keys.verdict(said) and _ends_sentence(stem, match))
            or (options and keys.is_letters(said) and not keys.verdict(said))
            or (said in options)
        ):
            found.append((match, said))
    if len(found) > 1 and not question.keys:
        question.doubts["key"] = message(
            "questions.key.two_things", gold=" ".join(match[0] for match, _ in found)
        )
    elif len(found) == 1:
        match, said = found[0]
        question.keys.append(said)
        if keys.verdict(said) and not options and (remark := stem[match.end() :].strip("。. \n")):
            stem, question.explanation = stem[: match.end()], f"{remark}\n{question.explanation}".strip()
        question.stem = f"{stem[: match.start()]}{'（ ）' if match[1] else ''}{stem[match.end() :]}".strip()
