"""From two values that a reader made to a Score with its evidence. Any suite can use these."""
