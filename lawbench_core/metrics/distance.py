"""Closeness of two quantities on a logarithmic scale."""

import math
from decimal import Context, Decimal

Quantity = float | Decimal  # a Decimal may be too large for a float

WORST_DISTANCE = math.log(216)


def log_distance(answer: Quantity, gold: Quantity) -> float:
    return abs(_log_plus_one(gold) - _log_plus_one(answer))


def closeness(distance: float) -> float:
    """1 at no distance, 0 at the worst, and negative beyond it."""
    return (WORST_DISTANCE - distance) / WORST_DISTANCE


def _log_plus_one(quantity: Quantity) -> float:
    if math.isfinite(float(quantity)):
        return math.log(float(quantity) + 1)
    context = Context(prec=20)
    return float(context.ln(context.create_decimal(quantity)))
