"""The fields of a form that anyone may send, read without holding up the other visitors."""

from fastapi import HTTPException
from pydantic_core import Url
from starlette.requests import Request

MAX_FIELDS = 1_000


async def fields(request: Request) -> dict[str, str]:
    """Browsers send a line break as two characters. Here it is one."""
    if request.headers.get("content-type", "").lower().startswith("application/x-www-form-urlencoded"):
        sent = decoded(await request.body())
    else:
        form = await request.form(max_files=0, max_fields=MAX_FIELDS)
        sent = [(name, str(value)) for name, value in form.items()]
    return {name: value.replace("\r\n", "\n") for name, value in sent}


def decoded(body: bytes) -> list[tuple[str, str]]:
    """Starlette would decode it in Python, which stops the event loop for up to 0.6 s a megabyte."""
    if body.count(b"&") >= MAX_FIELDS:
        raise HTTPException(400)
    query = body.decode(errors="replace")
    for special in "#\t\r\n":  # an address ends at the first, and drops the others
        query = query.replace(special, f"%{ord(special):02X}")
    return Url(f"form:?{query}&").query_params()  # the & keeps spaces at the end
