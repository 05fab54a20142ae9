"""Enter a study, come back to it on another device, or leave it. There are no accounts."""

import hashlib
import re
import secrets
import unicodedata

from sqlalchemy import Connection, delete, insert, select, update

from lawbench_core.errors import InputError, Withheld, excerpt
from lawbench_core.store import clock, snapshots, tables
from lawbench_core.studies import codes, dealing, guesses, lookup, seats
from lawbench_core.studies.definition import MAX_NAME_LENGTH, MAX_PARTICIPANTS
from lawbench_core.studies.records import Study

_NONCE_LENGTH = 32


def new_nonce() -> str:
    return secrets.token_hex(_NONCE_LENGTH // 2)


def require_accepting(study: Study) -> None:
    if not study.accepting:
        raise Withheld("studies.over" if study.over else "studies.not_open")


def join(study_id: str, who: str = "", *, consent: bool = False, nonce: str = "", code: str = "") -> str:
    """The new participant's token. `who` is a name, a roster id or a recruiter's id, as the study asks.

    Joining again with the same `nonce` and `who` gives the same token, so a double click joins once.
    `code` is that of the roster's line, once `resume` has checked it.
    """
    who = " ".join(who.split())
    if len(who) > MAX_NAME_LENGTH or any(unicodedata.category(c) in {"Cc", "Cs"} for c in who):
        raise InputError("studies.bad_name", limit=MAX_NAME_LENGTH)
    identity = codes.comparable(who)
    with lookup.writing(study_id) as (connection, study):
        secret = nonce if len(nonce) >= _NONCE_LENGTH else new_nonce()
        token = hashlib.sha256(ascii((study.id, identity, secret)).encode()).hexdigest()[:32]
        theirs = tables.participants.c.identity == identity if code else tables.participants.c.token == token
        if seated := connection.scalar(
            select(tables.participants.c.token).filter_by(study=study.id).where(theirs, lookup.PRESENT)
        ):
            return str(seated)
        if connection.scalar(select(tables.participants.c.number).filter_by(token=token)):  # a removed seat's
            token = new_nonce()
        require_accepting(study)
        if study.definition.simulated:
            raise Withheld("studies.only_simulated")
        if study.by_code and not code:
            raise InputError("studies.code_needed")
        if dealing.is_full(connection, study):
            raise Withheld("studies.full")
        if study.definition.consent and not consent:
            raise InputError("studies.consent_needed")
        name, external_id = _introduce(connection, study, who, identity)
        counted = update(tables.studies).filter_by(id=study.id).values(joined=tables.studies.c.joined + 1)
        number = connection.execute(counted.returning(tables.studies.c.joined)).scalar_one()
        if number - study.withdrawn > MAX_PARTICIPANTS:
            raise Withheld("studies.full")
        row = {
            "study": study.id,
            "number": number,
            "token": token,
            "code": code or codes.personal_code(number),
            "identity": identity or None,
            "name": name,
            "external_id": external_id,
            "hand": [],
            "position": 0,
            "released": [],
            "joined_at": clock.now(),
        }
        connection.execute(insert(tables.participants), row)
    return token


def _introduce(connection: Connection, study: Study, who: str, identity: str) -> tuple[str, str]:
    """The name and the outside id. Neither is a secret, so neither lets anyone back into a seat."""
    way = study.definition.join
    if not identity:
        if way != "link":
            raise InputError(f"studies.who_needed.{way}")
        return "", ""
    if connection.scalar(select(tables.participants.c.number).filter_by(study=study.id, identity=identity)):
        raise InputError(f"studies.taken.{way}", who=excerpt(who))
    if way != "roster":
        return (who, "") if way == "name" else ("", who)
    entry = connection.execute(select(tables.roster).filter_by(study=study.id, identity=identity)).first()
    if entry is None:
        raise InputError("studies.not_on_roster", who=excerpt(who))
    return entry.name, entry.id


def resume(study_id: str, code: str, client: str, *, consent: bool = False) -> str:
    """The token of the participant with this personal code. `client` is the address that asks.

    The first use of a roster's code joins.
    """
    wrong = InputError("studies.wrong_code")
    typed = re.fullmatch(r"(r?)([0-9]{1,6})\W*(\w{7})", codes.comparable(code[:100]))
    if typed is None:
        raise wrong
    whose = f"{typed[1].upper()}{int(typed[2])}-"
    with lookup.reading(study_id) as (connection, study):
        person, line = (
            connection.execute(
                query.filter_by(study=study.id).where(query.selected_columns.code.startswith(whose))
            ).first()
            for query in (select(tables.participants).where(lookup.PRESENT), select(tables.roster))
        )
    if (owner := person or line) is None:
        raise wrong
    if not guesses.check(
        typed[3], owner.code.removeprefix(whose).lower(), target=f"{study.id}/{whose}", client=client
    ):
        raise wrong
    return str(person.token) if person else join(study.id, owner.id, consent=consent, code=owner.code)


def withdraw(study_id: str, token: str) -> None:
    """Erases a research participant, their answers and their roster line, at any time."""
    with lookup.writing(study_id) as (connection, study):
        seat = seats.by_token(connection, study, token)
        if study.definition.is_class:
            raise Withheld("studies.no_withdrawal")
        seats.erase(connection, seat)
        identity = codes.comparable(seat.participant.external_id)
        connection.execute(delete(tables.roster).filter_by(study=study.id, identity=identity))
        lookup.save(connection, study.id, withdrawn=study.withdrawn + 1)
    snapshots.after_erasure()
