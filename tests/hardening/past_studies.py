"""Input just past each limit on studies. `capped` runs these."""

from dataclasses import replace

from sqlalchemy import update

from lawbench_core import catalog, importing
from lawbench_core.data import packs
from lawbench_core.data.pack_format import Pack
from lawbench_core.store import database, tables
from lawbench_core.studies import (
    definition_file,
    enrolment,
    guesses,
    open_book,
    participation,
)
from lawbench_core.wording import say
from tests.hardening.capped import Cases
from tests.studies.making import define, make_study

CASES = Cases()
past = CASES.past

CHECK = {"question": "Q", "options": ["a", "b", "c", "d"], "answer": "A"}


@past("A definition file", "larger than 2 MB")
def _(limit):
    definition_file.from_bytes(b" " * (limit + 1), "study.yaml")


@past("Items", "10,001 items, and the limit is 10,000")
def _(limit):
    short = replace(catalog.load("3-7", "starter")[0], explanation=None, samples={}, instruction="")
    items = (replace(short, id=str(n), case=str(n), question=str(n)) for n in range(limit + 1))
    packs.install(Pack("many", "model-written", tuple(items)))
    make_study(items=[{"task": "3-7", "split": "many"}])


@past("Entries under `items` or `practice`", "at most 200 entries")
def _(limit):
    define(items=[{"task": "1-2"}] * (limit + 1))


@past("Participants, or lines of a roster", "All places are taken")
def _(limit):
    study = make_study()
    with database.writing() as connection:
        connection.execute(update(tables.studies).values(joined=limit))
    enrolment.join(study.id, "甲")


@past("A name, an id or a completion code", "up to 100 characters")
def _(limit):
    enrolment.join(make_study().id, "甲" * (limit + 1))


@past("A title, label, consent text or instruction", "at most 20,000 characters")
def _(limit):
    define(consent="x" * (limit + 1))


@past("An option of an attention check, or a picked id", "at most 1,000 characters")
def _(limit):
    define(attention_checks=[CHECK | {"options": ["x" * (limit + 1), "b", "c", "d"]}])


@past("Attempts at an item", "at most 20.")
def _(limit):
    define(attempts=limit + 1)


@past("A time limit", "at most 100000")
def _(limit):
    define(time_limit_minutes=limit + 1)


@past("Attention checks", "at most 20 entries")
def _(limit):
    define(attention_checks=[CHECK] * (limit + 1))


@past("Background questions", "at most 50 entries")
def _(limit):
    define(background=[{"id": str(number), "label": "Q"} for number in range(limit + 1)])


@past("Options of a background question", "at most 100 entries")
def _(limit):
    define(background=[{"id": "q", "label": "Q", "options": list(map(str, range(limit + 1)))}])


@past("An answer to a background question", "within 1,000 characters")
def _(limit):
    study = make_study(background=[{"id": "q", "label": "Q"}])
    participation.give_background(study.id, enrolment.join(study.id, "甲"), {"q": "x" * (limit + 1)})


@past("A look-up in an open book", "within 1,000 characters")
def _(limit):
    study = make_study(open_book=True)
    open_book.consult(study.id, enrolment.join(study.id, "甲"), "法" * (limit + 1))


@past("One person's look-ups", "all 2,000 look-ups")
def _(limit):
    study = make_study(open_book=True)
    open_book.consult(study.id, token := enrolment.join(study.id, "甲"), "刑法")
    with database.writing() as connection:
        connection.execute(update(tables.consultations).values(number=limit))
    open_book.consult(study.id, token, "刑法")


@past("An organiser's file of questions, or a roster", "larger than the limit of 4 MB")
def _(limit):
    importing.read(b" " * (limit + 1), "own.csv")


@past("Questions in an organiser's file", "2,001 rows to read, and it needs from 1 to 2,000")
def _(limit):
    importing.read(b"question,gold\n" + b"Q,1\n" * (limit + 1), "own.csv", task="3-7")


@past("Lines of a paper", "more than 100,000 lines")
def _(limit):
    importing.read(b"Q\n" * (limit + 1), "own.txt")


@past("Lines of a paper that go to a model", "the limit is 3,000")
def _(limit):
    importing.suggest_roles(importing.read(b"Q\n" * (limit + 1), "own.txt"))


@past("Options of an imported question", "without a gap: A, B, C, D, E, F, G, H, I, J.")
def _(limit):
    options = "".join(f"{chr(ord('A') + n)}. x{n}\n" for n in range(limit + 1))
    return say(importing.read(f"Q\n{options}ANSWER: A".encode(), "own.txt").problems[0].message)


@past("Points of an imported question", "above 0, up to 1,000")
def _(limit):
    sheet = f"question,gold,points\nQ,true,{limit + 1}"
    return say(importing.read(sheet.encode(), "own.csv").problems[0].message)


@past("An imported question or gold", "more than 30,000 characters")
def _(limit):
    return say(importing.read(b"question,gold\n%s,1" % (b"Q" * (limit + 1)), "own.csv").problems[0].message)


def guess_from(clients):
    *earlier, last = clients
    for client in earlier:
        guesses.check("wrong", "right", target="organiser", client=client)
    return guesses.check("right", "right", target="organiser", client=last)


@past("Wrong passwords or personal codes from one address", "Too many wrong tries")
def _(limit):
    return guess_from(["one"] * (limit + 1))


@past("Wrong passwords or codes from all addresses", "Too many wrong tries")
def _(limit):
    return guess_from(map(str, range(limit + 1)))
