"""The fields, the names that they go by, and the gold that holds their values."""

import json
import re
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from lawbench_core.errors import InputError
from lawbench_core.schema import Task


class Field(NamedTuple):
    id: str
    name: str
    header: str = ""  # in the published sheet, where it is not the name
    paths: tuple[str, ...] = ()  # in the published JSON shape
    is_name: bool = False


def _party(role: str, header: str) -> Field:
    paths = tuple(f"{role}.{part}" for part in ("name", "jurisdiction", "entity_type"))
    return Field(role, role.capitalize(), header, paths, is_name=True)


def _indemnity(side: str, term: str, name: str) -> Field:
    who = "Buyer" if side == "buyer" else "Seller or Company"
    return Field(
        f"{side}_{term}",
        f"Indemnification by {side.capitalize()} {name}",
        f"Indemnification by {who} {name}",
        (f"indemnification.by_{side}.{term}",),
    )


FIELDS = (
    Field("effective_date", "Effective Date"),
    _party("purchaser", "Purchaser (Name + entity type)"),
    _party("seller", "Seller (name + entity)"),
    _party("company", "Company (Name, jurisdiction and entity type)"),
    Field("base_purchase_price", "Base Purchase Price"),
    Field("price_per_share", "Price Per Share"),
    Field("number_of_shares", "Number of Shares"),
    Field("closing_deliverables", "Closing Deliverables", "Closing Deliverables List"),
    Field("purchase_price_adjustments", "Post-Closing Adjustments", "Post-Closing Payments Adjustments"),
    Field("shares_outstanding", "Shares Outstanding"),
    Field("pro_forma_percentage", "Pro Forma Ownership Percentage"),
    Field("transaction_agreements", "Other Transaction Agreements", "List of Other Transaction Agreements"),
    *(
        _indemnity(side, term, name)
        for side in ("buyer", "seller")
        for term, name in (
            ("survival", "Survival Period"),
            ("liability_cap", "Liability Cap"),
            ("basket", "Basket"),
        )
    ),
    Field(
        "conditions",
        "Conditions to Closing",
        "Conditions Precedent to Closing Transaction",
        ("conditions_to_sellers_obligations", "conditions_to_buyers_obligations"),
    ),
    Field("governing_law", "Governing Law", is_name=True),
    Field("dispute_resolution_jurisdiction", "Dispute Resolution Jurisdiction"),
    Field("termination_by_buyer", "Termination Rights by Buyer"),
    Field("termination_by_seller", "Termination Rights by Seller"),
    Field("effect_of_termination", "Effect of Termination"),
    Field("transfer_taxes", "Transfer Taxes"),
    Field("fees_and_expenses", "Fees and Expenses"),
    Field("notices_to_buyer", "Notices to Buyer"),
    Field(
        "notices_to_seller",
        "Notices to Seller",
        "Notices to Seller/Company",
        ("notices.to_seller_or_company",),
    ),
)

TASK = Task(
    id="deal-points",
    suite="rubric",
    level="work",
    shape="fields",
    metric="deal_points",
    options=tuple(field.name for field in FIELDS),
    separator="\n",
    on_request=True,  # each call takes some 60,000 tokens
    instruction=(
        'Give each field on its own line, as "field: value", or give one JSON object. Write N/A where the '
        "agreement has no such term. Name each party with its jurisdiction and entity type. The fields: "
        + "; ".join(field.name for field in FIELDS)
        + "."
    ),
)


def key_of(name: str) -> str:
    """What is left of a name whatever its case, spacing and signs."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold().replace("&", "and"))


BY_KEY = {
    key_of(name): field
    for field in FIELDS
    for name in (field.id, field.name, field.header, *field.paths)
    if name
} | {"buyer": FIELDS[1]}


def as_gold(values: Mapping[str, str]) -> str:
    """By the fields' ids. The gold is itself an answer, in the flat JSON shape."""
    return json.dumps({field.name: values[field.id] for field in FIELDS}, ensure_ascii=False, indent=1)


def of_gold(document: Mapping[str, object]) -> dict[Field, str]:
    """A pack's gold may leave fields out, and those are not asked for."""
    values = {BY_KEY.get(key_of(name)): value for name, value in document.items()}
    found = {f: value.strip() for f in FIELDS if isinstance(value := values.get(f), str) and value.strip()}
    if not found or len(found) != len(document):
        raise InputError("rubric.wrong.gold")
    return found
