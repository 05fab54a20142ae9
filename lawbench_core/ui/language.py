"""Which language a visitor reads: the link's, else the one they chose before, else the browser's."""

from starlette.requests import HTTPConnection
from starlette.responses import Response

from lawbench_core.schema import Language
from lawbench_core.wording import LANGUAGES

COOKIE = "lawbench_lang"
_YEAR = 365 * 24 * 3600


def language_of(request: HTTPConnection) -> Language:
    return (
        asked_language(request)
        or parse_language(request.cookies.get(COOKIE))
        or _preferred(request.headers.get("accept-language", ""))
    )


def asked_language(request: HTTPConnection) -> Language | None:
    return parse_language(request.query_params.get("lang"))


def remember_language(request: HTTPConnection, response: Response) -> None:
    if language := asked_language(request):
        response.set_cookie(COOKIE, language, max_age=_YEAR, samesite="lax", httponly=True)


def parse_language(tag: object) -> Language | None:
    """`zh` for zh, zh-TW or ZH_cn."""
    primary = str(tag).strip().lower().replace("_", "-").partition("-")[0]
    return next((language for language in LANGUAGES if language == primary), None)


def _preferred(header: str) -> Language:
    weights: dict[Language, float] = {}
    for entry in header.split(","):
        tag, _, parameter = entry.partition(";")
        try:
            weight = float(parameter.strip().removeprefix("q=") or 1)
        except ValueError:
            continue
        if (language := parse_language(tag)) and weight > weights.get(language, 0):
            weights[language] = weight
    return max(weights, key=weights.__getitem__, default="en")
