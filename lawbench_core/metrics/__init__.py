"""Pure functions that compare two values. They know nothing of law."""
