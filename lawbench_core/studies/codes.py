"""Ids and codes that people read from a screen and type, and the form in which typed text is compared."""

import secrets
import unicodedata

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # without look-alikes


def random_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def personal_code(participant: int) -> str:
    """The number says whose code it is, so that wrong guesses count against one person and not a class."""
    return f"{participant}-{random_code(7)}"


def comparable(text: str) -> str:
    """Letter case, full-width forms, spaces and invisible characters make no difference."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) not in {"Cf", "Cc"})
