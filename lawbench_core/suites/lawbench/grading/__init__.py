"""From two values that a reader made to a Score with its evidence. Both readings share these."""
