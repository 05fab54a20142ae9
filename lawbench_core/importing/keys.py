"""A key, read strictly: it states one answer and perhaps a remark, or it is not read at all."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from lawbench_core.data.decoding import comparable
from lawbench_core.errors import InputError, excerpt

_NO_FAULT = "(?:[没沒]有?|[无無])(?:[错錯][误誤]?|[误誤])|不[错錯]"
_TRUE = f"正[确確]|{_NO_FAULT}|[对對是真√✓✔✅☑○]|true|yes|right|correct|[tyv]"
_FALSE = "有?[错錯][误誤]?|有[误誤]|不(?:正[确確]|[对對是])|[否假×✗✘✕✖╳❌]|false|no|wrong|incorrect|[fnx]"
# What may stand before a verdict, as in 该说法是正确的.
_SUBJECT = "(?:[该該此本这這][个個种種]?|上述)?(?:[说說]法|表述|[观觀][点點]|判[断斷]|[题題])"
_LEAD = f"(?:(?:{_SUBJECT})?(?:是|完全)?(?=[正对對错錯不没沒有无無])(?!是?不是))?"
_VERDICT = re.compile(
    rf"[(\[]? ?{_LEAD}(?P<word>(?P<true>{_TRUE})|{_FALSE})的? ?[)\]]?(?=$|[\s,.。;:!(\[/、—-])", re.I
)
_LETTERS = re.compile(
    r"(?:选项?|[(\[])? ?([A-K](?>(?:(?:[ ,、;/+&|和与及]|and){0,4}[A-K])*))"
    r"(?![A-Za-z])(?: ?(?:[)\]]|选?项))?",
    re.I,
)
_ANY_LETTER = re.compile(r"(?<![A-Za-z])[A-K]+(?![A-Za-z])")
_ANY_VERDICT = re.compile(r"正确|错|[√×✓✔✗✘]|对(?!\w)|\b(?:true|false)\b", re.I)
_SUPERSEDED = re.compile(
    r"(?:原|旧|当年|formerly|previously)[^,。;)A-K对错√×]{0,12}(?:[A-K][A-K ,、]*|对|错误?|正确|[√×])?", re.I
)
_HEDGE = re.compile(
    r"或|也[可对有正算行选是]|亦|均[可给]|都[可行给]|应[为选是该当]|改[为选]|更正|现[在为行应]|新法|争议|存疑|认为|\?|"
    r"\b(?:or|also|now|should)\b",
    re.I,
)
_CONCLUSION = re.compile(
    r"(?:(?:本题|故|因此|所以|综上)[,，]?(?:的?正确)?(?:答案|选项)(?:应当?)?[为是选]|(?:本题|故)应?选)[:：]?"
    r" ?([A-K](?:[ 、,，]{0,2}[A-K])*) ?(?:选?项)?[。.]?\s*$"
)
_RUN_GAP = r"\s、,，;；/.。|"
_RUN_ENTRY = re.compile(
    r"[第(（]?(\d{1,4})(?: ?[-–—~～至－]{1,3} ?(\d{1,4}))? ?题?[:：．)）]?"
    rf"((?:true|false|[A-JＡ-ＪTVXYN对错對錯正确確误誤√×✓✔✗✘{_RUN_GAP}]|[(（](?!\d)|[)）])+)",
    re.I,
)


class NoSuchOption(InputError):
    """The key names none of the options."""


class Said(NamedTuple):
    answer: str  # letters in order; for a verdict "T" or "F"
    remark: str = ""


def _plain(key: str) -> str:
    return (
        unicodedata.normalize("NFKC", key).replace("\ufe0f", "").translate({12304: "[", 12305: "]"}).strip()
    )


def _remark(rest: str) -> str:
    return rest.lstrip(" \n,.。;:、!—-").strip()


def verdict(text: str) -> str:
    """ "T" or "F" for a text that is a verdict and nothing else."""
    said = opening_verdict(text[:30])
    return said.answer if said and not said.remark else ""


def opening_verdict(key: str) -> Said | None:
    if not (found := _VERDICT.match(text := _plain(key))):
        return None
    said = Said("T" if found["true"] else "F", _remark(text[found.end() :]))
    # "No one may …" opens with no verdict.
    return None if found["word"].isascii() and re.match(" [A-Za-z]", text[found.end() :]) else said


def is_closed(key: str) -> bool:
    """Whether it opens with letters or a verdict that stand by themselves."""
    text = _plain(key[:60])
    found = _LETTERS.match(text) or _VERDICT.match(text)
    return bool(found and re.match(r"\s*(?:$|[.。;,(\[]|解析)", text[found.end() :]))


def is_letters(key: str) -> bool:
    """Whether it is a choice question's, even if it cannot be read."""
    text = _plain(key[:60])
    found = _LETTERS.match(text)
    return bool(found and re.match(r" ?(?:$|[\n.。;(\[]|或 ?[A-K])", text[found.end() :]))


def read_verdict(key: str, options: Mapping[str, str]) -> Said:
    """`options` are those that spell the verdicts out, in whichever order."""
    if options and is_letters(key) and not (verdict(key) and _plain(key).upper() not in options):
        letters, remark = read_letters(key, options)
        if len(letters) == 1:
            return Said(verdict(options[letters]), remark)
    elif said := opening_verdict(key):
        others = _SUPERSEDED.sub("", said.remark)
        other = verdict(others.strip("()[]/或 "))
        hedged = others.startswith(("(", "[", "或")) and _HEDGE.search(others) and _ANY_VERDICT.search(others)
        if not hedged and other in ("", said.answer):
            return Said(said.answer, "" if other else _original(key, said.remark))
        raise InputError("questions.key.two_things", gold=excerpt(key))
    raise InputError("questions.key.verdict", gold=excerpt(key))


def read_letters(key: str, options: Mapping[str, str]) -> Said:
    """The options that a key names, by their letters, their words, or both."""
    if key in options:
        return Said(key)
    text = _plain(key)
    found = _LETTERS.match(text)
    letters = re.findall("[A-K]", found[1].upper().replace("AND", "")) if found else []
    rest = text[found.end() :] if found else ""
    offered = bool(letters) and set(letters) <= set(options)
    if (_remark(rest) or not offered) and (worded := _by_words(text, options)):
        return Said(worded)
    if not (found and offered) or (not found[1].isupper() and _remark(rest)):
        raise NoSuchOption("questions.row.letters", gold=excerpt(key), letters=", ".join(options))
    remark = _remark(rest)
    if len(set(letters)) < len(letters) or (remark and _leaves_doubt(rest, letters, options)):
        raise InputError("questions.key.two_things", gold=excerpt(key))
    return Said("".join(sorted(letters)), _original(key, remark))


def _by_words(text: str, options: Mapping[str, str]) -> str:
    wordings = {letter: comparable(words).rstrip("。;.") for letter, words in options.items()}
    rest = comparable(text).rstrip("。;.")
    if named := [letter for letter, words in wordings.items() if words == rest]:
        return named[0] if len(named) == 1 else ""
    for letter, words in wordings.items():
        if found := re.match(rf"\(?{letter.lower()}[.:、)(]?{re.escape(words)}[)。.;,、]*", rest):
            named.append(letter)
            rest = rest[found.end() :]
    return "" if rest else "".join(named)


def _leaves_doubt(rest: str, letters: list[str], options: Mapping[str, str]) -> bool:
    """Whether what follows the letters could change them."""
    if len(letters) > 1 and not re.match(r" ?(?:[.。;,:(\[\n]|解析)", rest):  # the last may open a sentence
        return True
    others = _SUPERSEDED.sub("", rest)
    first = re.split("[。\n]", _remark(others), maxsplit=1)[0]
    words = comparable(first).strip("()[].")
    if any(words == comparable(text).rstrip("。.") for own, text in options.items() if own not in letters):
        return True
    if not set("".join(_ANY_LETTER.findall(first))) - set(letters):
        return bool(re.match(r" ?(?:\?|不对|错误|不正确|以外|除外|[(\[]?(?:存疑|待定|有争议|\?))", others))
    # Other letters may stand only in a sentence of their own, which explains.
    apart = re.match(r"\s*(?:[。\n]|解析)", others)
    return not apart or bool(_HEDGE.search(first)) or bool(_LETTERS.fullmatch(first.strip()))


def _original(key: str, remark: str) -> str:
    """The remark in the key's own characters, where folding them kept its length."""
    own = key.strip()[-len(remark) :] if remark else ""
    return own if _plain(own) == remark else remark


def concluded(explanation: str) -> str:
    """The letters with which an explanation ends, as in 故本题答案为B."""
    found = _CONCLUSION.search(explanation[-60:])
    return "".join(sorted(set(re.findall("[A-K]", found[1])))) if found else ""


def only_conclusion(explanation: str) -> list[str]:
    """The key, where one plain sentence of the explanation states it and no other speaks of it."""
    told = [line for line in re.split("(?<=。)|\n", explanation) if re.search("答案|[应故]选", line)]
    plain = (
        len(told) == 1
        and re.match(r"\s*(?:综上|本题|故|因此|所以)", told[0])
        and not _HEDGE.search(told[0].replace("应", ""))
    )
    return list(filter(None, [concluded(told[0])])) if plain else []


def compact(text: str) -> list[tuple[range, list[str]]]:
    """The numbers and answers of a line such as "1.C 2.AB 3.对" or "1-5 CABDA". Empty for any other line."""
    runs, at = [], 0
    while found := _RUN_ENTRY.match(text, at):
        numbers = range(int(found[1]), int(found[2] or found[1]) + 1)
        answers = re.findall(f"[^{_RUN_GAP}()（）]+", found[3])
        if not answers:
            return []
        if not found[2]:
            answers = [found[3].strip(" \t、,，;；.。|")]
        elif len(answers) != len(numbers) and (len(answers) == 1 or len(numbers) > 5):
            answers = re.findall("正确|错误|.", "".join(answers))
        runs.append((numbers, answers))
        at = found.end()
    return runs if at == len(text) else []
